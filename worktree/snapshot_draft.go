package worktree

import (
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"ccmux/internal/git"
	"ccmux/internal/text"
)

// A draft is a snapshot whose content is not stored yet, and whose shape is not read.
type draft struct {
	Snapshot
	checkout git.Checkout
	options  SnapshotOptions
	listing  listing
	entries  []indexEntry
	disk     *disk
	// indexFile is the index as it was read.
	indexFile []byte
	// left are the untracked paths that the options leave out.
	left []string
}

func draftSnapshot(c git.Checkout, options SnapshotOptions) (*draft, error) {
	scratch, err := copyIndex(c)
	if err != nil {
		return nil, err
	}
	defer scratch.remove()
	s := &draft{checkout: c, options: options, disk: diskAt(c.Path), indexFile: scratch.content}
	if err := s.askGit(scratch); err != nil {
		return nil, err
	}
	if err := s.findIgnoredInPlace(); err != nil {
		return nil, err
	}
	if err := s.markChanges(); err != nil {
		return nil, err
	}
	if err := s.markFlags(); err != nil {
		return nil, err
	}
	return s, s.markIntents(scratch)
}

func (s *draft) askGit(scratch scratchIndex) error {
	twin, err := scratch.twin()
	if err != nil {
		return err
	}
	var treeErr error
	var group errgroup.Group
	group.Go(func() (err error) { s.listing, err = listChanges(scratch.run); return err })
	group.Go(func() (err error) { s.entries, err = listIndex(scratch.run); return err })
	group.Go(func() error { s.index, treeErr = twin.Output("write-tree"); return nil })
	if err := group.Wait(); err != nil {
		return err
	}
	switch s.Head = s.listing.head; {
	case s.Head == "":
		return fmt.Errorf("%s has no commit yet; make one first", text.Tilde(s.checkout.Path))
	case len(s.listing.unmerged) > 0:
		return fmt.Errorf("%s has unresolved conflicts (%s); resolve them first", text.Tilde(s.checkout.Path), text.Some(s.listing.unmerged, 3))
	}
	return treeErr
}

func (s *draft) findIgnoredInPlace() error {
	for _, change := range s.listing.tracked {
		if change.unstaged != 'D' {
			continue
		}
		if is, err := ignoredInPlace(s.checkout, change.path); err != nil {
			return err
		} else if is {
			s.listing.ignored = append(s.listing.ignored, change.path)
		}
	}
	return nil
}

// markChanges marks each path that git lists, once.
func (s *draft) markChanges() error {
	untracked := map[string]bool{}
	for _, path := range s.listing.untracked {
		if s.options.TrackedOnly || s.options.Except != nil && s.options.Except(path) {
			s.left = append(s.left, path)
		} else {
			untracked[path] = true
		}
	}
	for _, change := range s.listing.tracked {
		m := mark{kind: markGone, path: change.path, inHead: change.headMode != noMode, inIndex: change.indexMode != noMode || change.unstaged != '.'}
		var err error
		switch {
		case change.diskMode == gitlinkMode:
			s.marks = append(s.marks, mark{kind: markDir, path: m.path})
			continue
		case m.inIndex || untracked[m.path]:
			m, err = s.disk.describe(m)
		}
		if err != nil {
			return err
		}
		delete(untracked, m.path)
		s.marks = append(s.marks, m)
	}
	for _, path := range s.listing.untracked {
		if !untracked[path] {
			continue
		}
		m, err := s.disk.describe(mark{path: path})
		if err != nil {
			return err
		}
		s.marks = append(s.marks, m)
	}
	return nil
}

// markFlags keeps the index flags of the changed paths, or with Hidden, of all paths and the edits behind them.
func (s *draft) markFlags() error {
	changed := pathSet(markPaths(s.changes()))
	for _, entry := range s.entries {
		if !entry.assumed && !entry.skipped || !s.options.Hidden && !changed[entry.path] {
			continue
		}
		if entry.assumed {
			s.marks = append(s.marks, mark{kind: markAssumed, path: entry.path})
		}
		if entry.skipped {
			s.marks = append(s.marks, mark{kind: markSkipped, path: entry.path})
		}
		if changed[entry.path] || entry.mode == gitlinkMode {
			continue
		}
		m, err := s.disk.read(mark{path: entry.path, inHead: true, inIndex: true}, entry.blob)
		if err != nil {
			return err
		}
		if m.blob != entry.blob || m.gitMode() != entry.mode {
			s.marks = append(s.marks, m)
		}
	}
	return nil
}

// markIntents finds what git add -N added: the entries that the staged tree lacks.
// Status alone cannot tell one that was since deleted from a deleted empty file.
func (s *draft) markIntents(scratch scratchIndex) error {
	empty := emptyBlob(s.Head)
	if !slices.ContainsFunc(s.listing.tracked, func(c trackedChange) bool {
		return c.unstaged != '.' && (c.indexMode == noMode || c.indexBlob == empty)
	}) {
		return nil
	}
	paths, err := scratch.run.Fields("diff-index", "--cached", "-z", "--name-only", "--ita-visible-in-index", s.index)
	intended := pathSet(paths)
	for i, change := range s.listing.tracked { // markChanges made one mark for each, in order
		if intended[change.path] && change.staged == '.' {
			s.marks[i].inHead = false
		}
	}
	for _, entry := range s.entries {
		if intended[entry.path] {
			m := mark{kind: markIntent, path: entry.path, perm: 0o644}
			if entry.mode == "100755" {
				m.perm = 0o755
			}
			s.marks = append(s.marks, m)
		}
	}
	return err
}

func pathSet(paths []string) map[string]bool {
	set := make(map[string]bool, len(paths))
	for _, path := range paths {
		set[path] = true
	}
	return set
}
