package e2e

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

// newWideDesk has room for three panes and a sidebar: its windows are 200x39.
func newWideDesk(t *testing.T) *desk {
	d := newDesk(t)
	d.resize(200, 40)
	return d
}

func (d *desk) resize(width, height int) {
	d.T.Helper()
	d.screen.Resize(width, height)
	d.waitForFormat(d.paneOf(d.screen), "#{window_width}x#{window_height}", fmt.Sprintf("%dx%d", width, height-1))
}

func (d *desk) waitForFormat(target, format, want string) {
	d.T.Helper()
	testenv.Eventually(d.T, format+" to be "+want, func() bool { return d.Format(target, format) == want })
}

func (d *desk) split(pane string, flags ...string) string {
	return d.Tmux(append([]string{"split-window", "-d", "-P", "-F", "#{pane_id}", "-t", pane}, flags...)...)
}

// toggle does what prefix+S does.
func (d *desk) toggle(flags ...string) {
	d.T.Helper()
	d.Ccmux(d.Home, append([]string{"sidebar", "--toggle", "--client", d.screen.Client(), "--pane", d.paneOf(d.screen)}, flags...)...)
}

// sidebars gives a line for each one in a window, or with -a in all of them.
func (d *desk) sidebars(format string, where ...string) []string {
	return strings.Fields(d.Tmux(append([]string{"list-panes", "-f", "#{m:*--rail,#{pane_start_command}}", "-F", format}, where...)...))
}

// sidebarBeside waits for a window's one sidebar to stand at full height, at a side and a width, and returns its pane.
func (d *desk) sidebarBeside(pane, side string, width int) (sidebar string) {
	d.T.Helper()
	testenv.Eventually(d.T, fmt.Sprintf("one sidebar of %d columns at the %s of %s", width, side, pane), func() bool {
		found := d.sidebars("#{pane_id},#{pane_at_"+side+"}#{pane_at_top}#{pane_at_bottom},#{pane_width}", "-t", pane)
		var placed bool
		if len(found) == 1 {
			sidebar, placed = strings.CutSuffix(found[0], ",111,"+strconv.Itoa(width))
		}
		return placed
	})
	return sidebar
}

// enterSidebar opens the sidebar and puts the focus in it.
func (d *desk) enterSidebar() string {
	d.T.Helper()
	d.toggle()
	sidebar := d.sidebarBeside(d.shell, "left", 30)
	d.screen.WaitFor("Sessions", "? help")
	d.Tmux("select-pane", "-t", sidebar)
	return sidebar
}

// holdsOpen reports whether a pane's program has such a file open. It is false where there is no /proc.
func (d *desk) holdsOpen(pane, file string) bool {
	return strings.Contains(d.Try(d.Home, "ls", "-l", "/proc/"+d.Format(pane, "#{pane_pid}")+"/fd").Stdout, file)
}

func TestSidebarSleepsWhileHiddenAndJumps(t *testing.T) {
	d := newDesk(t)
	agent := d.agentIn("rate-limit", "")
	sidebar := d.enterSidebar()
	first := d.Pane(sidebar)
	first.WaitForLine("idle", "rate-limit")
	second := d.Pane(d.sidebarBeside(agent, "left", 30))
	if shown := strings.TrimSpace(second.Text()); shown != "" {
		t.Errorf("a sidebar that nobody has seen drew:\n%s", shown)
	}
	d.screen.Press("Enter")
	d.waitToBeIn(agent)
	d.waitForFormat(sidebar, "#{@ccmux-sidebar-in-view}", "false")
	// That says only that it has been signalled.
	testenv.Eventually(t, "the hidden sidebar to stop watching files", func() bool { return !d.holdsOpen(sidebar, "inotify") })
	d.screen.Enter("@bash ls")
	second.WaitForLine("▌1 ■ waiting  rate-limit")
	if shown := first.Text(); strings.Contains(shown, "waiting") {
		t.Errorf("the hidden sidebar is still polling:\n%s", shown)
	}
	d.Tmux("last-window", "-t", "work")
	first.WaitFor("waiting", "? help")
	d.waitToBeIn(d.shell)
}

func TestSidebarOpensDialogsInAPopupOnItsOwnClient(t *testing.T) {
	d := newDesk(t)
	d.agentIn("alpha", "first")
	d.agentIn("beta", "second")
	d.Session("other", d.Home)
	bystander, s := d.Attach("other", 80, 24), d.screen
	sidebar := d.Pane(d.enterSidebar())
	bystander.Enter("echo typed $((1+1))")
	bystander.WaitFor("typed 2")
	s.Press("j", "F")
	s.WaitForLine("Source", "claude in beta")
	s.Press("Escape")
	s.WaitFor("enter jump  n new  ? help")
	s.Press("W")
	s.WaitForLine("Worktrees 3", "shop · tab for all")
	s.Press("Escape")
	s.WaitFor("enter jump  n new  ? help")
	s.Press("d")
	sidebar.WaitFor("beta has no uncommitted") // the popup shows it too, before the sidebar takes keys again
	s.WaitForLine(" beta has no uncommitted ", "│")
	s.WaitGone("└")
	s.Press("n")
	s.WaitForLine("Directory", "~/shop-trees/beta")
	s.Press("Tab", "Tab", "Right", "Enter")
	d.WaitForLaunches("claude", 3)
	testenv.Eventually(t, "the client to be in a new pane beside the shell", func() bool {
		return d.Format(d.paneOf(s), "#{pane_at_right} #{window_panes}") == "1 3"
	})
	d.sidebarBeside(d.shell, "left", 30)
}

func TestAPopupNeverActsOnAnotherRowThanTheSidebarsOwn(t *testing.T) {
	d := newDesk(t)
	d.agentIn("alpha", "")
	board := d.Pane(d.Window("work", d.shop, "sh", "-c", `ccmux --row=ended --key=r; echo "left with $?"; read line`))
	board.WaitFor("left with 0")
	if launches := d.WaitForLaunches("claude", 1); len(launches) > 1 {
		t.Error("alpha was restarted")
	}
}

func TestSidebarToastsWhatAMoveDid(t *testing.T) {
	d := newDesk(t)
	d.agentAt(d.shop, "")
	d.Write(filepath.Join(d.shop, "README.md"), "edited\n")
	sidebar := d.enterSidebar()
	d.screen.Press("m")
	d.screen.WaitFor("Move changes", "1 modified")
	d.screen.Enter("fix flicker")
	d.Pane(sidebar).WaitFor("Moved 1 changed file to", "fix-flicker.")
	if at := d.paneOf(d.screen); at != sidebar {
		t.Errorf("the client went to %s", at)
	}
}

func TestSidebarSurvives20x5AndConfirmsAt30Columns(t *testing.T) {
	d := newDesk(t)
	d.agentIn("alpha", "@hold 日本語の題名")
	sidebar, s := d.enterSidebar(), d.screen
	d.resize(20, 5)
	d.sidebarBeside(d.shell, "left", 10)
	for _, c := range [][2]string{{"n", "─ New"}, {"?", "─ Sessions"}, {"x", "╭─"}} {
		s.Press(c[0])
		s.WaitFor(c[1])
		s.Press("Escape")
		s.WaitGone(c[1])
		d.Pane(sidebar).WaitFor("? help") // a closing popup shows the same footer
		s.WaitFor("? help")
	}
	d.resize(80, 24)
	if again := d.sidebarBeside(d.shell, "left", 30); again != sidebar {
		t.Errorf("%s did not survive", sidebar)
	}
	s.Press("x")
	d.Pane(sidebar).WaitFor("Stop alpha?", "日本語の題名", "y stop  n cancel")
	s.Press("y")
	d.Pane(sidebar).WaitFor("No agents are running", "n  start one")
}

func TestSidebarIsNotWorkInAWorktreeF46(t *testing.T) {
	d := newDesk(t)
	tree := d.Worktree(d.shop, "merged")
	d.Commit(tree, "a.txt", "a\n")
	d.Git(d.shop, "merge", "-q", "--no-ff", "-m", "Merge", "merged")
	inside := d.Session("merged", tree)
	d.Tmux("switch-client", "-c", d.screen.Client(), "-t", inside)
	d.Ccmux(tree, "sidebar", "--toggle")
	d.screen.WaitFor("No agents")

	s := d.Terminal(100, 24, d.shop, "ccmux", "worktree", "prune")
	s.WaitFor("Prune which?")
	s.Enter("a")
	s.WaitFor("Proceed?")
	s.Enter("y")
	d.waitToBeIn(d.shell)
	testenv.Eventually(t, "the worktree and its tmux session to go", func() bool {
		return !testenv.Exists(tree) && d.Tmux("list-sessions", "-F", "#{session_name}") == "work"
	})
}

func TestSidebarOutsideTmuxAndItsRefusals(t *testing.T) {
	t.Parallel()
	w := testenv.New(t)
	for _, c := range []struct {
		flags, says string
		code        int
	}{
		{"--toggle", "no tmux server is running; start tmux", 1},
		{"", "needs a terminal", 1},
		{"--width 3", "--width takes 10 to 200 columns, not 3", 2},
		{"--position top", `takes left or right, not "top"`, 2},
	} {
		if got := w.Try(w.Home, "ccmux", strings.Fields("sidebar "+c.flags)...); got.Code != c.code || !strings.Contains(got.Stderr, c.says) {
			t.Errorf("%q gave %+v", c.flags, got)
		}
	}
	s := w.Terminal(80, 24, w.Repo("shop"), "ccmux", "sidebar")
	s.WaitForLine("No agents are running.", "│")
	w.Pane(w.Session("alone", w.Home, "ccmux", "sidebar")).WaitFor("No agents are running.")
}

func TestSidebarRunsFromAnAwkwardPath(t *testing.T) {
	d := newDesk(t)
	program := d.Path(`it's #{here} $x;`, "ccmux")
	d.WriteScript(program, "")
	d.Run(d.Home, "cp", filepath.Join(d.BinDir, "ccmux"), program)
	d.Run(d.Home, "sh", "-c", `"$0" sidebar --toggle`, program)
	d.screen.WaitFor("No agents")
	d.sidebarBeside(d.Window("work", d.shop), "left", 30)
}

func TestKeysPressedInTheSidebarAreAboutThePaneBesideIt(t *testing.T) {
	d := newDesk(t, func(w *testenv.World) { w.Setenv("EDITOR", w.Script("myedit", `echo "editing in $PWD"; read line`)) })
	sidebar := d.enterSidebar()
	inside := "TMUX=" + d.Format(sidebar, "#{socket_path},#{pid},0")
	d.Run("/", "env", inside, "ccmux", "edit", "--terminal", "--client", d.screen.Client(), "--pane", sidebar)
	d.Pane(d.waitToLeave(sidebar)).WaitFor("editing in", "shop")
	d.Terminal(80, 24, "/", "env", inside, "ccmux", "--pane", sidebar).WaitFor("start one in ~/shop")
}

func TestPrefixSAndAnsweringTheRealClientFromTheSidebar(t *testing.T) {
	t.Parallel()
	d := &desk{World: testenv.New(t)}
	d.shop = d.Repo("shop")
	d.RealClaude(d.shop)
	d.shell = d.Session("work", d.shop)
	d.LoadPlugin()
	d.Window("work", d.shop, "claude", "--permission-mode", "manual", "@bash touch answered")
	d.Tmux("set-option", "-g", "assume-paste-time", "0")
	d.screen = d.Attach("work", 80, 24)
	s := d.screen

	s.Press("C-b", "S")
	s.WaitForLine("▌1 ■ waiting  main")
	s.Press("C-b", "Left", "i")
	s.WaitFor("typing into claude in main", "Do you want to proceed?")
	s.WaitUntil("the command to run", func(string) bool {
		s.Press("Enter") // the client ignores keys for a moment after it asks
		return testenv.Exists(filepath.Join(d.shop, "answered"))
	})
	s.WaitFor("DONE")
	s.Press("C-g", "q")
	s.WaitFor("enter jump  n new  ? help")
	s.Press("C-b", "S")
	d.waitForFormat(d.shell, "#{window_panes} #{pane_active}", "1 1")
}

func TestALongHiddenSidebarStartsAfreshUnlessItWasArranged(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it reads /proc")
	}
	d := newDesk(t)
	agent := d.agentIn("alpha", "")
	arranged := d.Pane(d.enterSidebar())
	arranged.Press("Space")
	arranged.WaitFor("▸ shop")
	d.Tmux("select-window", "-t", agent)
	plain := d.sidebarBeside(agent, "left", 30)
	d.Pane(plain).WaitFor("idle")
	// A screen has the terminal open, beside its standard streams.
	drawing := func() bool { return d.holdsOpen(plain, "/dev/tty") }
	if !drawing() {
		t.Fatal("a sidebar in view has no terminal open")
	}
	d.Tmux("new-window", "-t", "work:")
	testenv.Eventually(t, "the hidden sidebar to start afresh", func() bool { return !drawing() })
	d.Pane(agent).Enter("@bash ls")
	d.Tmux("select-window", "-t", agent)
	d.screen.WaitForLine("▌1 ■ waiting  alpha")
	d.Tmux("select-window", "-t", d.shell)
	arranged.WaitFor("■ 1 waiting", "▸ shop")
}
