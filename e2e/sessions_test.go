package e2e

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"ccmux/internal/testenv"
)

func TestShowWithNoServerIsEmpty(t *testing.T) {
	t.Parallel()
	f := &fleet{World: testenv.New(t)}
	f.repo = f.Home
	f.equal("JSON", f.ccmux("show", "--json"), "[]")
	f.equal("status", f.ccmux("status"), "")
	f.refuses(0, "ccmux spawn", "show")
	f.refuses(1, "no session matches", "kill", "nobody")
	f.equal("resurrect", f.ccmux("resurrect"), "There is no lost session to bring back.")
}

func TestShowGroupsByRepositoryWithWaitingOnesFirst(t *testing.T) {
	f := scriptedFleet(t)
	blog, tree := f.Repo("blog"), f.Worktree(f.repo, "rate-limit")
	f.reaches(f.byHand(blog, "claude"), "idle")
	f.reaches(f.byHand(f.repo, "claude -- '@hold on'"), "working")
	pane := f.byHand(tree, "claude -- '@bash npm test'")
	row := f.reaches(pane, "waiting")
	f.equal("row", []string{row.Agent, row.WaitingFor, row.Cwd, row.Repo, row.Branch, row.Prompt},
		[]string{"claude", "Bash: npm test", tree, f.repo, "rate-limit", "@bash npm test"})

	lines := strings.Split(f.ccmux("show"), "\n")
	f.equal("lines", len(lines), 3)
	f.Has(lines[0], row.ID, pane, "■ waiting", "shop", "rate-limit", "Bash: npm test")
	f.Has(lines[1], "◐ working", "shop", "main", "@hold on")
	f.Has(lines[2], "○ idle", "blog")
	f.Terminal(60, 10, f.repo, "sh", "-c", "ccmux show; read line").WaitForLine("waiting", "…")
	f.equal("status", f.ccmux("status"), "■ 1 waiting  ◐ 1 working  ○ 1 idle")
	f.equal("status of one repository", f.ccmux("status", "--repo", blog), "○ 1 idle")

	f.Setenv("LANG", "C")
	f.Tmux("new-session", "-d", "-s", "twin", "-t", "work")
	f.equal("sessions in a grouped tmux session under LANG=C", len(f.rows()), 3)
}

func TestF54AgentsAreFoundHoweverTheyWereStarted(t *testing.T) {
	f := scriptedFleet(t)
	f.Script("wrapper", `claude "$@"; echo over`)
	f.ScriptedAgent("2.1.34")
	versioned := filepath.Join(f.Home, ".local/share/claude/versions/2.1.34")
	f.Must(os.MkdirAll(filepath.Dir(versioned), 0o755))
	f.Must(os.Rename(filepath.Join(f.BinDir, "2.1.34"), versioned))
	f.Script("editor", "echo editing; read line")
	for _, line := range []string{"claude -p", "editor claude"} {
		f.Pane(f.byHand(f.repo, line)).WaitUntil("it to start", func(s string) bool {
			return strings.Contains(s, "scripted agent") || strings.Contains(s, "editing")
		})
	}
	panes := []string{f.Window("work", f.repo, "env", "claude"), f.byHand(f.repo, "wrapper"), f.byHand(f.repo, versioned)}
	for _, pane := range panes {
		f.reaches(pane, "idle")
	}
	f.equal("sessions", len(f.rows()), len(panes))
}

func TestAgentsAreFoundOnANestedTerminalAndUnderAServerInTheForeground(t *testing.T) {
	script := testenv.Need(t, "script")
	f := scriptedFleet(t)
	f.KillServer()
	server := f.Command(f.Home, "tmux", "-D")
	f.Must(server.Start())
	t.Cleanup(func() { _ = server.Process.Kill(); _ = server.Wait() })
	testenv.Eventually(t, "the server to listen", func() bool { return f.Try(f.Home, "tmux", "list-sessions").Code == 0 })
	f.Session("work", f.repo)
	f.reaches(f.byHand(f.repo, script+" -qc claude /dev/null"), "idle")

	f.KillServer()
	f.Has(f.ccmux("resurrect", "--dry-run"), "claude in ~/shop")
}

func TestADeletedSocketDoesNotMeanNoSessions(t *testing.T) {
	f := scriptedFleet(t)
	socket := f.Format(f.shell, "#{socket_path}")
	f.Setenv("TMUX", f.Format(f.shell, "#{socket_path},#{pid},0"))
	f.Must(os.Rename(socket, socket+"-moved"))
	f.refuses(1, "kill -USR1", "show", "--json")
}

func TestShowFillsATerminalsWidthAndNamesWorktreesInFull(t *testing.T) {
	f := scriptedFleet(t)
	started := f.start("done", "--worktree", "fix/login", "--prompt", strings.Repeat("修", 40))
	f.start("done", "--cwd", started.Cwd, "--prompt", "short")
	f.equal("name", started.Name, "fix/login")
	f.Has(f.ccmux("worktree", "list"), "fix/login  claude done ×2")
	// Fewer than 60 columns come before the prompt.
	f.Terminal(80, 24, f.repo, "sh", "-c", "ccmux show; read line").WaitForLine("fix/login", strings.Repeat("修", 10), "…")
}

func TestEachClientsOwnConfigDirIsRead(t *testing.T) {
	f := scriptedFleet(t)
	other := f.Path("other account")
	source := f.reaches(f.byHand(f.repo, "CLAUDE_CONFIG_DIR='"+other+"' claude -- hello"), "done")
	f.Has(source.Transcript, other)
	f.equal("reply", f.ccmux("last", source.ID), "ECHO: hello")
	f.Has(strings.Join(f.launchOf(f.spawn("--fork", source.ID).Pane).Env, "\n"), "CLAUDE_CONFIG_DIR="+other)
}

func TestWithoutAGoodStateFileTheScreenDecides(t *testing.T) {
	f := scriptedFleet(t)
	row := f.start("waiting", "--prompt", "@bash ls")
	f.Pane(row.Pane).WaitFor("Do you want to proceed?")
	file := filepath.Join(f.Home, ".claude/sessions", strconv.Itoa(row.PID)+".json")
	idle := strings.Replace(f.Read(file), `"status":"waiting"`, `"status":"idle"`, 1)
	for name, content := range map[string]string{
		"cut short":            idle[:40],
		"empty":                "",
		"with a new status":    strings.Replace(idle, `"idle"`, `"musing"`, 1),
		"of an earlier client": strings.Replace(idle, `"procStart":"`, `"procStart":"1`, 1),
	} {
		f.Write(file, content)
		f.equal("state with a file "+name, f.rows()[0].State, "waiting")
	}

	f.Pane(row.Pane).Press("Enter")
	f.reaches(row.Pane, "done")
	f.Must(os.Remove(file))
	f.equal("state with no evidence", f.rows()[0].State, "unknown")
}

func TestASuspendedAgentIsUnknownAndGetsNoText(t *testing.T) {
	f := scriptedFleet(t)
	row := f.reaches(f.byHand(f.repo, "claude"), "idle")
	f.Pane(row.Pane).Press("C-z")
	f.reaches(row.Pane, "unknown")
	f.refuses(1, "not in the foreground", "send", row.ID, "touch ran")
	f.ccmux("kill", row.ID)
	f.equal("sessions", len(f.rows()), 0)
}

func TestAKilledClientsStateFileIsNoSession(t *testing.T) {
	f := scriptedFleet(t)
	row := f.start("working", "--prompt", "@hold")
	f.Must(syscall.Kill(row.PID, syscall.SIGKILL))
	f.Pane(row.Pane).WaitFor("ended on a signal")
	f.equal("sessions", len(f.rows()), 0)
}

func TestRealClientsStatesAreFollowed(t *testing.T) {
	f := realFleet(t)
	pane := f.byHand(f.repo, "claude --permission-mode manual")
	first := f.reaches(pane, "idle")

	f.ccmux("send", pane, "@hold on")
	f.model.WaitFor("@hold on")
	f.reaches(pane, "working")
	f.model.Release()
	f.equal("prompt", f.reaches(pane, "done").Prompt, "@hold on")

	f.ccmux("send", pane, "@bash touch made")
	f.until(pane, "asking", func(r fleetRow) bool { return r.WaitingFor == "Bash: touch made" })
	f.Pane(pane).WaitFor("Do you want to proceed?")
	f.refuses(1, "is waiting for you", "send", pane, "1")
	f.Pane(pane).Press("Escape")
	f.reaches(pane, "idle") // F51: no hook tells of this
	f.equal("the denied command ran", testenv.Exists(filepath.Join(f.repo, "made")), false)

	f.Pane(pane).Paste("/clear")
	f.Pane(pane).WaitFor("/clear")
	f.Pane(pane).Press("Enter")
	cleared := f.until(pane, "in a new conversation", func(r fleetRow) bool { return r.Conversation != first.Conversation && r.Conversation != "" })
	f.equal("id after /clear", cleared.ID, first.ID)
}

func TestF57ATrustDialogIsWaitingAndKeepsThePrompt(t *testing.T) {
	f := realFleet(t)
	pane := f.spawn("--cwd", f.Repo("stranger"), "--prompt", "first words").Pane
	f.Has(f.ccmux("wait", pane), "waiting", "start-up dialog")
	f.refuses(1, "is waiting for you", "send", pane, "hello")
	// The dialog refuses an answer that comes too soon, and a moment later goes back to No, where an Enter by itself would exit.
	f.Pane(pane).WaitUntil("the dialog to take its answer", func(screen string) bool {
		if strings.Contains(screen, "❯ No, exit") {
			f.Pane(pane).Press("End", "Enter")
		}
		return len(f.model.Requests()) > 0
	})
	f.model.WaitFor("first words")
}

func TestWorktreeListCountsWorkAndNamesAgents(t *testing.T) {
	f := scriptedFleet(t)
	busy := f.start("working", "--worktree", "busy", "--prompt", "@hold")
	f.Commit(busy.Cwd, "one", "1")
	f.Write(filepath.Join(busy.Cwd, "README.md"), "edited")
	f.Write(filepath.Join(busy.Cwd, "staged"), "")
	f.Git(busy.Cwd, "add", "staged")
	f.Write(filepath.Join(busy.Cwd, "new"), "")
	f.Commit(f.repo, "two", "2")
	away := f.Worktree(f.repo, "away")
	f.Git(f.repo, "worktree", "lock", away)
	f.Must(os.Rename(away, away+"-unmounted"))

	var listed []struct {
		Repo, Name, Path, Branch, Head   string
		Main, Locked                     bool
		Ahead, Behind, Staged, Untracked int
		Modified                         *int
		Sessions                         []fleetRow
	}
	f.decode(&listed, "worktree", "list", "--json")
	if len(listed) != 3 || len(listed[2].Sessions) != 1 {
		t.Fatalf("listed %+v", listed)
	}
	main, missing, tree := listed[0], listed[1], listed[2]
	f.equal("main", []any{main.Main, main.Path, main.Untracked, len(main.Sessions)}, []any{true, f.repo, 0, 0})
	f.equal("a missing worktree is locked, and not called clean", missing.Locked && missing.Modified == nil, true)
	f.equal("counts", []int{tree.Ahead, tree.Behind, tree.Staged, *tree.Modified, tree.Untracked}, []int{1, 1, 1, 1, 1})
	f.equal("busy", []string{tree.Repo, tree.Branch, tree.Head, tree.Sessions[0].ID}, []string{f.repo, "busy", f.Git(busy.Cwd, "rev-parse", "HEAD"), busy.ID})

	f.Has(f.Ccmux(f.Home, "worktree", "list"), "⌂ main", "missing", "locked", "↑1 ↓1", "1 staged, 1 modified, 1 untracked", "claude working")
	f.refuses(1, "not in a git repository", "worktree", "list", "--repo", f.Home)
}
