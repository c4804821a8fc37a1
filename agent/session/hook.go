package session

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	"ccmux/agent"
	"ccmux/internal/config"
	"ccmux/internal/proc"
)

// followPatience covers the agent's other hooks, which can hold back the end of a turn for as long as a test run.
const followPatience = 10 * time.Minute

// Sequel is the part of a hook's work that asks tmux or waits, and so is done after the agent has been let go.
type Sequel struct {
	Process proc.Process
	Kind    agent.Kind
	ByUser  bool
	// Since is that of the marker, which another event will replace.
	Since time.Time
}

// Hear notes an event in the marker of the agent that runs this hook. It
// reports whether there is a sequel; a tool call in the middle of a turn has none.
func Hear(cfg config.Config, name string, event agent.Event) (Sequel, bool) {
	kind := event.Kind()
	if kind == agent.Ignored {
		return Sequel{}, false
	}
	a, p, ok := agent.All(cfg).Caller(name)
	if !ok {
		return Sequel{}, false
	}
	// Without its marker a session is still read from its pane, and the record is still worth keeping.
	before, after, _ := a.Mark(p, event)
	if before != after && !a.KeepsClaudeFiles() {
		Nudge()
	}
	routine := kind == agent.Progressed && before.Start == after.Start && before.Conversation == after.Conversation ||
		kind == agent.Asked && before == after
	return Sequel{Process: p, Kind: kind, ByUser: event.ByUser(), Since: after.Since}, !routine
}

// Run brings the record of the sessions last seen up to date, and sends the notification that the event calls for.
func (q Sequel) Run(cfg config.Config) error {
	agent.SweepMarkers()
	server := cmp.Or(os.Getenv("TMUX"), tmuxAbove(q.Process.PID))
	if server == "" {
		return nil
	}
	_ = os.Setenv("TMUX", server)
	if q.Kind == agent.Ended {
		return q.noteEnd(cfg)
	}
	snapshot, err := Glance(cfg)
	at := slices.IndexFunc(snapshot.Sessions, func(s Session) bool { return slices.ContainsFunc(s.Processes, q.isSender) })
	if err != nil || at < 0 {
		return err
	}
	switch s := snapshot.Sessions[at]; {
	case q.Kind == agent.Started && s.Agent.KeepsClaudeFiles():
		time.Sleep(settling) // the state file names the conversation after the hook does
		_, err = Glance(cfg)
	case q.Kind == agent.Asked:
		err = q.announce(cfg, s, agent.Waiting)
	case q.Kind == agent.Finished:
		err = q.announce(cfg, s, agent.Idle)
	}
	return err
}

// tmuxAbove finds $TMUX where an agent keeps it from its hooks. A hook with another
// home, as in a test that an agent runs, has no business with that agent's server.
func tmuxAbove(pid int) string {
	for _, p := range proc.Ancestors(pid) {
		if server := p.Getenv("TMUX"); server != "" && p.Getenv("HOME") == os.Getenv("HOME") {
			return server
		}
	}
	return ""
}

func (q Sequel) isSender(p proc.Process) bool {
	return p.PID == q.Process.PID && p.Start == q.Process.Start
}

// noteEnd looks once the agent has gone, which takes it off the record if tmux lives on.
func (q Sequel) noteEnd(cfg config.Config) error {
	proc.EndWithin(exitPatience, q.Process)
	agent.SweepMarkers()
	if !q.ByUser {
		return Note(cfg)
	}
	_, err := Take(cfg)
	return err
}

// announce believes the event only once the session bears it out: another hook
// may answer the dialog or continue the turn, and a subagent may still be at work.
func (q Sequel) announce(cfg config.Config, s Session, want agent.State) error {
	if !wanted(cfg.Notify, want) {
		return nil
	}
	overtaken := func() bool { return agent.ReadMarker(q.Process).Since.After(q.Since) }
	ctx, cancel := context.WithTimeout(context.Background(), followPatience)
	defer cancel()
	time.Sleep(settling)
	now, err := follow(ctx, cfg, []Session{s}, pollEvery, func(s Session) bool { return overtaken() || s.reached("") })
	if err != nil || overtaken() || now[0].State != want {
		return err
	}
	if now[0].WaitingFor == "permission prompt" { // the transcript has yet to name the tool call
		now[0].WaitingFor = cmp.Or(agent.ReadMarker(q.Process).WaitingFor, now[0].WaitingFor)
	}
	return Announce(cfg.Notify, now[0])
}
