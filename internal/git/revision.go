package git

import "os"

// Lookup gives the object that a revision names, or "" if it names none.
func (r Runner) Lookup(revision string) (string, error) {
	id, err := r.Output("rev-parse", "--quiet", "--verify", "--end-of-options", revision)
	if SaidNo(err) {
		return "", nil
	}
	return id, err
}

// HeadCommit is empty before the checkout's first commit.
func (c Checkout) HeadCommit() (string, error) { return c.Git().Lookup("HEAD") }

// BranchTip is empty if there is no such branch.
func (r Repo) BranchTip(branch string) (string, error) { return r.Git().Lookup("refs/heads/" + branch) }

// Contains reports whether commit is known to be tip or one of its ancestors.
func (r Runner) Contains(tip, commit string) bool {
	contained, _ := r.Ask("merge-base", "--is-ancestor", "--end-of-options", commit, tip)
	return contained
}

// MergeBase is where a commit parts from the others. If they share no history, SaidNo is true of the error.
func (r Runner) MergeBase(commit string, others ...string) (string, error) {
	return r.Output(append([]string{"merge-base", "--end-of-options", commit}, others...)...)
}

// CommonAncestors gives the newest commit that all the commits contain, or none if their histories are unrelated.
func (r Runner) CommonAncestors(commits []string) ([]string, error) {
	shared, err := r.Lines(append([]string{"merge-base", "--octopus"}, commits...)...)
	if SaidNo(err) {
		return nil, nil
	}
	return shared, err
}

// OrEmptyTree gives something to compare with where there is no commit yet.
func (r Runner) OrEmptyTree(commit string) (string, error) {
	if commit != "" {
		return commit, nil
	}
	return r.Output("hash-object", "-t", "tree", os.DevNull)
}
