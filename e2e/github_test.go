package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"ccmux/agent/spawn"
	"ccmux/internal/testenv"
)

// hubWorld is a clone of acme/shop, with a tmux server and a scripted claude.
type hubWorld struct {
	*testenv.World
	hub    *testenv.GitHub
	origin *testenv.GitHubRepo
	repo   string
}

func newHubWorld(t *testing.T) *hubWorld {
	t.Parallel()
	w := &hubWorld{World: testenv.New(t)}
	w.hub, w.repo = w.GitHub(), w.Repo("shop")
	w.origin = w.hub.Origin(w.repo, "acme/shop")
	w.ScriptedAgent("claude")
	w.Session("work", w.Home)
	return w
}

func (w *hubWorld) spawn(args ...string) (result spawn.Result) {
	w.T.Helper()
	w.Must(json.Unmarshal([]byte(w.Ccmux(w.repo, append([]string{"spawn", "--detach", "--json"}, args...)...)), &result))
	return result
}

func (w *hubWorld) refuses(why string, args ...string) {
	w.T.Helper()
	result := w.Try(w.repo, "ccmux", append([]string{"spawn", "--detach"}, args...)...)
	if result.Code == 0 || !strings.Contains(result.Stderr, why) {
		w.T.Errorf("spawn %q: want a refusal with %q, got %+v", args, why, result)
	}
}

func (w *hubWorld) noted(result spawn.Result, words string) {
	w.T.Helper()
	if !strings.Contains(strings.Join(result.Notes, "\n"), words) {
		w.T.Errorf("no note says %q: %q", words, result.Notes)
	}
}

// wantPushTo commits in a tree, and checks where a plain `git push` puts it.
func (w *hubWorld) wantPushTo(tree string, repo *testenv.GitHubRepo, branch string) {
	w.T.Helper()
	commit := w.Commit(tree, "more", w.Git(tree, "rev-parse", "HEAD"))
	w.Git(tree, "push", "-q")
	w.Same("the pushed branch", w.Git(repo.Dir, "for-each-ref", "--points-at", commit, "--format=%(refname)"), "refs/heads/"+branch)
}

// end stops the nth agent that was started, and closes its pane.
func (w *hubWorld) end(result spawn.Result, nth int) {
	w.WaitForLaunches("claude", nth)
	w.Tmux("kill-pane", "-t", result.Pane)
	testenv.Eventually(w.T, "the agent to end", func() bool { return !strings.Contains(w.Ccmux(w.repo, "show", "--json"), result.Cwd+`"`) })
}

func (w *hubWorld) gitState() string {
	return w.Git(w.repo, "for-each-ref") + w.Git(w.repo, "worktree", "list") + w.Read(filepath.Join(w.repo, ".git/config"))
}

func TestIssueSeedsAnAgentInAWorktreeNamedAfterIt(t *testing.T) {
	w := newHubWorld(t)
	w.origin.AddIssue(testenv.Issue{Number: 7, Title: "Crash on start", Body: "Steps\r\n\r\n$(touch x) mail a@b.example"})
	result := w.spawn("--issue", "https://github.com/Acme/Shop/issues/7")
	w.Same("the branch", result.Branch, "issue-7-crash-on-start")
	launch := w.WaitForLaunches("claude", 1)[0]
	prompt := launch.Args[len(launch.Args)-1]
	if !strings.HasPrefix(prompt, "Work on issue #7.") || !strings.Contains(prompt, "/issues/7\n") ||
		!strings.Contains(prompt, "\n> Crash on start\n> \n> Steps\n> \n> $(touch x) mail a\\@b.example\n\nOne backslash was added") {
		t.Errorf("the prompt is %q", prompt)
	}
}

func TestLinkSurvivesARenameARebaseAndAnOutage(t *testing.T) {
	w := newHubWorld(t)
	w.origin.AddIssue(testenv.Issue{Number: 7, Title: "Crash"})
	first := w.spawn("--issue", "7")
	w.WaitForLaunches("claude", 1)
	for _, change := range []func(){
		func() { w.Git(first.Cwd, "branch", "-m", "better-name") },
		func() { w.Git(first.Cwd, "switch", "--detach") },
		func() { w.hub.Fail(testenv.Unreachable) },
	} {
		change()
		if again := w.spawn("--issue", "#7"); !again.Running || again.Pane != first.Pane {
			t.Errorf("got %+v, want the agent in %s", again, first.Pane)
		}
	}
	w.hub.Fail(testenv.Healthy)
	w.end(first, 1)
	w.Git(w.repo, "worktree", "remove", first.Cwd)
	w.Same("the branch of the worktree made again", w.spawn("--issue", "7").Branch, "better-name")
}

func TestSimultaneousSpawnsOfOnePRStartOneAgent(t *testing.T) {
	w := newHubWorld(t)
	w.origin.Propose(testenv.PR{Number: 5, Head: "fix", HeadRepo: w.origin.Fork("bob").Slug}, nil)
	results := make([]testenv.Result, 4)
	var spawns sync.WaitGroup
	for i := range results {
		spawns.Go(func() { results[i] = w.Try(w.repo, "ccmux", "spawn", "--detach", "--pr", "5") })
	}
	spawns.Wait()
	said := ""
	for _, result := range results {
		said += result.Stdout
	}
	if strings.Count(said, "Started") != 1 || strings.Count(said, "already running") != 3 {
		t.Errorf("got %+v", results)
	}
}

func TestOwnPRKeepsItsBranchNameAndItsSetup(t *testing.T) {
	w := newHubWorld(t)
	w.Configure("[worktree]\nsetup = ['touch set-up']\n")
	pr := w.origin.Propose(testenv.PR{Number: 5, Head: "feat/login"}, map[string]string{".claude/settings.json": "{}"})
	result := w.spawn("--pr", "5")
	w.Same("the branch", result.Branch, "feat/login")
	w.Same("its commit", w.Git(result.Cwd, "rev-parse", "HEAD"), pr.OID)
	w.Same("its upstream", w.Git(result.Cwd, "rev-parse", "--abbrev-ref", "@{upstream}"), "origin/feat/login")
	w.WaitForLaunches("claude", 1)
	if !testenv.Exists(filepath.Join(result.Cwd, "set-up")) {
		t.Error("set-up did not run")
	}
	w.wantPushTo(result.Cwd, w.origin, "feat/login")
}

func TestPRGoesToTheCheckoutItCameFrom(t *testing.T) {
	w := newHubWorld(t)
	tree := w.Worktree(w.repo, "fix")
	w.Commit(tree, "a", "1")
	w.origin.PushPR(tree, testenv.PR{Number: 5, Head: "fix"})
	w.origin.Propose(testenv.PR{Number: 6, Head: "fix", HeadRepo: w.origin.Fork("bob").Slug}, nil)
	w.Same("the directory", w.spawn("--pr", "5").Cwd, tree)
	if args := w.WaitForLaunches("claude", 1)[0].Args; strings.Contains(strings.Join(args, " "), "pull request") {
		t.Errorf("work under way was given a new task: %q", args)
	}
	w.Same("the branch of a stranger's namesake", w.spawn("--pr", "6").Branch, "pr-6-fix")
}

func TestUnrelatedLocalNamesakeIsLeftAlone(t *testing.T) {
	w := newHubWorld(t)
	mine := w.Commit(w.Worktree(w.repo, "fix"), "mine", "1")
	w.origin.Propose(testenv.PR{Number: 5, Head: "fix"}, nil)
	result := w.spawn("--pr", "5")
	w.Same("the branch", result.Branch, "pr-5-fix")
	w.Same("the local namesake", w.Git(w.repo, "rev-parse", "refs/heads/fix"), mine)
	w.wantPushTo(result.Cwd, w.origin, "fix")
}

func TestP19ForksMainMovesNothingAndPushesBack(t *testing.T) {
	w := newHubWorld(t)
	main := w.Git(w.repo, "rev-parse", "main")
	bob := w.origin.Fork("bob")
	pr := w.origin.Propose(testenv.PR{Number: 5, Title: "Fix it", Head: "main", HeadRepo: bob.Slug}, map[string]string{"a": "1"})
	w.Git(w.repo, "config", "remote.pushDefault", "origin")
	result := w.spawn("--pr", "5")
	w.Same("the branch", result.Branch, "pr-5-fix-it")
	w.Same("its commit", w.Git(result.Cwd, "rev-parse", "HEAD"), pr.OID)
	w.wantPushTo(result.Cwd, bob, "main")
	w.Git(result.Cwd, "branch", "-m", "renamed")
	for _, mode := range []string{"simple", "current", "upstream", "matching"} {
		w.Git(w.repo, "config", "push.default", mode)
		w.wantPushTo(result.Cwd, bob, "main")
	}
	w.Same("its status", w.Git(result.Cwd, "status", "-sb"), "## renamed...pr-5/pull-request")
	w.Same("the local main", w.Git(w.repo, "rev-parse", "main"), main)
	w.Same("origin's branches", w.Git(w.origin.Dir, "for-each-ref", "--format=%(objectname)", "refs/heads"), main)
}

func TestF19TwoForksWithOneBranchName(t *testing.T) {
	w := newHubWorld(t)
	for i, owner := range []string{"ann", "bob"} {
		fork := w.origin.Fork(owner)
		w.origin.Propose(testenv.PR{Number: i + 1, Head: "patch-1", HeadRepo: fork.Slug}, nil)
		w.wantPushTo(w.spawn("--pr", string(rune('1'+i))).Cwd, fork, "patch-1")
	}
}

func TestDeletedForkHasNowhereToPush(t *testing.T) {
	w := newHubWorld(t)
	w.origin.Propose(testenv.PR{Number: 5, Head: "main", HeadRepo: testenv.DeletedFork, State: "CLOSED"}, nil)
	w.Git(w.repo, "config", "push.default", "current")
	result := w.spawn("--pr", "5")
	w.noted(result, "pull request #5 is closed")
	w.noted(result, "nowhere to push")
	if push := w.Try(result.Cwd, "git", "push"); !strings.Contains(push.Stderr, "was deleted") {
		t.Errorf("got %+v", push)
	}
}

func TestForkWorkflowOnEnterprise(t *testing.T) {
	w := newHubWorld(t)
	w.hub.LogIn("git.corp.example")
	w.Git(w.repo, "remote", "remove", "origin")
	upstream := w.hub.Origin(w.repo, "git.corp.example/acme/shop")
	mine := upstream.Fork("me")
	w.Git(w.repo, "remote", "rename", "origin", "upstream")
	w.Git(w.repo, "remote", "add", "origin", mine.URL)
	upstream.Propose(testenv.PR{Number: 5, Head: "fix", HeadRepo: mine.Slug}, map[string]string{".mcp.json": "{}"})
	upstream.Propose(testenv.PR{Number: 6, Head: "theirs"}, nil)
	w.wantPushTo(w.spawn("--pr", "5").Cwd, mine, "fix")
	w.wantPushTo(w.spawn("--pr", "https://git.corp.example/acme/shop/pull/6").Cwd, upstream, "theirs")
}

func TestPRIsFetchedAndPushedThroughAnSSHAlias(t *testing.T) {
	w := newHubWorld(t)
	w.Script("ssh", `case " $* " in *" -G "*) echo "hostname github.com"; exit;; esac
for last; do :; done
cd `+w.Path("hosts/github.com")+` && exec sh -c "git ${last#git-}"`)
	w.Setenv("GIT_ALLOW_PROTOCOL", "file:ssh") // ssh is the script above, and reaches no host
	w.Git(w.repo, "remote", "set-url", "origin", "git@work:acme/shop.git")
	bob := w.origin.Fork("bob")
	w.origin.Propose(testenv.PR{Number: 5, Head: "fix", HeadRepo: bob.Slug}, nil)
	tree := w.spawn("--pr", "5").Cwd
	w.Same("the fork's URL", w.Git(tree, "remote", "get-url", "pr-5"), "git@work:bob/shop.git")
	w.wantPushTo(tree, bob, "fix")
}

func TestRefusedSourceLeavesNothingBehind(t *testing.T) {
	w := newHubWorld(t)
	w.origin.Propose(testenv.PR{Number: 5, Head: "fix", HeadRepo: w.origin.Fork("bob").Slug}, nil)
	w.origin.AddIssue(testenv.Issue{Number: 7})
	w.origin.AddPR(testenv.PR{Number: 8, Head: "never-pushed"})
	w.hub.Repo("other/thing").AddIssue(testenv.Issue{Number: 1})
	w.Git(w.repo, "branch", "taken")
	w.Git(w.repo, "remote", "set-head", "origin", "main")
	before := w.gitState()
	w.refuses("use --issue 7", "--pr", "7")
	w.refuses("use --pr 5", "--issue", "5")
	w.refuses("number of 99", "--pr", "99")
	w.refuses("neither a number nor", "--pr", "")
	w.refuses("fetch pull request #8", "--pr", "8")
	w.refuses("not a remote of shop", "--issue", "https://github.com/other/thing/issues/1")
	w.refuses("not a GitHub host that gh knows", "--pr", "https://forge.example/acme/shop/pull/5")
	w.refuses("leave out --base", "--pr", "5", "--base", "main")
	w.refuses("already exists", "--pr", "5", "--worktree", "taken")
	w.Write(filepath.Join(w.Home, ".local/state/ccmux/launches"), "in the way")
	w.refuses("launches", "--pr", "5")
	w.refuses("launches", "--issue", "7")
	w.hub.LogIn()
	w.refuses("gh auth login", "--pr", "5")
	w.Same("the repository", w.gitState(), before)
}
