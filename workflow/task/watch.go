package task

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/internal/ssh"
	"ccmux/internal/text"
)

// Report is what a host last said of its agents. The zero Report is that of a host that has yet to answer.
type Report struct {
	// Problem says why the states there are not known.
	Problem string

	answered bool
	agents   []reported
}

// reported is a row of `ccmux show --json`.
type reported struct {
	State      agent.State `json:"state"`
	Done       bool        `json:"done"`
	WaitingFor string      `json:"waitingFor"`
	Since      time.Time   `json:"since"`
	Cwd        string      `json:"cwd"`
	Prompt     string      `json:"prompt"`
}

// Of gives the state of the task's agent, or of the one that most needs the
// user. Where that is unknown, why says what stands in the way.
func (r Report) Of(t Task) (s session.Session, why string) {
	s.State, why = agent.Unknown, r.Problem
	if r.answered {
		why = "no agent is running"
	}
	for _, a := range r.agents {
		found := session.Session{State: a.State, Done: a.Done, WaitingFor: a.WaitingFor, Since: a.Since, Prompt: a.Prompt}
		if t.Path != "" && text.Within(a.Cwd, t.Path) && (why != "" || found.Urgency() < s.Urgency()) {
			s, why = found, ""
		}
	}
	return s, why
}

// WatchHost calls show with each report from the task's host until ctx ends.
// It holds one connection open, which serves every task there.
func (t Task) WatchHost(ctx context.Context, show func(Report)) {
	for pause := time.Duration(0); ; {
		began, last := time.Now(), ""
		err := t.host().Stream(ctx, watchScript, func(line string) {
			report := Report{answered: true}
			if json.Unmarshal([]byte(line), &report.agents) != nil {
				report = Report{Problem: "its ccmux cannot be understood"}
			}
			if line != last {
				last = line
				show(report)
			}
		})
		switch {
		case ctx.Err() != nil:
			return
		case err == nil:
			show(Report{Problem: "ccmux is not installed there"})
			return
		case errors.Is(err, ssh.ErrUnreachable):
			show(Report{Problem: "cannot be reached"})
		default:
			show(Report{Problem: err.Error()})
		}
		pause = Backoff(pause, time.Since(began))
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}
