package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"ccmux/internal/testenv"
)

func TestEveryKindOfRefNamesItsSession(t *testing.T) {
	f := scriptedFleet(t)
	tree := f.Path("trees", "folder")
	f.Git(f.repo, "worktree", "add", "-q", "-b", "feat/x", tree)
	row := f.start("done", "--cwd", tree, "--prompt", "mine")
	twins := []fleetRow{f.start("idle"), f.start("idle")}
	for _, ref := range []string{row.ID, row.Pane, row.Conversation, strings.ToUpper(row.Conversation[:8]), "folder", "feat/x"} {
		f.equal("last "+ref, f.ccmux("last", ref), "ECHO: mine")
	}
	f.Has(f.ccmux("screen", "folder"), "ECHO: mine")
	for _, twin := range twins {
		f.refuses(1, twin.ID, "kill", "main")
	}
	for _, ref := range []string{"", "fold", "self", f.shell} {
		f.refuses(1, "no session matches", "kill", ref)
	}
	f.refuses(1, "has not replied yet", "last", twins[0].ID)
	f.Setenv("TMUX_PANE", row.Pane)
	f.equal("last self", f.ccmux("last", "self"), "ECHO: mine")
}

func TestSendWaitAndLastCannotRace(t *testing.T) {
	f := scriptedFleet(t)
	f.Configure("[worktree]\nsetup = ['sleep 0.3']")
	f.spawn("--worktree", "fresh")
	for _, prompt := range []string{"one", "two\nlines; $(x) #{y};"} {
		f.ccmux("send", "fresh", prompt)
		f.equal("wait", f.ccmux("wait", "fresh"), "fresh  idle")
		f.equal("reply", f.ccmux("last", "fresh"), "ECHO: "+prompt)
	}
	f.Has(f.ccmux("last", "fresh", "--turns", "5"), "> one\n\nECHO: one\n\n> two\n> lines")

	piped := f.Command(f.repo, "ccmux", "send", "fresh")
	piped.Stdin = strings.NewReader("\ufeffpiped\r\nin\x1b[201~\r\n")
	f.Tmux("copy-mode", "-t", f.rows()[0].Pane)
	f.Must(piped.Run())
	f.ccmux("wait", "fresh")
	f.equal("reply", f.ccmux("last", "fresh"), "ECHO: piped\nin[201~")

	for _, command := range []string{"!rm -rf .", "/exit", " \n/exit", "\x1b/exit", "\ufeff/exit", "\u200b !ls", "exit", " quit\n", ":q"} {
		f.refuses(1, "as a command", "send", "fresh", command)
	}
	f.refuses(1, "no text", "send", "fresh", " ")
}

func TestSendersTakeTurns(t *testing.T) {
	f := scriptedFleet(t)
	row := f.start("idle")
	var senders sync.WaitGroup
	for i := range 4 {
		senders.Go(func() { f.refuses(0, "", "send", row.ID, fmt.Sprint("from ", i)) })
	}
	senders.Wait()
	f.ccmux("wait", row.ID)
	f.Has(f.ccmux("last", row.ID, "--turns", "4")+"\n", "ECHO: from 0\n", "ECHO: from 1\n", "ECHO: from 2\n", "ECHO: from 3\n")
}

func TestWaitEndsOnItsStateATimeoutOrAnExit(t *testing.T) {
	f := scriptedFleet(t)
	asking, busy := f.start("waiting", "--prompt", "@bash ls"), f.start("working", "--prompt", "@hold")
	f.Has(f.ccmux("wait", asking.ID, "--for", "waiting"), "waiting  Bash: ls")
	f.refuses(1, "is waiting", "wait", asking.ID, "--for", "idle", "--timeout", "50ms")
	f.refuses(1, "is working", "wait", asking.ID, busy.ID, "--timeout", "0.05")
	f.refuses(2, "idle or waiting", "wait", busy.ID, "--for", "done")
	f.refuses(2, "a duration", "wait", busy.ID, "--timeout", "soon")

	var waiting sync.WaitGroup
	waiting.Go(func() { f.refuses(1, "ccmux: ", "wait", busy.ID) })
	waiting.Go(func() { f.refuses(0, "", "wait", asking.ID, "--for", "idle") })
	f.ccmux("kill", busy.ID)
	f.Pane(asking.Pane).Press("Enter")
	waiting.Wait()
}

func TestKillOutlastsAStubbornAgentAndLeavesAShell(t *testing.T) {
	f := scriptedFleet(t)
	stubborn, other := f.start("done", "--prompt", "@stubborn"), f.start("idle")
	f.Has(f.ccmux("kill", stubborn.ID), "Stopped claude in main")
	f.equal("sessions", f.rows(), []fleetRow{other})
	f.Pane(stubborn.Pane).WaitFor("ended on a signal")
	f.Pane(stubborn.Pane).Enter("echo shell$((1+1))")
	f.Pane(stubborn.Pane).WaitFor("shell2")
}

func TestRestartKeepsPaneConversationFlagsAndEnvironment(t *testing.T) {
	f := scriptedFleet(t)
	f.Setenv("MINE", "kept")
	f.Script("wrapper", `claude "$@"`)
	const line = " --model opus -- hello"
	panes := []string{
		f.spawn("--prompt", "hello", "--", "--model", "opus").Pane,
		f.byHand(f.repo, "MINE=kept claude"+line),
		f.byHand(f.repo, "MINE=kept wrapper"+line),
		f.Window("work", f.repo, strings.Fields("env MINE=kept claude"+line)...),
	}
	f.Setenv("MINE", "the restarter's")
	for _, pane := range panes {
		before := f.reaches(pane, "done")
		var again fleetStart
		f.decode(&again, "restart", before.ID, "--json")
		f.equal("pane", again.Pane, pane)
		launch := f.launchOf(again.Pane)
		f.equal("arguments", launch.Args, []string{"--resume", before.Conversation, "--model", "opus"})
		f.equal("has its own variable", slices.Contains(launch.Env, "MINE=kept"), true)
	}
	f.equal("sessions", len(f.rows()), len(panes))

	unprompted := f.start("idle")
	f.ccmux("restart", unprompted.ID)
	f.equal("F48: arguments with no transcript", f.launchOf(unprompted.Pane).Args, []string{"--session-id", unprompted.Conversation})
}

func TestRestartLeavesAShellsOtherJobsAlone(t *testing.T) {
	f := scriptedFleet(t)
	row := f.reaches(f.byHand(f.repo, "sleep 600 & claude -- hello"), "done")
	shell := f.Format(row.Pane, "#{pane_pid}")
	var again fleetStart
	f.decode(&again, "restart", row.ID, "--json")
	f.equal("conversation", f.reaches(again.Pane, "idle").Conversation, row.Conversation)
	f.equal("the shell", f.Format(row.Pane, "#{pane_pid}"), shell)
	f.Pane(row.Pane).Enter("kill $! && echo job$((1+1))")
	f.Pane(row.Pane).WaitFor("job2")
}

func TestHandoffSaysWhereAReplyCameFrom(t *testing.T) {
	f := scriptedFleet(t)
	from, to := f.start("done", "--worktree", "planner", "--prompt", "the plan"), f.start("idle")
	tip := f.Commit(from.Cwd, "plan.md", "steps")
	f.ccmux("handoff", "planner", to.ID, "--note", "build it")
	f.Has(f.reaches(to.Pane, "done").Prompt, "claude in planner", from.Cwd, "ECHO: the plan", "build it")

	var started fleetStart
	f.decode(&started, "handoff", "planner", "--spawn", "--worktree", "--json", "--detach")
	f.Has(f.reaches(started.Pane, "done").Prompt, "ECHO: the plan")
	f.equal("worktree", []string{started.Branch, f.Git(started.Cwd, "rev-parse", "HEAD")}, []string{"planner-handoff", tip})

	f.refuses(1, "to itself", "handoff", "planner", from.ID)
	f.refuses(1, "is waiting for you", "handoff", "planner", f.start("waiting", "--prompt", "@bash ls").ID)
	f.refuses(2, "or --spawn", "handoff", "planner")
	f.refuses(2, "needs --spawn", "handoff", "planner", to.ID, "--split")
}

func TestRealClientTakesWhatIsSentAsItStands(t *testing.T) {
	f := realFleet(t)
	pane := f.spawn("--prompt", "/first is text", "--", "--permission-mode", "manual").Pane
	f.ccmux("wait", pane)
	f.Has(f.ccmux("last", pane), "/first is text")

	for _, prompt := range []string{
		"one\n!two\n/three\nfour\n\nsix", strings.Repeat("long é ", 300) + "end", `ends in \`, "look at @README.md", "a :smile", "?",
	} {
		f.ccmux("send", pane, prompt)
		f.ccmux("wait", pane)
		// A request with no tools asks for a title.
		requests := slices.DeleteFunc(f.model.Requests(), func(r testenv.Request) bool { return len(r.Tools) == 0 })
		f.equal("prompt", strings.TrimSpace(requests[len(requests)-1].Prompt), prompt)
	}

	f.Pane(pane).Paste("half a thought")
	f.Pane(pane).WaitFor("half a thought")
	f.ccmux("send", pane, "urgent")
	f.ccmux("wait", pane)
	f.equal("reply", f.ccmux("last", pane), "ECHO: urgent")
	f.Pane(pane).WaitFor("half a thought")

	// In this mode the text would run in a shell.
	f.Pane(pane).Press("C-u")
	f.Pane(pane).WaitGone("half a thought")
	f.Pane(pane).Type("!")
	f.Pane(pane).WaitFor("shell mode")
	f.refuses(1, "unsent input", "send", pane, "touch ran")
	f.equal("the text ran", testenv.Exists(filepath.Join(f.repo, "ran")), false)
}

func TestRealClientQueuesAPromptAndSurvivesARestart(t *testing.T) {
	f := realFleet(t)
	pane := f.spawn("--prompt", "@hold on").Pane
	conversation := f.model.WaitFor("@hold on").Conversation
	f.ccmux("send", pane, "queued")
	f.model.Release()
	f.ccmux("wait", pane)
	f.Has(f.ccmux("last", pane), "queued")

	f.ccmux("restart", pane)
	f.ccmux("send", pane, "again")
	request := f.model.WaitFor("again")
	f.equal("conversation", request.Conversation, conversation)
	f.Has(request.Messages, "@hold on")
}

func TestT19KillMovesAClientThatThePaneWouldTakeAlong(t *testing.T) {
	f := scriptedFleet(t)
	row := f.reaches(f.Session("alone", f.repo, "env", "claude"), "idle")
	terminal := f.Attach("alone", 80, 24)
	f.ccmux("kill", row.ID)
	f.comesTo(terminal, f.shell)
}

func TestACommandRightAfterSpawnFindsItsSession(t *testing.T) {
	f := scriptedFleet(t)
	f.Configure("[worktree]\nsetup = ['sleep 0.3']")
	f.Has(f.ccmux("kill", f.spawn("--worktree", "new").Pane), "Stopped claude in new")
}
