package prune

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"ccmux/worktree"
)

// Fate is what undo does for an ignored file or folder.
type Fate int

const (
	// Kept is copied into the undo record.
	Kept Fate = iota
	// Lost does not fit in the undo record.
	Lost
	// Disposable is listed in worktree.disposable, and can be built again.
	Disposable
)

// Ignored is a gitignored file, or a folder that is ignored as a whole.
type Ignored struct {
	// Path is relative to the worktree. A folder's ends in a slash.
	Path string
	// Size is not measured for a disposable folder.
	Size int64
	Fate Fate

	files int64
}

// IgnoredPaths lists the ignored entries that have one of the fates, or all of them if none is given.
func (in Inspection) IgnoredPaths(fates ...Fate) []string {
	paths := []string{}
	for _, entry := range in.Ignored {
		if len(fates) == 0 || slices.Contains(fates, entry.Fate) {
			paths = append(paths, entry.Path)
		}
	}
	return paths
}

// disposables matches the folders of worktree.disposable. A pattern with a
// slash in it is matched against the whole path, any other against the name.
type disposables []string

func (d disposables) match(folder string) bool {
	return slices.ContainsFunc(d, func(pattern string) bool {
		pattern, subject := strings.TrimSuffix(pattern, "/"), folder
		if !strings.Contains(pattern, "/") {
			subject = path.Base(folder)
		}
		matched, _ := path.Match(strings.TrimPrefix(path.Clean(pattern), "/"), subject)
		return matched
	})
}

// holding finds the outermost disposable folder that an ignored entry is or
// lies in. A folder with tracked files is never one, whatever its name.
func (d disposables) holding(entry string, index worktree.Index) string {
	for at, char := range entry {
		if folder := entry[:at]; char == '/' && d.match(folder) && !index.TracksUnder(folder) {
			return folder
		}
	}
	return ""
}

// weighIgnored sizes the ignored entries, looks in them for repositories, and
// fits as many as it can into room bytes, smallest first.
func (in *Inspection) weighIgnored(room int64) error {
	for i := range in.Ignored {
		if entry := &in.Ignored[i]; entry.Fate != Disposable {
			if err := in.search(entry.Path, nil, entry.add); err != nil {
				return err
			}
		}
	}
	slices.SortStableFunc(in.Ignored, func(a, b Ignored) int { return cmp.Compare(a.cost(), b.cost()) })
	for i, entry := range in.Ignored {
		// Focus's plan and log are work, whatever else is ignored beside them.
		if entry.Fate == Kept && !strings.HasPrefix(entry.Path, ".focus/") {
			if room -= entry.cost(); room < 0 {
				in.Ignored[i].Fate = Lost
			}
		}
	}
	slices.SortFunc(in.Ignored, func(a, b Ignored) int {
		return cmp.Or(cmp.Compare(a.Fate, b.Fate), strings.Compare(a.Path, b.Path))
	})
	return nil
}

func (e *Ignored) add(_ string, entry fs.DirEntry) error {
	info, err := entry.Info()
	if e.files++; err == nil && info.Mode().IsRegular() {
		e.Size += info.Size()
	}
	return err
}

// cost counts a disk sector a file at least, so that a million empty ones do not fit.
func (e Ignored) cost() int64 { return max(e.Size, e.files*512) }
