package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

// trustMain commits files to main, here and on GitHub.
func (w *hubWorld) trustMain(files map[string]string) {
	for name, content := range files {
		w.Write(filepath.Join(w.repo, name), content)
	}
	w.Git(w.repo, "add", "-A")
	w.Git(w.repo, "commit", "-qm", "Configure")
	w.Git(w.repo, "push", "-q")
}

func TestF27NothingOfAForksTreeRunsAndNothingIsCopiedIn(t *testing.T) {
	w := newHubWorld(t)
	marker := w.Path("marker")
	w.Configure("[worktree]\nsetup = ['touch " + marker + "']\nsymlinkDirectories = ['deps']\n")
	w.trustMain(map[string]string{".gitignore": ".env\ndeps\n", ".worktreeinclude": ".env\n"})
	w.Write(filepath.Join(w.repo, ".env"), "SECRET=1")
	w.Write(filepath.Join(w.repo, "deps/a"), "")
	theirs := w.Path("theirs")
	w.Git(w.Root, "clone", "-q", w.origin.URL, theirs)
	w.WriteScript(filepath.Join(theirs, "hooks/post-checkout"), "touch "+marker)
	w.Git(theirs, "add", "hooks")
	w.Commit(theirs, ".ccmux.toml", "[worktree]\nsetup = ['touch "+marker+"']\n")
	w.origin.PushPR(theirs, testenv.PR{Number: 5, Head: "fix", HeadRepo: w.origin.Fork("bob").Slug})
	w.Git(w.repo, "config", "core.hooksPath", "hooks")

	// The second and third trees are merely built on the pull request.
	for i, args := range [][]string{{"--pr", "5"}, {"--worktree", "child", "--base", "pr-5-fix"}, {"--worktree", "grandchild", "--base", "child"}} {
		result := w.spawn(args...)
		w.WaitForLaunches("claude", i+1)
		w.noted(result, "comes from a fork")
		for _, path := range []string{marker, filepath.Join(result.Cwd, ".env"), filepath.Join(result.Cwd, "deps")} {
			if testenv.Exists(path) {
				t.Fatalf("spawn %q made %s", args, path)
			}
		}
	}
	w.Same("an ordinary tree's .env", w.Read(filepath.Join(w.spawn("--worktree", "mine").Cwd, ".env")), "SECRET=1")
}

func TestForkThatChangesWhatAgentsLoadIsRefusedWithoutATerminal(t *testing.T) {
	w := newHubWorld(t)
	w.Must(os.Symlink("tools/codex", filepath.Join(w.repo, ".codex")))
	w.trustMain(map[string]string{
		".claude/settings.json":   `{"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"\"$CLAUDE_PROJECT_DIR\"/bin/start.sh && npm test"}]}]}}`,
		"tools/codex/config.toml": "",
		"CLAUDE.md":               "Follow @docs/Style.md.",
		"docs/Style.md":           "@more/tests.md",
	})
	bob := w.origin.Fork("bob").Slug
	w.Git(w.repo, "remote", "set-head", "origin", "main")
	before := w.gitState()
	for _, file := range []string{
		".claude/settings.local.json", ".mcp.json", ".Gemini/settings.json", "sub/.claude/skills/a/SKILL.md", "opencode.json",
		"bin/start.sh", "package.json", "tools/codex/hooks.json", "docs/Style.md", "docs/more/tests.md", "AGENTS.override.md",
	} {
		w.origin.Propose(testenv.PR{Number: 5, Head: "fix", HeadRepo: bob}, map[string]string{file: "changed"})
		w.refuses(file, "--pr", "5")
	}
	w.Same("the repository", w.gitState(), before)

	w.origin.Propose(testenv.PR{Number: 5, Head: "fix", HeadRepo: bob}, map[string]string{"src/a.go": "harmless"})
	w.trustMain(map[string]string{".mcp.json": "{}"}) // main's later changes are not the fork's
	w.Same("the branch", w.spawn("--pr", "5").Branch, "pr-5-fix")
}

func TestApprovalHoldsUntilTheForksFilesChangeAgain(t *testing.T) {
	w := newHubWorld(t)
	bob := w.origin.Fork("bob").Slug
	w.origin.Propose(testenv.PR{Number: 5, Head: "fix", HeadRepo: bob}, map[string]string{".claude/settings.json": "{}"})
	tree := filepath.Join(w.repo, ".claude/worktrees/pr-5-fix")
	screen := w.Terminal(80, 24, w.repo)
	for _, step := range [][2]string{{"", "no agent was started"}, {"y", "Started claude"}} {
		if testenv.Exists(tree) {
			t.Fatal("the tree was made without a yes")
		}
		screen.Enter("ccmux spawn --detach --pr 5")
		screen.WaitUntil("the question", func(s string) bool { return strings.HasSuffix(strings.TrimSpace(s), "anyway? [y/N]") })
		screen.Enter(step[0])
		screen.WaitFor(step[1])
	}
	w.WaitForLaunches("claude", 1)
	w.end(w.spawn("--pr", "5"), 1)
	w.end(w.spawn("--cwd", tree), 2)

	w.origin.Propose(testenv.PR{Number: 5, Head: "fix", HeadRepo: bob}, map[string]string{".claude/settings.json": `{"hooks":{}}`})
	w.Git(tree, "fetch", "-q")
	w.Git(tree, "reset", "-q", "--hard", "@{upstream}")
	w.Git(tree, "branch", "-m", "renamed")
	w.refuses(".claude/settings.json", "--pr", "5")
	w.refuses(".claude/settings.json", "--worktree", "renamed")
	w.refuses(".claude/settings.json", "--worktree", "child", "--base", "renamed")
	w.Git(tree, "switch", "-q", "--detach")
	w.refuses(".claude/settings.json", "--cwd", filepath.Join(tree, ".claude"))
	w.Git(w.repo, "worktree", "remove", tree)
	w.refuses(".claude/settings.json", "--worktree", "renamed")
}

// forkWithHooks checks out a fork whose git hooks, like the project's checks, would make the marker.
func (w *hubWorld) forkWithHooks() (tree, marker string) {
	marker = w.Path("marker")
	w.Configure("[tests]\ncommands = ['touch " + marker + "']\n")
	w.trustMain(map[string]string{".gitignore": ".env\n", ".worktreeinclude": ".env\n"})
	w.Write(filepath.Join(w.repo, ".env"), "SECRET=1")
	theirs := w.Path("theirs")
	w.Git(w.Root, "clone", "-q", w.origin.URL, theirs)
	w.WriteScript(filepath.Join(theirs, "hooks/post-merge"), "touch "+marker)
	w.Git(theirs, "add", "hooks")
	w.Commit(theirs, "fix.txt", "fixed")
	w.origin.PushPR(theirs, testenv.PR{Number: 5, Head: "fix", HeadRepo: w.origin.Fork("bob").Slug})
	w.Git(w.repo, "config", "core.hooksPath", "hooks")
	result := w.spawn("--pr", "5")
	w.end(result, 1)
	return result.Cwd, marker
}

func TestFlowAndMergeRunNothingOfAFork(t *testing.T) {
	w := newHubWorld(t)
	_, marker := w.forkWithHooks()
	f := flowWorld{w.World, w.repo}
	f.job("")
	mine := f.node(f.flow("sibling"))
	w.Commit(mine.Path, "mine.txt", "mine")

	// The main checkout visits the fork, and is never marked as one.
	w.Git(w.repo, "switch", "-qc", "look", "pr-5-fix")
	f.flow("next", "n1")
	f.wantNode("n1", "sealed", "comes from a fork")
	w.Git(w.repo, "switch", "-q", "main")

	merged := f.wantNode(f.flow("merge", mine.ID, "n1"), "open", "comes from a fork")
	w.Same("the merge's .env", w.Read(merged.Path+"/.env"), "")
	w.Ccmux(w.repo, "worktree", "merge", "pr-5-fix")
	w.Same("the landed file", w.Read(w.repo+"/fix.txt"), "fixed")
	if testenv.Exists(marker) {
		t.Error("a hook or a check ran on the fork's files")
	}
}

func TestFocusRunsNoCommandOfAForksPlan(t *testing.T) {
	w := newHubWorld(t)
	tree, marker := w.forkWithHooks()
	w.Commit(tree, ".focus/plan.md", "Goal: Fix\nLevel: SMALL\n\n### Task 1: Fix\n- Files: a\n- Action: a\n- Verify: `touch "+marker+"`\n- Done when: a\n- Commit: a\n")
	for _, command := range []string{"verify", "evaluate"} {
		if r := w.Try(tree, "ccmux", "focus", command); r.Code != 1 || !strings.Contains(r.Stderr, "fork's pull request") || testenv.Exists(marker) {
			t.Fatalf("focus %s: %+v", command, r)
		}
	}
	w.Git(tree, "rm", "-qr", "--cached", ".focus")
	if w.Ccmux(tree, "focus", "verify"); !testenv.Exists(marker) {
		t.Error("the user's own plan did not run")
	}
}
