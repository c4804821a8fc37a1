package panels_test

import (
	"os"
	"path/filepath"
	"testing"

	"ccmux/internal/testenv"
)

func TestRowsPaintFirstAndFinishedOnesSinkUnderTheCursor(t *testing.T) {
	s := newShop(t)
	s.merged("a-login", 100)
	search := s.proposed("search", testenv.PR{Number: 105, Checks: "FAILURE", Review: "APPROVED"})
	s.Write(filepath.Join(search, "search"), "edited")
	s.proposed("dark", testenv.PR{Number: 104, State: "CLOSED"})
	s.Write(filepath.Join(s.Worktree(s.repo, "fresh"), "new"), "")
	s.Commit(s.repo, "later", "")
	s.sit(s.repo)
	s.Window("work", search, "claude", "--", "@bash npm test")
	release := s.hub.HoldAfter(0)
	s.open("worktrees")
	s.WaitFor("Worktrees 5", "looking for finished")
	s.WaitForLine("■ search", "↑1 ↓1", "1 modified", "claude waiting")
	s.WaitForLine("fresh", "1 untracked")
	s.inOrder("⌂ main", "a-login", "dark", "fresh", "search")
	s.Press("j", "Space")
	s.WaitFor("not yet known whether a-login is finished")

	release()
	s.inOrder("⌂ main", "fresh", "search", "removable 2", "▌[ ] a-login", "[ ] dark")
	s.WaitForLine("a-login", "PR merged #100")
	s.WaitForLine("dark", "PR closed #104 · branch is kept")
	s.WaitForLine("search", "#105 ✗")
	s.WaitFor("Pull Requests 1")
	s.Press("k", "x")
	s.WaitFor("search is kept: an agent in it is not idle")
	s.Press("k", "Space")
	s.WaitFor("fresh is kept: no work of its own")
	s.Press("g", "x")
	s.WaitFor("The main checkout is never removed")

	s.Git(s.repo, "worktree", "add", "-q", "-b", "topic/late", s.Path("late"))
	s.WaitForLine("late", "topic/late")
}

func TestRemovalAsksAndUndoBringsEverythingBack(t *testing.T) {
	s := newShop(t)
	login, csv, other := s.merged("login", 100), s.merged("csv", 108), s.merged("other", 109)
	s.Write(filepath.Join(csv, "csv"), "edited")
	s.Write(filepath.Join(csv, ".env"), "SECRET=1")
	before := s.Fingerprint(csv)
	s.open("worktrees")
	s.WaitForLine("[ ] csv", "PR merged #108 · 1 modified, D includes it · ignored: .env")
	s.moveTo("csv")
	s.Press("x")
	s.WaitFor("csv has uncommitted work; space selects it")
	s.Press("D", "x")
	s.WaitFor("csv is not selected; space selects it.")
	s.Press("D", "Space", "j", "Space")
	s.WaitFor("[x] csv", "[x] login", "2 worktrees selected")
	s.Press("x")
	s.WaitFor("Remove 1 worktree?", "csv is kept: it has uncommitted work", "deletes branch login")
	s.Press("Enter")
	s.WaitGone("Remove 1 worktree?")
	s.wantThere(true, login, csv)

	s.Press("k", "D")
	s.WaitFor("1 modified, included")
	s.Press("x")
	s.WaitFor("Remove 2 worktrees?", "deletes uncommitted work: 1 modified", "deletes ignored .env")
	s.Press("y")
	s.WaitFor("Removed 2 worktrees. u brings them back")
	s.WaitFor("removable 1")
	s.wantThere(false, login, csv)
	s.wantThere(true, other)
	if branches := s.Git(s.repo, "branch", "--list", "login", "csv"); branches != "" {
		t.Errorf("these branches are left: %s", branches)
	}

	s.Press("u")
	s.WaitFor("Restored 2 worktrees")
	s.WaitFor("[ ] csv", "[ ] login")
	if after := s.Fingerprint(csv); after != before {
		t.Errorf("it came back as\n%s\nwant\n%s", after, before)
	}
	s.Press("u")
	s.WaitFor("Nothing can come back")
}

func TestEnterJumpsToTheAgentOrStartsOne(t *testing.T) {
	s := newShop(t)
	busy, empty := s.Worktree(s.repo, "busy"), s.Worktree(s.repo, "empty")
	s.sit(s.repo)
	s.Window("work", busy, "claude", "--")
	s.open("sessions")
	s.WaitFor("busy", "Worktrees 3")
	s.Press("W")
	s.WaitForLine("busy", "claude idle")
	s.moveTo("busy")
	s.Press("Enter")
	s.waitToBeIn(busy)
	s.WaitGone("Worktrees")

	s.open("worktrees")
	s.WaitForLine("▌", "busy")
	s.Press("j", "Enter")
	s.WaitFor("New session")
	s.Press("Enter")
	s.waitToBeIn(empty)
	if dir := s.WaitForLaunches("claude", 2)[1].Dir; dir != empty {
		t.Errorf("the agent started in %s", dir)
	}
}

func TestCopyAndReviewActOnTheRow(t *testing.T) {
	s := newShop(t)
	tree := s.Worktree(s.repo, "feature")
	s.Commit(tree, "a", "committed-line\n")
	s.Write(filepath.Join(tree, "b"), "untracked-line\n")
	s.Worktree(s.repo, "untouched")
	s.Commit(s.repo, "c", "mains-own-line\n")
	s.Git(s.repo, "config", "core.pager", "grep line")
	s.open("worktrees")
	s.WaitFor("feature")
	s.Press("j", "y")
	s.WaitFor("Copied the path")
	if copied := s.Tmux("show-buffer"); copied != tree {
		t.Errorf("copied %q", copied)
	}
	s.Press("d")
	s.WaitFor("committed-line", "untracked-line", "Press Enter")
	s.lacks("mains-own-line")
	s.Press("Enter")
	s.WaitForLine("▌", "feature")
	s.Press("j", "d")
	s.WaitFor("untouched has changed nothing")
}

func TestTabWidensAndNarrowsToTheSelectedRowsRepository(t *testing.T) {
	s := newShop(t)
	blog := s.Repo("blog")
	s.Worktree(blog, "post")
	s.origin.AddPR(testenv.PR{Number: 3, Head: "x", Title: "Speed up checkout"})
	s.sit(s.repo)
	s.Window("work", blog, "claude", "--")
	s.WaitForLaunches("claude", 1)
	s.open("worktrees")
	s.WaitFor("Worktrees 1", "shop · tab for all")
	s.Press("Tab")
	s.inOrder("Worktrees 3", "shop", "main", "blog", "main", "post")
	s.Press("l")
	s.inOrder("Pull Requests 1", "shop", "Speed up checkout", "blog  not on GitHub: no remote")
	s.Press("h", "G")
	s.WaitFor("tab for blog")
	s.Press("Tab")
	s.WaitFor("Worktrees 2", "blog · tab for all")
	s.WaitGone("shop")
}

func TestEveryPanelSurvivesATinyScreen(t *testing.T) {
	s := newShop(t)
	s.merged("login", 100)
	s.origin.AddPR(testenv.PR{Number: 5, Head: "fix", Title: "漢字 title"})
	s.Session("work", s.repo)
	pane := s.Window("work", s.repo, "ccmux", "picker", "--view", "worktrees")
	s.Screen = s.Pane(pane)
	resize := func(width, height string) { s.Tmux("resize-window", "-t", pane, "-x", width, "-y", height) }
	s.WaitFor("[ ] login")
	resize("20", "5")
	for _, step := range [][2]string{{"G", "▌[ ] login"}, {"x", "Remove 1"}, {"y", "Removed"}, {"U", "▌login"}, {"h", "main"}, {"l", "▌#5 漢字"}, {"n", "pull requests 1"}} {
		s.Press(step[0])
		s.WaitFor(step[1])
	}
	resize("1", "1")
	s.Press("W", "l", "n", "?", "Enter")
	resize("150", "12")
	s.WaitFor("Sources", "It has no text")
}

func TestOutsideARepositoryEachPanelSaysSo(t *testing.T) {
	s := newShop(t)
	s.sit(s.Home)
	s.open("worktrees")
	s.WaitFor("There is no repository to show")
	s.Press("x")
	s.WaitFor("No row is selected")
	s.Press("n")
	s.WaitFor("Sources", "There is no repository to show")
}

func TestLongNameStaysWholeAndCostsNoOtherRowAColumn(t *testing.T) {
	s := newShop(t)
	const long = "issue-1234-make-the-checkout-remember-it"
	tree := s.proposed(long, testenv.PR{Number: 1300, Title: "Remember the last step of the checkout form", Author: "a-long-login", Checks: "PENDING", Review: "APPROVED"})
	s.Write(filepath.Join(tree, "new"), "")
	s.Write(filepath.Join(tree, long), "edited")
	short := s.proposed("short", testenv.PR{Number: 9, Checks: "SUCCESS"})
	s.sit(s.repo)
	s.Window("work", tree, "claude", "--", "@hold on")
	s.Window("work", short, "claude", "--", "@hold on")
	s.open("worktrees")
	s.WaitForLine("◐ " + long + "  ↑1  2 changes  #1300 •")
	s.WaitForLine("◐ short", "↑1", "#9 ✓", "claude working")
	s.Click(2, 20, 3)
	s.WaitFor("Review the branch", "Pin or unpin", "1 untracked")
	s.lacks("Remove")
	s.Press("q", "l")
	s.WaitForLine("#1300 •", "Remember the last", "approved", "◐ issue-1234", "a-long")
}

func TestMissingAndDetachedWorktreesAreShownAndNeverOffered(t *testing.T) {
	s := newShop(t)
	s.Must(os.Rename(s.merged("gone", 100), s.Path("unmounted")))
	s.Git(s.merged("loose", 101), "switch", "-q", "--detach")
	s.Write(filepath.Join(s.Git(s.Worktree(s.repo, "broken"), "rev-parse", "--absolute-git-dir"), "index"), "rubbish")
	s.open("worktrees")
	s.WaitForLine("gone", "missing")
	s.WaitForLine("loose", "detached")
	s.WaitForLine("broken", "unreadable")
	s.WaitGone("looking for")
	s.lacks("removable")
	s.moveTo("gone")
	s.Press("Enter")
	s.WaitFor("Its directory, or the .git file in it, is missing")
}
