package e2e

import (
	"os"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

// slowHook runs until the test has made ~/hook-go.
const slowHook = `touch ~/in-hook; until [ -e ~/hook-go ] || [ ! -e ~/in-hook ]; do sleep 0.05; done`

func (w flowWorld) awaitHook() {
	w.T.Helper()
	testenv.Eventually(w.T, "the hook to start", func() bool { return testenv.Exists(w.Home + "/in-hook") })
}

func TestFlowSaysWhichHookItWaitsForAndCanStopIt(t *testing.T) {
	w := newFlowWorld(t, amends)
	w.hook("pre-commit", slowHook)
	w.Write(w.repo+"/cart.js", "cart\n")
	screen := w.Terminal(80, 24, w.repo, "ccmux", "flow")
	screen.WaitForLine("n1", "open")
	screen.Press("Tab")
	screen.WaitFor("Committing n1 (s stops it): waiting for your pre-commit hook")
	screen.Press("s")
	screen.WaitForLine("n1", "not committed", "+1 -0")
	w.WantGit(w.repo, "?? cart.js", "status", "--short")

	w.Write(w.Home+"/hook-go", "")
	w.flow("next")
	screen.WaitForLine("n1", "feat: add the cart", "sealed")
}

func TestFlowLeavesGitInOrderWhenItIsEndedDuringAHook(t *testing.T) {
	t.Parallel()
	for signal, status := range map[os.Signal]string{os.Interrupt: "?? cart.js", os.Kill: ""} {
		t.Run(signal.String(), func(t *testing.T) {
			w := newFlowWorld(t, amends)
			w.hook("pre-commit", slowHook)
			w.Write(w.repo+"/cart.js", "cart\n")
			next := w.Command(w.repo, "ccmux", "flow", "next")
			said, err := os.Create(w.Path("said"))
			w.Must(err)
			defer said.Close()
			next.Stderr = said
			w.Must(next.Start())
			w.awaitHook()
			// git can reach the hook before ccmux has run again to give it the message.
			testenv.Eventually(t, "word of the hook", func() bool { return strings.Contains(w.Read(said.Name()), "pre-commit hook") })
			w.Must(next.Process.Signal(signal))
			if next.Wait() == nil {
				t.Error("it claimed success")
			}
			w.Write(w.Home+"/hook-go", "")
			testenv.Eventually(t, "git to end", func() bool {
				return w.Git(w.repo, "--no-optional-locks", "status", "--short") == status && !testenv.Exists(w.repo+"/.git/index.lock")
			})
			w.flow("next")
			if n := w.node("n1"); n.Size.Files != 1 {
				t.Errorf("got %+v", n)
			}
		})
	}
}

func TestFlowDoesNotRewordUnderACommandThatIsUnderWay(t *testing.T) {
	t.Parallel()
	for says, args := range map[string][]string{
		"it is no longer the tip": {"-c", "color.ui=false", "commit", "--allow-empty", "-m", "by hand"},
		"it has been pushed":      {"push", "origin", "main"},
	} {
		t.Run(says, func(t *testing.T) {
			w := newFlowWorld(t, held+amends)
			w.Origin(w.repo)
			w.round()
			plain := w.Git(w.repo, "rev-parse", "HEAD")
			w.hook("pre-commit", slowHook)
			w.hook("pre-push", slowHook)
			user := w.Command(w.repo, "git", args...)
			w.Must(user.Start())
			w.awaitHook()
			w.release()
			testenv.Eventually(t, "the job to wait", func() bool { return strings.Contains(w.flow("log", "n1"), "Waiting for a git") })
			w.Write(w.Home+"/hook-go", "")
			w.Must(user.Wait())
			if n := w.wantNode("n1", "sealed", says); n.Commit != plain {
				t.Errorf("got %+v", n)
			}
		})
	}
}

func TestFlowRewordsThroughAHookThatIsNotTracked(t *testing.T) {
	w := newFlowWorld(t, amends)
	w.Configure("tests.commands = ['test ! -e node_modules']")
	w.Commit(w.repo, ".gitignore", "node_modules/\n")
	w.WriteScript(w.repo+"/node_modules/.bin/lint", `grep -q : "$1"`)
	w.hook("commit-msg", `node_modules/.bin/lint "$1"`)
	w.round()
	w.wantNode("n1", "sealed", "An agent wrote the commit's message.\nThe checks passed.")
	if !testenv.Exists(w.repo + "/node_modules/.bin/lint") {
		t.Error("the job took the tool away")
	}
}

func TestFlowLeavesAHooksOwnCommitAlone(t *testing.T) {
	w := newFlowWorld(t, amends)
	w.hook("post-commit", "git -c core.hooksPath=/dev/null commit -q --allow-empty -m 'Bump the version'")
	w.round()
	w.node("n1")
	w.WantGit(w.repo, "Bump the version", "log", "-1", "--format=%s")
}

func TestFlowWordsWhatAFailedMergeHadCommitted(t *testing.T) {
	w := newFlowWorld(t, amends)
	w.clash()
	w.hook("pre-commit", "grep -q ours README.md")
	w.refuses("nothing was merged", "merge", "n1", "n2")
	w.flow("next", "n1")
	w.wantNode("n1", "sealed", "An agent wrote")
}

func TestFlowLandsOnTheBranchThatItBeganOn(t *testing.T) {
	w := newFlowWorld(t, "echo both >README.md")
	w.Git(w.repo, "switch", "-qc", "dev")
	w.clash()
	n := w.wantNode(w.flow("merge", "n1", "n2"), "open", "An agent resolved")
	w.Write(n.Path+"/later.js", "x\n")
	w.flow("next", n.ID, "-m", "Go on")
	if found := w.node(n.Commit); found.ID != n.ID {
		t.Errorf("the merge commit belongs to %+v", found)
	}
	if said := w.Ccmux(n.Path, "worktree", "merge"); !strings.Contains(said, "into dev") {
		t.Errorf("got %q", said)
	}
}

func TestFlowUndoKeepsALeafForWorkDoneSinceTheDrop(t *testing.T) {
	w := newFlowWorld(t, "true")
	w.clash()
	merged := w.wantNode(w.flow("merge", "n1", "n2"), "conflict", "")
	w.Write(merged.Path+"/README.md", "half resolved\n")
	user := w.Terminal(80, 24, w.repo)
	user.Enter("ccmux flow drop " + merged.ID)
	user.WaitFor("stays paused", "Proceed?")
	user.Enter("y")
	user.WaitFor("Dropped n3")
	w.Write(w.repo+"/since.js", "x\n")
	w.flow("undo")
	if nodes := w.nodes(); len(nodes) != 4 || !nodes[3].Leaf || nodes[3].Path != w.repo {
		t.Errorf("got %+v", nodes)
	}
	if got := w.Read(merged.Path + "/README.md"); got != "half resolved\n" {
		t.Errorf("the merge came back with %q", got)
	}
	w.Git(merged.Path, "add", "README.md")
	w.flow("next", merged.ID)
	w.WantGit(merged.Path, w.node("n1").Commit+"\n"+w.node("n2").Commit, "rev-parse", "HEAD^@")
}

func TestFlowCommitsTheUsersEditsBeforeAnAgentTakesTheNextConflict(t *testing.T) {
	w := newFlowWorld(t, "true")
	w.Commit(w.repo, "notes.txt", "old\n")
	w.clash()
	w.Write(w.node(w.flow("sibling", "n1")).Path+"/README.md", "a third\n")
	n := w.wantNode(w.flow("merge", "n1", "n2", "n3"), "conflict", "")
	w.Write(n.Path+"/README.md", "both\n")
	w.Git(n.Path, "add", "README.md")
	w.Write(n.Path+"/notes.txt", "edited on the way\n")
	w.job("git checkout --ours .")
	w.refuses("not finished", "next", n.ID)
	w.wantNode(n.ID, "open", "An agent resolved")
	w.WantGit(n.Path, "edited on the way", "show", "HEAD:notes.txt")
}
