package prune

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/worktree"
)

// Request asks which of one repository's worktrees are finished.
type Request struct {
	Repo     git.Repo
	Config   config.Config
	Sessions session.Snapshot
	// EndIdle also offers a worktree whose pull request is merged and whose agents are all idle.
	EndIdle bool
	// CloseOwnPane is passed on to each candidate's Removal.
	CloseOwnPane bool
	// Only, if set, limits the plan to the worktrees that it accepts.
	Only func(worktree.Worktree) bool

	// Worktrees is the repository's whole list, if the caller already holds it.
	Worktrees []worktree.Worktree
	// Status, if set, stands in for worktree.StatusWithIgnored, so that a caller
	// can share its answers. It is called from several goroutines.
	Status func(git.Checkout) (worktree.Changes, error)
}

// Candidate is a finished worktree that nothing blocks. Its Removal is ready
// for Apply, except that a dirty one needs AllowDirty.
type Candidate struct {
	Inspection
	// Finished is the bare reason. Reason adds the pull request's number.
	Finished Reason
	// PR is 0 unless the reason is a pull request.
	PR int
}

// Remarks says what sets this removal apart, apart from uncommitted and ignored files.
func (c Candidate) Remarks() []string {
	var remarks []string
	if !c.DeleteBranch {
		remarks = append(remarks, "branch is kept")
	}
	for _, s := range c.Stop {
		remarks = append(remarks, "ends idle "+s.Agent.Name)
	}
	return remarks
}

// Skipped is a linked worktree that is not offered.
type Skipped struct {
	Worktree worktree.Worktree
	Kind     SkipKind
	Why      string
}

// Proposal holds each linked worktree once, in the list's order.
type Proposal struct {
	Candidates []Candidate
	Skipped    []Skipped
	// Notes names what the plan had to do without, such as a fetch.
	Notes []string
}

// Plan fetches, asks GitHub afresh and classifies. It changes nothing but
// remote-tracking refs. An outage is no error: it skips what depends on the answer.
func Plan(r Request) (Proposal, error) {
	if r.Worktrees == nil {
		var err error
		if r.Worktrees, err = worktree.List(r.Repo); err != nil {
			return Proposal{}, err
		}
	}
	subjects := r.subjects()
	eligible := slices.DeleteFunc(slices.Clone(subjects), func(s *subject) bool { _, barred := s.barred(); return barred })
	if len(eligible) == 0 {
		return r.propose(subjects, nil), nil
	}
	inspect := r.inspections(eligible)
	var known atomic.Bool
	var ahead sync.WaitGroup
	notes, err := gather(r.Repo, r.Config, eligible, func() {
		// While the network is slow the cores are free for the pushed branches, of which most candidates are.
		ahead.Go(func() {
			inspect(func(s *subject) bool { return s.Upstream != "" && !known.Load() })
		})
	})
	known.Store(true)
	defer ahead.Wait()
	if err != nil {
		return Proposal{}, err
	}
	inspect(func(s *subject) bool { return classify(s.evidence, r.EndIdle).reason != "" })
	return r.propose(subjects, notes), nil
}

// subject is a worktree under consideration.
type subject struct {
	worktree.Worktree
	evidence
	sessions   []session.Session
	inspection func() Inspection
}

func (r Request) subjects() []*subject {
	var subjects []*subject
	for _, wt := range r.Worktrees {
		if wt.Main || r.Only != nil && !r.Only(wt) {
			continue
		}
		s := &subject{Worktree: wt, evidence: evidence{hold: holdOn(wt)}, sessions: r.Sessions.In(wt.Path)}
		for _, running := range s.sessions {
			s.agents = append(s.agents, occupantOf(running))
		}
		subjects = append(subjects, s)
	}
	return subjects
}

func occupantOf(s session.Session) occupant {
	if s.State == agent.Idle && s.BackgroundShell {
		return occupant{name: s.Agent.Name, state: agent.Working}
	}
	return occupant{name: s.Agent.Name, state: s.State}
}

func holdOn(wt worktree.Worktree) string {
	switch operation := wt.InProgress(); {
	case wt.Locked:
		return "it is " + Pinned(wt)
	case wt.Prunable && absent(wt.Path):
		return fmt.Sprintf("its directory is missing, perhaps on an unmounted disk; if it was moved, run `git worktree repair NEW-PATH`; if it is gone for good, run `git worktree remove %s`", text.Quote(wt.Path))
	case wt.Prunable:
		return "its .git file is missing; run `git worktree repair`"
	case operation != "":
		return "a " + operation + " is in progress"
	case wt.Branch == "":
		return "its HEAD is detached, so its commits may be on no branch"
	case wt.Head == "":
		return "its branch has no commit yet"
	}
	return ""
}

// inspections returns a function that inspects the wanted subjects side by side, each at most once.
func (r Request) inspections(subjects []*subject) func(wanted func(*subject) bool) {
	inspector := sync.OnceValues(func() (*Inspector, error) {
		inspector, err := NewInspector(r.Sessions)
		if err == nil && r.Status != nil {
			inspector.status = r.Status
		}
		return inspector, err
	})
	worktrees := make([]worktree.Worktree, len(subjects))
	for i, s := range subjects {
		worktrees[i] = s.Worktree
		s.inspection = sync.OnceValue(func() Inspection {
			ready, err := inspector()
			if err != nil {
				return Inspection{Blockers: []string{"what runs in it is unknown: " + err.Error()}}
			}
			return ready.Inspect(r.Config, r.Worktrees, Removal{Worktree: s.Worktree, Stop: s.sessions, CloseOwnPane: r.CloseOwnPane})
		})
	}
	return func(wanted func(*subject) bool) {
		worktree.Each(worktrees, func(i int, _ worktree.Worktree) {
			if wanted(subjects[i]) {
				subjects[i].inspection()
			}
		})
	}
}

func (r Request) propose(subjects []*subject, notes []string) Proposal {
	proposal := Proposal{Notes: notes}
	for _, s := range subjects {
		v := classify(s.evidence, r.EndIdle)
		if v.reason != "" {
			c := s.candidate(v)
			if len(c.Blockers) == 0 {
				proposal.Candidates = append(proposal.Candidates, c)
				continue
			}
			v = skip(Held, "%s, but %s", c.Reason, c.Blockers[0])
		}
		proposal.Skipped = append(proposal.Skipped, Skipped{Worktree: s.Worktree, Kind: v.kind, Why: text.Line(v.why)})
	}
	return proposal
}

func (s *subject) candidate(v verdict) Candidate {
	c := Candidate{Inspection: s.inspection(), Finished: v.reason}
	c.Reason, c.DeleteBranch = string(v.reason), v.deleteBranch
	if v.reason == PRMerged || v.reason == PRClosed {
		c.PR = s.pr.number
		c.Reason += fmt.Sprintf(" #%d", c.PR)
	}
	return c
}
