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
		// Nobody should agree to a question without knowing that some of it is out of sight.
		if hint = Join("  ", hint, Warn.Text(fmt.Sprintf("↓ %d more", below))); hint.Width() > width-6 {
			hint = Join(" ", Warn.Text(fmt.Sprint("↓", below)), m.hint)
		}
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

// Notice is Hold for a user who may be in the middle of typing: only Esc or the named key dismisses it.
func (h *Host) Notice(title, body, key string) {
	h.push(&message{host: h, title: Warn.Text(title), hint: Hints("esc", "go on"), body: Pane{Lines: Plain.Lines(body)},
		answer: func(name string) (bool, func()) { return name == "esc" || name == key, nil }})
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
