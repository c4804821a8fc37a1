package main

import (
	"testing"

	"ccmux/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestTheDemoHasSomethingOnEveryScreen(t *testing.T) {
	w := testenv.New(t)
	furnish(w)
	terminal := w.Attach("demo", 80, 24)
	terminal.WaitFor("A throwaway world")
	terminal.Press("C-b", "A")
	terminal.WaitFor("waiting", "1/2", "PASS", "checkout")
	terminal.WaitForLine("Worktrees 10", "Pull Requests", "■1 ✓1 ◐1") // in words the states would not fit beside the tabs
	terminal.Press("W")
	terminal.WaitFor("PR merged #100")
	terminal.Press("N")
	terminal.WaitFor("#109", "#110")
	terminal.Press("T")
	terminal.WaitFor("feat: add the cart", "n4")
}
