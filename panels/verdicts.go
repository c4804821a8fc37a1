package panels

import (
	"slices"
	"strings"
	"time"

	"ccmux/agent/session"
	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/panels/ui"
	"ccmux/prune"
	"ccmux/worktree"
)

const (
	// Each classification fetches and asks GitHub, so one that nothing has disturbed lasts a while.
	verdictLife = 5 * time.Minute
	// A process in the way or an outage may end without a sign.
	doubtLife = time.Minute
	// planGap gathers a burst of changes into one classification.
	planGap = 2 * time.Second
)

// classification is the second pass.
type classification struct {
	verdicts map[string]*verdict
	planning bool
	// overtaken means that what is being planned is already out of date.
	overtaken bool
	planDue   time.Time
	planErr   error
	notes     []string
}

// verdict is prune's word on one worktree, and what the user has made of it.
type verdict struct {
	// candidate is nil for one that was skipped.
	candidate *prune.Candidate
	skipped   prune.Skipped

	basis    basis
	baseHead string
	expires  time.Time
	choice
}

type choice struct{ selected, allowDirty, removing bool }

// basis is what a verdict rests on. When it changes the verdict is void, and its selection with it.
type basis struct {
	head, branch, gitDir, agents string
	locked, prunable             bool
}

func (b *board) basisOf(w worktree.Worktree) basis {
	var ids []string
	for _, s := range b.agents[w.Path] {
		ids = append(ids, s.ID)
	}
	slices.Sort(ids)
	return basis{w.Head, w.Branch, w.GitDir, strings.Join(ids, " "), w.Locked, w.Prunable}
}

func (b *board) busy(w worktree.Worktree) bool {
	return slices.ContainsFunc(b.agents[w.Path], session.Session.Busy)
}

// verdictOn is nil while nothing is known that still holds.
func (r *repoState) verdictOn(w worktree.Worktree) *verdict {
	v := r.verdicts[w.Path]
	switch {
	case v == nil, v.removing:
		return v
	case v.basis != r.basisOf(w), r.host.SnapshotErr != nil:
		return nil
	case r.busy(w) != (v.candidate == nil && v.skipped.Kind == prune.Busy):
		v.choice = choice{}
		return nil
	}
	return v
}

func (r *repoState) needsVerdict(w worktree.Worktree) bool {
	if w.Main || r.busy(w) {
		return false
	}
	v := r.verdictOn(w)
	return v == nil || !v.removing && (v.baseHead != w.BaseHead || time.Now().After(v.expires))
}

// classifying reports whether a verdict is on its way.
func (r *repoState) classifying() bool {
	unjudged := func(w worktree.Worktree) bool { return !w.Main && !r.busy(w) && r.verdicts[w.Path] == nil }
	return r.planning || r.planErr == nil && r.host.SnapshotErr == nil && slices.ContainsFunc(r.worktrees, unjudged)
}

func (r *repoState) reclassify() {
	r.planDue, r.overtaken = time.Time{}, r.planning
	for _, v := range r.verdicts {
		v.expires = time.Time{}
	}
}

// reclassifySoon follows a change of the user's own, which need not wait for others to gather.
func (r *repoState) reclassifySoon() {
	r.planDue = time.Time{}
	r.relist()
}

// classify asks prune about the worktrees whose verdict is missing or old.
func (r *repoState) classify() {
	if r.planning || time.Now().Before(r.planDue) || r.host.SnapshotErr != nil {
		return
	}
	bases := map[string]basis{}
	for _, w := range r.worktrees {
		if r.needsVerdict(w) {
			bases[w.Path] = r.basisOf(w)
		}
	}
	if len(bases) == 0 {
		return
	}
	r.planning = true
	request := r.planRequest(bases)
	var after listing
	ui.Load(r.host, func() (proposal prune.Proposal, err error) {
		if request.Config, err = config.Load(r.repo); err != nil {
			return proposal, err
		}
		if proposal, err = prune.Plan(request); err != nil {
			return proposal, err
		}
		after, err = readListing(r.repo, nil) // the fetch may have moved what the rows are counted against
		return proposal, err
	}, func(proposal prune.Proposal, err error) {
		r.planning, r.planErr, r.planDue = false, err, time.Now().Add(doubtLife)
		if r.changed(); err == nil {
			r.planDue = time.Now().Add(planGap)
			r.setListing(after, nil)
			r.setVerdicts(proposal, bases)
		}
		if r.overtaken {
			r.reclassify()
		}
	})
}

func (r *repoState) planRequest(wanted map[string]basis) prune.Request {
	since := time.Now().Add(-shortestRest)
	return prune.Request{
		Repo: r.repo, Sessions: r.host.Snapshot, Worktrees: r.worktrees, EndIdle: true,
		Only: func(w worktree.Worktree) bool { _, ok := wanted[w.Path]; return ok },
		Status: func(checkout git.Checkout) (worktree.Changes, error) {
			answer := r.statuses.read(checkout, since)
			return answer.Changes, answer.err
		},
	}
}

func (r *repoState) setVerdicts(proposal prune.Proposal, bases map[string]basis) {
	fresh := map[string]*verdict{}
	for i, c := range proposal.Candidates {
		fresh[c.Worktree.Path] = &verdict{candidate: &proposal.Candidates[i], expires: time.Now().Add(verdictLife)}
	}
	for _, s := range proposal.Skipped {
		life := verdictLife
		if s.Kind == prune.Unknown || s.Kind == prune.Held {
			// One that has just appeared may have been caught half made.
			life = min(max(time.Since(s.Worktree.Changed), planGap), doubtLife)
		}
		fresh[s.Worktree.Path] = &verdict{skipped: s, expires: time.Now().Add(life)}
	}
	old := r.verdicts
	r.verdicts, r.notes = map[string]*verdict{}, proposal.Notes
	for _, w := range r.worktrees {
		v, was := fresh[w.Path], old[w.Path]
		if v == nil || was != nil && was.removing {
			if was != nil {
				r.verdicts[w.Path] = was
			}
			continue
		}
		v.basis, v.baseHead = bases[w.Path], w.BaseHead
		if was != nil && was.basis == v.basis && v.candidate != nil {
			v.choice = was.choice
		}
		r.verdicts[w.Path] = v
	}
}
