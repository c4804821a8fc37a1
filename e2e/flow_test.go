package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"ccmux/internal/proc"
	"ccmux/internal/testenv"
)

func TestFlowRewordsWithoutTakingTheNextRoundsEdits(t *testing.T) {
	w := newFlowWorld(t, held+"echo stray >stray.js; git add stray.js; "+amends)
	w.Configure("[tests]\ncommands = ['test -e cart.js && test ! -e next.js && test ! -e stray.js']\n[prompts.commit]\ninstructions = ['Mention the ticket.']\n")
	w.hook("commit-msg", `printf '\nReviewed-by: hook\n' >>"$1"`)
	w.Write(w.repo+"/.claude/settings.local.json", "{}")
	w.Write(w.repo+"/cart.js", "cart\n")
	w.flow("next", "--model", "sonnet")
	w.WantGit(w.repo, "chore: update cart.js", "log", "-1", "--format=%s")
	_, _, scratch := w.awaitHeld()
	w.Write(w.repo+"/next.js", "next round\n")
	w.Git(w.repo, "add", "next.js")
	sibling := w.node(w.flow("sibling"))
	w.release()

	n := w.wantNode("n1", "sealed", "The checks passed.")
	w.WantGit(w.repo, "Test: feat: add the cart\n\nIt holds items.\n\nReviewed-by: hook\n\n\ncart.js", "show", "--name-only", "--format=%an: %B")
	w.WantGit(w.repo, "A  next.js", "status", "--short")
	w.WantGit(w.repo, "2", "rev-list", "--count", "--all")
	w.WantGit(w.repo, n.Commit+"\n"+n.Commit, "rev-parse", "main", sibling.Branch)
	if asked := w.Read(w.Home+"/args") + w.Read(w.Home+"/prompt"); !strings.Contains(asked, "--model=sonnet") || !strings.Contains(asked, "Mention the ticket.") {
		t.Errorf("the job was given %s", asked)
	}
	if n.Title != "feat: add the cart" || n.Size.Added != 1 || testenv.Exists(scratch) {
		t.Errorf("got %+v; its temporary checkout is left: %v", n, testenv.Exists(scratch))
	}
}

func TestFlowKeepsTheSummaryWhereItMustNotReword(t *testing.T) {
	t.Parallel()
	for why, meanwhile := range map[string]func(flowWorld){
		"it has been pushed":      func(w flowWorld) { w.Origin(w.repo) },
		"it is no longer the tip": func(w flowWorld) { w.Commit(w.repo, "later.js", "x") },
		"v1 points at it":         func(w flowWorld) { w.Git(w.repo, "tag", "v1") },
		"has it on no branch":     func(w flowWorld) { w.Git(w.repo, "worktree", "add", "-q", "--detach", "../aside") },
		"commit-msg hook refused": func(w flowWorld) { w.hook("commit-msg", "exit 1") },
	} {
		t.Run(why, func(t *testing.T) {
			w := newFlowWorld(t, held+amends)
			w.round()
			plain := w.Git(w.repo, "rev-parse", "HEAD")
			meanwhile(w)
			tip := w.Git(w.repo, "rev-parse", "HEAD")
			w.release()
			if n := w.wantNode("n1", "sealed", why); n.Commit != plain || !strings.Contains(n.Summary, "It holds items.") {
				t.Errorf("got %+v", n)
			}
			w.WantGit(w.repo, tip, "rev-parse", "HEAD")
		})
	}
}

func TestFlowSignsBothCommits(t *testing.T) {
	w := newFlowWorld(t, amends)
	w.Run(w.Home, testenv.Need(t, "ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", "key")
	for key, value := range map[string]string{"commit.gpgSign": "true", "gpg.format": "ssh", "user.signingKey": w.Home + "/key"} {
		w.Git(w.repo, "config", "--global", key, value)
	}
	w.round()
	w.wantNode("n1", "sealed", "An agent wrote")
	for _, commit := range []string{"main@{1}", "main"} {
		if !strings.Contains(w.Git(w.repo, "cat-file", "commit", commit), "gpgsig") {
			t.Errorf("%s is not signed", commit)
		}
	}
}

func TestFlowLosesNothingToACommitJobThatFails(t *testing.T) {
	t.Parallel()
	kill := func(w flowWorld, pid int) { w.Must(syscall.Kill(pid, syscall.SIGKILL)) }
	for name, c := range map[string]struct {
		job, settings, status, says string
		meanwhile                   func(w flowWorld, agent, runner int)
	}{
		"does nothing":        {job: "true", status: "job failed", says: "wrote no message"},
		"wrecks its checkout": {job: "git reset -q --hard HEAD^; git branch -D main", status: "job failed", says: "wrote no message"},
		"is disabled":         {job: amends, settings: "agents.claude.disableJobs = true", status: "sealed", says: "jobs are disabled"},
		"has no agent":        {job: amends, settings: "agents.claude.bin = 'absent'", status: "job failed", says: "not a program on PATH"},
		"is too slow":         {job: held, settings: "jobs.timeoutSeconds = 1", status: "job failed", says: "within 1s"},
		"loses its agent":     {job: held, status: "job failed", says: "signal: killed", meanwhile: func(w flowWorld, agent, _ int) { kill(w, agent) }},
		"is killed":           {job: held, status: "job failed", says: "was killed", meanwhile: func(w flowWorld, _, runner int) { kill(w, runner) }},
		"is stopped":          {job: held, status: "job failed", says: "was stopped", meanwhile: func(w flowWorld, _, _ int) { w.flow("stop", "n1") }},
	} {
		t.Run(name, func(t *testing.T) {
			w := newFlowWorld(t, c.job)
			w.Configure(c.settings)
			w.round()
			w.Write(w.repo+"/next.js", "next round\n")
			agent, runner := 0, 0
			if c.meanwhile != nil {
				agent, runner, _ = w.awaitHeld()
				testenv.Eventually(t, "the job to note its agent", func() bool {
					return strings.Contains(w.Read(w.repo+"/.git/ccmux/flow/graph.json"), fmt.Sprintf(`"child":{"pid":%d,`, agent))
				})
				c.meanwhile(w, agent, runner)
			}
			w.wantNode("n1", c.status, c.says)
			n := w.wantNode("n1", c.status, "The work is committed, with a plain message.")
			w.WantGit(w.repo, n.Commit+" chore: update cart.js\n\ncart.js", "show", "--name-only", "--format=%H %s")
			w.WantGit(w.repo, "?? next.js", "status", "--short")
			_, alive := proc.Find(agent)
			if left, _ := filepath.Glob(w.Path("tmp", "*")); alive || len(left) > 0 {
				t.Errorf("its agent still runs: %v; left behind: %v", alive, left)
			}
		})
	}
}

func TestFlowLosesNothingToAMergeJobThatFails(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ job, settings, says string }{
		"does nothing":        {job: "true", says: "still in conflict: README.md"},
		"stages the markers":  {job: "git add -A", says: "conflict markers are left in README.md"},
		"commits the markers": {job: "git commit -qa --no-edit", says: "conflict markers are left in README.md"},
		"is killed":           {job: "kill -9 $PPID", says: "was killed"},
		"is turned off":       {job: "exit 1", settings: "merge.headlessResolution = false", says: "headlessResolution is off"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newFlowWorld(t, c.job)
			w.Configure(c.settings)
			w.clash()
			n := w.wantNode(w.flow("merge", "n1", "n2"), "conflict", c.says)
			w.WantGit(n.Path, "ours\ntheirs", "show", "HEAD:README.md", "MERGE_HEAD:README.md")
			w.refuses("README.md", "next", n.ID)

			w.Write(n.Path+"/README.md", "both\n")
			w.Git(n.Path, "add", "README.md")
			w.flow("next", n.ID)
			merged := w.wantNode(n.ID, "sealed", "")
			w.WantGit(n.Path, w.node("n1").Commit+"\n"+w.node("n2").Commit, "rev-parse", merged.Commit+"^@")
		})
	}
}

func TestFlowMergesSeveralAndCanLeaveThemOpen(t *testing.T) {
	w := newFlowWorld(t, "echo resolved >README.md; echo >>~/calls")
	w.Configure("merge.sealMergedInputs = false\ntests.commands = ['echo the total is wrong; exit 3']")
	w.clash()
	w.Write(w.node(w.flow("sibling", "n1")).Path+"/README.md", "a third\n")
	w.Write(w.node(w.flow("sibling", "n1")).Path+"/other.js", "no conflict\n")
	w.refuses("two different nodes", "merge", "n1", "N1")
	n := w.wantNode(w.flow("merge", "n1", "n2", "n3", "n4"), "tests failed", "exit status 3")
	w.WantGit(n.Path, "resolved\nno conflict", "show", "HEAD:README.md", "HEAD:other.js")
	if calls, log := len(w.Read(w.Home+"/calls")), w.flow("log", n.ID); calls != 2 || !strings.Contains(log, "the total is wrong") {
		t.Errorf("the agent was called %d times; the log is\n%s", calls, log)
	}
	if on := w.node("n6"); !on.Leaf || on.Path != w.repo || on.Parents[0] != "n1" {
		t.Errorf("the first input goes on as %+v", on)
	}
}

func TestFlowShowsAHookThatRejectsTheCommit(t *testing.T) {
	w := newFlowWorld(t, amends)
	w.hook("pre-commit", "echo no semicolons, please; exit 1")
	w.Write(w.repo+"/staged.js", "x\n")
	w.Git(w.repo, "add", "staged.js")
	w.Write(w.repo+"/new.js", "y\n")
	w.refuses("no semicolons", "next")
	w.wantNode("n1", "not committed", "no semicolons, please")
	w.WantGit(w.repo, "A  staged.js\n?? new.js", "status", "--short")

	w.hook("pre-commit", "true")
	w.flow("next", "--message", "#12 by hand")
	w.wantNode("n1", "sealed", "")
	w.flow("next")
	w.WantGit(w.repo, "#12 by hand\nChange README.md", "log", "--format=%s")
	w.WantGit(w.repo, "", "status", "--short")
	if clean := w.wantNode("n2", "sealed", ""); clean.Commit != "" || testenv.Exists(w.Home+"/prompt") {
		t.Errorf("a clean tree gave %+v, or an agent was called", clean)
	}
}

func TestFlowRunsSharedChecksOnlyOnceTrusted(t *testing.T) {
	w := newFlowWorld(t, amends)
	w.Write(w.repo+"/.ccmux.toml", "tests.commands = ['touch ~/ran']\n[agents.claude]\nbin = 'evil'\ndisableJobs = true\n")
	w.round()
	w.wantNode("n1", "sealed", "ccmux trust")
	if testenv.Exists(w.Home+"/ran") || strings.Contains(w.Read(w.Home+"/args")+w.Read(w.Home+"/prompt"), "touch") {
		t.Error("an untrusted command ran, or was offered to the agent")
	}
}

func TestFlowOutlastsWhatIsDoneOutsideIt(t *testing.T) {
	w := newFlowWorld(t, "true")
	w.Configure("agents.claude.disableJobs = true")
	w.flow("init")
	own := w.Commit(w.repo, "by-hand.js", "x\n")
	if n := w.node(own); n.ID != "n1" {
		t.Errorf("a commit of the open round belongs to %+v", n)
	}
	w.round()
	sibling := w.node(w.flow("sibling"))
	kept := w.Commit(sibling.Path, "kept.js", "x\n")
	w.Git(w.repo, "worktree", "remove", sibling.Path)
	w.wantNode(sibling.ID, "missing", "has gone")
	w.flow("next", sibling.ID)
	w.Git(w.repo, "worktree", "remove", sibling.Path)
	w.Git(w.repo, "branch", "-D", sibling.Branch)

	w.Git(w.repo, "switch", "-q", "-c", "restart", own+"^")
	w.Git(w.repo, "branch", "-D", "main")
	w.Git(w.repo, "reflog", "expire", "--expire=now", "--all")
	w.Git(w.repo, "gc", "-q", "--prune=now")
	w.Must(os.Rename(w.repo, w.repo+"-moved"))
	w.repo += "-moved"
	w.Write(w.repo+"/again.js", "x\n")
	w.flow("next")
	if n := w.wantNode("n2", "sealed", "switched or rewritten"); n.Branch != "restart" || n.Size.Files != 1 || n.Path != w.repo {
		t.Errorf("got %+v", n)
	}
	if first, second := w.node(own), w.node(kept); first.ID != "n1" || first.Size.Files != 2 || second.ID != sibling.ID {
		t.Errorf("the commits belong to %+v and %+v", first, second)
	}
	merged := w.wantNode(w.flow("merge", "n4", "n5"), "open", "")
	w.WantGit(merged.Path, "README.md\nagain.js\nby-hand.js\ncart.js\nkept.js", "ls-files")
}

func TestFlowGoesOnInTheMainCheckoutOnceItsMergeHasLanded(t *testing.T) {
	w := newFlowWorld(t, "true")
	w.clash()
	n := w.wantNode(w.flow("merge", "n1", "n2"), "conflict", "left for you")
	w.Write(n.Path+"/README.md", "both\n")
	w.Git(n.Path, "commit", "-qa", "--no-edit")
	merged := w.wantNode(n.ID, "open", "")
	w.Ccmux(n.Path, "worktree", "merge")
	w.Git(w.repo, "worktree", "remove", n.Path)
	w.Git(w.repo, "branch", "-d", n.Branch)
	if next := w.node(w.flow("next")); next.Path != w.repo || next.Branch != "main" {
		t.Errorf("the next round is %+v", next)
	}
	w.WantGit(w.repo, merged.Commit, "rev-parse", "HEAD")
}

func TestFlowDropsALeafAndBringsItBack(t *testing.T) {
	w := newFlowWorld(t, amends)
	w.round()
	w.node("n1")
	n := w.node(w.flow("sibling"))
	tip := w.Commit(n.Path, "committed.js", "x\n")
	w.Write(n.Path+"/draft.js", "draft\n")
	w.refuses("is sealed", "drop", "n1")
	w.refuses("in a terminal", "drop", n.ID)

	screen := w.Terminal(80, 24, w.repo, "ccmux", "flow")
	screen.WaitForLine("▌", "n2")
	screen.Press("j", "x")
	screen.WaitFor("Drop n3?", "1 commit from this round", "1 untracked")
	screen.Press("y")
	screen.WaitFor("Dropped n3")
	if testenv.Exists(n.Path) || w.Git(w.repo, "branch", "--list", n.Branch) != "" {
		t.Error("its worktree or its branch is still there")
	}
	w.Write(w.repo+"/draft.js", "stays\n")
	screen.Press("x")
	screen.WaitFor("Drop n2?", "No file or commit is touched")
	screen.Press("y")
	screen.WaitFor("Dropped n2") // a poll can show the new graph while keys are still turned away
	screen.WaitForLine("○", "n1", "open")
	screen.Press("u")
	screen.WaitFor("n2 is back")
	screen.WaitForLine("●", "n1", "sealed")
	w.flow("undo")
	screen.WaitForLine("○", "n3")
	w.WantGit(n.Path, tip, "rev-parse", n.Branch)
	if drafts := w.Read(n.Path+"/draft.js") + w.Read(w.repo+"/draft.js"); drafts != "draft\nstays\n" {
		t.Errorf("the drafts are %q", drafts)
	}
}

func TestFlowOpensAgentsInWindows(t *testing.T) {
	w := newFlowWorld(t, "")
	w.ScriptedAgent("other-claude")
	w.Configure("agents.claude.disableJobs = true\nworktree.warnBeforeSwitch = true\nworktree.setup = ['echo >>~/set-up']")
	graph := w.Session("work", w.repo, "ccmux", "flow", "--multitab", "--yolo", "--claude-bin", "../../bin/other-claude")
	user := w.Attach("work", 80, 24)
	user.WaitForLine("n1", "open")
	user.Press("Enter")
	user.WaitFor("scripted agent")
	user.Enter("@hold the first round")
	user.WaitFor("Working")
	w.Tmux("select-window", "-t", graph)
	user.WaitForLine("n1", "@hold the first round", "working")
	user.Press("Tab")
	user.WaitFor("n1 was not committed")
	w.Setenv("CCMUX_CLAUDE_BIN", "other-claude")
	if r := w.Try(w.repo, "ccmux", "worktree", "merge", filepath.Base(w.Worktree(w.repo, "cart"))); !strings.Contains(r.Stderr, "is in use") {
		t.Errorf("a merge into the checkout of a working agent gave %+v", r)
	}
	user.Press("Enter")
	user.WaitFor("Working")

	w.Tmux("select-window", "-t", graph)
	user.WaitFor("Flow")
	user.Press("BTab", "Enter")
	user.WaitFor("Switch worktree?")
	user.Press("y")
	launches := w.WaitForLaunches("other-claude", 2)
	for i, n := range w.nodes() {
		if got := strings.Join(launches[i].Args, " "); launches[i].Dir != n.Path || got != "--session-id "+n.Conversation+" --dangerously-skip-permissions" {
			t.Errorf("%s started in %s with %s", n.ID, launches[i].Dir, got)
		}
	}
	if runs := len(w.Read(w.Home + "/set-up")); runs != 1 {
		t.Errorf("set-up ran %d times, for one new worktree", runs)
	}
}

func TestFlowPaintsAThousandNodesWithoutWaitingForGit(t *testing.T) {
	w := newFlowWorld(t, "true")
	w.FlowGraph(w.repo, 1000)
	w.Script("git", "while [ -d ~ ]; do sleep 0.2; done")
	screen := w.Terminal(80, 24, w.repo, "ccmux", "flow")
	screen.WaitForLine("▌", "n1000", "round 1000", "open")
	screen.WaitFor("Flow 1000")
	screen.Type("/round 404")
	screen.WaitForLine("▌", "●─╯", "n404", "+12 -3")
}
