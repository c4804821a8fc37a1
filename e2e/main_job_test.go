package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

// mainJob is a new user's first hour. install starts the tmux session "work" in the given
// directory, with the plugin loaded and ccmux on PATH.
func mainJob(t *testing.T, install func(w *testenv.World, dir string)) {
	t.Parallel()
	w := pluginWorld(t)
	repo := w.Repo("shop")
	model := w.RealClaude(repo)
	for _, branch := range []string{"login-fix", "csv-export"} {
		w.Commit(w.Worktree(repo, branch), branch+".txt", "work\n")
		w.Git(repo, "merge", "-q", "--squash", branch)
		w.Git(repo, "commit", "-qm", "Squash "+branch)
	}
	install(w, repo)
	user := w.Attach("work", 120, 36)
	board := w.Pane(w.Window("work", repo, "ccmux", "picker"))

	user.Enter("claude --permission-mode manual")
	board.WaitForLine("idle", "main")
	user.WaitFor("? for shortcuts")
	prompt := func(words string) {
		user.Type(words)
		user.WaitFor(words)
		user.Press("Enter")
		model.WaitFor(words)
	}
	prompt("@hold the password is plum")
	board.WaitForLine("working", "the password is plum")
	model.Release()
	board.WaitGone("working")
	prompt("@bash touch made")
	board.WaitForLine("waiting", "Bash: touch made")
	user.WaitFor("Do you want to proceed?")
	user.Press("Escape")
	board.WaitForLine("idle", "main")

	user.Press("C-b", "A")
	user.WaitFor("F fork")
	user.Press("F")
	user.WaitFor("This checkout")
	user.Press("Right")
	user.WaitForLine("Name", "main-fork")
	user.Press("Enter")
	user.WaitGone("┌") // the fork has the focus once the popup has closed
	board.WaitForLine("idle", "main-fork")
	user.WaitUntil("the fork's prompt", func(screen string) bool { return strings.Count(screen, "for shortcuts") == 2 })
	prompt("and now?")
	if request := model.WaitFor("and now?"); !strings.Contains(request.Messages, "the password is plum") ||
		request.Conversation == model.WaitFor("plum").Conversation {
		t.Errorf("the fork is not a new conversation with its source's history: %+v", request)
	}

	user.Press("C-b", "W")
	user.WaitFor("removable 2")
	user.Press("G")
	user.WaitForLine("▌", "login-fix", "squashed")
	user.Press("x")
	user.WaitFor("Remove 1 worktree?", "deletes branch login-fix")
	user.Press("y")
	user.WaitFor("Removed", "removable 1")
	user.Press("q")
	user.WaitGone("┌") // until then the popup takes the keys

	user.Press("C-b", "c")
	user.WaitGone("for shortcuts")
	user.Enter("ccmux worktree prune; echo exit $?")
	user.WaitFor("csv-export", "squashed", "Prune which?")
	user.Enter("1")
	user.WaitFor("Proceed? [y/N]")
	user.Enter("y")
	user.WaitFor("exit 0")
	wantWorktreesAndBranches(w, repo, "", "main main-fork")
	if !testenv.Exists(filepath.Join(repo, ".claude/worktrees/main-fork/README.md")) {
		t.Error("the fork's worktree has gone")
	}
}

func TestMainJobThroughTPM(t *testing.T) {
	mainJob(t, func(w *testenv.World, dir string) { installThroughTPM(w, dir) })
}
