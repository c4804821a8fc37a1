package e2e

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

func TestSidebarGivesTheLayoutBackExactlyT17(t *testing.T) {
	d := newWideDesk(t)
	middle := d.split(d.shell, "-h", "-l", "50")
	d.split(d.split(middle, "-h", "-l", "20"), "-v", "-l", "7")
	d.split(d.split(d.shell, "-v"), "-h", "-l", "11")
	d.Tmux("select-pane", "-t", middle)
	const state = "#{window_layout} #{P:,#{pane_id}}"
	before := d.Format(d.shell, state)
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
		if after := d.Format(d.shell, state); after != before {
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
	if width := d.Format(third, "#{pane_width}"); width != "57" {
		t.Errorf("a pane that the user made 57 columns wide has %s", width)
	}
	d.toggle()
	if width, _ := strconv.Atoi(d.Format(third, "#{pane_width}")); width < 66 || width > 69 {
		t.Errorf("its share of the whole window is %d columns", width)
	}
}

func TestSidebarNeverSwapsPanesThatWereJoined(t *testing.T) {
	d := newWideDesk(t)
	second, joined := d.split(d.shell, "-h"), d.Window("work", d.shop)
	d.Tmux("join-pane", "-dfhb", "-s", joined, "-t", second)
	inOrder := func() {
		t.Helper()
		left := func(pane string) int { n, _ := strconv.Atoi(d.Format(pane, "#{pane_left}")); return n }
		if lefts := []int{left(joined), left(d.shell), left(second)}; !slices.IsSorted(lefts) {
			t.Fatalf("the panes start at %v", lefts)
		}
	}
	before := d.Format(d.shell, "#{window_layout}")
	d.toggle()
	d.sidebarBeside(d.shell, "left", 30)
	inOrder()
	d.toggle()
	if after := d.Format(d.shell, "#{window_layout}"); after != before {
		t.Errorf("the layout\n%s became\n%s", before, after)
	}
}

func TestSidebarKeepsAZoom(t *testing.T) {
	d := newWideDesk(t)
	d.split(d.shell, "-h", "-l", "37")
	before := d.Format(d.shell, "#{window_layout}")
	d.Tmux("resize-pane", "-Z", "-t", d.shell)
	d.toggle()
	d.screen.WaitFor("behind the zoomed pane")
	d.waitForFormat(d.shell, "#{window_zoomed_flag} #{pane_active} #{window_panes}", "1 1 3")
	d.Tmux("resize-pane", "-Z", "-t", d.shell)
	sidebar := d.Pane(d.sidebarBeside(d.shell, "left", 30))
	sidebar.WaitFor("No agents", "? help")
	d.Tmux("resize-pane", "-Z", "-t", d.shell)
	d.toggle()
	if after := d.Format(d.shell, "#{window_zoomed_flag} #{window_layout}"); after != "1 "+before {
		t.Errorf("the zoomed layout %s became %s", before, after)
	}
}

func TestSidebarJoinsNewWindowsAndLeavesEmptyOnesT18F41(t *testing.T) {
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
	if at, mine := d.paneOf(d.screen), d.Format(d.shell, "#{@mine}"); at != d.shell || mine != "yes" {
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
	other, before := d.Window("work", d.shop), d.Format(d.shell, "#{window_layout}")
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

func TestSidebarPutsBackHooksThatWereClearedT20(t *testing.T) {
	d := newDesk(t)
	d.enterSidebar()
	for _, hook := range []string{"window-linked", "window-layout-changed", "session-window-changed"} {
		d.Tmux("set-hook", "-g", hook, "set -g @mine yes")
	}
	d.sidebarBeside(d.Window("work", d.shop), "left", 30)
	testenv.Eventually(t, "the hook to be back", func() bool {
		return strings.Contains(d.Tmux("show-hooks", "-g", "window-linked"), "window-linked[77]")
	})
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
	if panes := d.Format(d.shell, "#{P:#{pane_id} }"); len(strings.Fields(panes)) != 3 || !strings.Contains(panes, sidebar+" ") {
		t.Errorf("the window has %s, which should be its three shells", panes)
	}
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
		if now := d.Format(d.shell, "#{@looks}"); now != looks {
			looks, quiet = now, 0
		}
		quiet++
		return quiet > 10
	})
}
