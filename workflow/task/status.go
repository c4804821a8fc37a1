package task

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/internal/git"
	"ccmux/internal/proc"
	"ccmux/internal/text"
	"ccmux/tmuxctl"
)

// Status is a task as it stands on this machine at one moment.
type Status struct {
	Task
	// Panes are those of its tmux session.
	Panes []tmuxctl.Pane
	// Agents are its own, wherever their panes are. A remote task has none here.
	Agents []session.Session
	// settingUp means that its agent is still to start.
	settingUp bool
	// elsewhere means that it has an agent outside this tmux server. Only Present finds that out.
	elsewhere bool
}

// In looks a task up in a snapshot, and runs no process.
func (t Task) In(snapshot session.Snapshot) Status {
	s := Status{Task: t}
	id := t.ID()
	for _, pane := range snapshot.Panes {
		if t.owns(pane, id) {
			s.Panes = append(s.Panes, pane)
		}
	}
	if t.IsRemote() {
		return s
	}
	for _, a := range snapshot.Sessions {
		within := text.Within(a.Cwd, t.Path)
		// A workspace's folder is shared with whoever else works there.
		if within && (t.owns(a.Pane, id) || a.Conversation == t.Conversation) || !t.IsWorkspace() && a.Checkout.Path == t.Path {
			s.Agents = append(s.Agents, a)
		}
	}
	s.settingUp = len(s.Agents) == 0 && slices.ContainsFunc(s.Panes, snapshot.SettingUp)
	return s
}

// owns never goes by a name alone, since anyone may have taken it after a
// restart. `ccmux resurrect` brings back the name and the directory, but not the mark.
func (t Task) owns(pane tmuxctl.Pane, id string) bool {
	if pane.Task != "" || t.IsRemote() {
		return pane.Task == id
	}
	return pane.SessionName == t.TmuxSession && text.Within(pane.SessionDir, t.Path)
}

// Orphaned reports whether its tmux session has gone, and left no agent at work here.
func (s Status) Orphaned() bool { return len(s.Panes) == 0 && len(s.Agents) == 0 && !s.elsewhere }

// NoAgent is the Word for a task whose agent has ended.
const NoAgent = "no agent"

// Word is its state in a list.
func (s Status) Word() string {
	switch {
	case len(s.Agents) > 0:
		return s.Agents[0].Word()
	case !s.IsRemote() && absent(s.Path):
		return "missing"
	case s.elsewhere:
		return "elsewhere"
	case s.Orphaned():
		return "orphaned"
	case s.settingUp:
		return "setting up"
	case !s.IsRemote():
		return NoAgent
	}
	switch there := s.RemoteAgent(); {
	case there.None:
		return NoAgent
	case there.State != agent.Unknown:
		return there.Word()
	}
	return "remote"
}

// OfPane finds the task that a pane's tmux session belongs to. For a remote
// one, Remote.Host is its ssh destination and Path its directory there.
func OfPane(pane tmuxctl.Pane) (t Task, found bool, err error) {
	tasks, err := All()
	if at := slices.IndexFunc(tasks, func(t Task) bool { return t.owns(pane, t.ID()) }); at >= 0 {
		return tasks[at], true, nil
	}
	return Task{}, false, err
}

// paneRunning finds the task's pane whose own program is this ccmux command, or gives "".
func (s Status) paneRunning(command string) string {
	for _, pane := range s.Panes {
		if program, alive := proc.Find(pane.PID); alive && !pane.Dead {
			if argv := program.Argv(); len(argv) == 3 && argv[1] == command {
				return pane.ID
			}
		}
	}
	return ""
}

// Current finds the task that a command is run from, by its pane, which may be empty, and its checkout.
func Current(tasks []Task, snapshot session.Snapshot, pane string, checkout git.Checkout) (Task, error) {
	own := slices.IndexFunc(snapshot.Panes, func(p tmuxctl.Pane) bool { return p.ID == pane })
	found := slices.DeleteFunc(slices.Clone(tasks), func(t Task) bool {
		return (t.IsRemote() || t.Path != checkout.Path) && (own < 0 || !t.owns(snapshot.Panes[own], t.ID()))
	})
	switch len(found) {
	case 0:
		return Task{}, errors.New("you are not in a task; name one of those that `ccmux task list` shows")
	case 1:
		return found[0], nil
	}
	return Task{}, fmt.Errorf("you are in the tmux session of one task and the worktree of another; name %s or %s", found[0].Name, found[1].Name)
}

// Present lays what runs now over what was recorded: a tmux session may have been renamed, and /clear begins another conversation.
// elsewhere is the snapshot's Elsewhere.
func (s Status) Present(elsewhere session.Snapshot) Status {
	s.elsewhere = len(s.In(elsewhere).Agents) > 0
	if len(s.Panes) > 0 {
		s.TmuxSession = s.Panes[0].SessionName
	}
	if own := s.ownAgents(); len(own) > 0 {
		s.Conversation = cmp.Or(own[0].Conversation, s.Conversation)
	}
	return s
}

// OtherBranch is its branch, where its name does not say so already.
func (t Task) OtherBranch() string {
	if t.Branch == t.Name {
		return ""
	}
	return t.Branch
}
