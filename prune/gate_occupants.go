package prune

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/internal/proc"
	"ccmux/internal/text"
	"ccmux/tmuxctl"
)

// ClosingPane is a pane that a removal closes.
type ClosingPane struct {
	tmuxctl.Pane
	// Runs names what is in it: "claude, idle", "vim" or "shell".
	Runs string
	// own means that this very process runs in it.
	own bool
}

// occupants is who runs where, at one moment.
type occupants struct {
	sessions session.Snapshot
	table    proc.Table
	located  []located
	// self holds this process and its ancestors.
	self map[int]bool
}

type located struct {
	proc.Process
	cwd string
}

func readOccupants(sessions session.Snapshot, table proc.Table) occupants {
	o := occupants{sessions: sessions, table: table, self: map[int]bool{}}
	for _, p := range table.All() {
		if cwd, err := p.Cwd(); err == nil {
			o.located = append(o.located, located{p, cwd})
		}
	}
	for _, p := range proc.Ancestors(os.Getpid()) {
		o.self[p.PID] = true
	}
	return o
}

// verdicts is what one removal makes of each process, by id.
type verdicts struct {
	occupants
	inside map[int]bool
	doomed map[int]bool
	// waiting holds the ancestors of this process and of the doomed agents.
	waiting map[int]bool
	agents  map[string]string // by pane
}

// sort decides which processes are stopped, which panes close, and who blocks.
func (o occupants) sort(in *Inspection) {
	v := verdicts{o, map[int]bool{}, map[int]bool{}, map[int]bool{}, map[string]string{}}
	var inside []proc.Process
	for _, p := range o.located {
		if text.Within(p.cwd, in.Worktree.Path) {
			inside, v.inside[p.PID] = append(inside, p.Process), true
		}
	}
	v.sortAgents(in)
	for _, pane := range o.sessions.Panes {
		v.sortPane(in, pane)
	}
	for _, p := range inside {
		switch {
		case v.doomed[p.PID], v.harmless(p):
		case session.IsSetup(p):
			in.block("its set-up is still running, or has failed and waits for an answer (%s, pid %d)", text.Line(p.Name), p.PID)
		default:
			in.block("%s (pid %d) is running in it", text.Line(p.Name), p.PID)
		}
	}
}

func (v verdicts) sortAgents(in *Inspection) {
	for _, s := range v.sessions.Sessions {
		listed := slices.ContainsFunc(in.Stop, func(allowed session.Session) bool { return allowed.ID == s.ID })
		switch {
		case listed && (in.StopBusy || s.State == agent.Idle && !s.BackgroundShell), in.TmuxSession != "" && s.Pane.SessionID == in.TmuxSession:
			v.agents[s.Pane.ID] = s.Agent.Name + ", " + string(s.State)
			in.agents = append(in.agents, s.ID)
			for _, p := range v.family(s.Processes[0].PID) {
				v.doom(in, p)
			}
			for _, p := range proc.Ancestors(s.PID) {
				v.waiting[p.PID] = true
			}
		case v.inside[s.PID] || text.Within(s.Cwd, in.Worktree.Path):
			state := string(s.State)
			if s.State == agent.Idle && s.BackgroundShell {
				state = "running a background command"
			}
			in.block("%s is in it (%s, pane %s)", s.Agent.Name, state, s.Pane.ID)
		}
	}
}

// sortPane closes every pane of the named tmux session, and any other that
// would be left with nothing but a stopped agent or a shell in a deleted folder.
func (v verdicts) sortPane(in *Inspection, pane tmuxctl.Pane) {
	named := in.TmuxSession != "" && pane.SessionID == in.TmuxSession
	runs, hasAgent := v.agents[pane.ID]
	if !named && !hasAgent && !v.inside[pane.PID] {
		return
	}
	family := v.family(pane.PID)
	work := slices.DeleteFunc(slices.Clone(family), func(p proc.Process) bool { return v.doomed[p.PID] || v.harmless(p) })
	switch {
	case named:
		for _, p := range work {
			if v.inside[p.PID] {
				v.doom(in, p)
			}
		}
	case len(work) == 0 && in.CloseOwnPane && v.self[pane.PID]:
	case len(work) > 0, !hasAgent && slices.ContainsFunc(family, func(p proc.Process) bool { return !isShell(p) }):
		return
	}
	switch {
	case hasAgent:
	case len(work) > 0:
		runs = text.Line(work[0].Name)
	case v.self[pane.PID]:
		runs = "this one"
	case pane.Sidebar:
		runs = "sidebar"
	default:
		runs = "shell"
	}
	in.hungUp = append(in.hungUp, slices.DeleteFunc(family, func(p proc.Process) bool { return !v.inside[p.PID] || v.self[p.PID] })...)
	in.Panes = append(in.Panes, ClosingPane{Pane: pane, Runs: runs, own: v.self[pane.PID]})
}

func (v verdicts) doom(in *Inspection, p proc.Process) {
	switch {
	case v.doomed[p.PID], p.PID == os.Getpid():
	case v.self[p.PID]:
		in.stopAtOnce = append(in.stopAtOnce, p)
	default:
		in.stop = append(in.stop, p)
	}
	v.doomed[p.PID] = true
}

func (o occupants) family(pid int) []proc.Process {
	if p, ok := o.table.Get(pid); ok {
		return append([]proc.Process{p}, o.table.Descendants(pid)...)
	}
	return nil
}

// harmless is true of a process that merely sits in a directory.
func (v verdicts) harmless(p proc.Process) bool {
	switch {
	case isCcmux(p), isTmux(p), v.readsForCcmux(p):
		return true
	case isShell(p):
		return v.self[p.PID] || v.waiting[p.PID] || atPrompt(p) || v.wrapsPrompt(p) || isLeaving(p)
	}
	return !p.Alive()
}

// isLeaving is true of the shell of one of ccmux's tmux hooks. Closing a pane starts one in its tmux session's directory.
func isLeaving(shell proc.Process) bool {
	argv := shell.Argv()
	return len(argv) == 3 && argv[1] == "-c" && tmuxctl.IsHookScript(argv[2])
}

// wrapsPrompt is true of the shell that tmux runs a pane's command in, once that has come to a prompt, as "make; bash" does.
func (o occupants) wrapsPrompt(shell proc.Process) bool {
	children := o.table.Children(shell.PID)
	return slices.Contains(shell.Argv(), "-c") && len(children) == 1 && isShell(children[0]) && atPrompt(children[0])
}

// readsForCcmux is true of the git that a view or a plan runs, and of its filters and helpers.
func (o occupants) readsForCcmux(p proc.Process) bool {
	for {
		parent, found := o.table.Get(p.Parent)
		if !found || parent.PID == p.PID {
			return false
		}
		if isCcmux(parent) {
			return p.Name == "git"
		}
		p = parent
	}
}

func isCcmux(p proc.Process) bool { return p.Name == "ccmux" || p.PID == os.Getpid() }

func isTmux(p proc.Process) bool { return p.Name == "tmux" || strings.HasPrefix(p.Name, "tmux: ") }

func isShell(p proc.Process) bool {
	return slices.Contains([]string{"sh", "bash", "dash", "ash", "zsh", "fish", "ksh", "mksh", "csh", "tcsh", "nu", "elvish", "xonsh", "pwsh"},
		filepath.Base(strings.TrimPrefix(p.Name, "-")))
}

// atPrompt tells an interactive shell from one that runs a script, which has the same name.
func atPrompt(shell proc.Process) bool {
	argv := shell.Argv()
	if shell.Terminal == 0 || len(argv) == 0 {
		return !shell.Alive()
	}
	if now, alive := proc.Find(shell.PID); alive && !isShell(now) { // those words are of the program that it has become
		return false
	}
	for i := 1; i < len(argv); i++ {
		switch word := argv[i]; {
		case word == "--rcfile", word == "--init-file", word == "--init-command", word == "-o", word == "-C" && shell.Name == "fish":
			i++
		case !strings.HasPrefix(word, "-"):
			return false
		}
	}
	return true
}
