package prune

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"ccmux/agent"
	"ccmux/internal/proc"
	"ccmux/internal/testenv"
)

// shellIn opens a tmux session whose shell is at its prompt.
func (w gateWorld) shellIn(name, dir string) string {
	pane := w.Session(name, dir)
	w.Pane(pane).Enter("echo at''prompt")
	w.Pane(pane).WaitFor("atprompt")
	return pane
}

// start types a command that writes its pid to $PID, and returns that process.
func (w gateWorld) start(pane, command string) (p proc.Process) {
	w.Pane(pane).Enter("export PID=" + w.Path("pid") + "; " + command)
	testenv.Eventually(w.T, "the process to start", func() (found bool) {
		pid, _ := strconv.Atoi(strings.TrimSpace(w.Read(w.Path("pid"))))
		p, found = proc.Find(pid)
		return found
	})
	w.T.Cleanup(func() { w.Must(proc.Stop(0, p)) })
	return p
}

func (w gateWorld) panes() string { return w.Tmux("list-panes", "-a", "-F", "#{pane_id}") }

func TestBareShellDoesNotBlockAndItsPaneCloses(t *testing.T) {
	w := newGateWorld(t)
	inside, outside := w.shellIn("fix", w.dir), w.shellIn("fix-two", w.main) // the server too is in the worktree
	w.Has(strings.Join(Confirmation([]Inspection{w.glance()}), "\n"), "closes pane "+inside+" in fix (shell)")
	w.remove(w.forced())
	w.Same("the panes", w.panes(), outside)
}

func TestShellThatOnlyWaitsForAPromptDoesNotBlock(t *testing.T) {
	w := newGateWorld(t)
	outside := w.shellIn("shop", w.main)
	pane := w.Pane(w.Window("shop", w.dir, "sh", "-c", "sh; exit"))
	pane.Enter("echo at''prompt")
	pane.WaitFor("atprompt")
	w.remove(w.forced())
	w.Same("the panes", w.panes(), outside)
}

func TestShellThatTakesAMomentToEndDoesNotBlock(t *testing.T) {
	w := newGateWorld(t)
	outside, pane := w.shellIn("shop", w.main), w.Pane(w.shellIn("fix", w.dir))
	pane.Enter("set +m; trap '' HUP; trap 'sleep 0.5' EXIT; echo trap''ped") // as one that saves its history
	pane.WaitFor("trapped")
	w.remove(w.forced())
	w.Same("the panes", w.panes(), outside)
}

func TestChildOfAProgramWithNoTerminalBlocks(t *testing.T) {
	w := newGateWorld(t)
	editor := w.Command(w.Home, "sh", "-c", `(cd "$0" && exec sleep 600); exit`, w.dir)
	editor.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	w.Must(editor.Start())
	t.Cleanup(func() {
		w.Must(syscall.Kill(-editor.Process.Pid, syscall.SIGKILL))
		_ = editor.Wait() // it reports the kill
	})
	testenv.Eventually(t, "its child to start", func() bool { return w.glance().Refusal() != "" })
	w.wantBlocked("is running in it")
}

func TestShellOfATmuxHookThatHasYetToLeaveDoesNotBlock(t *testing.T) {
	w := newGateWorld(t)
	w.Write(w.Path("hold"), "echo held; read -r never\n")
	hook := w.Command(w.dir, testenv.Need(t, "bash"), "-c", "cd / && true >/dev/null 2>&1 || true")
	hook.Env = append(hook.Env, "BASH_ENV="+w.Path("hold"))
	keys, err := hook.StdinPipe()
	w.Must(err)
	said, err := hook.StdoutPipe()
	w.Must(err)
	w.Must(hook.Start())
	t.Cleanup(func() { w.Must(errors.Join(keys.Close(), hook.Wait())) })
	_, err = said.Read(make([]byte, 16))
	w.Must(err)
	w.remove(w.forced())
}

func TestShellThatHasSinceBecomeAProgramIsNotAtAPrompt(t *testing.T) {
	w := newGateWorld(t)
	pane := w.shellIn("fix", w.dir)
	pid, _ := strconv.Atoi(w.Format(pane, "#{pane_pid}"))
	shell, _ := proc.Find(pid)
	w.Pane(pane).Enter("exec cat")
	testenv.Eventually(t, "cat to start", func() bool { return slices.Equal(shell.Argv(), []string{"cat"}) })
	if atPrompt(shell) {
		t.Error("cat was taken for the shell that it replaced")
	}
}

func TestT11AnyProcessAtWorkBlocks(t *testing.T) {
	for name, command := range map[string]string{
		"a program":           `sh -c 'echo $$ >$PID; exec cat'`,
		"a script, no child":  `sh -c 'echo $$ >$PID; read line'`,
		"a script back in it": `sh -c 'cd / && cd "$OLDPWD" && echo $$ >$PID; read line'`,
		"an orphan":           `(nohup sh -c 'echo $$ >$PID; exec sleep 600' >/dev/null 2>&1 &); cd /`,
		"a job in the shadow": `sh -c 'echo $$ >$PID; exec sleep 600' &`,
	} {
		t.Run(name, func(t *testing.T) {
			w := newGateWorld(t)
			pane := w.shellIn("fix", w.dir)
			p := w.start(pane, command)
			w.wantBlocked("is running in it")
			if !p.Alive() || w.panes() != pane {
				t.Error("a refused removal stopped something")
			}
		})
	}
}

func TestAgentIsStoppedOnlyWhenListedAndStillIdle(t *testing.T) {
	w := newGateWorld(t)
	w.ScriptedAgent("claude")
	outside, pane := w.shellIn("home", w.main), w.shellIn("fix", w.dir)
	w.Pane(pane).Enter("claude")
	idle := w.agentIn(agent.Idle)
	w.wantBlocked("claude is in it (idle")

	confirmed := w.inspect(Removal{Worktree: w.listed(), Stop: idle})
	w.Has(strings.Join(Confirmation([]Inspection{confirmed}), "\n"), "closes pane "+pane+" in fix (claude, idle)")
	w.Pane(pane).Enter("@hold on")
	w.agentIn(agent.Working)
	w.wantKept(confirmed, "claude is in it (working")

	confirmed.StopBusy = true
	w.remove(confirmed.Removal)
	w.Same("the panes", w.panes(), outside)
	if idle[0].Processes[0].Alive() {
		t.Error("the agent lives")
	}
}

func TestAgentThatIgnoresSigtermIsKilled(t *testing.T) {
	w := newGateWorld(t)
	w.ScriptedAgent("claude")
	pane := w.Session("fix", w.dir, "claude", "--", "@stubborn")
	w.Pane(pane).WaitFor("stubborn")
	r := Removal{Worktree: w.listed(), Stop: w.agentIn(agent.Idle)}
	w.remove(r)
	if r.Stop[0].Processes[0].Alive() {
		t.Error("the agent lives")
	}
}

func TestNamedTmuxSessionClosesWithItsEditorAndItsNohupChildren(t *testing.T) {
	w := newGateWorld(t)
	outside, pane := w.shellIn("fix-two", w.main), w.shellIn("fix", w.dir)
	w.Window("fix", w.Home)
	p := w.start(pane, `nohup sh -c 'echo $$ >$PID; exec sleep 600' >/dev/null 2>&1 & cat`)
	r := w.forced()
	r.TmuxSession = w.Format(pane, "#{session_id}")
	w.remove(r)
	w.Same("the panes", w.panes(), outside)
	if p.Alive() {
		t.Error("the nohup child lives")
	}
}

func TestF38T19ClientIsMovedAwayFirst(t *testing.T) {
	for name, another := range map[string]bool{"to another tmux session": true, "to a new one": false} {
		t.Run(name, func(t *testing.T) {
			w := newGateWorld(t)
			if another {
				w.shellIn("home", w.main)
			}
			w.shellIn("fix", w.dir)
			w.Window("fix", w.dir, "sh", "-i")
			w.Attach("fix", 80, 24)
			testenv.Eventually(t, "both shells to start", func() bool { return len(w.glance().Panes) == 2 })
			w.remove(w.forced())
			testenv.Eventually(t, "the client to be in main", func() bool { return w.Tmux("list-clients", "-F", "#{pane_current_path}") == w.main })
			w.Same("the tmux sessions", w.Tmux("list-sessions", "-F", "one"), "one")
		})
	}
}

func TestF46RemovalFromInsideTheWorktreeCarriesOn(t *testing.T) {
	w := newGateWorld(t)
	t.Chdir(w.dir)
	w.restore(w.remove(w.forced()).Record)
	w.Same("its file", w.Read(w.file("fix.txt")), "fixed\n")
}
