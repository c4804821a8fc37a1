package e2e

import (
	"os"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

func TestWorktreeOfAMovedRepositoryIsNeitherGoneNorTheMainCheckout(t *testing.T) {
	w := newFlowWorld(t, "")
	w.Write(w.node(w.flow("sibling")).Path+"/cart.js", "cart\n")
	w.Write(w.repo+"/unrelated", "")
	moved := w.repo + " 2"
	w.Must(os.Rename(w.repo, moved))
	w.repo = moved
	tree := w.wantNode("n2", "missing", "git worktree repair").Path
	w.refuses("git worktree repair", "next", "n2")
	w.refuses("git worktree repair", "next", "--repo", tree)

	w.Git(w.repo, "worktree", "repair", tree)
	w.flow("next", "n2")
	w.WantGit(w.repo, "cart", "show", "ccmux/n2:cart.js")
}

func TestFailedSetUpThatWaitsForAnAnswerHoldsItsWorktree(t *testing.T) {
	w := newFlowWorld(t, "")
	w.ScriptedAgent("claude")
	w.Configure("[worktree]\nsetup = ['false']\n")
	w.Session("work", w.Home)
	w.flow("enter", w.flow("sibling"), "--detach")
	panes := w.Tmux("list-panes", "-a", "-F", "#{pane_id}")
	screen := w.Pane(strings.Fields(panes)[1])
	screen.WaitFor("Press Enter to start")

	w.Ccmux(w.repo, "task", "start", "cart", "--detach")
	w.Pane("=cart:").WaitFor("Press Enter to start")
	testenv.Eventually(t, "the task to be setting up", func() bool { return listTasks(w.World)[0].State == "setting up" })
	w.Ccmux(w.repo, "task", "done", "cart", "--force")

	w.flow("enter", "n2", "--detach")
	w.Same("the panes after a second enter", w.Tmux("list-panes", "-a", "-F", "#{pane_id}"), panes)
	asked := w.Terminal(200, 24, w.repo, "sh", "-c", "ccmux flow drop n2; cat")
	asked.WaitFor("its set-up is still running")
	screen.Press("Enter")
	w.WaitForLaunches("claude", 1)
}

func TestAgentInAnotherTmuxServerKeepsItsConversationAndItsFiles(t *testing.T) {
	w, repo := taskWorld(t)
	task := startTask(w, repo, "cart")
	w.Commit(task.Path, "cart.js", "cart")
	w.Write(task.Path+"/half", "")
	task.screen(w).Enter("@hold on")
	testenv.Eventually(t, "the agent to work", func() bool { return listTasks(w)[0].State == "working" })

	other := "TMUX=" + w.Path("other-socket") + ",0,0"
	for _, command := range []string{"task resume cart --detach", "spawn --detach --worktree fix --with-changes", "worktree merge"} {
		r := w.Try(task.Path, "env", append([]string{other, "ccmux"}, strings.Fields(command)...)...)
		if r.Code != 1 || !strings.Contains(r.Stderr, "outside this tmux server") {
			t.Errorf("%s: %+v", command, r)
		}
	}
	w.Same("its state from there", strings.Fields(w.Run(repo, "env", other, "ccmux", "task", "list"))[1], "elsewhere")
}

func TestTasksFollowTheirRepository(t *testing.T) {
	w, repo := taskWorld(t)
	cart := startTask(w, repo, "cart")
	cart.say(w, "hello")
	startTask(w, repo, "ended")
	w.Ccmux(repo, "task", "done", "ended", "--force")
	w.KillServer()
	moved := repo + "-2"
	w.Must(os.Rename(repo, moved))
	w.Git(moved, "worktree", "repair", ".claude/worktrees/cart")
	w.Ccmux(moved, "worktree", "restore", "ended")

	back := startTask(w, moved, "cart")
	w.Same("its conversation", back.Conversation, cart.Conversation)
	wantTasks(w, "cart", "ended")
	w.Same("the restored task", listTasks(w)[1].Path, moved+"/.claude/worktrees/ended")
}

func TestMovedWorkKeepsItsFocusPlan(t *testing.T) {
	w, repo := taskWorld(t)
	w.Write(repo+"/.git/info/exclude", ".focus/plan.md\n")
	w.Write(repo+"/.focus/plan.md", "Goal: Add the cart\n")
	w.Write(repo+"/cart.js", "cart")
	w.Ccmux(repo, "spawn", "--detach", "--worktree", "cart", "--with-changes")
	tree := repo + "/.claude/worktrees/cart"
	w.Commit(tree, "cart.js", "cart")
	if r := w.Try(tree, "ccmux", "worktree", "merge"); !strings.Contains(r.Stderr, "has not been evaluated") {
		t.Errorf("the merge passed over the plan: %+v", r)
	}
	w.Same("the source's plan", w.Read(repo+"/.focus/plan.md"), "Goal: Add the cart\n")
}

func TestLandedMergeNodeCanBePruned(t *testing.T) {
	w := newFlowWorld(t, "")
	for _, name := range []string{"cart", "search"} {
		w.Write(w.node(w.flow("sibling")).Path+"/"+name, name)
	}
	w.Ccmux(w.repo, "worktree", "merge", "flow-"+w.flow("merge", "n2", "n3"))
	w.Commit(w.repo, "later", "")
	if listed := w.Ccmux(w.repo, "worktree", "prune", "--dry-run"); !strings.Contains(listed, "flow-n4 (merged locally)") {
		t.Errorf("the merge's worktree is not offered:\n%s", listed)
	}
}

func TestLeafKeepsItsCommitsWhenItsWorktreeIsRemovedByAnotherCommand(t *testing.T) {
	w := newFlowWorld(t, "")
	w.ScriptedAgent("claude")
	leaf := w.node(w.flow("sibling"))
	commit := w.Commit(leaf.Path, "cart.js", "cart")
	w.Write(leaf.Path+"/draft", "")
	startTask(w.World, w.repo, leaf.Branch)
	w.Ccmux(w.repo, "task", "done", leaf.Branch, "--force")

	w.flow("next", "n2")
	w.Same("the round's commit", w.wantNode("n2", "sealed", "removed with uncommitted work (1 untracked)").Commit, commit)
}
