package e2e

import "testing"

// Each text is typed in one piece, as it arrives from a user who is quicker than tmux's escape-time.
func TestEscAndTheKeyHardOnItsHeelsBothAct(t *testing.T) {
	d := newDesk(t)
	agent := d.agentIn("alpha", "")
	s := d.popup(d.shell)
	s.Type("/old")
	for _, c := range [][2]string{
		{"\x1b/al", "/al▏"},
		{"\x1bX/one", "/one▏"},
		{"\x1b]/two", "/two▏"},
		{"\x1b^/six", "/six▏"},
		{"\x1b_/ten", "/ten▏"},
		{"\x1bé/été", "/été▏"},
		{"\x1bN", "Sources"},
		{"?", "╭─ Sources"},
		{"\x1b\x1b", "enter jump"},
	} {
		s.Type(c[0])
		s.WaitFor(c[1])
	}
	s.Type("/alp\x1b\r")
	d.waitToBeIn(agent)
}

func TestAltEnterBreaksALineOfThePrompt(t *testing.T) {
	d := newDesk(t)
	s := d.popup(d.shell)
	s.Press("n")
	s.WaitFor("New session")
	s.Type("first")
	s.Press("M-Enter")
	s.Enter("second")
	args := d.WaitForLaunches("claude", 1)[0].Args
	d.Same("the prompt", args[len(args)-1], "first\nsecond")
}

func TestTwoQuickEscsThrowAwayALongPrompt(t *testing.T) {
	d := newDesk(t)
	s := d.popup(d.shell)
	s.Press("n")
	s.Type("a careful thought that took a good while to write down, and then some more, and the end")
	s.WaitFor("end")
	s.Type("\x1b\x1b")
	s.WaitGone("New session")
}

func TestAnEarlierEscDoesNotSplitAltEnter(t *testing.T) {
	d := newDesk(t)
	s := d.popup(d.shell)
	s.Press("n")
	const thought = "a careful thought that took a good while to write down, and then some more, and the end"
	s.Type(thought)
	s.WaitFor("end")
	s.Press("Escape")
	s.WaitFor("Esc again")
	s.Press("M-Enter")
	s.Enter("second")
	args := d.WaitForLaunches("claude", 1)[0].Args
	d.Same("the prompt", args[len(args)-1], thought+"\nsecond")
}

// A program that had the terminal can leave before the answer to its question about colours has come.
func TestATerminalsLateAnswerIsNotReadAsKeys(t *testing.T) {
	d := newDesk(t)
	s := d.Pane(d.Window("work", d.shop, "ccmux", "picker"))
	s.WaitFor("Sessions")
	s.Type("/one\x1b]11;rgb:1e1e/1e1e/2e2e\x1b\\two\x1b]10;rgb:ffff/ffff/ffff\asix")
	s.WaitFor("/onetwosix▏")
}

func TestAnEscBesideAPasteLeavesItAPaste(t *testing.T) {
	d := newDesk(t)
	s := d.Pane(d.Window("work", d.shop, "ccmux", "picker"))
	s.WaitFor("Sessions")
	s.Type("/one\x1b[200~two\x1b\x1b[201~six")
	s.WaitFor("/onetwosix▏")
	s.Type("\x1b\x1b[200~q\x1b[201~?") // as a key, q would quit
	s.WaitFor("Sessions keys")
}
