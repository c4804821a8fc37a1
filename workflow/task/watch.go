package task

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/internal/ssh"
	"ccmux/internal/store"
	"ccmux/internal/text"
	"ccmux/tmuxctl"
)

// report is what a host last said of its agents. One ccmux asks, and all read the answer from disk.
type report struct {
	Agents []reported `json:"agents"`
	// Problem says why the states there are not known.
	Problem string `json:"problem,omitempty"`
	// Until is when the next report is overdue, and this one says nothing any more.
	Until time.Time `json:"until"`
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

// reportLife spans a few of the host's reports, or one try at a connection.
const reportLife = 12 * time.Second

func (t Task) reportFile() store.File[report] {
	return store.File[report]{Path: filepath.Join(recordsDir(), "hosts", t.Remote.Host+".json"), Version: 1}
}

// RemoteAgent is a remote task's agent as its host last reported it.
type RemoteAgent struct {
	// Session is the agent, or of several the one that most needs the user.
	session.Session
	// None means that the host has no agent running in the task.
	None bool
	// Problem says why its state is unknown, unless the host has yet to answer.
	Problem string
}

// RemoteAgent waits for no host.
func (s Status) RemoteAgent() RemoteAgent {
	found := RemoteAgent{Session: session.Session{State: agent.Unknown}}
	if !s.Remote.Ready {
		found.Problem = "not set up yet"
		return found
	}
	r, err := s.reportFile().Load()
	if err != nil || time.Now().After(r.Until) { // the next report replaces it
		return found
	}
	found.Problem, found.None = r.Problem, r.Problem == ""
	unseen := slices.ContainsFunc(s.Panes, func(p tmuxctl.Pane) bool { return p.Unseen == s.ID() && !p.Watched })
	for _, a := range r.Agents {
		there := session.Session{State: a.State, Done: a.Done || unseen && a.State == agent.Idle, WaitingFor: a.WaitingFor, Since: a.Since, Prompt: a.Prompt}
		if text.Within(a.Cwd, s.Path) && (found.None || there.Urgency() < found.Urgency()) {
			found = RemoteAgent{Session: there}
		}
	}
	return found
}

// RemoteSessions has a session for each remote task that may have an agent, to be
// counted with this machine's. Its Pane is the one that shows it here, if any does.
func RemoteSessions(tasks []Task, snapshot session.Snapshot) (sessions []session.Session) {
	for _, t := range tasks {
		if !t.Remote.Ready {
			continue
		}
		s := t.In(snapshot)
		if a := s.RemoteAgent(); !a.None {
			a.Pane.ID = s.LinkPane()
			sessions = append(sessions, a.Session)
		}
	}
	return sessions
}

// WatchHost keeps RemoteAgent up to date for every task on this one's host, until
// ctx ends. Of all who watch a host, one holds a connection and the rest stand by.
func (t Task) WatchHost(ctx context.Context) {
	for ctx.Err() == nil {
		if unlock, _ := store.TryLock(t.reportFile().Path + ".lock"); unlock != nil {
			t.listen(ctx)
			unlock()
		}
		sleep(ctx, time.Second)
	}
}

func (t Task) listen(ctx context.Context) {
	host := t.host()
	// Were this a shared connection's master, its end would cut the user's own logins.
	host.Args = slices.Concat([]string{"-o", "ControlMaster=no"}, host.Args)
	publish := func(r report, pause time.Duration) {
		r.Until = time.Now().Add(pause + reportLife)
		_ = t.reportFile().SaveFleeting(r) // without it the state reads as unknown
	}
	for pause := time.Duration(0); ctx.Err() == nil; sleep(ctx, pause) {
		began := time.Now()
		err := host.Stream(ctx, watchScript, func(line string) { publish(readReport(line), 0) })
		pause = Backoff(pause, time.Since(began))
		switch {
		case ctx.Err() != nil:
		case err == nil, errors.Is(err, ssh.ErrUnreachable):
			publish(report{Problem: "cannot be reached"}, pause)
		default:
			publish(report{Problem: err.Error()}, pause)
		}
	}
}

func readReport(line string) (r report) {
	if line == "none" {
		return report{Problem: "ccmux is not installed there"}
	}
	if json.Unmarshal([]byte(line), &r.Agents) != nil {
		return report{Problem: "its ccmux cannot be understood"}
	}
	return r
}

func sleep(ctx context.Context, pause time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(pause):
	}
}
