package session

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccmux/agent"
	"ccmux/internal/config"
	"ccmux/internal/proc"
	"ccmux/internal/store"
	"ccmux/tmuxctl"
)

// Seen is a session as it was last seen alive: what it takes to bring it back.
type Seen struct {
	ID           string `json:"id"`
	Agent        string `json:"agent"`
	Cwd          string `json:"cwd"`
	TmuxSession  string `json:"tmuxSession"`
	Conversation string `json:"conversation,omitempty"`
	// ClaudeDir is where its conversation is kept; see agent.FindTranscript.
	ClaudeDir string `json:"claudeDir,omitempty"`
	// Flags are the session's, joined by NULs, which keeps a Seen comparable.
	Flags string `json:"flags,omitempty"`

	// Began is when a client of Claude Code's started, in Unix milliseconds.
	Began   int64      `json:"began,omitempty"`
	Process proc.Stamp `json:"process"`
	Server  proc.Stamp `json:"server"`
	// Missed is when a look first found it gone from that server, in Unix milliseconds.
	Missed int64 `json:"missed,omitempty"`
}

// serversKept bounds the record: what was lost more restarts ago than this is forgotten.
const serversKept = 5

// Each tmux socket has a record of its own.
func seenFile() store.File[[]Seen] {
	return store.File[[]Seen]{Path: filepath.Join(store.UserDir(), "seen", tmuxctl.SocketKey()+".json"), Version: 1}
}

// Lost lists the sessions that went down with an earlier tmux server, oldest
// first, without those whose conversation runs again or was ended since.
func (s Snapshot) Lost() ([]Seen, error) {
	record, err := seenFile().Load()
	server, _ := s.server()
	return slices.DeleteFunc(s.merge(record, nil), func(seen Seen) bool {
		return seen.Server == server || seen.Process.Alive() || seen.toldToExit()
	}), err
}

// toldToExit finds an exit that nothing of ccmux's was there to see.
func (s Seen) toldToExit() bool {
	return s.Began > 0 && s.Conversation != "" && agent.ToldToExit(s.ClaudeDir, s.Conversation, time.UnixMilli(s.Began))
}

// AwaitLost is Lost once the agents of a server that has only just gone have had time to follow it.
func (s Snapshot) AwaitLost() ([]Seen, error) {
	record, _ := seenFile().Load() // Lost reports it
	server, _ := s.server()
	closing := func(seen Seen) bool { return seen.Server != server && seen.Process.Alive() }
	for deadline := time.Now().Add(exitPatience); slices.ContainsFunc(record, closing) && time.Now().Before(deadline); {
		time.Sleep(20 * time.Millisecond)
	}
	return s.Lost()
}

// Forget takes sessions out of the record, once they were ended on purpose or brought back.
func Forget(ids ...string) error {
	return seenFile().Update(func(record *[]Seen) error {
		*record = slices.DeleteFunc(*record, func(seen Seen) bool { return slices.Contains(ids, seen.ID) })
		return nil
	})
}

// LockLost is held from Lost to Forget, so that two runs cannot bring back the same session.
func LockLost() (unlock func(), err error) { return store.Lock(seenFile().Path + ".resurrect") }

func (s Snapshot) server() (proc.Stamp, bool) {
	if len(s.Panes) == 0 {
		return proc.Stamp{}, false
	}
	p, ok := s.Processes.Get(s.Panes[0].Server)
	return p.Stamp(), ok
}

// shutdownGrace is how long tmux must outlive an agent before a look that the user
// did not ask for counts it as ended. At a shutdown the agents die a moment before tmux does.
const shutdownGrace = 3 * time.Second

// remember brings the record up to date. It keeps a session that has gone until it has been missed for grace.
func remember(s Snapshot, record []Seen, grace time.Duration) error {
	server, running := s.server()
	if !running {
		return nil
	}
	ended := func(seen Seen) bool {
		return seen.Server == server && time.Since(time.UnixMilli(seen.Missed)) >= grace && !seen.Process.Alive()
	}
	if slices.Equal(record, s.merge(record, ended)) {
		return nil
	}
	return seenFile().Update(func(record *[]Seen) error {
		merged := s.merge(*record, ended)
		// The server may have begun to exit since it was listed, taking its agents along.
		if len(merged) < len(s.merge(*record, nil)) {
			if panes, _ := tmuxctl.Panes(); len(panes) == 0 || panes[0].Server != server.PID {
				return nil
			}
		}
		*record = merged
		return nil
	})
}

// Note is for a tmux hook, which has time to spare. It keeps the record as
// Glance does, and stays to see whether tmux outlives a session that has gone.
func Note(cfg config.Config) error {
	snapshot, err := Glance(cfg)
	if err != nil {
		return err
	}
	server, _ := snapshot.server()
	record, err := seenFile().Load()
	if slices.ContainsFunc(record, func(seen Seen) bool { return seen.Server == server && seen.Missed != 0 }) {
		time.Sleep(shutdownGrace)
		_, err = Glance(cfg)
	}
	return err
}

// merge lays the snapshot over a record. ended, which may be nil, picks among the absent sessions those to drop.
func (s Snapshot) merge(record []Seen, ended func(Seen) bool) []Seen {
	server, _ := s.server()
	present := make(map[string]Seen, len(s.Sessions))
	running := map[string]bool{}
	for _, session := range s.Sessions {
		running[session.Conversation] = session.Conversation != ""
		present[session.ID] = Seen{
			ID: session.ID, Agent: session.Agent.Name, Cwd: session.Cwd, TmuxSession: session.Pane.SessionName,
			Conversation: session.Conversation, ClaudeDir: session.ClaudeDir, Flags: strings.Join(session.Flags, "\x00"),
			Began: max(session.began.UnixMilli(), 0), Process: session.Processes[0].Stamp(), Server: server,
		}
	}
	var merged []Seen
	for _, old := range record {
		now, ok := present[old.ID]
		delete(present, old.ID)
		if !ok && old.Server == server && old.Missed == 0 {
			old.Missed = time.Now().UnixMilli()
		}
		switch {
		case ok && old.Missed != 0 && !old.Process.Alive(): // the snapshot is older than the look that missed it
			merged = append(merged, old)
		case ok && now.Cwd != "" && (now.Conversation != "" || old.Conversation == ""):
			merged = append(merged, now)
		case ok: // a dying client deletes its state file first
			merged = append(merged, old)
		case !running[old.Conversation] && (ended == nil || !ended(old)):
			merged = append(merged, old)
		}
	}
	for _, session := range s.Sessions {
		// A snapshot from just before a kill must not put the session back.
		if now, ok := present[session.ID]; ok && now.Process.Alive() {
			merged = append(merged, now)
		}
	}
	return recent(merged)
}

func recent(record []Seen) []Seen {
	var servers []proc.Stamp
	for _, seen := range record {
		if !slices.Contains(servers, seen.Server) {
			servers = append(servers, seen.Server)
		}
	}
	old := servers[:max(0, len(servers)-serversKept)]
	return slices.DeleteFunc(record, func(seen Seen) bool { return slices.Contains(old, seen.Server) })
}
