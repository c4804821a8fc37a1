package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

// waitToLeave waits for the client to be taken from one pane, and returns the pane that it is in then.
func (d *desk) waitToLeave(pane string) (now string) {
	d.T.Helper()
	testenv.Eventually(d.T, "the client to leave "+pane, func() bool { now = d.paneOf(d.screen); return now != pane })
	return now
}

func (d *desk) windowOf(pane string) string {
	return d.Format(pane, "#{window_id}")
}

func TestNewSessionWithEnterAlone(t *testing.T) {
	d := newDesk(t)
	s := d.popup(d.shell)
	s.Press("n", "Enter")
	if launch := d.WaitForLaunches("claude", 1)[0]; launch.Dir != d.shop || slices.Contains(launch.Args, "--") {
		t.Errorf("started with %q in %s", launch.Args, launch.Dir)
	}
	if d.windowOf(d.waitToLeave(d.shell)) == d.windowOf(d.shell) {
		t.Error("it has no window of its own")
	}
	s.WaitFor("scripted agent")
}

func TestNewSessionInAWorktreeNamedAfterItsPrompt(t *testing.T) {
	d := newDesk(t)
	d.Worktree(d.shop, "fix-flicker")
	d.Git(d.shop, "branch", "develop")
	d.Commit(d.shop, "later.txt", "only on main\n")
	s := d.popup(d.shell)
	s.Type("nFix flicker")
	s.Press("Tab", "Right")
	s.WaitForLine("Name", "fix-flicker-2")
	s.Press("BTab", "C-j")
	s.Paste("- in [cart] 'a'\n\t$x \\d+ é")
	s.Press("Tab", "Tab")
	s.Type("cart")
	s.Press("Tab")
	s.Type("develop")
	s.WaitFor("from develop, in ~/shop/.claude/worktrees/cart")
	s.Press("Tab", "Left", "Enter")

	launch := d.WaitForLaunches("claude", 1)[0]
	if prompt := launch.Args[len(launch.Args)-1]; prompt != "Fix flicker\n- in [cart] 'a'\n\t$x \\d+ é" {
		t.Errorf("the prompt arrived as %q", prompt)
	}
	if launch.Dir != filepath.Join(d.shop, ".claude/worktrees/cart") || testenv.Exists(filepath.Join(launch.Dir, "later.txt")) {
		t.Errorf("it runs in %s, or not on develop", launch.Dir)
	}
	if d.windowOf(d.waitToLeave(d.shell)) != d.windowOf(d.shell) {
		t.Error("the caller's window was not split")
	}
}

func TestARefusalLeavesTheDialogToBePutRight(t *testing.T) {
	d := newDesk(t)
	existing := d.Worktree(d.shop, "login")
	s := d.popup(d.shell)
	s.Press("n", "Tab", "Space", "Tab")
	s.Enter("a..b")
	s.WaitUntil("the refusal, under the name and as a toast", func(screen string) bool { return strings.Count(screen, `"a..b"`) == 2 })
	s.Press("C-u")
	s.Type("login")
	s.WaitFor("opens the existing worktree")
	s.Press("Enter")
	if launch := d.WaitForLaunches("claude", 1)[0]; launch.Dir != existing {
		t.Errorf("it runs in %s", launch.Dir)
	}
}

func TestSetUpThatWasNotRunIsHeldBeforeTheJump(t *testing.T) {
	d := newDesk(t)
	d.Commit(d.shop, ".ccmux.toml", "[worktree]\nsetup = [\"make deps\"]\n")
	s := d.popup(d.shell)
	s.Press("n", "Tab", "Right", "Enter")
	s.WaitFor("ccmux trust", "any key")
	if at := d.paneOf(s); at != d.shell {
		t.Errorf("the client is already in %s", at)
	}
	s.Press("Space")
	d.waitToLeave(d.shell)
}

func TestASpawnRidesOutThePopupClosing(t *testing.T) {
	d := newDesk(t)
	d.WriteScript(filepath.Join(d.shop, ".git/hooks/post-checkout"), `touch "$HOME/begun"; until [ -e "$HOME/go" ] || [ ! -d "$HOME" ]; do sleep 0.05; done`)
	s := d.popup(d.shell)
	s.Press("n", "Tab", "Right", "Enter")
	testenv.Eventually(t, "git to be at work", func() bool { return testenv.Exists(filepath.Join(d.Home, "begun")) })
	d.Tmux("display-popup", "-C", "-c", s.Client())
	s.WaitGone("Sessions")
	d.Write(filepath.Join(d.Home, "go"), "")
	s.WaitFor("ccmux: Started claude") // it may have gone by the time that the agent runs
	d.WaitForLaunches("claude", 1)
}

func TestForkBesideTheSource(t *testing.T) {
	d := newDesk(t)
	source := d.agentIn("alpha", "the first idea")
	s := d.popup(d.shell)
	s.Press("F")
	s.WaitForLine("Source", "claude in alpha")
	if dialog := s.WaitFor("● This checkout"); strings.Contains(dialog, "Name") || strings.Contains(dialog, "Prompt") {
		t.Errorf("the dialog has rows that it should not:\n%s", dialog)
	}
	s.Press("Enter")
	launches := d.WaitForLaunches("claude", 2)
	if fork := launches[1]; fork.Dir != launches[0].Dir || !slices.Contains(fork.Args, "--fork-session") {
		t.Errorf("forked with %q in %s", fork.Args, fork.Dir)
	}
	if fork := d.waitToLeave(d.shell); fork == source || d.windowOf(fork) != d.windowOf(source) {
		t.Errorf("the client is in %s, which is not beside %s", fork, source)
	}
}

func TestForkIntoANewWorktree(t *testing.T) {
	d := newDesk(t)
	tree := d.Worktree(d.shop, "alpha")
	tip := d.Commit(tree, "a.txt", "a\n")
	d.agentAt(tree, "the first idea")
	d.Git(d.shop, "branch", "alpha-fork")
	s := d.popup(d.shell)
	s.Press("F", "Right")
	s.WaitForLine("Name", "alpha-fork-2")
	s.Press("Enter")
	fork := d.WaitForLaunches("claude", 2)[1]
	if filepath.Base(fork.Dir) != "alpha-fork-2" || d.Git(fork.Dir, "rev-parse", "HEAD") != tip {
		t.Errorf("the fork is in %s, or not on its source's commit", fork.Dir)
	}
}

func TestForkOutsideARepositoryIsLockedToItsFolder(t *testing.T) {
	d := newDesk(t)
	d.agentAt(d.Home, "the first idea")
	s := d.popup(d.shell)
	s.Press("F")
	s.WaitFor("This checkout", "not in a git repository")
	s.Press("Right", "Enter")
	if fork := d.WaitForLaunches("claude", 2)[1]; fork.Dir != d.Home {
		t.Errorf("the fork is in %s", fork.Dir)
	}
}

func TestAWorktreeStaysChosenWhileItsDirectoryIsRetyped(t *testing.T) {
	d := newDesk(t)
	blog := d.Repo("blog")
	s := d.popup(d.shell)
	s.Type("nfix typo")
	s.Press("Tab", "Right", "BTab", "BTab", "C-u")
	s.Type("~/bl")
	s.WaitFor("there is no such directory")
	s.Enter("og")
	if launch := d.WaitForLaunches("claude", 1)[0]; launch.Dir != filepath.Join(blog, ".claude/worktrees/fix-typo") {
		t.Errorf("it runs in %s", launch.Dir)
	}
}

func TestAStrayEscKeepsALongPrompt(t *testing.T) {
	d := newDesk(t)
	s := d.popup(d.shell)
	s.Press("n")
	s.Paste(strings.Repeat("a careful thought ", 5))
	s.Press("Escape")
	s.WaitFor("Esc again", "a careful thought")
	s.Press("Escape")
	s.WaitGone("New session")
}
