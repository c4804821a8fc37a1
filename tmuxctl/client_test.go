package tmuxctl_test

import (
	"strings"
	"testing"

	"ccmux/internal/testenv"
	"ccmux/tmuxctl"
)

// twoClients gives a caller in the tmux session "mine" while someone else has typed more recently.
func twoClients(t *testing.T) (w *testenv.World, caller tmuxctl.Caller, mine, other *testenv.Screen) {
	t.Helper()
	w = testenv.New(t).Enter()
	pane := w.Session("mine", w.Home)
	w.Session("other", w.Home)
	mine, other = w.Attach("mine", 100, 24), w.Attach("other", 100, 24)
	other.Enter("echo typed")
	other.WaitFor("typed")
	return w, tmuxctl.Caller{Client: mine.Client(), Pane: pane}, mine, other
}

func TestT12JumpMovesOnlyTheCallersClient(t *testing.T) {
	w, caller, mine, other := twoClients(t)
	w.Must(caller.Jump(w.Session("target", w.Home)))
	mine.WaitFor("[target]")
	other.WaitFor("[other]")
}

func TestT16AMessageStaysText(t *testing.T) {
	w, caller, mine, _ := twoClients(t)
	const message = "-100%d #H #(echo ran) #[bold] #{pid};"
	w.Must(caller.Tell(message))
	mine.WaitFor(message)
}

func TestT13APopupGetsItsArgumentsAndCaller(t *testing.T) {
	w, caller, mine, _ := twoClients(t)
	dir := w.Path("C#S 'x'")
	w.Write(dir+"/file", "")
	show := w.Script("show", `printf '[%s]\n' "$PWD" "$@"; read -r line`)
	closed := make(chan error)
	go func() { closed <- caller.Popup(dir, show, `#{pid} '$HOME' "~" \;`) }()
	mine.WaitFor("["+dir+"]", `[#{pid} '$HOME' "~" \;]`, "["+caller.Client+"]", "["+caller.Pane+"]")
	mine.Press("Enter")
	w.Must(<-closed)
}

func TestT19ClosingTheLastPaneMovesItsClientFirst(t *testing.T) {
	w, caller, mine, _ := twoClients(t)
	w.Must(tmuxctl.BeforeClosing(caller.Pane))
	mine.WaitFor("[other]")
}

func TestT22CopyReachesTheCallersTerminal(t *testing.T) {
	w, caller, _, _ := twoClients(t)
	w.Must(caller.Copy("/some/path"))
	testenv.Eventually(t, "the terminal's clipboard", func() bool {
		return w.Try(w.Home, "tmux", "-L", "terminal", "show-buffer").Stdout == "/some/path"
	})
}

func TestT7AnEmptyTargetIsRefused(t *testing.T) {
	w := testenv.New(t).Enter()
	pane := w.Session("work", w.Home)
	_ = tmuxctl.ClosePanes([]string{""}) // no such pane is left open, so it reports nothing
	if err := tmuxctl.BeforeClosing(""); err == nil || !strings.Contains(w.Tmux("list-panes", "-a"), pane) {
		t.Errorf("closing no pane gave %v", err)
	}
}

func TestT8T10PanesAreListedOnceAndWholeInAnyLocale(t *testing.T) {
	w := testenv.New(t).Enter()
	pane := w.Session("work", w.Home)
	w.Tmux("new-session", "-d", "-t", "work", ";", "select-pane", "-t", pane, "-T", "é|$x 日本")
	w.Setenv("LANG", "C")
	if panes, err := tmuxctl.Panes(); err != nil || len(panes) != 1 || panes[0].Title != "é|$x 日本" {
		t.Errorf("got %+v, %v", panes, err)
	}
}

func TestT14APopupLastsAsLongAsItsProgramAndNeedsAClient(t *testing.T) {
	w, caller, mine, _ := twoClients(t)
	wait := w.Script("await", `echo open; read -r line; touch ~/ended`)
	ended := make(chan bool)
	go func() { ended <- caller.Popup(w.Home, wait) == nil && testenv.Exists(w.Home+"/ended") }()
	mine.WaitFor("open")
	mine.Press("Enter")
	if !<-ended {
		t.Error("the call failed, or did not wait for the program")
	}
	caller.Client = "/dev/gone"
	if caller.Popup(w.Home, wait) == nil {
		t.Error("a popup on no client did not fail")
	}
}
