package worktree

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"ccmux/internal/git"
)

// Scratch runs git in a checkout with a copy of its index and a store for new
// objects, so that files can be staged and compared with no change to the repository.
func Scratch(c git.Checkout) (run git.Runner, remove func(), err error) {
	scratch, err := copyIndex(c)
	if err != nil {
		return run, nil, err
	}
	objects := filepath.Join(scratch.dir, "objects")
	if err := errors.Join(
		os.MkdirAll(filepath.Join(objects, "info"), 0o700),
		os.WriteFile(filepath.Join(objects, "info", "alternates"), []byte(filepath.Join(c.Repo.CommonDir, "objects")+"\n"), 0o600),
	); err != nil {
		scratch.remove()
		return run, nil, err
	}
	return scratch.run.Env("GIT_OBJECT_DIRECTORY=" + objects), scratch.remove, nil
}

// A scratchIndex is a private copy of a checkout's index, in a folder of its own.
type scratchIndex struct {
	dir     string
	run     git.Runner
	content []byte
}

func copyIndex(c git.Checkout) (scratchIndex, error) {
	dir, err := os.MkdirTemp("", "ccmux-index")
	if err != nil {
		return scratchIndex{}, err
	}
	from, to := filepath.Join(c.GitDir, "index"), filepath.Join(dir, "index")
	scratch := scratchIndex{dir: dir, run: c.Git().Env("GIT_INDEX_FILE=" + to)}
	info, err := os.Stat(from)
	if os.IsNotExist(err) {
		return scratch, nil
	}
	if err == nil {
		scratch.content, err = os.ReadFile(from)
	}
	if err == nil {
		err = os.WriteFile(to, scratch.content, 0o600)
	}
	if err == nil {
		// Git rereads any file as new as the index. A later time would hide such a file's edits.
		err = os.Chtimes(to, info.ModTime(), info.ModTime())
	}
	if err != nil {
		scratch.remove()
		return scratchIndex{}, fmt.Errorf("copy the index: %w", err)
	}
	return scratch, nil
}

func (s scratchIndex) remove() { _ = os.RemoveAll(s.dir) }

// twin makes a second copy, for a command that rewrites its index while others read the first.
func (s scratchIndex) twin() (git.Runner, error) {
	path := filepath.Join(s.dir, "twin")
	if err := os.Link(filepath.Join(s.dir, "index"), path); err != nil && !os.IsNotExist(err) {
		return git.Runner{}, err
	}
	return s.run.Env("GIT_INDEX_FILE=" + path), nil
}
