package session

import (
	"cmp"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"ccmux/agent"
	"ccmux/internal/git"
	"ccmux/internal/proc"
	"ccmux/internal/text"
)

// reading is one pass over the agents' files, for the processes that a tracker last listed.
type reading struct {
	*tracker
	finder agent.Finder
	// below holds the sessions under each process that has been read as a pane's first.
	below map[int][]*Session
	met   map[identity]*occupant
}

func (t *tracker) newReading() *reading {
	return &reading{tracker: t, below: map[int][]*Session{}, met: map[identity]*occupant{}}
}

// finish reads whichever panes are not covered yet, and gives the sessions of all.
func (r *reading) finish() []*Session {
	var unread []proc.Process
	for _, pane := range r.panes {
		if _, done := r.below[pane.PID]; !done && !pane.Dead {
			if root, ok := r.table.Get(pane.PID); ok {
				unread = append(unread, root)
			}
		}
	}
	r.read(unread)
	r.occupants = r.met
	var sessions []*Session
	for _, pane := range r.panes {
		for _, s := range r.below[pane.PID] {
			if !pane.Dead {
				s.Pane, sessions = pane, append(sessions, s)
			}
		}
	}
	return sessions
}

// panesPerWorker is the fewest that repay a thread of their own.
const panesPerWorker = 16

func (r *reading) read(roots []proc.Process) {
	workers := min(runtime.GOMAXPROCS(0), 1+len(roots)/panesPerWorker)
	found, met := make([][]*Session, len(roots)), make([]map[identity]*occupant, workers)
	share := func(worker int) {
		from, to := worker*len(roots)/workers, (worker+1)*len(roots)/workers
		met[worker] = make(map[identity]*occupant, to-from)
		for i := from; i < to; i++ {
			found[i] = r.sessionsUnder(roots[i], met[worker])
		}
		locate(slices.Concat(found[from:to]...))
	}
	var others sync.WaitGroup
	for worker := 1; worker < workers; worker++ {
		others.Go(func() { share(worker) })
	}
	share(0)
	others.Wait()
	for i, root := range roots {
		r.below[root.PID] = found[i]
	}
	for _, some := range met {
		maps.Copy(r.met, some)
	}
}

func (r *reading) sessionsUnder(root proc.Process, met map[identity]*occupant) []*Session {
	var sessions []*Session
	for _, found := range r.sight(root, met) {
		s := &Session{
			ID: found.id(), Agent: *found.agent, State: agent.Unknown,
			PID: found.main.PID, Processes: found.chain, Flags: found.flags,
			Foreground: found.main.Foreground && found.main.Terminal == root.Terminal,
		}
		var before Session
		if known := r.previous[s.ID]; known != nil {
			before = *known
		}
		if found.agent.KeepsClaudeFiles() {
			s.ClaudeDir = found.claudeDir
			s.readClaudeFiles(found.status, before, &r.finder)
		}
		s.readMarker(found, before)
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

	if before.Conversation == s.Conversation && before.Transcript != "" {
		s.Transcript, s.tail = before.Transcript, before.tail
	} else if filepath.Base(s.Conversation) == s.Conversation {
		s.Transcript = agent.UsualTranscript(s.ClaudeDir, s.Cwd, s.Conversation)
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
func locate(sessions []*Session) {
	located, locator := map[string]*Session{}, git.NewLocator()
	for _, session := range sessions {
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
