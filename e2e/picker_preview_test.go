package e2e

import (
	"strings"
	"testing"
)

func TestPreviewIsLiveInColourAndAnswersInPlace(t *testing.T) {
	d := newDesk(t)
	agent := d.agentIn("alpha", "@bash rm -r [build]")
	s := d.popup(d.shell)
	s.Press("P")
	s.WaitFor("Do you want to proceed?", "  rm -r [build]")
	s.Press("i")
	s.WaitFor("typing into claude in alpha")
	s.Enter("y")
	s.WaitFor("DONE")
	s.Type("q; é xZ")
	s.Press("BSpace", "Enter")
	s.WaitFor("ECHO: q; é x")
	if coloured := s.Coloured(); !strings.Contains(coloured, "[32mECHO: q; é x\x1b") {
		t.Errorf("the reply is not green: %q", coloured)
	}
	s.Press("C-g")
	s.WaitFor("enter jump")
	s.Press("Enter")
	d.waitToBeIn(agent)
}

func TestTypingStopsWhenItsSessionEnds(t *testing.T) {
	d := newDesk(t)
	alpha := d.agentIn("alpha", "")
	d.agentIn("beta", "")
	s := d.popup(alpha)
	s.Press("i")
	s.Enter("/exit")
	s.WaitFor("Typing has stopped")
	s.Type("xyq")
	s.Press("C-g")
	s.WaitGone("Typing has stopped")
	s.Press("?")
	s.WaitFor("Sessions keys")
	if shown := d.Ccmux(d.Home, "show"); !strings.Contains(shown, "beta") {
		t.Errorf("the rest of the sentence stopped another session:\n%s", shown)
	}
}

func TestTypingStaysWithASessionThatLeavesTheFilter(t *testing.T) {
	d := newDesk(t)
	d.agentIn("alpha", "@bash ls")
	d.agentIn("beta", "@bash pwd")
	s := d.popup(d.shell)
	s.Type("/waiting\ti")
	s.WaitFor("typing into claude in alpha")
	s.Press("Enter")
	s.WaitForLine("▌1", "beta")
	s.Enter("xy")
	s.WaitFor("typing into claude in alpha", "ECHO: xy", "Sessions 2")
}

func TestTypingNeverReachesTheShellBehindASuspendedAgent(t *testing.T) {
	d := newDesk(t)
	shell := d.Pane(d.Window("work", d.shop))
	shell.Enter("claude")
	s := d.popup(d.shell)
	s.WaitFor("idle")
	s.Press("i", "C-z")
	shell.WaitFor("Stopped")
	s.Enter("echo typed")
	s.WaitFor("is no longer taking keys")
	shell.Enter("echo mine$((1+1))")
	if shown := shell.WaitFor("mine2"); strings.Contains(shown, "typed") {
		t.Errorf("the shell got the keys:\n%s", shown)
	}
}
