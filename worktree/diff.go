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
	// scratch holds a copy of the index that knows of the untracked files.
	scratch scratchIndex
}

// UncommittedDiff prepares a Diff, and changes neither the checkout nor its index. Close it, even after an error.
func UncommittedDiff(c git.Checkout) (d Diff, err error) {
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
	head, _ := c.HeadCommit()
	base, err := c.Git().OrEmptyTree(head)
	d.Args = []string{"diff", "--stat", "--patch", base, "--"}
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
	d, err := UncommittedDiff(w.Checkout)
	if err == nil {
		d.Args[slices.Index(d.Args, "--")-1] = left
	}
	return d, err
}

// Empty reports whether the Diff would show nothing.
func (d Diff) Empty() (bool, error) {
	return d.Git.Ask("diff", "--quiet", d.Args[slices.Index(d.Args, "--")-1], "--")
}
