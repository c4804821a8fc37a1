package ui

import (
	"cmp"
	"slices"

	"github.com/gdamore/tcell/v2"
)

// menu offers the actions that can act on the row under the cursor.
type menu struct {
	host        *Host
	items       []Key
	row         string // the id of the row that it was first drawn for
	x, y        int
	cursor, top int
	area        Rect
}

func (h *Host) openMenu(x, y int) {
	m := &menu{host: h, x: x, y: y}
	if m.list(); len(m.items) == 0 {
		h.Toast("There is nothing to do here.")
		return
	}
	h.push(m)
}

// list asks again what can act, since an answer from git may have come in. The cursor keeps its entry.
func (m *menu) list() {
	was := ""
	if m.cursor < len(m.items) {
		was = m.items[m.cursor].Menu
	}
	m.items = slices.DeleteFunc(m.host.keys(), func(k Key) bool { return k.Menu == "" || k.why() != "" || k.Offered != nil && !k.Offered() })
	m.cursor = max(slices.IndexFunc(m.items, func(k Key) bool { return k.Menu == was }), 0)
}

func (m *menu) draw(c Canvas) {
	// If its row has gone, its entries must not act on the next one.
	if m.row = cmp.Or(m.row, m.host.anchorID); m.row != m.host.anchorID {
		m.host.Post(func() { m.host.dismiss(m) })
	}
	m.list()
	width, height := 0, len(m.items)+2
	for _, item := range m.items {
		width = max(width, Plain.Text(item.Menu+item.first()).Width()+7)
	}
	inside := c.Sub(min(m.x, c.Width-width), min(m.y+1, c.Height-height), width, height).frame(nil, nil)
	m.area, m.top = inside.Rect, scrollTo(m.top, m.cursor, inside.Height, len(m.items))
	for y := range min(inside.Height, len(m.items)-m.top) {
		item, line := m.items[m.top+y], inside.Sub(0, y, inside.Width, 1)
		if m.top+y == m.cursor {
			line = inside.Selected(y)
		}
		line.Print(line.Width-1-len(item.first()), 0, Dim.Text(item.first()))
		line.Print(1, 0, Plain.Text(item.Menu))
	}
}

func (m *menu) key(event *tcell.EventKey) {
	switch name := KeyName(event); name {
	case "j", "down", "tab", "ctrl-n":
		m.move(1)
	case "k", "up", "backtab", "ctrl-p":
		m.move(-1)
	case "esc", "q", ".":
		m.host.dismiss(m)
	case "enter":
		m.choose(m.cursor)
	default:
		if key, ok := findKey(m.items, name); ok {
			m.host.dismiss(m)
			m.host.act(key)
		}
	}
}

func (m *menu) move(step int) { m.cursor = (m.cursor + step + len(m.items)) % max(len(m.items), 1) }

func (m *menu) choose(i int) {
	m.host.dismiss(m)
	if i >= 0 && i < len(m.items) {
		m.host.act(m.items[i])
	}
}

func (m *menu) mouse(mouse Mouse) {
	switch {
	case mouse.Wheel() != 0:
		m.move(mouse.Wheel())
	case m.area.Holds(mouse):
		m.choose(m.top + mouse.Y - m.area.Y)
	default:
		m.host.dismiss(m)
	}
}
