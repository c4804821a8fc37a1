package worktree

import "slices"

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
