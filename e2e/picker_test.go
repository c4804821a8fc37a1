package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

func TestEmptyPickerSaysWhatToPress(t *testing.T) {
	d := newDesk(t)
	s := d.screen
	s.Enter("ccmux; echo left with $?")
	s.WaitFor("Sessions 0", "No agents are running", "n  start one in ~/shop")
	s.Press("Down", "x")
	s.WaitFor("No session is selected; n starts one.")
	s.Press("?")
	s.WaitFor("Sessions keys", "Fork the conversation")
	s.Press("G")
	s.WaitForLine("q ctrl-c", "Close")
	s.Press("q", "q")
	s.WaitFor("left with 0")
}

func TestPickerOutsideTmuxStartsIt(t *testing.T) {
	t.Parallel()
	w := testenv.New(t)
	s := w.Terminal(80, 24, w.Repo("shop"), "ccmux")
	s.WaitFor("No agents are running", "start one in ~/shop")
	s.Press("q")
	s.WaitGone("No agents")
	if clients := w.Tmux("list-clients", "-F", "#{client_name}"); clients != s.Client() {
		t.Errorf("the clients are %q", clients)
	}
}

func TestPickerRefusesAPipeAndAnUnknownView(t *testing.T) {
	t.Parallel()
	w := testenv.New(t)
	if got := w.Try(w.Home, "ccmux"); got.Code != 1 || !strings.Contains(got.Stderr, "needs a terminal") {
		t.Errorf("without a terminal: %+v", got)
	}
	if got := w.Try(w.Home, "ccmux", "picker", "--view", "nope"); got.Code != 2 || !strings.Contains(got.Stderr, "choose from sessions") {
		t.Errorf("with an unknown view: %+v", got)
	}
}

func TestPickerIsLiveAndItsCursorFollowsTheSession(t *testing.T) {
	d := newDesk(t)
	d.agentIn("alpha", "@hold add pagination")
	beta, gamma := d.agentIn("beta", ""), d.agentIn("gamma", "")
	d.agentAt(d.Repo("blog"), "draft the post")
	s := d.popup(beta)
	s.WaitForLine("▌", "idle", "beta")
	s.WaitForLine("working", "alpha", "add pagination")
	s.WaitForLine("done", "main", "draft the post")

	d.Pane(gamma).Enter("@bash npm test")
	s.WaitForLine("1 ■ waiting", "gamma", "Bash: npm test")
	s.WaitForLine("Sessions 4", "■")
	waitForOrder(s, "shop", "gamma", "alpha", "blog")
	s.WaitForLine("▌", "beta")

	s.Press("Enter")
	d.waitToBeIn(beta)
	s.WaitGone("Sessions")
}

func TestJumpMovesOnlyTheClientThatAskedF37(t *testing.T) {
	d := newDesk(t)
	agent := d.agentIn("alpha", "")
	elsewhere := d.Session("other", d.Home)
	second := d.Attach("other", 80, 24)
	s := d.popup(d.shell)
	second.Enter("echo typed $((1+1))")
	second.WaitFor("typed 2")
	s.Press("7")
	s.WaitFor("No session has the number 7")
	s.Press("1")
	d.waitToBeIn(agent)
	if at := d.paneOf(second); at != elsewhere {
		t.Errorf("the other client moved to %s", at)
	}
}

func TestFilterFindsNamesPromptsAndPaneText(t *testing.T) {
	d := newDesk(t)
	d.agentIn("rate-limit", "throttle the login form")
	search := d.agentIn("search-api", "")
	d.Pane(search).Type("zebra crossing")
	d.Pane(search).WaitFor("zebra")
	s := d.popup(d.shell)
	for _, c := range [][2]string{{"rtlmt", "rate-limit"}, {"LOGIN thrott", "rate-limit"}, {"zebra", "search-api"}} {
		s.Type("/" + c[0])
		s.WaitFor("/"+c[0], "1 found")
		s.WaitForLine("▌", c[1])
		s.Press("Escape")
		s.WaitGone("found")
	}
	s.Type("/qqq")
	s.WaitFor("Nothing matches")
	s.Press("Down", "C-u")
	s.Type("sapi")
	s.Press("Enter")
	d.waitToBeIn(search)
}

func TestPastedTextPressesNoKeys(t *testing.T) {
	d := newDesk(t)
	d.agentIn("alpha", "")
	s := d.popup(d.shell)
	s.Paste("xyq")
	s.Press("/")
	s.Paste("scripted")
	s.WaitFor("/scripted", "1 found", "Sessions 1")
}

func TestStopAsksFirst(t *testing.T) {
	d := newDesk(t)
	d.agentIn("alpha", "@hold migrate the schema")
	s := d.popup(d.shell)
	s.Press("x")
	s.WaitFor("Stop alpha?", "migrate the schema")
	s.Press("Enter")
	s.WaitGone("Stop alpha?")
	s.WaitFor("Sessions 1")
	s.Press("x", "y")
	s.WaitFor("Stopped claude in alpha", "No agents are running")
}

func TestMenusByKeyAndMouse(t *testing.T) {
	d := newDesk(t)
	alpha := d.agentIn("alpha", "")
	beta := d.agentIn("beta", "a prompt")
	s := d.popup(alpha)
	s.Press(".")
	if menu := s.WaitFor("Copy last reply"); strings.Contains(menu, "Fork") {
		t.Errorf("a conversation with no prompt is offered a fork:\n%s", menu)
	}
	d.Pane(alpha).Enter("/exit")
	s.WaitGone("Copy last reply")

	s.Click(2, 5, 2) // the group, inside the popup's border
	if menu := s.WaitFor("Collapse or open", "New session"); strings.Contains(menu, "Stop") {
		t.Errorf("a group is offered a stop:\n%s", menu)
	}
	s.Press("Escape")
	s.WaitGone("Collapse")
	s.Click(2, 20, 3)
	s.WaitFor("Fork", "Jump")
	s.Click(0, 24, 5)
	d.waitToBeIn(beta)
}

func TestGroupsCollapseAndIdleRowsHide(t *testing.T) {
	d := newDesk(t)
	d.agentIn("alpha", "")
	busy := d.agentIn("beta", "@hold on")
	s := d.popup(busy)
	s.Press("H")
	s.WaitFor("1 idle hidden", "beta")
	s.WaitGone("alpha")
	s.Press("H", "Space")
	s.WaitFor("▌▸ shop 2")
	s.WaitGone("beta")
	s.Press("x")
	s.WaitFor("That is for a session")
	s.Press("Enter")
	s.WaitFor("alpha", "beta")
}

func TestPersistentPickerStaysAndAJumpClearsDone(t *testing.T) {
	d := newDesk(t)
	agent := d.agentIn("alpha", "finish it")
	board := d.Pane(d.Window("work", d.shop, "ccmux", "--persistent"))
	board.WaitForLine("done", "alpha")
	board.Press("Enter")
	d.waitToBeIn(agent)
	board.WaitForLine("idle", "alpha")
	board.Press("Escape")
	board.WaitFor("q closes it")
}

func TestCopyLastReply(t *testing.T) {
	d := newDesk(t)
	d.agentIn("alpha", "say #{this}")
	s := d.popup(d.shell)
	s.Press("y")
	s.WaitFor("Copied the last reply")
	if copied := d.Tmux("show-buffer"); copied != "ECHO: say #{this}" {
		t.Errorf("copied %q", copied)
	}
}

func TestReviewShowsNewFilesAndLeavesTheIndexAlone(t *testing.T) {
	d := newDesk(t, func(w *testenv.World) {
		w.Setenv("GIT_PAGER", "sh -c 'cat; echo end of diff; read key </dev/tty; sleep 2'")
	})
	d.agentAt(d.shop, "")
	s := d.popup(d.shell)
	s.Press("d")
	s.WaitFor("main has no uncommitted changes")
	d.Write(filepath.Join(d.shop, "README.md"), "edited\n")
	d.Write(filepath.Join(d.shop, "new [1].txt"), "brand new\n")
	before := d.Fingerprint(d.shop)
	s.Press("d")
	s.WaitFor("+edited", "+brand new", "end of diff")
	s.Press("Enter")
	s.WaitFor("Sessions 1")
	if after := d.Fingerprint(d.shop); after != before {
		t.Errorf("the checkout was\n%s\nand is\n%s", before, after)
	}
}

func TestKeysAnswerWhileGitHangsF47(t *testing.T) {
	d := newDesk(t)
	agent := d.agentIn("alpha", "a prompt")
	d.Script("git", `while [ -d "$HOME" ]; do sleep 0.2; done`)
	s := d.popup(d.shell)
	s.Press(".")
	s.WaitFor("Copy last reply")
	s.Press("F", "Right")
	s.WaitForLine("Name", "alpha-fork")
	s.Press("Escape")
	s.WaitGone("Fork session")
	s.Press("Enter")
	d.waitToBeIn(agent)
}

func TestPickerOutlivesItsDirectoryAndShowsAFailedLookF46(t *testing.T) {
	d := newDesk(t)
	tree := d.Worktree(d.shop, "doomed")
	board := d.Pane(d.Window("work", tree, "ccmux", "--persistent"))
	board.WaitFor("No agents")
	d.Git(d.shop, "worktree", "remove", tree)
	d.agentIn("alpha", "")
	board.WaitFor("alpha")

	d.Script("tmux", `case "$*" in *list-panes*) echo out of order >&2; exit 1; esac; exec `+testenv.Need(t, "tmux")+` "$@"`)
	board.WaitFor("Sessions ?", "cannot be listed", "out of order")
}

func TestRowsShowTheirPullRequestOrWhyNot(t *testing.T) {
	var github *testenv.GitHub
	d := newDesk(t, func(w *testenv.World) { github = w.GitHub() })
	tree := d.Worktree(d.shop, "rate-limit")
	d.Commit(tree, "limit.go", "package limit\n")
	github.Origin(d.shop, "acme/shop").PushPR(tree, testenv.PR{Number: 106, Head: "rate-limit", Checks: "FAILURE", Review: "APPROVED"})
	d.agentAt(tree, "")
	s := d.popup(d.shell)
	s.WaitForLine("rate-limit", "#106 ✗ approved")

	blog := d.Repo("blog")
	github.Origin(blog, "acme/blog")
	github.Fail(testenv.Unauthorized)
	d.agentAt(blog, "")
	s.WaitForLine("blog", "PRs unknown: logged out")
}

func TestThemeAndOwnColours(t *testing.T) {
	d := newDesk(t, func(w *testenv.World) {
		w.Configure("[picker]\ntheme = \"Gruvbox-Light\"\npreview = true\n[picker.colors]\nbackground = \"230\"\nwarn = \"208\"\nbad = \"redd\"\n")
	})
	d.agentIn("alpha", "@bash ls")
	s := d.popup(d.shell)
	s.WaitFor("proceed?", `picker.colors.bad: "redd" is not a colour`)
	if coloured := s.Coloured(); !strings.Contains(coloured, "48;5;230m") || !strings.Contains(coloured, "38;5;208m") {
		t.Errorf("the colours are missing from %q", coloured)
	}
}

func TestPickerEndsWhenItsTerminalGoesBehindThePager(t *testing.T) {
	d := newDesk(t)
	d.agentAt(d.shop, "")
	d.Write(d.shop+"/new.txt", "unsaved\n")
	d.Git(d.shop, "config", "core.pager", "cat")
	// A picker that is finishing a change outlives the hang-up in the same way.
	pane := d.Window("work", d.shop, "sh", "-c", "trap '' HUP; ccmux picker; touch "+d.Path("ended"))
	d.Pane(pane).WaitFor("idle")
	d.Pane(pane).Press("d")
	d.Pane(pane).WaitFor("+unsaved", "Press Enter")
	d.Tmux("kill-pane", "-t", pane)
	testenv.Eventually(t, "the picker to end", func() bool { return testenv.Exists(d.Path("ended")) })
}
