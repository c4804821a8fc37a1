package session

import (
	"slices"
	"sync"
	"time"

	"ccmux/agent"
	"ccmux/internal/config"
	"ccmux/internal/proc"
	"ccmux/tmuxctl"
)

// Take lists the sessions. With no tmux server there are none. It also brings
// the record of the sessions last seen up to date.
func Take(cfg config.Config) (Snapshot, error) { return takeOnce(cfg, 0) }

// Glance is Take for a hook or a status bar, which may be running in the middle of a shutdown.
func Glance(cfg config.Config) (Snapshot, error) { return takeOnce(cfg, shutdownGrace) }

func takeOnce(cfg config.Config, grace time.Duration) (Snapshot, error) {
	t, panes := newTracker(cfg), askForPanes()
	record, unread := seenFile().Load()
	if len(record) > 0 {
		t.server = record[len(record)-1].Server
	}
	snapshot, err := t.take(panes)
	if err == nil && len(snapshot.Panes) > 0 {
		snapshot.warn(unread)
	}
	if err == nil && unread == nil {
		snapshot.warn(remember(snapshot, record, grace))
	}
	return snapshot, err
}

// askForPanes returns at once, with a function that waits for tmux's answer.
func askForPanes() func() ([]tmuxctl.Pane, error) {
	panes := sync.OnceValues(tmuxctl.Panes)
	go panes() //nolint:errcheck // the caller's own call gets the error
	return panes
}

func (s *Snapshot) warn(err error) {
	if err != nil && !slices.Contains(s.Warnings, err.Error()) {
		s.Warnings = append(s.Warnings, err.Error())
	}
}

// tracker takes snapshots, and keeps between them only what spares it a read.
type tracker struct {
	agents    agent.Table
	claudeDir string
	// server is the tmux server as it was last seen.
	server    proc.Stamp
	table     proc.Table
	panes     []tmuxctl.Pane
	occupants map[identity]*occupant
	previous  map[string]*Session
}

func newTracker(cfg config.Config) *tracker {
	return &tracker{agents: agent.All(cfg), claudeDir: agent.ClaudeDir()}
}

// take reads everything. Each pane's first process is a child of the server, so
// where that is known the agents' files are read while tmux is still answering.
func (t *tracker) take(panes func() ([]tmuxctl.Pane, error)) (Snapshot, error) {
	var err error
	if t.table, err = proc.OnTerminals(proc.Table{}, t.server.PID); err != nil {
		return Snapshot{}, err
	}
	r := t.newReading()
	if p, ok := t.table.Get(t.server.PID); ok && p.Start == t.server.Start {
		r.read(t.table.Children(p.PID))
	}
	if t.panes, err = panes(); err != nil {
		return Snapshot{}, err
	}
	if len(t.panes) > 0 {
		pid := t.panes[0].Server
		if _, listed := t.table.Get(pid); !listed { // it is in the foreground of a service, as with tmux -D
			t.table, err = proc.OnTerminals(t.table, pid)
		}
		p, _ := t.table.Get(pid)
		t.server = proc.Stamp{PID: pid, Start: p.Start}
	}
	return t.judge(r.finish()), err
}

// judge completes the sessions with what only the panes can tell.
func (t *tracker) judge(sessions []*Session) Snapshot {
	snapshot := Snapshot{Panes: t.panes, Processes: t.table}
	snapshot.readScreens(sessions)
	previous := t.previous
	t.previous = make(map[string]*Session, len(sessions))
	for _, s := range sessions {
		s.flagDone()
		s.date(previous[s.ID])
		t.previous[s.ID] = s
	}
	snapshot.Sessions = arranged(sessions)
	return snapshot
}
