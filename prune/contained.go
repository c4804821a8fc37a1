package prune

import (
	"slices"

	"ccmux/internal/config"
	"ccmux/internal/github"
	"ccmux/worktree"
)

// Contained reports whether git alone proves that the work up to wt.Head is in
// its base, as the base stands now: merged, squashed, or no work at all. Deleting
// the branch then loses nothing. False means "not proved".
func Contained(wt worktree.Worktree) (bool, error) {
	trunk, err := worktree.DefaultBranch(wt.Repo)
	if err != nil {
		return false, err
	}
	refs, err := readTips(wt.Repo)
	if err != nil {
		return false, err
	}
	baseRefs := []string{wt.Base}
	if both := []string{trunk.Local, trunk.Remote}; slices.Contains(both, wt.Base) {
		baseRefs = both
	}
	if wt.Head == "" || wt.Base == "" || wt.Branch != "" && slices.Contains(baseRefs, wt.Ref()) {
		return false, nil
	}
	h, err := readHistory(wt.Repo, refs.of(baseRefs...), []string{wt.Head})
	if err != nil || h.inBase(wt.Head) {
		return err == nil, err
	}
	proved, err := squashed(wt.Repo, h, []string{wt.Head})
	return proved[wt.Head], err
}

// Landed is Contained and, failing that, what Plan would find by fetching and
// asking GitHub. An outage leaves it unproved.
func Landed(cfg config.Config, wt worktree.Worktree) (bool, error) {
	if contained, err := Contained(wt); contained || err != nil || wt.Branch == "" || wt.Head == "" {
		return contained, err
	}
	s := &subject{Worktree: wt}
	if _, err := gather(wt.Repo, cfg, []*subject{s}, func() {}); err != nil {
		return false, err
	}
	if s.inBase || s.squashed || s.pr.state == github.Merged && s.prHoldsTip() {
		return true, nil
	}
	return Contained(wt) // the fetch may have moved its base
}
