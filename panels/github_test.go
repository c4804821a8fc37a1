package panels_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

func (s *shop) requests(operation string) (count int) {
	for _, request := range s.hub.Requests() {
		if request.Operation() == operation {
			count++
		}
	}
	return count
}

func (s *shop) enterJoinsTheAgentIn(tree string) {
	s.T.Helper()
	s.Press("Enter")
	s.waitToBeIn(tree)
	if agents := strings.Count(s.Tmux("list-panes", "-a", "-F", "#{pane_current_path}"), tree); agents != 1 {
		s.T.Errorf("%d panes are in the worktree", agents)
	}
}

func TestPullRequestsViewShowsEachPRAndStartsOnOne(t *testing.T) {
	s := newShop(t)
	s.proposed("search", testenv.PR{Number: 105, Title: "Paginate search", Author: "me", Checks: "SUCCESS", Review: "APPROVED"})
	s.origin.Propose(testenv.PR{Number: 106, Title: "Limit the rate of the public API per token", Head: "rate-limit", Author: "ann", Checks: "FAILURE", Review: "CHANGES_REQUESTED"}, nil)
	s.origin.AddPR(testenv.PR{Number: 107, Title: "[red]Dark\x1b[2J #{pane_id}", Head: "dark", HeadRepo: "bob/shop", Author: "bob", Draft: true, Checks: "PENDING"})
	s.origin.AddPR(testenv.PR{Number: 90, Title: "Long done", Head: "old", State: "MERGED"})
	s.open("worktrees")
	s.WaitFor("Pull Requests 3")
	s.Press("l")
	s.WaitForLine("#107 •", "[red]Dark", "draft", "bob:dark")
	s.WaitForLine("#106 ✗", "Limit the rate", "changes", "rate-limit", "ann")
	s.WaitForLine("#105 ✓", "Paginate search", "approved", "me", "→ search")
	s.lacks("Long done")
	s.Press("h")
	s.WaitForLine("search", "#105 ✓ approved")

	s.Press("l", "j", "Enter")
	tree := filepath.Join(s.repo, ".claude/worktrees/rate-limit")
	s.waitToBeIn(tree)
	s.WaitForLaunches("claude", 1)
	s.Tmux("select-window", "-t", "work:0")
	s.open("sessions")
	s.WaitForLine("rate-limit", "#106 ✗ changes")
	s.Press("W", "l")
	s.WaitFor("▌#107")
	s.Press("j")
	s.WaitFor("in rate-limit · claude")
	s.enterJoinsTheAgentIn(tree)
}

func TestOpenUsesTheBrowserOrElseCopiesTheURL(t *testing.T) {
	s := newShop(t)
	const url = "https://github.com/acme/shop/pull/5"
	s.proposed("fix", testenv.PR{Number: 5})
	s.open("prs")
	s.WaitFor("#5")
	s.Press("o")
	s.WaitFor("Copied " + url)
	if copied := s.Tmux("show-buffer"); copied != url {
		t.Errorf("copied %q", copied)
	}
	s.Press("q")

	s.Script("surf", `echo "$@" >> `+s.Path("visited"))
	s.Tmux("set-environment", "-g", "BROWSER", "surf --tab")
	s.open("worktrees")
	s.WaitFor("#5")
	s.Press("j", "o")
	s.WaitFor("Opened " + url)
	testenv.Eventually(t, "the visit", func() bool { return s.Read(s.Path("visited")) == "--tab "+url+"\n" })
}

func TestSourcesFilterAcrossBothAndAnIssueSeedsItsAgent(t *testing.T) {
	s := newShop(t)
	s.origin.AddPR(testenv.PR{Number: 5, Title: "Speed up login", Head: "speed", Body: "It caches the salt."})
	s.origin.AddPR(testenv.PR{Number: 6, Title: "Add a logo in green", Head: "logo-in-green"})
	s.origin.AddIssue(testenv.Issue{Number: 7, Title: "Login crashes", Author: "ann", Body: "Steps:\r\n1. type a name"})
	s.origin.AddIssue(testenv.Issue{Number: 8, Title: "Typo"})
	s.origin.AddIssue(testenv.Issue{Number: 9, Title: "Closed login bug", State: "CLOSED"})
	s.open("sessions")
	s.WaitFor("No agents")
	s.Press("N")
	s.inOrder("pull requests 2", "#6", "#5", "issues 2", "#8", "#7", "It has no text")
	s.Type("/login")
	s.inOrder("pull requests 1", "▌#5", "issues 1", "#7", "It caches the salt.")
	s.Type(" crash")
	s.inOrder("pull requests 0", "issues 1", "▌#7", "Steps:", "1. type a name")
	s.Press("Enter")
	tree := filepath.Join(s.repo, ".claude/worktrees/issue-7-login-crashes")
	s.waitToBeIn(tree)
	args := s.WaitForLaunches("claude", 1)[0].Args
	if prompt := args[len(args)-1]; !strings.Contains(prompt, "/issues/7") || !strings.Contains(prompt, "> Login crashes") || !strings.HasSuffix(prompt, "> 1. type a name") {
		t.Errorf("the prompt is %q", prompt)
	}

	s.Git(tree, "branch", "-m", "better-name")
	s.Tmux("select-window", "-t", "work:0")
	s.open("worktrees")
	s.WaitFor("better-name")
	s.Press("n")
	s.WaitFor("issues 2")
	s.WaitForLine("#7", "issue-7-lo")
	s.Press("G")
	s.WaitFor("in issue-7-login-crashes · claude")
	s.enterJoinsTheAgentIn(tree)
}

func TestForkThatChangesWhatAgentsLoadIsAskedAbout(t *testing.T) {
	s := newShop(t)
	bob := s.origin.Fork("bob")
	main := s.Git(s.repo, "rev-parse", "main")
	s.origin.Propose(testenv.PR{Number: 5, Title: "Fix", Head: "main", HeadRepo: bob.Slug}, map[string]string{".claude/settings.json": "{}"})
	tree := filepath.Join(s.repo, ".claude/worktrees/pr-5-fix")
	s.open("prs")
	s.WaitFor("bob:main", "enter start")
	s.lacks("in main")
	s.Press("Enter")
	s.WaitFor("Start an agent in it anyway?", ".claude/settings.json")
	s.Press("Enter")
	s.WaitGone("anyway?")
	s.wantThere(false, tree)
	s.Press("Enter")
	s.WaitFor("anyway?")
	s.Press("y")
	s.WaitFor("Before you go", "comes from a fork")
	s.Press("Enter")
	s.waitToBeIn(tree)
	s.WaitForLaunches("claude", 1)
	commit := s.Commit(tree, "more", "")
	s.Git(tree, "push", "-q")
	if s.Git(bob.Dir, "rev-parse", "main") != commit || s.Git(s.repo, "rev-parse", "main") != main {
		t.Error("the push missed the fork, or the local main moved")
	}

	// Enter in the Worktrees panel asks as well, once the files have changed again.
	s.Commit(tree, ".mcp.json", "{}")
	s.Tmux("kill-pane", "-t", "work:1")
	s.open("worktrees")
	s.WaitFor("Sessions 0", "pr-5-fix")
	s.Press("G", "Enter")
	s.WaitFor("New session")
	s.Press("Enter")
	s.WaitFor("anyway?", ".mcp.json")
	s.Press("y")
	s.WaitForLaunches("claude", 2)
}

func TestEachFailureHasItsOwnMessageAndNoListLooksEmpty(t *testing.T) {
	t.Parallel()
	fail := func(fault testenv.Fault) func(*shop) { return func(s *shop) { s.hub.Fail(fault) } }
	for message, arrange := range map[string]func(*shop){
		"gh auth login":         func(s *shop) { s.hub.LogIn() },
		"refused the token":     fail(testenv.Unauthorized),
		"cannot reach":          fail(testenv.Unreachable),
		"HTTP 502":              fail(testenv.BadGateway),
		"rate limit is used up": fail(testenv.RateLimited),
		"left out part":         fail(testenv.NullData),
	} {
		t.Run(message, func(t *testing.T) {
			s := newShop(t)
			s.merged("login", 100)
			arrange(s)
			s.open("worktrees")
			s.WaitFor(message, "Pull Requests ?", "unknown: ")
			s.lacks("removable")
			s.Press("l")
			s.WaitFor(message, "h worktrees")
			s.lacks("No pull request")
			s.Press("n")
			s.WaitFor("Sources", message)
			s.lacks("issues 0", "pull requests 0")
		})
	}
}

func TestPartialReplyAndDisabledIssuesKeepWhatIsKnown(t *testing.T) {
	s := newShop(t)
	s.origin.AddPR(testenv.PR{Number: 5, Head: "shown"})
	s.origin.AddPR(testenv.PR{Number: 6, Head: "withheld"})
	s.origin.DisableIssues()
	s.hub.Fail(testenv.PartialReply)
	s.open("sources")
	s.WaitFor("answered only in part", "#5", "only 1 of 2", "issues are turned off in acme/shop")
	s.hub.Fail(testenv.Healthy)
	s.Press("C-r")
	s.WaitFor("#6", "pull requests 2")
	s.WaitGone("only in part")
}

func TestCachedAnswerPaintsWithItsAgeAndOutlastsAnOutage(t *testing.T) {
	s := newShop(t)
	s.origin.AddPR(testenv.PR{Number: 5, Head: "cached"})
	s.open("prs")
	s.WaitFor("#5")
	s.WaitGone("refreshing")
	s.Press("q")
	s.origin.AddPR(testenv.PR{Number: 6, Head: "newer"})
	release := s.hub.HoldAfter(0)
	s.open("prs")
	s.WaitFor("#5", "as of ", "s ago")
	if asked := s.requests("OpenWork"); asked != 1 {
		t.Errorf("a fresh answer was asked for %d times", asked)
	}
	s.Press("C-r")
	s.WaitFor("#5", "refreshing…")
	release()
	s.inOrder("Pull Requests 2", "#6", "▌#5")

	s.WaitGone("refreshing")
	s.hub.Fail(testenv.Unreachable)
	s.Press("C-r")
	s.WaitFor("cannot reach", "showing the", "#5", "#6")
	s.Press("n")
	s.WaitFor("#5", "#6", "Its text is unknown: cannot reach")
	s.hub.Fail(testenv.Healthy)
	s.Press("C-r")
	s.WaitFor("It has no text")
}

func TestFirstPageShowsAtOnceAndThousandsFilter(t *testing.T) {
	s := newShop(t)
	for n := 1; n <= 1000; n++ {
		s.origin.AddPR(testenv.PR{Number: n, Head: fmt.Sprint("change-", n)})
		s.origin.AddIssue(testenv.Issue{Number: 1000 + n, Title: fmt.Sprint("Fault ", n)})
	}
	s.origin.AddIssue(testenv.Issue{Number: 1001, Title: "The oldest needle"})
	release := s.hub.HoldAfter(1)
	s.open("prs")
	s.WaitFor("Pull Requests 1000", "#1000", "50 of 1000 loaded…")
	release()
	s.Press("n")
	s.WaitFor("pull requests 1000")
	s.Type("/needle")
	s.inOrder("pull requests 0", "issues 1", "▌#1001")
}

func TestForkWorkflowAndEnterpriseShareOneListAndAStrangeHostGetsNoToken(t *testing.T) {
	s := newShop(t)
	s.hub.LogIn("github.com", "git.corp.example")
	s.Git(s.repo, "remote", "rename", "origin", "upstream")
	s.Git(s.repo, "remote", "add", "origin", s.origin.Fork("me").URL)
	s.origin.AddPR(testenv.PR{Number: 5, Head: "in-upstream"})
	tools, blog := s.Repo("tools"), s.Repo("blog")
	s.hub.Origin(tools, "git.corp.example/acme/tools").Propose(testenv.PR{Number: 5, Head: "in-corp"}, nil)
	s.hub.Origin(blog, "forge.example/acme/blog")
	s.sit(s.Home)
	for _, repo := range []string{blog, s.repo, tools} {
		s.Window("work", repo, "claude", "--")
	}
	s.WaitForLaunches("claude", 3)
	s.open("prs")
	s.inOrder("Pull Requests 2", "blog  not on GitHub: unknown host", "shop", "in-upstream", "tools", "in-corp")
	s.Press("G", "Enter")
	s.waitToBeIn(filepath.Join(tools, ".claude/worktrees/in-corp"))
	for _, request := range s.hub.Requests() {
		if request.Host == "forge.example" || request.Token != "token-for-"+request.Host {
			t.Errorf("%s was sent %q", request.Host, request.Token)
		}
	}
}

func TestTenPanelsCostOneRequest(t *testing.T) {
	s := newShop(t)
	s.origin.AddPR(testenv.PR{Number: 5, Head: "fix"})
	s.Session("work", s.repo)
	var panes []string
	for range 10 {
		panes = append(panes, s.Window("work", s.repo, "ccmux", "picker", "--view", "prs"))
	}
	for _, pane := range panes {
		s.Pane(pane).WaitFor("#5")
	}
	if asked := len(s.hub.Requests()); asked != 1 {
		t.Errorf("GitHub was asked %d times", asked)
	}
}

func TestLookingAtAForksTreeRunsNoneOfItsGitHooks(t *testing.T) {
	s := newShop(t)
	theirs, marker := s.Path("theirs"), s.Path("marker")
	s.Git(s.Root, "clone", "-q", s.origin.URL, theirs)
	for _, hook := range []string{"post-checkout", "post-index-change", "reference-transaction"} {
		s.WriteScript(filepath.Join(theirs, "hooks", hook), "echo "+hook+" >> "+marker)
	}
	s.Git(theirs, "add", "hooks")
	s.Commit(theirs, "fix", "fix\n")
	s.origin.PushPR(theirs, testenv.PR{Number: 5, Title: "Fix", Head: "fix", HeadRepo: s.origin.Fork("bob").Slug, State: "CLOSED"})
	s.Git(s.repo, "config", "core.hooksPath", "hooks")
	s.Git(s.repo, "config", "core.pager", "cat > "+s.Path("paged"))
	s.sit(s.repo)
	noneRan := func(step string) {
		t.Helper()
		if testenv.Exists(marker) {
			t.Errorf("%s ran:\n%s", step, s.Read(marker))
			s.Must(os.Remove(marker))
		}
	}
	tree := filepath.Join(s.repo, ".claude/worktrees/pr-5-fix")
	s.Ccmux(s.repo, "spawn", "--detach", "--pr", "5")
	s.WaitForLaunches("claude", 1)
	s.Tmux("kill-pane", "-t", "work:1")
	noneRan("spawn")
	s.Write(filepath.Join(tree, "new"), "my-notes\n")
	s.open("worktrees")
	s.WaitForLine("[ ] pr-5-fix", "1 untracked")
	noneRan("the list")
	s.Press("G", "Space", "D", "x")
	s.WaitFor("Remove 1 worktree?")
	s.Press("y")
	s.WaitFor("u brings it back")
	noneRan("the removal")
	s.Press("u")
	s.WaitForLine("[ ] pr-5-fix", "1 untracked")
	noneRan("undo")
	s.Press("G", "d")
	testenv.Eventually(t, "the review", func() bool { return strings.Contains(s.Read(s.Path("paged")), "my-notes") })
	noneRan("the review")
}
