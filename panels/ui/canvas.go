package ui

import (
	"strings"

	"github.com/gdamore/tcell/v2"
)

// Rect is an area of the screen.
type Rect struct{ X, Y, Width, Height int }

// Holds reports whether a click fell in the area.
func (r Rect) Holds(m Mouse) bool {
	return m.X >= r.X && m.X < r.X+r.Width && m.Y >= r.Y && m.Y < r.Y+r.Height
}

// Canvas draws in one area, counting from its corner. Whatever falls outside
// is dropped, so no size is too small.
type Canvas struct {
	Rect
	screen   tcell.Screen
	theme    *Theme
	selected bool
}

// Sub is the part of the canvas that lies within the given area.
func (c Canvas) Sub(x, y, width, height int) Canvas {
	x, y = clamp(x, 0, c.Width), clamp(y, 0, c.Height)
	c.Rect = Rect{c.X + x, c.Y + y, clamp(width, 0, c.Width-x), clamp(height, 0, c.Height-y)}
	return c
}

// Print writes a line, cut to fit, and returns the column after it.
func (c Canvas) Print(x, y int, line Text) int {
	if x < 0 || y < 0 || y >= c.Height {
		return x
	}
	for g := range line.Cut(c.Width - x).glyphs {
		c.screen.Put(c.X+x, c.Y+y, g.Text, c.theme.style(g.Span, c.selected))
		x += g.width
	}
	return x
}

// Selected marks line y as the one under the cursor, and returns its canvas.
func (c Canvas) Selected(y int) Canvas {
	line := c.Sub(0, y, c.Width, 1)
	line.selected = true
	line.Clear()
	line.Print(0, 0, Accent.Text("▌"))
	return line
}

// Clear blanks the canvas.
func (c Canvas) Clear() {
	style := c.theme.style(Span{}, c.selected)
	for y := range c.Height {
		for x := range c.Width {
			c.screen.Put(c.X+x, c.Y+y, " ", style)
		}
	}
}

// Rule draws a line across the canvas, with a title in it.
func (c Canvas) Rule(y int, title Text) {
	c.Print(0, y, Dim.Text(strings.Repeat("─", c.Width)))
	if len(title) > 0 {
		c.Print(1, y, Join("", Plain.Text(" "), title.Cut(c.Width-4), Plain.Text(" ")))
	}
}

// Beside splits the canvas with a vertical line at column x.
func (c Canvas) Beside(x int) (left, right Canvas) {
	for y := range c.Height {
		c.Print(x, y, Dim.Text("│"))
	}
	return c.Sub(0, 0, x, c.Height), c.Sub(x+1, 0, c.Width, c.Height)
}

// frame draws a box with a title in its top edge and a hint in its bottom one, and returns the inside.
func (c Canvas) frame(title, hint Text) Canvas {
	c.Clear()
	for y := range c.Height {
		edges := []string{"│", "│"}
		switch y {
		case 0:
			edges = []string{"╭", "╮"}
		case c.Height - 1:
			edges = []string{"╰", "╯"}
		}
		c.Print(0, y, Dim.Text(edges[0]))
		c.Print(c.Width-1, y, Dim.Text(edges[1]))
	}
	between := c.Sub(1, 0, c.Width-2, c.Height)
	between.Rule(0, title)
	between.Rule(c.Height-1, hint)
	return between.Sub(0, 1, between.Width, c.Height-2)
}

func (c Canvas) centre(width, height int) Canvas {
	return c.Sub((c.Width-width)/2, (c.Height-height)/2, width, height)
}

// padded leaves a column free on each side.
func (c Canvas) padded() Canvas { return c.Sub(1, 0, c.Width-2, c.Height) }

// clamp prefers low where the bounds cross.
func clamp(n, low, high int) int { return max(min(n, high), low) }

// scrollTo moves a window of some height as little as will show line at.
func scrollTo(top, at, height, total int) int {
	return clamp(clamp(top, at-height+1, at), 0, total-height)
}
