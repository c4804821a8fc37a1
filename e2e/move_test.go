package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

// moveWorld is a repository with staged, unstaged, intended, deleted and untracked work.
type moveWorld struct {
	*testenv.World
	source, dest string
	// clean and work are the source's fingerprints before and after that work.
	clean, work string
}

func newMoveWorld(t *testing.T) *moveWorld {
	w := &moveWorld{World: testenv.New(t)}
	w.ScriptedAgent("claude")
	w.source = w.RandomRepo("shop")
	w.dest = filepath.Join(w.source, ".claude/worktrees/fix")
	w.clean = w.Fingerprint(w.source)
	w.Run(w.source, "sh", "-c", `echo staged > e; git add e; echo unstaged >> e; rm a/d
		echo planned > planned; git add -N planned; mkdir new; echo new > new/file; chmod 600 new/file`)
	w.work = w.Fingerprint(w.source)
	w.Session("shop", w.source)
	return w
}

func (w *moveWorld) move(more ...string) testenv.Result {
	return w.Try(w.source, "ccmux", append([]string{"spawn", "--worktree", "fix", "--with-changes", "--detach"}, more...)...)
}

func (w *moveWorld) holds(dir, state string) bool {
	return testenv.Exists(filepath.Join(dir, ".git")) && w.Fingerprint(dir) == state
}

func (w *moveWorld) wantMoved() {
	w.T.Helper()
	if !w.holds(w.dest, w.work) || !w.holds(w.source, w.clean) {
		w.T.Fatalf("the work has not moved; the source holds\n%s", w.Fingerprint(w.source))
	}
}

func (w *moveWorld) wantRefusal(result testenv.Result, code int, why string) {
	w.T.Helper()
	if result.Code != code || !strings.Contains(result.Stderr, why) || !w.holds(w.source, w.work) || testenv.Exists(w.dest) {
		w.T.Fatalf("want exit %d, %q and nothing changed; got %+v", code, why, result)
	}
}

func (w *moveWorld) agentIn(state, prompt string) string {
	pane := w.Window("shop", w.source, "claude", "--", prompt)
	testenv.Eventually(w.T, "the agent to be "+state, func() bool {
		return strings.Contains(w.Ccmux(w.source, "show", "--json"), `"state": "`+state+`"`)
	})
	return pane
}

func TestSpawnWithChangesStartsTheAgentOnTopOfThem(t *testing.T) {
	t.Parallel()
	w := newMoveWorld(t)
	result := w.move()
	if !strings.HasPrefix(result.Stdout, "Moved 3 changed files and 1 untracked file to fix\nStarted claude") || result.Stderr != "" {
		t.Errorf("got %+v", result)
	}
	w.wantMoved()
	if dir := w.WaitForLaunches("claude", 1)[0].Dir; dir != w.dest {
		t.Errorf("the agent started in %s", dir)
	}
}

func TestMoveFollowsAWorktreeincludeThatItselfMoves(t *testing.T) {
	t.Parallel()
	w := newMoveWorld(t)
	w.Commit(w.source, ".gitignore", ".env\n")
	w.Write(filepath.Join(w.source, ".worktreeinclude"), ".env\n")
	w.Write(filepath.Join(w.source, ".env"), "secret")
	if result := w.move("--untracked", "Move"); result.Code != 0 || w.Read(filepath.Join(w.dest, ".env")) != "secret" {
		t.Errorf("no .env arrived: %+v", result)
	}
}

func TestMoveRefusesFlagsThatDoNotFit(t *testing.T) {
	t.Parallel()
	w := newMoveWorld(t)
	w.wantRefusal(w.Try(w.source, "ccmux", "spawn", "--with-changes"), 2, "add --worktree")
	w.wantRefusal(w.Try(w.source, "ccmux", "spawn", "--worktree", "fix", "--untracked", "copy"), 2, "add --with-changes")
	w.wantRefusal(w.move("--untracked", "keep"), 2, "move, copy or leave")
	w.wantRefusal(w.move("--base", "nowhere"), 1, `the base "nowhere"`)
	w.wantRefusal(w.move("codex"), 1, "codex")
	pane := w.agentIn("idle", "hello")
	w.Pane(pane).WaitFor("ECHO: hello")
	w.wantRefusal(w.move("--fork", pane), 1, "the original session still runs")
}

func TestM1MoveIsRefusedUntilTheAgentInTheSourceIsIdle(t *testing.T) {
	t.Parallel()
	for state, prompt := range map[string]string{"working": "@hold on", "waiting": "@bash ls"} {
		w := newMoveWorld(t)
		pane := w.agentIn(state, prompt)
		w.wantRefusal(w.move(), 1, "("+pane+") is "+state)
		w.Pane(pane).Enter("")
		w.Ccmux(w.source, "wait", pane, "--for", "idle")
		w.move()
		w.wantMoved()
	}
}

func TestAWorkingAgentMayMoveItsOwnChanges(t *testing.T) {
	t.Parallel()
	w := testenv.New(t)
	source := w.Repo("shop")
	w.Write(filepath.Join(source, "new"), "new")
	model := w.RealClaude(source)
	model.Answer(func(r testenv.Request) (testenv.Reply, bool) {
		return testenv.Bash("ccmux spawn --worktree fix --with-changes --detach"), r.Prompt == "move it" && r.Results == 0
	})
	w.Session("shop", source, "claude", "--permission-mode", "manual", "--allowedTools", "Bash(ccmux spawn:*)", "--", "move it")
	// A spawn that outlived the test would start a tmux server that nobody ends.
	testenv.Eventually(t, "the spawn to end", func() bool {
		return slices.ContainsFunc(model.Requests(), func(r testenv.Request) bool { return r.Results > 0 })
	})
	if testenv.Exists(filepath.Join(source, "new")) || w.Read(filepath.Join(source, ".claude/worktrees/fix/new")) != "new" {
		t.Error("the file has not moved")
	}
}

func TestSpawnThatFailsAfterTheMoveNamesTheWorktree(t *testing.T) {
	t.Parallel()
	w := newMoveWorld(t)
	target := w.Window("shop", w.source)
	w.WriteScript(filepath.Join(w.source, ".git/hooks/post-checkout"), "tmux kill-pane -t "+target)
	if result := w.move("--split", "--target", target); result.Code != 1 || !strings.Contains(result.Stderr, "the changes moved to the worktree fix") {
		t.Errorf("got %+v", result)
	}
	w.Must(os.Remove(filepath.Join(w.source, ".git/hooks/post-checkout")))
	w.wantMoved()
}
