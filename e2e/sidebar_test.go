package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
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

func (d *desk) format(target, format string) string {
	return d.Tmux("display-message", "-p", "-t", target, format)
}

func (d *desk) waitForFormat(target, format, want string) {
	d.T.Helper()
	testenv.Eventually(d.T, format+" to be "+want, func() bool { return d.format(target, format) == want })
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

func TestSidebarGivesTheLayoutBackExactlyT17(t *testing.T) {
	d := newWideDesk(t)
	middle := d.split(d.shell, "-h", "-l", "50")
	d.split(d.split(middle, "-h", "-l", "20"), "-v", "-l", "7")
	d.split(d.split(d.shell, "-v"), "-h", "-l", "11")
	d.Tmux("select-pane", "-t", middle)
	const state = "#{window_layout} #{P:,#{pane_id}}"
	before := d.format(d.shell, state)
	for i := range 10 {
		side := []string{"left", "right"}[i%2]
		d.toggle("--position", side)
		sidebar := d.sidebarBeside(d.shell, side, 30)
		if at := d.paneOf(d.screen); at != middle {
			t.Fatalf("the focus went to %s", at)
		}
		switch i {
		case 2:
			d.resize(90, 40)
			d.sidebarBeside(d.shell, side, 30)
			d.resize(200, 40)
		case 5:
			d.Tmux("resize-pane", "-t", sidebar, "-x", "33")
		case 6:
			d.Ccmux(d.Home, "sidebar", "--width", "44", "--position", "RIGHT")
			d.sidebarBeside(d.shell, "right", 44)
			d.Ccmux(d.Home, "sidebar", "--width", "30", "--position", side)
		}
		d.sidebarBeside(d.shell, side, 30)
		d.toggle()
		if after := d.format(d.shell, state); after != before {
			t.Fatalf("round %d turned\n%s into\n%s", i, before, after)
		}
	}
	if left := d.Tmux("show-hooks", "-g", ";", "show-hooks", "-gw", ";", "show-options", "-g", ";", "show-options", "-w", "-t", d.shell); strings.Contains(left, "sidebar") {
		t.Errorf("it left something behind:\n%s", left)
	}
}

func TestSidebarHoldsItsPlaceAsPanesAreRearrangedF43(t *testing.T) {
	d := newWideDesk(t)
	second := d.split(d.shell, "-h")
	third := d.split(second, "-h")
	d.toggle()
	for _, change := range [][]string{
		{"select-layout", "-t", second, "even-vertical"}, {"select-layout", "-t", second, "tiled"}, {"rotate-window", "-t", second},
		{"split-window", "-dfv", "-t", second}, {"split-window", "-dfhb", "-t", second}, {"select-layout", "-t", second, "even-horizontal"},
		{"kill-pane", "-t", d.shell},
	} {
		d.Tmux(change...)
		d.sidebarBeside(second, "left", 30)
	}
	d.Tmux("resize-pane", "-t", third, "-x", "57")
	d.Ccmux(d.Home, "sidebar", "--width", "30") // returns once all is settled
	if width := d.format(third, "#{pane_width}"); width != "57" {
		t.Errorf("a pane that the user made 57 columns wide has %s", width)
	}
	d.toggle()
	if width, _ := strconv.Atoi(d.format(third, "#{pane_width}")); width < 66 || width > 69 {
		t.Errorf("its share of the whole window is %d columns", width)
	}
}

func TestSidebarNeverSwapsPanesThatWereJoined(t *testing.T) {
	d := newWideDesk(t)
	second, joined := d.split(d.shell, "-h"), d.Window("work", d.shop)
	d.Tmux("join-pane", "-dfhb", "-s", joined, "-t", second)
	inOrder := func() {
		t.Helper()
		left := func(pane string) int { n, _ := strconv.Atoi(d.format(pane, "#{pane_left}")); return n }
		if lefts := []int{left(joined), left(d.shell), left(second)}; !slices.IsSorted(lefts) {
			t.Fatalf("the panes start at %v", lefts)
		}
	}
	before := d.format(d.shell, "#{window_layout}")
	d.toggle()
	d.sidebarBeside(d.shell, "left", 30)
	inOrder()
	d.toggle()
	if after := d.format(d.shell, "#{window_layout}"); after != before {
		t.Errorf("the layout\n%s became\n%s", before, after)
	}
}

func TestSidebarKeepsAZoom(t *testing.T) {
	d := newWideDesk(t)
	d.split(d.shell, "-h", "-l", "37")
	before := d.format(d.shell, "#{window_layout}")
	d.Tmux("resize-pane", "-Z", "-t", d.shell)
	d.toggle()
	d.screen.WaitFor("behind the zoomed pane")
	d.waitForFormat(d.shell, "#{window_zoomed_flag} #{pane_active} #{window_panes}", "1 1 3")
	d.Tmux("resize-pane", "-Z", "-t", d.shell)
	sidebar := d.Pane(d.sidebarBeside(d.shell, "left", 30))
	sidebar.WaitFor("No agents", "? help")
	d.Tmux("resize-pane", "-Z", "-t", d.shell)
	d.toggle()
	if after := d.format(d.shell, "#{window_zoomed_flag} #{window_layout}"); after != "1 "+before {
		t.Errorf("the zoomed layout %s became %s", before, after)
	}
}

func TestSidebarJoinsNewWindowsAndLeavesEmptyOnesF41(t *testing.T) {
	d := newDesk(t)
	d.Tmux("set-hook", "-g", "window-linked", "set -g @mine yes")
	d.Tmux("new-session", "-d", "-s", "twin", "-t", "work")
	d.Configure("[sidebar]\nwidth = 24\nposition = \"right\"\n")
	d.toggle()
	exits, killed, elsewhere := d.Window("work", d.shop), d.Window("work", d.shop), d.Session("other", d.Home)
	for _, pane := range []string{d.shell, exits, killed, elsewhere} {
		d.sidebarBeside(pane, "right", 24)
	}
	d.Pane(exits).Enter("exit")
	d.Tmux("kill-pane", "-t", killed, ";", "kill-pane", "-t", elsewhere)
	testenv.Eventually(t, "only the first window to be left", func() bool {
		return d.Tmux("list-windows", "-a", "-F", "#{session_name} #{window_panes}") == "twin 2\nwork 2"
	})
	if at, mine := d.paneOf(d.screen), d.format(d.shell, "#{@mine}"); at != d.shell || mine != "yes" {
		t.Errorf("the client is in %s, and the user's own hook gave %q", at, mine)
	}
}

func TestSidebarDoesNotInheritTheFocusOfAPaneThatEnds(t *testing.T) {
	d := newDesk(t)
	second := d.split(d.shell, "-h")
	d.toggle()
	d.sidebarBeside(d.shell, "left", 30)
	d.screen.Enter("exit")
	d.waitToBeIn(second)
	d.sidebarBeside(second, "left", 30)
}

func TestSidebarClosedInOneWindowStaysClosedThere(t *testing.T) {
	d := newWideDesk(t)
	d.split(d.shell, "-h", "-l", "61")
	other, before := d.Window("work", d.shop), d.format(d.shell, "#{window_layout}")
	d.Tmux("set-option", "-g", "remain-on-exit", "on")
	d.enterSidebar()
	d.screen.Press("q")
	d.waitForFormat(d.shell, "#{window_layout}", before)
	d.sidebarBeside(d.Window("work", d.shop), "left", 30)
	if again := d.sidebars("#{pane_id}", "-t", d.shell); len(again) > 0 {
		t.Errorf("it came back as %s", again)
	}
	d.toggle()
	d.Tmux("kill-pane", "-t", d.sidebarBeside(d.shell, "left", 30))
	d.waitForFormat(d.shell, "#{window_layout}", before)
	d.sidebarBeside(other, "left", 30)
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
	d.screen.Enter("@bash ls")
	second.WaitForLine("▌1 ■ waiting  rate-limit")
	if shown := first.Text(); strings.Contains(shown, "waiting") {
		t.Errorf("the hidden sidebar is still polling:\n%s", shown)
	}
	d.Tmux("last-window", "-t", "work")
	first.WaitFor("waiting", "? help")
	d.waitToBeIn(d.shell)
}

func TestSidebarPutsBackHooksThatWereClearedT20(t *testing.T) {
	d := newDesk(t)
	d.enterSidebar()
	for _, hook := range []string{"window-linked", "window-layout-changed", "session-window-changed"} {
		d.Tmux("set-hook", "-g", hook, "set -g @mine yes")
	}
	d.sidebarBeside(d.Window("work", d.shop), "left", 30)
	testenv.Eventually(t, "the hook to be back", func() bool { return strings.Contains(d.Tmux("show-hooks", "-g"), "window-linked[77]") })
}

func TestSidebarOpensDialogsInAPopupOnItsOwnClient(t *testing.T) {
	d := newDesk(t)
	d.agentIn("alpha", "first")
	d.agentIn("beta", "second")
	d.Session("other", d.Home)
	bystander, s := d.Attach("other", 80, 24), d.screen
	d.enterSidebar()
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
	s.WaitForLine(" beta has no uncommitted ", "│")
	s.WaitGone("└")
	s.Press("n")
	s.WaitForLine("Directory", "~/shop-trees/beta")
	s.Press("Tab", "Tab", "Right", "Enter")
	d.WaitForLaunches("claude", 3)
	testenv.Eventually(t, "the client to be in a new pane beside the shell", func() bool {
		return d.format(d.paneOf(s), "#{pane_at_right} #{window_panes}") == "1 3"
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
	inside := "TMUX=" + d.format(sidebar, "#{socket_path},#{pid},0")
	d.Run("/", "env", inside, "ccmux", "edit", "--terminal", "--client", d.screen.Client(), "--pane", sidebar)
	d.Pane(d.waitToLeave(sidebar)).WaitFor("editing in", "shop")
	d.Terminal(80, 24, "/", "env", inside, "ccmux", "--pane", sidebar).WaitFor("start one in ~/shop")
}

func TestSidebarIgnoresSynchronizedKeysAndSparesLookAlikesF44(t *testing.T) {
	d := newDesk(t)
	d.Tmux("set-option", "-g", "pane-border-status", "top")
	second := d.split(d.shell, "-v")
	sidebar := d.enterSidebar()
	d.Tmux("select-pane", "-t", d.shell, ";", "set-option", "-w", "-t", d.shell, "synchronize-panes", "on")
	d.screen.Enter("echo q$((1+1))")
	d.Pane(second).WaitFor("q2")
	d.Pane(sidebar).Press("/")
	d.Pane(sidebar).WaitFor("0 found")

	d.Tmux("respawn-pane", "-k", "-t", sidebar, "sh", ";", "select-pane", "-t", sidebar, "-T", "ccmux sidebar --rail")
	d.Ccmux(d.Home, "sidebar", "--width", "30")
	d.toggle()
	if panes := d.format(d.shell, "#{P:#{pane_id} }"); len(strings.Fields(panes)) != 3 || !strings.Contains(panes, sidebar+" ") {
		t.Errorf("the window has %s, which should be its three shells", panes)
	}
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

func TestSidebarSettlesInATerminalTooSmallForItsPanesF42(t *testing.T) {
	d := newDesk(t)
	d.split(d.split(d.shell, "-v"), "-v")
	d.enterSidebar()
	d.Tmux("set-hook", "-g", "after-list-panes", "set -ag @looks x")
	d.screen.Resize(60, 3)
	d.waitForFormat(d.shell, "#{window_width}", "60")
	d.sidebarBeside(d.shell, "left", 30)
	looks, quiet := "", 0
	testenv.Eventually(t, "ccmux to stop asking tmux", func() bool {
		if now := d.format(d.shell, "#{@looks}"); now != looks {
			looks, quiet = now, 0
		}
		quiet++
		return quiet > 10
	})
}
