package ui

import (
	"testing"

	"github.com/gdamore/tcell/v2"
)

// countingScreen notes what reaches the terminal.
type countingScreen struct {
	tcell.Screen
	puts, shows int
}

func (s *countingScreen) Put(x, y int, text string, style tcell.Style) (string, int) {
	s.puts++
	return s.Screen.Put(x, y, text, style)
}

func (s *countingScreen) Show() { s.shows++ }

func TestOnlyWhatChangedReachesTheTerminal(t *testing.T) {
	lines := paint(t, 12, 1, func(c Canvas) {
		terminal := &countingScreen{Screen: c.screen}
		f := &frame{Screen: terminal}
		c.screen = f
		for _, step := range []struct {
			age         string
			puts, shows int
		}{{"1s", 4, 1}, {"1s", 4, 1}, {"2s", 5, 2}} {
			f.Clear()
			c.Print(0, 0, Plain.Text(step.age+" 日本"))
			c.Print(6, 0, Plain.Text("│"))
			if f.Show(); terminal.puts != step.puts || terminal.shows != step.shows {
				t.Errorf("after %+v there were %d cells and %d paints", step, terminal.puts, terminal.shows)
			}
		}
	})
	expectLines(t, lines, "2s 日 │")
}
