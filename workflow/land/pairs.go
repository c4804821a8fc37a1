package land

import (
	"fmt"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccmux/internal/git"
	"ccmux/worktree"
)

// mostPairs bounds a forecast, since worktrees that all touch one file make pairs by the square.
const mostPairs = 5000

// side is the work of a worktree, or what its base has gained meanwhile.
type side struct {
	worktree.Worktree
	paths, dirty []string
	// gained holds the paths that the base has changed since the worktree left it.
	gained []string
	// contested are the uncommitted paths that another side has too, and state names their content.
	contested []string
	state     string
	err       error
}

// trial is a pair that touches the same paths. With no other side it is a worktree and its base.
type trial struct {
	one, other *side
	shared     []string
}

// key names a trial by all that decides it.
func (t trial) key() git.Pair {
	if t.other == nil {
		return git.Pair{Ours: t.one.state, Theirs: t.one.BaseHead}
	}
	return git.Pair{Ours: t.one.state, Theirs: t.other.state}
}

// pairUp finds the merges that could conflict.
func pairUp(sides []*side) []trial {
	var withBase, withOthers []trial
	// touching and below give, for a path, the sides that change it, and those that change something in a folder of that name.
	touching, below := map[string][]int{}, map[string][]int{}
	meeting := func(path string) []int {
		met := slices.Concat(touching[path], below[path])
		for folder := range folders(path) {
			met = append(met, touching[folder]...)
		}
		return met
	}
	for i, s := range sides {
		shared := map[int][]string{}
		for _, path := range s.paths {
			for _, earlier := range meeting(path) {
				if len(withOthers) >= mostPairs {
					s.err = fmt.Errorf("over %d pairs of worktrees touch the same files, so it was compared with its base alone", mostPairs)
					break
				}
				shared[earlier] = append(shared[earlier], path)
			}
		}
		for _, path := range s.paths {
			touching[path] = append(touching[path], i)
			for folder := range folders(path) {
				if others := below[folder]; len(others) == 0 || others[len(others)-1] != i {
					below[folder] = append(others, i)
				}
			}
		}
		for _, earlier := range slices.Sorted(maps.Keys(shared)) {
			withOthers = append(withOthers, trial{sides[earlier], s, shared[earlier]})
		}
	}
	for i, s := range sides {
		if slices.ContainsFunc(s.paths, s.baseHas) {
			withBase = append(withBase, trial{one: s})
		}
		s.state = s.Head
		for _, path := range s.dirty {
			if slices.ContainsFunc(meeting(path), func(other int) bool { return other != i }) || s.baseHas(path) {
				s.contested = append(s.contested, path)
			}
		}
		s.state += s.stamp()
	}
	return append(withBase, withOthers...)
}

// folders gives those that a path lies in.
func folders(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := range len(path) {
			if path[at] == '/' && !yield(path[:at]) {
				return
			}
		}
	}
}

// baseHas reports whether the base has changed a path, something below it, or a file
// in the place of one of its folders. It relies on git listing a tree's paths in byte order.
func (s *side) baseHas(path string) bool {
	for folder := range folders(path + "/") {
		if _, found := slices.BinarySearch(s.gained, folder); found {
			return true
		}
	}
	at, _ := slices.BinarySearch(s.gained, path+"/")
	return at < len(s.gained) && strings.HasPrefix(s.gained[at], path+"/")
}

func (s *side) stamp() string {
	var stamp strings.Builder
	for _, path := range s.contested {
		stamp.WriteString("\x00" + path)
		if info, err := os.Lstat(filepath.Join(s.Path, path)); err == nil {
			fmt.Fprint(&stamp, "\x00", s.Path, info.Size(), info.Mode(), info.ModTime().UnixNano())
		}
	}
	return stamp.String()
}
