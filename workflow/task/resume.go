package task

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/agent/spawn"
	"ccmux/internal/config"
	"ccmux/internal/store"
	"ccmux/internal/text"
	"ccmux/tmuxctl"
)

// Opened is a task with a pane to go to.
type Opened struct {
	Task
	Pane string
	// New means that it was made just now, and Running that there was nothing to start.
	New, Running bool
	// Resumed means that a conversation with a history goes on.
	Resumed bool
	// Notes need the user's eye.
	Notes []string
}

// String says what happened, in one line.
func (o Opened) String() string {
	verb, detail := "Resumed %s", "tmux session "+o.TmuxSession
	switch {
	case o.Running:
		verb, detail = "%s is already running", "pane "+o.Pane
	case o.New:
		verb = "Started %s"
		if o.Base != "" {
			detail = "base " + shortBase(o.Base) + ", " + detail
		}
		if o.Resumed {
			detail += ", on its earlier conversation"
		}
	}
	return fmt.Sprintf(verb+" in %s (%s)", o.Name, o.Where(), detail)
}

// shortBase cuts a commit's id, which is the base of a task from a detached HEAD.
func shortBase(base string) string {
	if len(base) >= 40 && strings.Trim(base, "0123456789abcdef") == "" {
		return base[:7]
	}
	return base
}

// command is a command line that acts on the task.
func (t Task) command(verb string) string { return text.Quote("ccmux", "task", verb, t.Name) }

// Resume gives a task back whatever it lacks: its tmux session, its variables
// and an agent on its latest conversation. It moves nobody's focus.
func Resume(t Task, progress func(string)) (Opened, error) {
	defer store.RideOut()()
	cfg, err := config.Load(t.Repo)
	if err != nil {
		return Opened{}, err
	}
	if t.IsRemote() {
		return t.openRemote(cfg, false, progress)
	}
	unlock, err := lockNames()
	if err != nil {
		return Opened{}, err
	}
	defer unlock()
	unlockLost, err := session.LockLost() // resurrect may be about to bring back the same agent
	if err != nil {
		return Opened{}, err
	}
	defer unlockLost()
	if t, err = t.reload(); err != nil {
		return Opened{}, err
	}
	if absent(t.Path) {
		return Opened{}, fmt.Errorf("the directory of %s is missing from %s; bring it back, or end the task with `%s`", t.Name, t.Where(), t.command("done"))
	}
	a, err := agent.Lookup(cfg, t.Agent)
	if err != nil {
		return Opened{}, err
	}
	snapshot, err := session.Take(cfg)
	if err != nil {
		return Opened{}, err
	}
	lost := t.lostAgent(snapshot)
	// While somebody else's agent works there, the latest conversation is theirs.
	if s := t.In(snapshot); len(s.ownAgents()) == len(s.Agents) {
		t.Conversation = t.latestConversation(a, lost)
	}
	request := spawn.Request{Dir: t.Path}
	if lost.Flags != "" {
		request.Args = strings.Split(lost.Flags, "\x00")
	}
	if a.KeepsClaudeFiles() {
		request.Conversation = t.Conversation
	} else if a.CanResume() && (lost.Conversation != "" || len(a.NewCommand) > 0) {
		request.Resume = t.Conversation
	}
	opened, err := t.In(snapshot).open(a, request)
	if err == nil && lost.ID != "" {
		err = session.Forget(lost.ID) // or resurrect would start it a second time
	}
	return opened, err
}

// lostAgent is the task's agent as it was last seen under an earlier tmux server, or zero.
func (t Task) lostAgent(snapshot session.Snapshot) session.Seen {
	lost, _ := snapshot.Lost() // without that record, the transcripts still tell
	for _, seen := range slices.Backward(lost) {
		if seen.TmuxSession == t.TmuxSession && seen.Agent == t.Agent && text.Within(seen.Cwd, t.Path) {
			return seen
		}
	}
	return session.Seen{}
}

func (t Task) yoloArgs(a agent.Agent) ([]string, error) {
	if !t.Yolo {
		return nil, nil
	}
	return a.Yolo()
}

// open starts the agent of a local task, unless it runs. The caller holds lockNames.
func (s Status) open(a agent.Agent, request spawn.Request) (Opened, error) {
	yolo, err := s.yoloArgs(a)
	if err != nil {
		return Opened{}, err
	}
	if request.Place, err = s.claimPlace(); err != nil {
		return Opened{}, err
	}
	if pane := s.occupiedPane(); pane != "" {
		opened := Opened{Task: s.Task, Pane: pane, Running: true}
		if len(s.Panes) == 0 {
			return opened, nil
		}
		return opened, s.mark(s.Panes[0].ID)
	}
	if len(yolo) > 0 && !slices.Contains(request.Args, yolo[0]) {
		request.Args = append(request.Args, yolo...)
	}
	request.Agent, request.ClaudeDir = a.Name, s.ClaudeDir
	result, err := spawn.Start(request)
	if err == nil && !result.Running {
		err = s.mark(result.Pane)
	}
	return Opened{Task: s.Task, Pane: result.Pane, Running: result.Running, Resumed: result.Resumed, Notes: result.Notes}, err
}

// occupiedPane holds the task's agent, or the launcher that is about to start it.
func (s Status) occupiedPane() string {
	if at := slices.IndexFunc(s.Agents, func(a session.Session) bool { return s.owns(a.Pane, s.ID()) }); len(s.Agents) > 0 {
		return s.Agents[max(at, 0)].Pane.ID
	}
	return s.paneRunning(session.LaunchCommand)
}

// claimPlace settles the task's tmux session, and records the task. The caller holds lockNames.
func (s *Status) claimPlace() (tmuxctl.Place, error) {
	// The caller may sit in another task, whose variables must not pass for this one's.
	for _, variable := range s.variables() {
		_ = os.Unsetenv(variable[0])
	}
	place := tmuxctl.Place{SessionEnv: s.environment()}
	if len(s.Panes) > 0 {
		s.TmuxSession, place.Target = s.Panes[0].SessionName, s.Panes[0].ID
		return place, s.save()
	}
	sessions, err := tmuxctl.Sessions()
	if err != nil {
		return place, err
	}
	tasks, _ := All()
	s.TmuxSession = s.freeTmuxName(tasks, sessions)
	place.Session = s.TmuxSession
	return place, s.save()
}

func (t Task) mark(pane string) error { return tmuxctl.MarkTask(pane, t.ID(), t.environment()) }
