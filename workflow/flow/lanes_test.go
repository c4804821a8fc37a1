package flow_test

import (
	"fmt"
	"strings"
	"testing"

	"ccmux/workflow/flow"
)

func drawn(parents ...string) []string {
	states := make([]flow.State, len(parents))
	for i, of := range parents {
		states[i].ID, states[i].Parents = fmt.Sprint(i+1), strings.Fields(of)
	}
	var lines []string
	for _, d := range flow.Draw(states) {
		lines = append(lines, d.Before+"*"+d.After)
	}
	return lines
}

func TestDrawing(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		parents []string
		want    string
	}{
		"a line":           {[]string{"", "1", "2"}, "*;*;*"},
		"a diamond":        {[]string{"", "1", "1", "2 3"}, "*─╮;* │;│ *;*─╯"},
		"three merged":     {[]string{"", "1", "1", "1", "2 3 4"}, "*─╮;* │;│ ├─*;│ * │;*─┴─╯"},
		"across a lane":    {[]string{"", "1", "1", "1", "2 3", "4"}, "*─╮;* │;│ ├─*;│ * │;*─│─╯;  *"},
		"two roots":        {[]string{"", "", "1 2"}, "*;│ *;*─╯"},
		"an input goes on": {[]string{"", "", "1 2", "2"}, "*;│ *─╮;*─╯ │;    *"},
	} {
		if got := strings.Join(drawn(c.parents...), ";"); got != c.want {
			t.Errorf("%s: got\n%s", name, strings.ReplaceAll(got, ";", "\n"))
		}
	}
}

func TestAWideGraphKeepsEveryNodeInSight(t *testing.T) {
	t.Parallel()
	parents, all := []string{""}, ""
	for i := range 40 {
		parents, all = append(parents, "1"), all+fmt.Sprint(" ", i+2)
	}
	for _, line := range drawn(append(parents, all)...) {
		if width := len([]rune(line)); width > 18 {
			t.Errorf("%q is %d wide", line, width)
		}
	}
}
