package worktree

import (
	"slices"
	"strings"

	"ccmux/internal/git"
)

// Index is what a checkout's index knows and git status does not say.
type Index struct {
	// HiddenEdits holds the files whose changes assume-unchanged or skip-worktree hides.
	HiddenEdits []string
	// Conflicted means that a conflict is unresolved, which no snapshot can hold.
	Conflicted bool
	Submodules []Submodule

	entries []indexEntry
}

// Submodule is a path that the index ties to a commit of another repository.
type Submodule struct{ Path, Commit string }

// ReadIndex runs one git process.
func ReadIndex(c git.Checkout) (Index, error) {
	entries, err := listIndex(c.Git())
	if err != nil {
		return Index{}, err
	}
	index, files := Index{entries: entries}, diskAt(c.Path)
	for _, entry := range entries {
		index.Conflicted = index.Conflicted || entry.unmerged
		if entry.mode == gitlinkMode {
			index.Submodules = append(index.Submodules, Submodule{entry.path, entry.blob})
		} else if entry.assumed || entry.skipped {
			now, err := files.read(mark{path: entry.path}, entry.blob)
			if err != nil {
				return Index{}, err
			}
			// A sparse checkout leaves files out, and that is no edit.
			if leftOut := entry.skipped && now.kind == markGone; !leftOut && (now.blob != entry.blob || now.gitMode() != entry.mode) {
				index.HiddenEdits = append(index.HiddenEdits, entry.path)
			}
		}
	}
	return index, nil
}

// TracksUnder reports whether any tracked file lies beneath a folder.
func (i Index) TracksUnder(folder string) bool {
	at, _ := slices.BinarySearchFunc(i.entries, folder+"/", func(e indexEntry, path string) int { return strings.Compare(e.path, path) })
	return at < len(i.entries) && strings.HasPrefix(i.entries[at].path, folder+"/")
}
