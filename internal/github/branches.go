package github

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
)

const (
	branchesPerRequest = 50
	// GitHub's secondary limits punish many requests at once.
	requestsAtOnce = 4
	// mostPages bounds the search of a name such as patch-1, which many forks use.
	mostPages = 6
)

// Branch is a local branch, by its short name, and the commit it is on.
type Branch struct{ Name, Tip string }

// Answer is what GitHub says of one branch. Only with a nil Err does an empty
// PRs mean that it has no pull request.
type Answer struct {
	// PRs come from this branch: open ones first, then the newest. A finished
	// one may be from an earlier use of the name, so check its HeadOID.
	PRs []PR
	Err error
}

// Answers is GitHub's word on a set of branches.
type Answers struct {
	// DefaultBranch is Base's, or "" if GitHub did not say.
	DefaultBranch string
	// Branches has an entry for each name asked about.
	Branches map[string]Answer
}

// PRsFor asks GitHub afresh about each branch, 50 to a request, leaving out
// checks and reviews. An outage takes at most ten seconds to report.
func (p Project) PRsFor(ctx context.Context, branches []Branch) Answers {
	return p.prsFor(ctx, branches, false)
}

func (p Project) prsFor(ctx context.Context, branches []Branch, checks bool) Answers {
	answers := Answers{Branches: map[string]Answer{}}
	if len(branches) == 0 {
		return answers
	}
	lookups := make([][]*lookup, len(branches))
	for i, branch := range branches {
		lookups[i] = p.lookupsFor(branch)
	}
	batches, err := p.runBatches(ctx, lookups, checks)
	for _, b := range batches {
		answers.DefaultBranch = cmp.Or(answers.DefaultBranch, b.defaultBranch)
	}
	for i, branch := range branches {
		answers.Branches[branch.Name] = gather(lookups[i], err)
	}
	return answers
}

// runBatches stops at the first failure that the other requests would share.
func (p Project) runBatches(ctx context.Context, lookups [][]*lookup, checks bool) ([]*batch, error) {
	c, err := connect(ctx, p.Base.Host)
	if err != nil {
		return nil, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(requestsAtOnce)
	var batches []*batch
	for chunk := range slices.Chunk(lookups, branchesPerRequest) {
		b := &batch{client: c, base: p.Base, checks: checks, pending: slices.Concat(chunk...)}
		batches = append(batches, b)
		group.Go(func() error { return b.run(ctx) })
	}
	return batches, group.Wait()
}

func (p Project) lookupsFor(branch Branch) []*lookup {
	if ref, linked := p.linkedPR(branch.Name); linked {
		return []*lookup{{linked: ref}}
	}
	var lookups []*lookup
	for i, h := range p.heads(branch.Name) {
		if i > 0 && isTrunk(h.name) {
			continue
		}
		for _, states := range []string{"OPEN", "MERGED, CLOSED"} {
			lookups = append(lookups, &lookup{head: h, tip: branch.Tip, states: states, tracked: i > 0})
			// A clone of a fork, with no remote for the original, has its pull requests there.
			if !p.settled {
				lookups = append(lookups, &lookup{head: h, tip: branch.Tip, states: states, tracked: i > 0, inParent: true})
			}
		}
	}
	return lookups
}

// gather joins one branch's lookups. outage is why any of them never finished.
func gather(lookups []*lookup, outage error) Answer {
	var own, tracked []PR
	for _, l := range lookups {
		switch {
		case l.err != nil:
			return Answer{Err: l.err}
		case !l.done:
			return Answer{Err: outage}
		case l.tracked:
			tracked = append(tracked, l.found...)
		default:
			own = append(own, l.found...)
		}
	}
	if len(own) == 0 {
		own = tracked
	}
	finished := func(pr PR) int { return slices.Index([]bool{true, false}, pr.State == Open) }
	slices.SortStableFunc(own, func(a, b PR) int { return cmp.Or(finished(a)-finished(b), b.Number-a.Number) })
	return Answer{PRs: own}
}
