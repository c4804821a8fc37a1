package panels_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

// beforeGit runs a shell command before each git call whose arguments hold the words.
func (s *shop) beforeGit(words, command string) {
	git := testenv.Need(s.T, "git")
	s.Script("git", fmt.Sprintf(`case "$*" in *"%s"*) %s;; esac; exec %s "$@"`, words, command, git))
}

func TestPinKeepsAWorktreeAndAnothersLockIsAskedAbout(t *testing.T) {
	s := newShop(t)
	s.merged("login", 100)
	s.Git(s.repo, "worktree", "lock", "--reason", "on a stick", s.merged("usb", 101))
	s.open("worktrees")
	s.WaitFor("[ ] login", "locked (on a stick)")
	s.Press("G", "Space", "p")
	s.WaitForLine("▌", "login", "pinned")
	s.WaitFor("kept: it is pinned")
	s.Press("x")
	s.WaitFor("login is kept: it is pinned")
	s.Press("p")
	s.WaitFor("▌[ ] login")

	s.Press("k", "p")
	s.WaitFor("Unlock usb?")
	s.Press("y")
	s.WaitFor("[ ] usb")
}

func TestIdleAgentIsLabelledAndOneThatWakesIsSpared(t *testing.T) {
	s := newShop(t)
	login := s.merged("login", 100)
	s.merged("plain", 101)
	s.sit(s.repo)
	agent := s.Pane(s.Window("work", login, "claude", "--"))
	s.WaitForLaunches("claude", 1)
	s.open("worktrees")
	s.WaitForLine("[ ] login", "ends idle claude")
	s.Press("a")
	s.WaitFor("[ ] login", "[x] plain")
	s.Press("a", "j", "x")
	s.WaitFor("Remove 1 worktree?", "(claude, idle)")
	agent.Enter("@hold on")
	s.WaitFor("claude working")
	s.Press("y")
	s.WaitFor("Kept login")
	s.wantThere(true, login)

	s.Press("Enter")
	agent.Enter("done")
	s.WaitFor("▌[ ] login")
	s.Press("x")
	s.WaitFor("Remove 1 worktree?")
	s.Press("y")
	s.WaitFor("Removed login and its branch")
	s.WaitFor("Sessions 0")
	s.wantThere(false, login)
}

func TestWorkThatArrivesAfterTheClassificationIsSpared(t *testing.T) {
	s := newShop(t)
	login, late := s.merged("login", 100), s.merged("late", 101)
	s.open("worktrees")
	s.WaitFor("removable 2")
	s.Press("a")
	s.WaitFor("2 worktrees selected")
	s.Commit(late, "more", "")
	s.WaitFor("1 worktree selected", "1 commit after the merge")
	s.Press("x")
	s.WaitFor("Remove 1 worktree?")
	s.Write(filepath.Join(login, "notes"), "mine")
	s.Press("y")
	s.WaitFor("Kept login: it has uncommitted work")
	s.wantThere(true, late, filepath.Join(login, "notes"))
}

func TestRemovingTheWorktreeYouSitInMovesYouOutFirst(t *testing.T) {
	s := newShop(t)
	login := s.merged("login", 100)
	s.sit(login)
	s.open("worktrees")
	s.WaitFor("▌[ ] login")
	s.Press("x")
	s.WaitFor("closes pane %0")
	s.Press("y")
	s.WaitFor("Removed login")
	s.waitToBeIn(s.repo)
	s.wantThere(false, login)

	// The panel is still of use, although its own directory and pane have gone.
	s.WaitForLine("▌", "main")
	s.Press("Enter")
	s.WaitFor("New session")
	s.Press("Enter")
	if dir := s.WaitForLaunches("claude", 1)[0].Dir; dir != s.repo {
		t.Errorf("the agent started in %s", dir)
	}
}

func TestSlowRemovalShowsProgressAndOutlivesThePopup(t *testing.T) {
	s := newShop(t)
	big := s.merged("big", 100)
	for i := range 2000 {
		s.Write(filepath.Join(big, "node_modules", fmt.Sprint(i/100), fmt.Sprint(i)), "")
	}
	s.beforeGit("update-ref --no-deref -d refs/heads", "tmux wait-for go-on")
	s.open("worktrees")
	s.WaitForLine("[ ] big", "ignored: node_modules/")
	s.Press("G", "x")
	s.WaitFor("deletes disposable, with no undo: node_modules/")
	s.Press("y")
	s.WaitFor("◐ big: deleting", "removing…")
	s.Press("l")
	s.WaitFor("No pull request is open", "◐ big: ")
	s.Tmux("display-popup", "-C", "-c", s.Client())
	s.WaitGone("┌")
	s.Tmux("wait-for", "-S", "go-on")
	s.WaitFor("ccmux: Removed big and its branch")
	if left, _ := os.ReadDir(filepath.Dir(big)); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestKilledRemovalIsSettledAndReportedByTheNextPanel(t *testing.T) {
	s := newShop(t)
	login := s.merged("login", 100)
	s.Write(filepath.Join(login, ".env"), "SECRET=1")
	once := s.Path("killed")
	s.beforeGit("update-ref --no-deref -d refs/heads", "mkdir "+once+" 2>/dev/null && kill -9 $PPID && exit 1")
	s.open("worktrees")
	s.WaitFor("[ ] login")
	s.Press("G", "x")
	s.WaitFor("Remove 1 worktree?")
	s.Press("y")
	testenv.Eventually(t, "the kill", func() bool { return testenv.Exists(once) })
	s.Tmux("display-popup", "-C", "-c", s.Client())

	s.open("worktrees")
	s.WaitFor("Interrupted in shop", "Finished the interrupted removal of login")
	s.Press("Enter", "u")
	s.WaitFor("Bring back login?")
	s.Press("y")
	s.WaitFor("Restored login")
	s.WaitFor("[ ] login")
	if env := s.Read(filepath.Join(login, ".env")); env != "SECRET=1" {
		t.Errorf(".env holds %q", env)
	}
}

func TestWorktreeCaughtHalfMadeIsLookedAtAgain(t *testing.T) {
	s := newShop(t)
	index := filepath.Join(s.Git(s.merged("login", 100), "rev-parse", "--absolute-git-dir"), "index")
	whole := s.Read(index)
	s.Write(index, "half")
	s.open("worktrees")
	s.WaitForLine("login", "unreadable")
	s.WaitGone("looking for")
	s.lacks("removable")
	s.Write(index, whole)
	s.WaitFor("[ ] login")
}

func TestOlderRemovalsAreListedAndNeverOverwriteNewerWork(t *testing.T) {
	s := newShop(t)
	first, second := s.merged("first", 100), s.merged("second", 101)
	s.open("worktrees")
	s.WaitFor("removable 2")
	s.Press("a", "x")
	s.WaitFor("Remove 2 worktrees?")
	s.Press("y")
	s.WaitFor("Removed 2")
	s.Write(filepath.Join(second, "newer"), "mine")
	s.Press("U")
	s.WaitForLine("second", "PR merged #101")
	s.moveTo("first")
	s.Press("Enter")
	s.WaitFor("Restored first")
	s.WaitFor("[ ] first")
	s.wantThere(true, first)

	s.Press("u")
	screen := s.WaitFor("second did not come back")
	if strings.Contains(screen, "first did not") || s.Read(filepath.Join(second, "newer")) != "mine" {
		t.Errorf("undo touched what it should not:\n%s", screen)
	}
}

func TestReloadDuringAClassificationIsNotLost(t *testing.T) {
	s := newShop(t)
	login := s.proposed("login", testenv.PR{Number: 100})
	once := s.Path("fetching")
	s.beforeGit("fetch", "mkdir "+once+" 2>/dev/null && tmux wait-for go-on")
	s.open("worktrees")
	s.WaitFor("#100", "looking for finished")
	testenv.Eventually(t, "the row's and the classification's questions", func() bool { return s.requests("BranchPRs") >= 2 })
	s.origin.PushPR(login, testenv.PR{Number: 100, Head: "login", State: "MERGED"})
	s.Press("C-r")
	s.WaitFor("#100 merged")
	s.Tmux("wait-for", "-S", "go-on")
	s.WaitFor("[ ] login")
}
