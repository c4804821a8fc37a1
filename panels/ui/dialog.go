package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gdamore/tcell/v2"
)

const dialogWidth = 76

// overlay is drawn over the view, and has the keyboard and the mouse while it is on top.
type overlay interface {
	draw(Canvas)
	key(*tcell.EventKey)
	mouse(Mouse)
}

func (h *Host) push(o overlay) { h.overlays = append(h.overlays, o) }

func (h *Host) dismiss(o overlay) {
	h.overlays = slices.DeleteFunc(h.overlays, func(other overlay) bool { return other == o })
}

// message is a box of text that waits for a key.
type message struct {
	host        *Host
	title, hint Text
	body        Pane
	// answer acts on a key, and says whether the box closes. What it returns in then runs afterwards.
	answer func(name string) (closes bool, then func())
}

func (m *message) draw(c Canvas) {
	width := max(m.title.Width(), m.hint.Width()) + 2
	for _, line := range m.body.Lines {
		width = max(width, line.Width())
	}
	width = min(width+4, dialogWidth, c.Width)
	lines := len(Wrap(m.body.Lines, width-4))
	hint := m.hint
	if below := lines - (c.Height - 2) - m.body.scrolled; below > 0 {
		hint = Join("  ", hint, Warn.Text(fmt.Sprintf("↓ %d more", below)))
	}
	m.body.Wrap = true
	m.body.Draw(c.centre(width, lines+2).frame(m.title, hint).padded())
}

func (m *message) key(event *tcell.EventKey) {
	name := KeyName(event)
	if m.body.scrollKey(name) {
		return
	}
	closes, then := m.answer(name)
	if closes {
		m.host.dismiss(m)
	}
	if then != nil {
		then()
	}
}

func (m *message) mouse(mouse Mouse) { m.body.Mouse(mouse) }

// Confirm asks a question. Only y agrees, so that no stray Enter can; verb says what y will do.
func (h *Host) Confirm(question string, lines []Text, verb string, yes func()) {
	h.push(&message{host: h, title: Strong.Text(question), hint: Hints("y", verb, "n", "cancel"), body: Pane{Lines: lines},
		answer: func(name string) (bool, func()) {
			if strings.EqualFold(name, "y") {
				return true, yes
			}
			return slices.Contains([]string{"n", "N", "q", "esc", "enter"}, name), nil
		}})
}

// Hold keeps an outcome on the screen until a key is pressed, then calls then, which may be nil.
func (h *Host) Hold(title, body string, then func()) {
	if h.closed {
		h.tell(title + ": " + body)
		return
	}
	h.push(&message{host: h, title: Warn.Text(title), hint: Hints("y", "copy", "any key", "go on"), body: Pane{Lines: Plain.Lines(body)},
		answer: func(name string) (bool, func()) {
			if name == "y" {
				return false, func() { h.Copy(body, "the message") }
			}
			return true, then
		}})
}

func (h *Host) openHelp() {
	keys, width := h.keys(), 0
	for _, key := range keys {
		width = max(width, len(key.Label()))
	}
	var lines []Text
	for _, key := range keys {
		lines = append(lines, Join("  ", Accent.Text(fmt.Sprintf("%-*s", width, key.Label())), Plain.Text(key.Help)))
	}
	h.push(&message{host: h, title: Strong.Text(h.current.view.Tab().Title + " keys"), hint: Hints("esc", "close"), body: Pane{Lines: lines},
		answer: func(string) (bool, func()) { return true, nil }})
}

// menu offers the actions that can act on the row under the cursor.
type menu struct {
	host        *Host
	items       []Key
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
	m.items = slices.DeleteFunc(m.host.keys(), func(k Key) bool { return k.Menu == "" || k.why() != "" })
	m.cursor = max(slices.IndexFunc(m.items, func(k Key) bool { return k.Menu == was }), 0)
}

func (m *menu) draw(c Canvas) {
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
