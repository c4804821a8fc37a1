package session

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"ccmux/agent"
	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/proc"
	"ccmux/internal/text"
	"ccmux/tmuxctl"
)

// Take lists the sessions. With no tmux server there are none. It also brings
// the record of the sessions last seen up to date.
func Take(cfg config.Config) (Snapshot, error) { return takeOnce(cfg, 0) }

// Glance is Take for a hook or a status bar, which may be running in the middle of a shutdown.
func Glance(cfg config.Config) (Snapshot, error) { return takeOnce(cfg, shutdownGrace) }

func takeOnce(cfg config.Config, grace time.Duration) (Snapshot, error) {
	snapshot, err := newTracker(cfg).take()
	if err == nil {
		snapshot.warn(remember(snapshot, grace))
	}
	return snapshot, err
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
	table     proc.Table
	panes     []tmuxctl.Pane
	occupants map[identity]occupant
	previous  map[string]Session
	finder    *agent.Finder
}

func newTracker(cfg config.Config) *tracker {
	return &tracker{agents: agent.All(cfg), claudeDir: agent.ClaudeDir()}
}

// take reads everything, the processes while tmux answers.
func (t *tracker) take() (Snapshot, error) {
	var group errgroup.Group
	group.Go(func() (err error) { t.panes, err = tmuxctl.Panes(); return err })
	group.Go(func() (err error) { t.table, err = proc.List(); return err })
	if err := group.Wait(); err != nil {
		return Snapshot{}, err
	}
	return t.judge(t.join()), nil
}

// panesPerWorker is the fewest that repay a thread of their own.
const panesPerWorker = 8

// join makes a snapshot of the panes and processes last read, and the agents' files as they are now.
func (t *tracker) join() Snapshot {
	snapshot := Snapshot{Panes: t.panes, Processes: t.table}
	t.finder = new(agent.Finder)
	workers := min(runtime.GOMAXPROCS(0), 1+len(t.panes)/panesPerWorker)
	shares, met := make([]Snapshot, workers), make([]map[identity]occupant, workers)
	var reading sync.WaitGroup
	for i := range workers {
		reading.Go(func() {
			met[i] = map[identity]occupant{}
			for _, pane := range t.panes[i*len(t.panes)/workers : (i+1)*len(t.panes)/workers] {
				shares[i].Sessions = append(shares[i].Sessions, t.sessionsOf(pane, met[i])...)
			}
			shares[i].locate()
		})
	}
	reading.Wait()
	for _, share := range shares {
		snapshot.Sessions = append(snapshot.Sessions, share.Sessions...)
	}
	t.occupants = map[identity]occupant{}
	for _, some := range met {
		maps.Copy(t.occupants, some)
	}
	return snapshot
}

// judge completes a snapshot with what only the panes can tell.
func (t *tracker) judge(snapshot Snapshot) Snapshot {
	snapshot.readScreens()
	snapshot.flagDone()
	t.date(snapshot.Sessions)
	arrange(snapshot.Sessions)

	t.previous = map[string]Session{}
	for _, s := range snapshot.Sessions {
		t.previous[s.ID] = s
	}
	return snapshot
}

func (t *tracker) sessionsOf(pane tmuxctl.Pane, met map[identity]occupant) []Session {
	root, ok := t.table.Get(pane.PID)
	if !ok || pane.Dead {
		return nil
	}
	var sessions []Session
	for _, found := range t.sight(root, met) {
		s := Session{
			ID: found.id(), Agent: found.agent, State: agent.Unknown,
			Pane: pane, PID: found.main.PID, Processes: found.chain, Flags: found.flags,
			Foreground: found.main.Foreground && found.main.Terminal == root.Terminal,
		}
		if found.agent.KeepsClaudeFiles() {
			s.ClaudeDir = found.claudeDir
			s.readClaudeFiles(found.status, t.previous[s.ID], t.finder)
		}
		s.readMarker(found, t.previous[s.ID])
		if s.Cwd == "" {
			s.Cwd, _ = found.main.Cwd()
		}
		if found.main.Suspended {
			s.State, s.WaitingFor, s.Foreground, s.reported = agent.Unknown, "", false, false
		}
		sessions = append(sessions, s)
	}
	return sessions
}

func (s *Session) readClaudeFiles(status agent.Status, before Session, finder *agent.Finder) {
	if s.Parked = status.ParkedJob != ""; s.Parked {
		job, running := agent.JobStatus(s.ClaudeDir, status.ParkedJob)
		if status.Status = ""; running {
			status = job
		}
	}
	s.Conversation, s.Cwd, s.State = status.Conversation, status.Cwd, status.State()
	s.reported, s.BackgroundShell = s.State != agent.Unknown, status.Status == "shell"
	s.began = time.UnixMilli(status.StartedAt)
	if s.reported && status.ChangedAt > 0 {
		s.Since = time.UnixMilli(status.ChangedAt)
	}

	if before.Conversation == s.Conversation {
		s.Transcript, s.tail = before.Transcript, before.tail
	}
	if s.Transcript == "" || s.tail.Update(s.Transcript) != nil {
		s.Transcript, s.tail = finder.Find(s.ClaudeDir, s.Cwd, s.Conversation), agent.Tail{}
		_ = s.tail.Update(s.Transcript) // without a transcript the row only lacks its prompt
	}
	s.Prompt = s.tail.Prompt

	if s.State == agent.Waiting {
		if before.State == agent.Waiting && before.Since.Equal(s.Since) && before.tail.Size == s.tail.Size {
			s.WaitingFor = before.WaitingFor
		} else {
			s.WaitingFor = cmp.Or(text.Clip(agent.PendingTool(s.Transcript), 2000), status.WaitingFor)
		}
	}
}

// locate finds each session's checkout, once for each directory.
func (s *Snapshot) locate() {
	located, locator := map[string]*Session{}, git.NewLocator()
	for i := range s.Sessions {
		session := &s.Sessions[i]
		if twin, ok := located[session.Cwd]; ok {
			session.Cwd, session.Checkout, session.Branch = twin.Cwd, twin.Checkout, twin.Branch
		} else if session.Cwd != "" {
			located[session.Cwd] = session
			session.Checkout, _ = locator.Locate(session.Cwd)
			session.Branch = session.Checkout.Branch()
			if !text.Within(session.Cwd, session.Checkout.Path) {
				resolved, _ := git.Resolve(session.Cwd)
				session.Cwd = cmp.Or(resolved, session.Cwd)
			}
		}
	}
}
