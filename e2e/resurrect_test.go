package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"ccmux/internal/proc"
	"ccmux/internal/testenv"
)

func (f *fleet) record() string {
	files, _ := filepath.Glob(filepath.Join(f.Home, ".local/state/ccmux/seen/*.json"))
	return f.Read(strings.Join(files, " "))
}

func (f *fleet) waitRecorded(text string, want bool) {
	f.T.Helper()
	testenv.Eventually(f.T, "the record to follow "+text, func() bool { return strings.Contains(f.record(), text) == want })
}

func TestResurrectBringsBackWhatWasLostAndNothingThatWasEnded(t *testing.T) {
	f := scriptedFleet(t)
	f.Session("side quest", f.Home)
	lost := []fleetRow{
		f.start("done", "--target", f.shell, "--worktree", "one", "--prompt", "hello", "--", "--permission-mode", "plan"),
		f.reaches(f.Window("side quest", f.Home, "env", "claude"), "idle"),
	}
	killed, closed, exited := f.start("idle"), f.start("idle"), f.start("idle")
	f.WaitForLaunches("claude", 5)
	f.ccmux("kill", killed.ID)
	f.Tmux("kill-pane", "-t", closed.Pane)
	testenv.Eventually(t, "a look to find it gone", func() bool { f.rows(); return !strings.Contains(f.record(), closed.ID) })
	f.Pane(exited.Pane).Enter("/exit")
	f.waitRecorded(exited.ID, false)
	f.equal("while tmux lives", f.ccmux("resurrect"), "There is no lost session to bring back.")

	f.KillServer()
	f.equal("sessions with no server", len(f.rows()), 0)
	f.Tmux("start-server", ";", "set-option", "-s", "exit-empty", "off")
	f.equal("sessions of an empty server", len(f.rows()), 0)
	f.Session("work", f.repo) // F44: the same names and pane ids, with plain shells
	f.equal("sessions of the new server", len(f.rows()), 0)
	f.equal("lines of a dry run", strings.Count(f.ccmux("resurrect", "--dry-run"), "Would bring back"), 2)

	var runs sync.WaitGroup
	for range 2 {
		runs.Go(func() { f.refuses(0, "", "resurrect") })
	}
	runs.Wait()
	panes := strings.Fields(f.Tmux("list-panes", "-a", "-F", "#{pane_id}"))
	f.equal("panes", len(panes), 3)
	f.WaitForLaunches("claude", 7)
	f.equal("sessions", len(f.rows()), 2)
	for _, was := range lost {
		rows := f.rows()
		at := slices.IndexFunc(rows, func(r fleetRow) bool { return r.Conversation == was.Conversation })
		if at < 0 {
			t.Fatalf("%+v is not among %+v", was, rows)
		}
		f.equal("place", []string{rows[at].Cwd, rows[at].TmuxSession}, []string{was.Cwd, was.TmuxSession})
		if was.Transcript != "" {
			f.equal("arguments", f.launchOf(rows[at].Pane).Args, []string{"--resume", was.Conversation, "--permission-mode", "plan"})
		}
	}
}

func TestAShutdownSignalIsNotTheUser(t *testing.T) {
	f := scriptedFleet(t)
	row := f.start("done", "--prompt", "hello")
	f.Must(syscall.Kill(row.PID, syscall.SIGTERM))
	f.Pane(row.Pane).WaitFor("exit status 143")
	f.equal("the status bar, redrawn meanwhile", f.ccmux("status"), "")
	f.KillServer()
	f.Has(f.ccmux("resurrect"), "Brought back claude in ~/shop (tmux session work)")
}

func TestTheRecordIsKeptWithNoViewAndNoCommand(t *testing.T) {
	f := scriptedFleet(t)
	f.LoadPlugin()
	spawned := f.spawn("--worktree", "spawned")
	f.waitRecorded(spawned.Cwd, true)

	tree := f.Worktree(f.repo, "typed")
	typed := f.byHand(tree, "claude")
	f.WaitForLaunches("claude", 2)
	f.Tmux("select-window", "-t", typed)
	f.waitRecorded(tree, true)

	f.Tmux("kill-pane", "-t", spawned.Pane)
	f.waitRecorded(spawned.Cwd, false)
}

func TestThePluginSeesAnAgentStartAndEndInAShell(t *testing.T) {
	f := scriptedFleet(t)
	f.Tmux("set-option", "-g", "automatic-rename", "off")
	f.LoadPlugin()
	// As the real client does, it clears its title just before it ends.
	f.Pane(f.shell).Enter(`printf '\033]2;Claude Code\007'; claude; printf '\033]2;\007'`)
	f.waitRecorded(f.repo, true)
	f.Pane(f.shell).Enter("/exit")
	f.waitRecorded(`"missed"`, true)
	inRepo, err := proc.Under(f.repo)
	f.Must(err)
	f.equal("a hook's shell stays in the worktree", slices.ContainsFunc(inRepo, func(p proc.Process) bool { return slices.Contains(p.Argv(), "-c") }), false)
	f.waitRecorded(f.repo, false)
}

func TestRealClientThatWasToldToExitUnseenStaysEnded(t *testing.T) {
	f := realFleet(t)
	exit := func(row fleetRow) {
		f.Pane(row.Pane).Paste("/exit ")
		f.Pane(row.Pane).Press("Enter")
		testenv.Eventually(t, "the client to end", func() bool { return syscall.Kill(row.PID, 0) != nil })
	}
	resumed := f.reaches(f.byHand(f.repo, "claude -- one"), "done")
	exit(resumed)
	f.reaches(f.byHand(f.repo, "claude --resume "+resumed.Conversation), "idle")
	exit(f.reaches(f.byHand(f.Worktree(f.repo, "ended"), "claude -- two"), "done"))
	f.KillServer()
	f.equal("a dry run", f.ccmux("resurrect", "--dry-run"), "Would bring back claude in ~/shop (tmux session work)")
}

func TestResurrectSaysWhatFailedToStartAndCanForget(t *testing.T) {
	f := scriptedFleet(t)
	f.start("done", "--prompt", "hello")
	f.KillServer()
	f.Has(f.ccmux("resurrect", "--forget"), "Forgot 1 lost session.")
	f.equal("afterwards", f.ccmux("resurrect"), "There is no lost session to bring back.")

	row := f.start("done", "--prompt", "hello")
	f.KillServer()
	f.Configure("agents.claude.bin = '/bin/false'")
	f.refuses(1, "--resume "+row.Conversation+"` tries again", "resurrect")
}

func TestResurrectGoesOnPastWhatCannotComeBack(t *testing.T) {
	f := scriptedFleet(t)
	deleted, unmounted := f.Path("deleted"), f.Path("drive", "project")
	for _, dir := range []string{deleted, unmounted, f.repo} {
		f.Must(os.MkdirAll(dir, 0o755))
		f.start("done", "--cwd", dir, "--prompt", "hello")
	}
	f.KillServer()
	f.Must(os.Remove(deleted))
	f.Must(os.Rename(f.Path("drive"), f.Path("away")))
	first := f.Try(f.Home, "ccmux", "resurrect")
	f.equal("exit status", first.Code, 1)
	f.Has(first.Stdout, "Brought back claude in ~/shop")
	f.Has(first.Stderr, deleted, unmounted, "--resume")

	f.Must(os.Rename(f.Path("away"), f.Path("drive")))
	f.equal("the next try", f.ccmux("resurrect"), "Brought back claude in "+unmounted+" (tmux session work)")
}

func TestRealClientIsResurrectedWithItsHistory(t *testing.T) {
	f := realFleet(t)
	was := f.start("done", "--worktree", "one", "--prompt", "the password is plum")
	f.Tmux("kill-server") // the client takes a moment to follow
	f.ccmux("resurrect")
	f.ccmux("send", "one", "still there")
	request := f.model.WaitFor("still there")
	f.equal("conversation", request.Conversation, was.Conversation)
	f.Has(request.Messages, "the password is plum")
}
