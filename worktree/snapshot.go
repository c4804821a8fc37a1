package worktree

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"ccmux/internal/git"
	"ccmux/internal/store"
)

// Snapshot is the whole uncommitted state of a checkout, kept as git objects.
// It holds no ignored file, and nothing from inside a submodule or nested repository.
type Snapshot struct {
	// Commit keeps everything reachable, Head included. It has the shape of a
	// stash entry, and is all that LoadSnapshot needs.
	Commit string
	// Head is the commit that was checked out.
	Head string
	// Unseen holds the files that git called neither tracked, untracked nor ignored.
	// They may be secret, so the snapshot does not hold them, and LoadSnapshot leaves this empty.
	Unseen []string

	index string // the staged tree
	marks []mark
}

// SnapshotOptions says what TakeSnapshot covers and where it is kept.
type SnapshotOptions struct {
	// Hidden includes the edits that assume-unchanged and skip-worktree hide, and those flags.
	Hidden bool
	// TrackedOnly leaves out untracked files and empty directories.
	TrackedOnly bool
	// Except leaves out the untracked paths for which it is true. They are relative to the checkout.
	Except func(path string) bool
	// Ref is pointed at the snapshot. Without one, git may collect it.
	Ref string
	// Message is the commit's message.
	Message string
}

// TakeSnapshot records a checkout's state, on the disk itself, and changes nothing in it.
func TakeSnapshot(c git.Checkout, options SnapshotOptions) (Snapshot, error) {
	found, err := draftSnapshot(c, options)
	if err != nil {
		return Snapshot{}, err
	}
	shape := found.newShape()
	if err := shape.walk(""); err != nil {
		return Snapshot{}, err
	}
	found.marks, found.Unseen = append(found.marks, shape.marks...), shape.unseen
	taken, err := found.record(options.Ref, cmp.Or(options.Message, "ccmux snapshot"))
	if err != nil {
		return taken, err
	}
	return taken, taken.flushObjects(c, options.Ref)
}

// Flush waits until the files that were laid in a checkout are on the disk itself.
func (s Snapshot) Flush(c git.Checkout) error {
	return store.Flush(c.Path, markPaths(s.marked(markFile)))
}

// A mark is one way in which the checkout differs from a fresh one at Head.
type mark struct {
	kind markKind
	path string
	perm fs.FileMode
	// blob holds the bytes as they were on disk, through no filter.
	blob            string
	inHead, inIndex bool
}

type markKind string

const (
	markFile    markKind = "file"
	markLink    markKind = "link"
	markGone    markKind = "gone"
	markDir     markKind = "dir"  // an empty directory
	markPerm    markKind = "perm" // unusual permissions on something otherwise unchanged
	markIntent  markKind = "intent"
	markAssumed markKind = "assume-unchanged"
	markSkipped markKind = "skip-worktree"
)

// marked returns the marks of the given kinds.
func (s Snapshot) marked(kinds ...markKind) []mark {
	var found []mark
	for _, m := range s.marks {
		for _, kind := range kinds {
			if m.kind == kind {
				found = append(found, m)
			}
		}
	}
	return found
}

// changes returns one mark for each path whose content is at stake.
func (s Snapshot) changes() []mark { return s.marked(markFile, markLink, markGone) }

// Untouched returns those of the paths whose content the snapshot leaves to git's checkout.
func (s Snapshot) Untouched(paths []string) []string {
	changed := pathSet(markPaths(s.marked(markFile, markLink, markGone, markSkipped)))
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return changed[path] })
}

// gitMode is the mode that git gives a file or link in a tree.
func (m mark) gitMode() string {
	switch {
	case m.kind == markLink:
		return "120000"
	case m.perm&0o100 != 0:
		return "100755"
	}
	return "100644"
}

// The marks are stored as the message of the index's commit, one to a line.
// JSON would not do, since a path need not be UTF-8.
const (
	manifestTitle = "ccmux snapshot index, format 1"
	manifestLine  = "%s %o %q %t %t %q\n"
)

func (s Snapshot) manifest() string {
	var out strings.Builder
	out.WriteString(manifestTitle + "\n\n")
	for _, m := range s.marks {
		fmt.Fprintf(&out, strings.ReplaceAll(manifestLine, "%q", "%+q"), m.kind, uint32(m.perm), m.blob, m.inHead, m.inIndex, m.path)
	}
	return out.String()
}

// LoadSnapshot reads back the snapshot whose Commit is given.
func LoadSnapshot(repo git.Repo, commit string) (Snapshot, error) {
	raw, err := repo.Git().Raw("cat-file", "commit", commit+"^2")
	if err != nil {
		return Snapshot{}, fmt.Errorf("read snapshot %s: %w", commit, err)
	}
	header, manifest, ok := strings.Cut(raw, "\n\n"+manifestTitle+"\n\n")
	if !ok {
		return Snapshot{}, fmt.Errorf("%s is not a snapshot that this version of ccmux can read", commit)
	}
	s := Snapshot{Commit: commit}
	if _, err := fmt.Sscanf(header, "tree %s\nparent %s", &s.index, &s.Head); err != nil {
		return Snapshot{}, fmt.Errorf("read snapshot %s: %w", commit, err)
	}
	for line := range strings.Lines(manifest) {
		var m mark
		if _, err := fmt.Sscanf(line, manifestLine, &m.kind, &m.perm, &m.blob, &m.inHead, &m.inIndex, &m.path); err != nil {
			return Snapshot{}, fmt.Errorf("read snapshot %s: %w", commit, err)
		}
		s.marks = append(s.marks, m)
	}
	return s, nil
}

func markPaths(marks []mark) []string {
	paths := make([]string, len(marks))
	for i, m := range marks {
		paths[i] = m.path
	}
	return paths
}
