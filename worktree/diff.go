package worktree

import (
	"slices"
	"strings"

	"ccmux/internal/git"
)

// Diff is a git command that shows a checkout's uncommitted work, new files included.
type Diff struct {
	Git  git.Runner
	Args []string
	// from is the commit or tree that the files on disk are compared with.
	from string
	// scratch holds a copy of the index that knows of the untracked files.
	scratch scratchIndex
}

// UncommittedDiff prepares a Diff, and changes neither the checkout nor its index. Close it, even after an error.
func UncommittedDiff(c git.Checkout) (Diff, error) {
	head, _ := c.HeadCommit()
	return DiffSince(c, head)
}

// DiffSince is UncommittedDiff reaching back to a commit, or with none to the very start. Close it, even after an error.
func DiffSince(c git.Checkout, commit string) (d Diff, err error) {
	if d.scratch, err = copyIndex(c); err != nil {
		return d, err
	}
	d.Git = d.scratch.run
	untracked, err := c.Git().Fields("ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return d, err
	}
	// A name that ends in a slash is a repository of its own.
	untracked = slices.DeleteFunc(untracked, func(path string) bool { return strings.HasSuffix(path, "/") || IsSetupLink(c, path) })
	if len(untracked) > 0 {
		err := d.Git.Env("GIT_LITERAL_PATHSPECS=1").InputFields(untracked).
			Run("add", "--intent-to-add", "--sparse", "--pathspec-from-file=-", "--pathspec-file-nul")
		if err != nil {
			return d, err
		}
	}
	d.from, err = c.Git().OrEmptyTree(commit)
	d.Args = []string{"diff", "--stat", "--patch", d.from, "--"}
	return d, err
}

// Close removes the copy of the index.
func (d Diff) Close() { d.scratch.remove() }

// BranchDiff is UncommittedDiff reaching back to where the branch left its base. Close it, even after an error.
func BranchDiff(w Worktree) (Diff, error) {
	if w.Head == "" {
		return UncommittedDiff(w.Checkout)
	}
	left, err := forkPoint(w.Checkout)
	if err != nil {
		return Diff{}, err
	}
	return DiffSince(w.Checkout, left)
}

// Empty reports whether the Diff would show nothing.
func (d Diff) Empty() (bool, error) {
	return d.Git.Ask("diff", "--quiet", d.from, "--")
}
