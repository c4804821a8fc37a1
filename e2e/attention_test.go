package e2e

import (
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

func (f *fleet) comesTo(terminal *testenv.Screen, pane string) {
	f.T.Helper()
	testenv.Eventually(f.T, "the client to show "+pane, func() bool {
		return strings.Contains(f.Tmux("list-clients", "-F", "#{client_name} #{pane_id}."), terminal.Client()+" "+pane+".")
	})
}

func TestNextGoesRoundTheWaitingSessionsAndThenTheDoneOnes(t *testing.T) {
	f := scriptedFleet(t)
	f.LoadPlugin()
	f.Session("other", f.Home)
	mine, theirs := f.Attach("work", 80, 24), f.Attach("other", 80, 24)
	stayed := f.Format("other:", "#{pane_id}")
	mine.Press("C-b", "N")
	mine.WaitFor("No session needs you.")

	done := f.start("done", "--target", f.shell, "--prompt", "hello")
	later := f.start("idle", "--target", f.shell)
	longest := f.start("waiting", "--target", f.shell, "--prompt", "@bash ls")
	f.ccmux("send", later.ID, "@bash pwd")
	f.reaches(later.Pane, "waiting")
	for _, next := range []fleetRow{longest, later, done} {
		theirs.Press("x") // T12: the other client typed last
		mine.Press("C-b", "N")
		f.comesTo(mine, next.Pane)
	}
	f.comesTo(theirs, stayed)
	f.equal("status", f.ccmux("status"), "■ 2 waiting  ○ 1 idle")
}

func TestDoneLastsUntilTheResultIsLookedAt(t *testing.T) {
	f := scriptedFleet(t)
	f.LoadPlugin()
	terminal := f.Attach("work", 80, 24)
	row := f.start("done", "--prompt", "one")
	f.equal("status", f.ccmux("status"), "✓ 1 done")
	f.ccmux("last", row.ID)
	f.equal("done after last", f.rows()[0].Done, false)

	f.ccmux("send", row.ID, "two")
	f.reaches(row.Pane, "done")
	// A visit by tmux's own keys counts, though no command runs meanwhile.
	before := f.Format(row.Pane, "#{@ccmux-looked}")
	terminal.Press("C-b", "n")
	testenv.Eventually(t, "the visit to be noted", func() bool { return f.Format(row.Pane, "#{@ccmux-looked}") != before })
	terminal.Press("C-b", "p")
	f.comesTo(terminal, f.shell)
	f.equal("done after a visit", f.rows()[0].Done, false)

	f.ccmux("switch", row.ID)
	f.comesTo(terminal, row.Pane)
	f.ccmux("send", row.ID, "three")
	f.ccmux("wait", row.ID)
	f.equal("done while it is watched", f.rows()[0].Done, false)
}

func TestSwitchFromOutsideTmuxAttaches(t *testing.T) {
	f := scriptedFleet(t)
	row := f.start("done", "--prompt", "hello")
	f.Terminal(80, 24, f.Home, "ccmux", "switch", row.ID).WaitFor("ECHO: hello")
	f.refuses(2, "either a REF or --next", "switch")
}
