package tmuxctl

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestALayoutIsWrittenAsTmuxWritesIt(t *testing.T) {
	const layout = "b352,200x39,0,0{100x39,0,0,2,49x39,101,0,0,49x39,151,0,1}"
	if read, ok := parseLayout(layout); !ok || read.String() != layout || !slices.Equal(read.panes(), []string{"%2", "%0", "%1"}) {
		t.Errorf("read as %s, %t", read, ok)
	}
	for _, bad := range []string{"", dismissed, layout[:len(layout)-1], layout + "<1x1,0,0,3>", "0000,9x9,0,0{9x9,0,0,1]"} {
		if _, ok := parseLayout(bad); ok {
			t.Errorf("%q was taken for a layout", bad)
		}
	}
}

// anyLayout splits an area at random, as a user would.
func anyLayout(t *rapid.T, size [2]int, axis, depth int, panes *int) cell {
	if *panes++; depth == 0 || size[axis] < 3 || rapid.IntRange(0, 3).Draw(t, "whole") == 0 {
		return cell{size: size, pane: fmt.Sprint("%", *panes)}
	}
	c := cell{size: size, axis: axis}
	for rest := size[axis]; rest > 0; rest -= size[axis] + 1 {
		if size[axis] = rest; rest >= 3 && len(c.children) < 3 {
			size[axis] = rapid.IntRange(1, rest-2).Draw(t, "size")
		}
		c.children = append(c.children, anyLayout(t, size, 1-axis, depth-1, panes))
	}
	return c
}

// sound is tmux's own check of a layout.
func sound(c cell) bool {
	sum := -1
	for _, child := range c.children {
		if sum += child.size[c.axis] + 1; !sound(child) || child.size[1-c.axis] != c.size[1-c.axis] {
			return false
		}
	}
	return min(c.size[across], c.size[down]) > 0 && (c.children == nil || sum == c.size[c.axis])
}

func TestAnyLayoutTakesASidebarAndComesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := [2]int{rapid.IntRange(4, 300).Draw(t, "width"), rapid.IntRange(1, 80).Draw(t, "height")}
		before := anyLayout(t, size, rapid.IntRange(across, down).Draw(t, "axis"), 3, new(int))
		width := Sidebar{Width: 30}.widthIn(size[across], before)
		if width < 1 {
			return
		}
		content, right := before.resized(across, size[across]-1-width), rapid.Bool().Draw(t, "right")
		with, ok := parseLayout(content.beside("%0", width, right).String())
		if !ok || !sound(with) || with.size != size {
			t.Fatalf("%s became %s", before, with)
		}
		w := window{{Pane: Pane{ID: "%0", Sidebar: true}, record: before.String() + " " + content.beside(standIn, width, right).String()}}
		if after := w.own(with); after.String() != before.String() {
			t.Fatalf("%s came back as %s", before, after)
		}
	})
}
