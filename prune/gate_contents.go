package prune

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/worktree"
)

// Work is what a worktree holds that no branch does.
type Work struct {
	Changes worktree.Changes
	// HiddenEdits holds the files whose changes an index flag hides from git status.
	HiddenEdits []string
	// Stranded counts the commits of a detached HEAD that no branch or tag reaches.
	Stranded int
}

// Dirty reports whether there is any such work.
func (w Work) Dirty() bool { return w.Changes.Dirty() || len(w.HiddenEdits) > 0 || w.Stranded > 0 }

// Summary gives "2 modified, 1 hidden edit", and nothing when there is no work.
func (w Work) Summary() string {
	var parts []string
	if w.Changes.Dirty() {
		parts = append(parts, w.Changes.String())
	}
	if len(w.HiddenEdits) > 0 {
		parts = append(parts, text.Count(len(w.HiddenEdits), "hidden edit"))
	}
	if w.Stranded > 0 {
		parts = append(parts, text.Count(w.Stranded, "commit")+" on no branch")
	}
	return strings.Join(parts, ", ")
}

// reading fills in one inspection from the disk.
type reading struct {
	*Inspection
	by       *Inspector
	settings config.Worktree
}

func (in reading) contents() error {
	if err := in.readGitDir(); err != nil || in.missing {
		return err
	}
	if err := in.readCheckout(in.Worktree.Checkout, "", &in.Work); err != nil {
		return err
	}
	if err := in.weighIgnored(int64(in.settings.UndoIgnoredMB) << 20); err != nil {
		return err
	}
	switch {
	case in.by.thorough:
		return in.search(".", nil, in.noteLink)
	case in.Changes.Untracked > 0:
		return in.search(".", in.IgnoredPaths(), in.noteLink)
	}
	return nil
}

// readGitDir looks for what lives only in the worktree's git directory.
func (in *Inspection) readGitDir() error {
	wt := in.Worktree
	if operation := wt.InProgress(); operation != "" {
		in.block("a %s is in progress in it; finish or abort that first", operation)
	}
	if wt.Head == "" {
		in.block("its branch has no commit yet, so undo could not bring it back")
	} else if wt.Detached {
		commits, err := wt.Repo.Git().Lines("rev-list", wt.Head, "--not", "--branches", "--tags", "--remotes")
		if in.Stranded = len(commits); err != nil {
			return err
		}
	}
	return in.readSubmoduleRepos()
}

// readCheckout reads the worktree, or the submodule at prefix in it, and every submodule below.
func (in reading) readCheckout(c git.Checkout, prefix string, work *Work) error {
	var status errgroup.Group
	status.Go(func() (err error) { work.Changes, err = in.by.status(c); return err })
	index, err := worktree.ReadIndex(c)
	if err = cmp.Or(err, status.Wait()); err != nil {
		return err
	}
	work.HiddenEdits = index.HiddenEdits
	if index.Conflicted {
		in.block("it has unresolved conflicts, which undo could not bring back; resolve them first")
	}
	for _, name := range work.Changes.Ignored {
		entry := Ignored{Path: prefix + name}
		if folder := disposables(in.settings.Disposable).holding(name, index); folder != "" {
			entry = Ignored{Path: prefix + folder + "/", Fate: Disposable}
		}
		if last := len(in.Ignored) - 1; last < 0 || in.Ignored[last] != entry {
			in.Ignored = append(in.Ignored, entry)
		}
	}
	for _, submodule := range index.Submodules {
		if err := in.readSubmodule(prefix+submodule.Path, submodule.Commit); err != nil {
			return err
		}
	}
	return nil
}

// search walks part of the worktree, and blocks on whatever in it is not the
// worktree's own: a repository other than a submodule, or a mounted file system.
func (in *Inspection) search(start string, skip []string, visit func(name string, entry fs.DirEntry) error) error {
	top, err := os.Lstat(in.Worktree.Path)
	if err != nil {
		return err
	}
	skipped := folderSet(skip)
	return walk(in.Worktree.Path, start, func(name string, entry fs.DirEntry) error {
		if !entry.IsDir() && entry.Name() != ".git" {
			return visit(name, entry)
		}
		switch info, err := entry.Info(); {
		case err != nil:
			return err
		case entry.Name() == ".git" && (info.IsDir() || info.Size() > 0): // uv puts an empty one in its caches
			if holder := path.Dir(name); holder != "." && !slices.Contains(in.submodules, holder) {
				in.blockOnRepository(holder)
			}
			return skipFolder(entry)
		case info.IsDir() && !sameDevice(info, top):
			in.blockOnMount(name)
			return fs.SkipDir
		case skipped[name]:
			return fs.SkipDir
		}
		return visit(name, entry)
	})
}

func (in *Inspection) blockOnRepository(name string) {
	in.block("%s is a repository of its own; move it out, or delete it yourself", name)
}

// noteLink collects set-up's links, which status leaves out and undo brings back.
func (in *Inspection) noteLink(name string, entry fs.DirEntry) error {
	if entry.Type() == fs.ModeSymlink && worktree.IsSetupLink(in.Worktree.Checkout, name) {
		in.links = append(in.links, name)
	}
	return nil
}
