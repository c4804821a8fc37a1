package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

func TestRowsDegradeToASidebarAndNothingCrashesAt20x5(t *testing.T) {
	d := newDesk(t)
	d.agentIn("rate-limit", "@bash 日本語の題名 👩‍👩‍👧")
	d.agentIn("search-api", "@hold on")
	s := d.screen
	s.Enter("ccmux; echo left with $?")
	s.WaitFor("Sessions 2")
	s.Resize(30, 12)
	s.WaitFor("■1 ◐1", "1 ■ waiting  rate-limit ", "2 ◐ working  search-api ", "? help")
	s.Resize(20, 5)
	s.WaitForLine("1 ■  rate-limit")
	d.Write(filepath.Join(d.Home, "shop-trees/rate-limit/new.txt"), "new\n")
	for _, c := range [][2]string{
		{"?", "╭─ Sessions"}, {".", "▌Jump"}, {"n", "╭─ New"}, {"F", "╭─ Fork"}, {"m", "╭─ Move"}, {"x", "╭─ Stop"}, {"r", "╭─ Restart"},
		{"W", "Worktrees"}, {"N", "Sources"},
	} {
		s.Press(c[0])
		s.WaitFor(c[1])
		s.Press("Down", "Escape")
		s.WaitGone(c[1])
	}
	s.Press("n")
	s.Type("kept")
	s.Resize(80, 24)
	s.WaitFor("Prompt     kept", "esc cancel")
	s.Resize(20, 5)
	s.Press("Escape")
	s.WaitFor("? help")
	s.Press("i")
	s.WaitFor("ctrl-g stop")
	s.Press("C-g")
	s.Press("P", "q")
	s.WaitFor("left with 0")
}

// walk presses each group of keys, and waits for the text that goes with it.
func walk(s *testenv.Screen, steps ...[2]string) {
	for _, step := range steps {
		s.Press(strings.Fields(step[0])...)
		s.WaitFor(step[1])
	}
}

func TestEveryPanelAndItsDialogsWorkAt20x5(t *testing.T) {
	var github *testenv.GitHub
	d := newDesk(t, func(w *testenv.World) { github = w.GitHub() })
	origin := github.Origin(d.shop, "acme/shop")
	for name, pr := range map[string]testenv.PR{"fresh": {Number: 106}, "old": {Number: 100, State: "MERGED"}} {
		tree := d.Worktree(d.shop, name)
		d.Commit(tree, name, name)
		pr.Head = name
		origin.PushPR(tree, pr)
	}
	s := d.screen
	s.Enter("ccmux --view worktrees; echo left with $?")
	s.WaitFor("PR merged")
	s.Resize(20, 5)
	s.WaitGone("PR merged")
	walk(s, [][2]string{
		{"G x", "╰─ ↓"}, {"n ?", "╭─ Worktrees"}, {"q .", "▌Open"}, {"q k M", "╭─ Merge"}, {"Escape", "? help"},
		{"l", "▌#106"}, {"?", "╭─ Pull"}, {"q N", "Sources"}, {"?", "╭─ Sources"}, {"q q", "left with 0"},
	}...)
}

func TestTheFlowGraphAndItsDialogsWorkAt20x5(t *testing.T) {
	w := newFlowWorld(t, "true")
	w.FlowGraph(w.repo, 5)
	s := w.Terminal(80, 24, w.repo)
	s.Enter("ccmux flow; echo left with $?")
	s.WaitForLine("▌", "n5", "round 5")
	s.Resize(20, 5)
	s.WaitGone("round 5")
	walk(s, [][2]string{
		{"?", "╭─ Flow"}, {"q .", "▌Open"}, {"q x", "╭─ Drop n5?"}, {"n g Enter", "esc back"}, {"Escape", "enter open"}, {"/ n 3", "/n3"},
	}...)
	s.Resize(80, 24)
	s.WaitForLine("▌", "n3", "round 3")
	walk(s, [2]string{"C-c", "left with 0"})
}

func TestTheTaskChooserWorksAt20x5(t *testing.T) {
	w, repo := taskWorld(t)
	startTask(w, repo, "one")
	startTask(w, repo, "two")
	s := w.Terminal(20, 5, w.Home, "ccmux", "task", "resume")
	s.WaitFor("Tasks 2")
	walk(s, [][2]string{{"?", "╭─ Tasks"}, {"q .", "▌Resume"}, {"Enter", ">"}}...)
}
