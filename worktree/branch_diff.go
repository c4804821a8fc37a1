package worktree

import (
	"fmt"
	"slices"

	"ccmux/internal/git"
)

// BranchDiff is UncommittedDiff reaching back to where the branch left its base. Close it, even after an error.
func BranchDiff(w Worktree) (Diff, error) {
	if w.Head == "" {
		return UncommittedDiff(w.Checkout)
	}
	base := w.Base
	if base == w.Ref() && w.Upstream != "" && !w.Gone {
		base = w.Upstream // the default branch has only its unpushed commits to show
	}
	if base == "" {
		return Diff{}, fmt.Errorf("%s has no base to compare with, since the repository has no default branch", w.Name)
	}
	left, err := w.Git().Output("merge-base", base, "HEAD")
	if git.SaidNo(err) {
		return Diff{}, fmt.Errorf("%s shares no history with %s", w.Name, ShortRef(base))
	} else if err != nil {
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
