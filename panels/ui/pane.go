package ui

// Pane shows lines of text that may not all fit.
type Pane struct {
	Lines []Text
	// Wrap breaks long lines, which are otherwise cut.
	Wrap bool
	// Tail starts from the last line, as a terminal does.
	Tail bool

	// scrolled counts lines from the start, or with Tail from the end.
	scrolled, hidden int
	area             Rect
}

// Draw paints as much as fits.
func (p *Pane) Draw(c Canvas) {
	lines := p.Lines
	if p.Wrap {
		lines = Wrap(lines, c.Width)
	}
	p.area, p.hidden = c.Rect, max(len(lines)-c.Height, 0)
	p.scrolled = min(p.scrolled, p.hidden)
	top := p.scrolled
	if p.Tail {
		top = p.hidden - p.scrolled
	}
	for y, line := range lines[top:min(top+c.Height, len(lines))] {
		c.Print(0, y, line)
	}
}

// Scroll moves the view down some lines, or up.
func (p *Pane) Scroll(lines int) {
	if p.Tail {
		lines = -lines
	}
	p.scrolled = clamp(p.scrolled+lines, 0, p.hidden)
}

// Page is Scroll in heights of the pane.
func (p *Pane) Page(pages int) { p.Scroll(pages * max(p.area.Height-1, 1)) }

// Rewind goes back to where the pane starts.
func (p *Pane) Rewind() { p.scrolled = 0 }

// Mouse scrolls, and reports whether the mouse was over the pane.
func (p *Pane) Mouse(m Mouse) bool {
	if p.area.Holds(m) {
		p.Scroll(3 * m.Wheel())
	}
	return p.area.Holds(m)
}

// scrollKey acts on a key that scrolls, while there is something to scroll to.
func (p *Pane) scrollKey(name string) bool {
	switch name {
	case "j", "down":
		p.Scroll(1)
	case "k", "up":
		p.Scroll(-1)
	case "pgdn", "ctrl-f", "ctrl-d", "space":
		p.Page(1)
	case "pgup", "ctrl-b", "ctrl-u":
		p.Page(-1)
	case "g", "home":
		p.Scroll(-p.hidden)
	case "G", "end":
		p.Scroll(p.hidden)
	default:
		return false
	}
	return p.hidden > 0
}
