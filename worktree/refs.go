package worktree

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"ccmux/internal/git"
)

const (
	heads   = "refs/heads/"
	remotes = "refs/remotes/"
)

// ShortRef is a branch's full ref as a user would write it: main, origin/main.
func ShortRef(ref string) string {
	if name, ok := strings.CutPrefix(ref, heads); ok {
		return name
	}
	return strings.TrimPrefix(ref, remotes)
}

type refInfo struct {
	commit        string
	target        string // of a symbolic ref
	upstream      string
	gone          bool
	ahead, behind int
	committed     time.Time
}

// refs is keyed by full names, since a short one can also be a tag's.
type refs map[string]refInfo

func usualDefaults() []string { return []string{"main", "master", "trunk"} }

// readRefs reads every local branch, whatever could be a remote's default branch, and the refs that match the patterns.
func readRefs(repo git.Repo, patterns ...string) (refs, error) {
	for _, name := range append(usualDefaults(), "HEAD") {
		patterns = append(patterns, remotes+"*/"+name)
	}
	slices.Sort(patterns)
	const format = "--format=%(refname)%00%(objectname)%00%(symref)%00%(upstream)%00%(upstream:track,nobracket)%00%(committerdate:unix)"
	lines, err := repo.Git().Env("LC_ALL=C").Lines(append([]string{"for-each-ref", format, heads}, slices.Compact(patterns)...)...)
	known := make(refs, len(lines))
	for _, line := range lines {
		fields := strings.Split(line, "\x00")
		if len(fields) != 6 {
			return nil, fmt.Errorf("git for-each-ref gave a line that ccmux cannot read: %.80q", line)
		}
		info := refInfo{commit: fields[1], target: fields[2], upstream: fields[3], gone: fields[4] == "gone"}
		info.ahead, info.behind = tracked(fields[4], "ahead "), tracked(fields[4], "behind ")
		if seconds, err := strconv.ParseInt(fields[5], 10, 64); err == nil {
			info.committed = time.Unix(seconds, 0)
		}
		known[fields[0]] = info
		if _, listed := known[info.target]; info.target != "" && !listed {
			known[info.target] = refInfo{commit: info.commit}
		}
	}
	return known, err
}

// tracked reads one figure of "ahead 1, behind 2".
func tracked(track, label string) int {
	_, rest, _ := strings.Cut(track, label)
	figure, _, _ := strings.Cut(rest, ",")
	n, _ := strconv.Atoi(figure)
	return n
}

// onRemotes lists the remote-tracking refs of a branch, origin's first.
func (known refs) onRemotes(branch string) []string {
	var found []string
	for _, ref := range slices.Sorted(maps.Keys(known)) {
		if rest, ok := strings.CutPrefix(ref, remotes); ok {
			if remote, name, _ := strings.Cut(rest, "/"); name == branch && remote == "origin" {
				found = slices.Insert(found, 0, ref)
			} else if name == branch {
				found = append(found, ref)
			}
		}
	}
	return found
}

// Default is a repository's default branch. It is zero where there is no commit yet.
type Default struct {
	Name string
	// Local and Remote are full refs. Either may be missing.
	Local, Remote string
	// Ref is the one to build on and compare with: Local, unless it merely trails Remote.
	Ref string
}

// DefaultBranch goes by a remote's HEAD, then by the usual names, then by the repository's own HEAD.
func DefaultBranch(repo git.Repo) (Default, error) {
	known, err := readRefs(repo)
	return known.defaultBranch(repo), err
}

func (known refs) defaultBranch(repo git.Repo) Default {
	var names []string
	for _, head := range known.onRemotes("HEAD") {
		if name, ok := strings.CutPrefix(known[head].target, strings.TrimSuffix(head, "HEAD")); ok {
			names = append(names, name)
		}
	}
	own := git.Checkout{Repo: repo, Path: repo.Main, GitDir: repo.CommonDir}.Branch()
	if repo.Main == "" { // a bare clone's HEAD is its remote's
		names = append(names, own)
	}
	for _, name := range slices.Concat(names, usualDefaults(), []string{own}) {
		if found := known.asDefault(name); found.Ref != "" {
			return found
		}
	}
	return Default{}
}

func (known refs) asDefault(name string) Default {
	found := Default{Name: name}
	local, isLocal := known[heads+name]
	if copies := known.onRemotes(name); slices.Contains(copies, local.upstream) {
		found.Remote = local.upstream
	} else if len(copies) > 0 {
		found.Remote = copies[0]
	}
	found.Ref = found.Remote
	if isLocal {
		found.Local = heads + name
		if trails := local.upstream == found.Remote && local.behind > 0 && local.ahead == 0; !trails {
			found.Ref = found.Local
		}
	}
	return found
}

// BranchNames lists the local branches and then the remote ones, without aliases such as origin/HEAD.
func BranchNames(repo git.Repo) ([]string, error) {
	names, err := repo.Git().Lines("for-each-ref", "--format=%(if)%(symref)%(then)%(else)%(refname:lstrip=2)%(end)", "refs/heads", "refs/remotes")
	return slices.DeleteFunc(names, func(name string) bool { return name == "" }), err
}
