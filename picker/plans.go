package picker

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"ccmux/agent/session"
	"ccmux/agent/spawn"
	"ccmux/panels/ui"
	"ccmux/workflow/focus"
)

// plans holds the progress of each checkout that has a Focus plan, by its path.
type plans map[string]*planProgress

type planProgress struct {
	cache[focus.Status]
	stamp focus.Stamp
	// since is when the newest of the checkout's sessions last changed state.
	since time.Time
}

// passFreshFor is how often git is asked whether a PASS still holds while no agent is at work.
const passFreshFor = 15 * time.Second

// planOf is nil for a session with no plan. It reads a plan again only when that may say something new.
func (v *sessions) planOf(s session.Session) *planProgress {
	stamp := focus.StampOf(s.Checkout)
	p := v.plans[s.Checkout.Path]
	if stamp == (focus.Stamp{}) {
		delete(v.plans, s.Checkout.Path)
		return nil
	} else if p == nil {
		p = &planProgress{}
		v.plans[s.Checkout.Path] = p
	}
	if !p.loading && (p.stamp != stamp || s.Since.After(p.since)) {
		p.stamp, p.at = stamp, time.Time{}
		if s.Since.After(p.since) {
			p.since = s.Since
		}
	}
	hangsOnFiles := p.value.Last.Verdict == focus.Pass || p.err != nil
	if p.at.IsZero() || hangsOnFiles && (s.Word() == "working" || time.Since(p.at) > passFreshFor) {
		p.update(v.host, func() (focus.Status, error) { return focus.ReadStatus(s.Checkout) }, v.Refresh)
	}
	return p
}

// planCell is "3/7", and the verdict if there is one.
func (v *sessions) planCell(s session.Session) ui.Text {
	p := v.planOf(s)
	switch {
	case p == nil || errors.Is(p.err, focus.ErrNoPlan) || p.err == nil && p.value.Plan.Problems == nil && p.value.Total == 0:
		return nil
	case p.err != nil || p.value.Total == 0:
		return ui.Warn.Text("?/?")
	}
	tone := ui.Warn
	switch p.value.Verdict {
	case focus.Pass:
		tone = ui.Good
	case focus.Fail:
		tone = ui.Bad
	}
	progress := ui.Plain.Text(fmt.Sprintf("%d/%d", p.value.Done, p.value.Total))
	if p.value.Verdict == "" {
		return progress
	}
	return ui.Join(" ", progress, tone.Text(v.verdictWord(p.value.Verdict)))
}

// verdictWord is a mark in a sidebar where the word would push the whole column out.
func (v *sessions) verdictWord(verdict focus.Verdict) string {
	const roomForName = 11
	if v.host.Sidebar && slices.ContainsFunc(v.host.Snapshot.Sessions, func(s session.Session) bool { return len(s.Name()) > roomForName }) {
		return map[focus.Verdict]string{focus.Pass: "✓", focus.Changes: "!", focus.Fail: "✗", focus.Stale: "~"}[verdict]
	}
	return string(verdict)
}

func (v *sessions) handoffKey() ui.Key {
	return v.onSession(ui.Key{Keys: "C", Menu: "Hand off and restart", Help: "Commit a Focus handoff, and restart the agent with a clean context"}, whyNoHandoff, v.handOff)
}

func whyNoHandoff(s session.Session) string {
	if focus.StampOf(s.Checkout) == (focus.Stamp{}) {
		return "There is no Focus plan to hand off: this worktree has no " + focus.PlanFile + "."
	}
	return refusal(spawn.CanStartOver)(s)
}

func (v *sessions) handOff(s session.Session) {
	lines := append(describe(s),
		ui.Plain.Text("The plan's position is committed to the journal."),
		ui.Plain.Text("The agent stops, and a new conversation goes on from there."),
		ui.Plain.Text("Its files and its old conversation are kept."))
	v.host.Confirm("Hand off "+s.Name()+"?", lines, "hand off", func() {
		var result spawn.Result
		v.host.Change("Handing off "+s.Name(), func(func(string)) error {
			entry, err := focus.Handoff{}.Write(s.Checkout)
			if err == nil {
				result, err = spawn.StartOver(s, focus.ResumePrompt(s.Checkout, entry))
			}
			return err
		}, func(err error) {
			if !v.host.Fail(err) {
				v.follow = result.Pane
				v.host.Toast("%s goes on with a clean context.", s.Name())
			}
		})
	})
}
