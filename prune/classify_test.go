package prune

import (
	"strings"
	"testing"

	"ccmux/agent"
	"ccmux/internal/github"
)

func TestClassify(t *testing.T) {
	pr := func(state github.State, f fit) prEvidence {
		return prEvidence{number: 7, state: state, fit: f, later: 2}
	}
	in := func(states ...agent.State) (agents []occupant) {
		for _, state := range states {
			agents = append(agents, occupant{"claude", state})
		}
		return agents
	}
	merged := pr(github.Merged, tipIsHead)
	goes := func(r Reason) verdict { return verdict{reason: r, deleteBranch: true} }
	for name, c := range map[string]struct {
		e       evidence
		endIdle bool
		want    verdict
	}{
		"nothing known":             {e: evidence{}, want: skip(Unknown, "no default branch")},
		"unmerged":                  {e: evidence{base: "main"}, want: skip(Unfinished, "not merged into main")},
		"held though merged":        {e: evidence{hold: "it is pinned", pr: merged}, want: skip(Held, "pinned")},
		"outage though in base":     {e: evidence{unknown: "offline", inBase: true, committed: true}, want: skip(Unknown, "offline")},
		"open PR though in base":    {e: evidence{pr: pr(github.Open, tipIsHead), inBase: true, gone: true}, want: skip(Unfinished, "#7 is open")},
		"PR merged":                 {e: evidence{pr: merged}, want: goes(PRMerged)},
		"PR merged, no reflog":      {e: evidence{pr: merged, inBase: true, onBaseLine: true}, want: goes(PRMerged)},
		"PR merged, fresh namesake": {e: evidence{pr: merged, inBase: true, untouched: true}, want: skip(Unfinished, "no work")},
		"PR merged, on the tip":     {e: evidence{pr: merged, inBase: true, committed: true, onTipOf: "main"}, want: skip(Unfinished, "tip of main")},
		"behind a merged PR":        {e: evidence{pr: pr(github.Merged, tipBehind)}, want: goes(PRMerged)},
		"base commit behind a PR":   {e: evidence{pr: pr(github.Merged, tipBehind), inBase: true, onBaseLine: true}, want: skip(Unfinished, "no work")},
		"ahead of a merged PR":      {e: evidence{pr: pr(github.Merged, tipAhead), gone: true}, want: skip(Held, "2 commits after the merge")},
		"ahead, and squashed too":   {e: evidence{pr: pr(github.Merged, tipAhead), squashed: true}, want: goes(Squashed)},
		"head out of reach":         {e: evidence{pr: pr(github.Merged, headUnknown), gone: true}, want: skip(Unknown, "could not be fetched")},
		"PR closed":                 {e: evidence{pr: pr(github.Closed, tipIsHead), gone: true}, want: verdict{reason: PRClosed}},
		"PR closed, merged by hand": {e: evidence{pr: pr(github.Closed, tipIsHead), inBase: true}, want: goes(MergedLocally)},
		"ahead of a closed PR":      {e: evidence{pr: pr(github.Closed, tipAhead)}, want: skip(Held, "after PR #7 was closed")},
		"merge commit":              {e: evidence{inBase: true}, want: goes(MergedLocally)},
		"fast-forwarded":            {e: evidence{inBase: true, onBaseLine: true, committed: true}, want: goes(MergedLocally)},
		"fresh, base moved on":      {e: evidence{inBase: true, onBaseLine: true, gone: true}, want: skip(Unfinished, "no work")},
		"fresh copy of a squash":    {e: evidence{squashed: true, untouched: true}, want: skip(Unfinished, "no work")},
		"gone":                      {e: evidence{gone: true}, want: verdict{reason: UpstreamGone}},
		"gone, on the tip":          {e: evidence{gone: true, inBase: true, committed: true, onTipOf: "main"}, want: goes(UpstreamGone)},
		"gone, fetch failed":        {e: evidence{gone: true, stale: "no fetch"}, want: skip(Unknown, "no fetch")},
		"working":                   {e: evidence{pr: merged, agents: in(agent.Working)}, endIdle: true, want: skip(Busy, "working")},
		"idle and waiting":          {e: evidence{pr: merged, agents: in(agent.Idle, agent.Waiting)}, endIdle: true, want: skip(Busy, "waiting")},
		"unknown":                   {e: evidence{pr: merged, agents: in(agent.Unknown)}, endIdle: true, want: skip(Busy, "unknown state")},
		"idle, not asked for":       {e: evidence{pr: merged, agents: in(agent.Idle)}, want: skip(Held, "--end-idle")},
		"idle, asked for":           {e: evidence{pr: merged, agents: in(agent.Idle)}, endIdle: true, want: goes(PRMerged)},
		"idle without a merged PR":  {e: evidence{inBase: true, agents: in(agent.Idle)}, endIdle: true, want: skip(Held, "only a merged PR")},
	} {
		got := classify(c.e, c.endIdle)
		if got.reason != c.want.reason || got.deleteBranch != c.want.deleteBranch || got.kind != c.want.kind || !strings.Contains(got.why, c.want.why) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
