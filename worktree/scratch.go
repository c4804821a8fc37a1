package worktree

import (
	"errors"
	"os"
	"path/filepath"

	"ccmux/internal/git"
)

// CutFrom is what ccmux made a worktree's branch from, or empty if it did not make it.
func CutFrom(c git.Checkout) string { return git.ReadLine(filepath.Join(c.GitDir, baseFile)) }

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
