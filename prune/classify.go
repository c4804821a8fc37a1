package prune

import (
	"fmt"
	"slices"

	"ccmux/agent"
	"ccmux/internal/github"
	"ccmux/internal/text"
)

// Reason is why a worktree counts as finished.
type Reason string

// The first three prove that the branch's work is safe elsewhere.
const (
	PRMerged      Reason = "PR merged"
	MergedLocally Reason = "merged locally"
	Squashed      Reason = "squashed"
	UpstreamGone  Reason = "upstream gone"
	PRClosed      Reason = "PR closed"
)

// SkipKind tells a view how much attention a skipped worktree deserves.
type SkipKind int

const (
	// Unfinished is the ordinary case: nothing says that the work is over.
	Unfinished SkipKind = iota
	// Busy has an agent in it that is not idle.
	Busy
	// Held may be finished, but something keeps it.
	Held
	// Unknown could not be classified.
	Unknown
)

// evidence is everything known about one worktree. Its zero value is never offered.
type evidence struct {
	// hold is what keeps the worktree, whatever became of its branch.
	hold   string
	agents []occupant
	// unknown is why the rest could not be established.
	unknown string

	base string
	// onTipOf names a base whose tip the branch sits on.
	onTipOf string
	inBase  bool
	// onBaseLine means that a base itself once stood where the branch does.
	onBaseLine bool
	// committed and untouched come from the reflog. Without one both are false.
	committed, untouched bool
	squashed             bool

	gone bool
	// stale is why the upstream's remote could not be fetched.
	stale string

	pr prEvidence
}

type occupant struct {
	name  string
	state agent.State
}

// prEvidence is the pull request that says most about a branch. Without one, number is 0.
type prEvidence struct {
	number int
	state  github.State
	fit    fit
	// later counts the commits of a tipAhead.
	later int
}

// fit is how a branch's tip stands to a finished pull request's head, best first.
type fit int

const (
	tipIsHead fit = iota + 1
	tipBehind
	tipAhead
	headUnknown
)

// verdict has a reason, or else says why not.
type verdict struct {
	reason       Reason
	deleteBranch bool
	kind         SkipKind
	why          string
}

func skip(kind SkipKind, format string, args ...any) verdict {
	return verdict{kind: kind, why: fmt.Sprintf(format, args...)}
}

// classify decides from evidence alone. endIdle allows an idle agent to be ended.
func classify(e evidence, endIdle bool) verdict {
	if v, barred := e.barred(); barred {
		return v
	}
	v := e.outcome()
	switch {
	case v.reason == "", len(e.agents) == 0:
		return v
	case v.reason != PRMerged:
		return skip(Held, "%s, but %s is idle in it, and only a merged PR ends an agent", v.reason, e.agents[0].name)
	case !endIdle:
		return skip(Held, "PR merged #%d, but %s is idle in it; --end-idle offers it", e.pr.number, e.agents[0].name)
	}
	return v
}

// barred needs no network, and so also chooses the branches worth asking about.
func (e evidence) barred() (verdict, bool) {
	busy := slices.IndexFunc(e.agents, func(o occupant) bool { return o.state != agent.Idle })
	switch {
	case e.hold != "":
		return skip(Held, "%s", e.hold), true
	case busy >= 0 && e.agents[busy].state == agent.Unknown:
		return skip(Busy, "%s is in it in an unknown state, which counts as working", e.agents[busy].name), true
	case busy >= 0:
		return skip(Busy, "%s is %s in it", e.agents[busy].name, e.agents[busy].state), true
	}
	return verdict{}, false
}

// outcome is what became of the branch.
func (e evidence) outcome() verdict {
	merged := e.ownWork() && e.onTipOf == ""
	switch {
	case e.unknown != "":
		return skip(Unknown, "%s", e.unknown)
	case e.pr.state == github.Open:
		return skip(Unfinished, "PR #%d is open", e.pr.number)
	case e.pr.state == github.Merged && e.prHoldsTip() && e.onTipOf == "":
		return verdict{reason: PRMerged, deleteBranch: true}
	case merged && e.inBase:
		return verdict{reason: MergedLocally, deleteBranch: true}
	case merged && e.squashed:
		return verdict{reason: Squashed, deleteBranch: true}
	case e.pr.fit == tipAhead && e.pr.state == github.Merged:
		return skip(Held, "%s after the merge of PR #%d", text.Count(e.pr.later, "commit"), e.pr.number)
	case e.pr.fit == tipAhead:
		return skip(Held, "%s after PR #%d was closed", text.Count(e.pr.later, "commit"), e.pr.number)
	case e.pr.state == github.Closed && e.prHoldsTip():
		return verdict{reason: PRClosed}
	case !e.ownWork():
		return skip(Unfinished, "no work of its own")
	case e.pr.fit == headUnknown:
		return skip(Unknown, "PR #%d is %s, but its last commit could not be fetched to compare", e.pr.number, e.pr.state)
	case e.gone && e.stale != "":
		return skip(Unknown, "its upstream looks gone, but %s", e.stale)
	case e.gone:
		return verdict{reason: UpstreamGone, deleteBranch: e.inBase}
	case e.onTipOf != "":
		return skip(Unfinished, "it sits on the tip of %s", e.onTipOf)
	case e.base == "":
		return skip(Unknown, "there is no default branch to compare it with")
	}
	return skip(Unfinished, "not merged into %s", e.base)
}

// ownWork tells a merged branch from a fresh one, which its base contains too.
func (e evidence) ownWork() bool { return e.committed || !e.onBaseLine && !e.untouched }

// prHoldsTip reports whether the pull request was of this very work, and not of an earlier use of the name.
func (e evidence) prHoldsTip() bool {
	fresh := e.untouched && e.inBase
	return e.pr.fit == tipIsHead && !fresh || e.pr.fit == tipBehind && e.ownWork()
}
