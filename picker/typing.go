package picker

import (
	"strings"

	"github.com/gdamore/tcell/v2"

	"ccmux/agent/session"
	"ccmux/panels/ui"
	"ccmux/tmuxctl"
)

// stopTyping is not Esc, which an agent's dialogs need.
const stopTyping = "ctrl-g"

func (p *preview) footer() ui.Text {
	return ui.Join("  ", ui.Hints(stopTyping, "stop typing"), ui.Dim.Text("every other key, esc too, goes to the agent"))
}

// typedInto is the session that has the keyboard, wherever the cursor has been pushed meanwhile. If it
// goes from under the user's fingers a notice takes the keys, so that the rest of a sentence is not read as commands.
func (p *preview) typedInto() (session.Session, bool) {
	s, listed := p.host.Snapshot.Get(p.session.ID)
	if p.typing && (!listed || !s.Foreground) {
		why := " has ended."
		if p.session.Alive() {
			why = " is no longer taking keys."
		}
		p.typing = false
		p.host.Notice("Typing has stopped", p.session.String()+why, stopTyping)
	}
	return s, p.typing
}

func (p *preview) key(event *tcell.EventKey) {
	pane := p.session.Pane.ID
	switch name := ui.KeyName(event); {
	case name == stopTyping:
		p.typing = false
	case event.Key() == tcell.KeyRune && event.Modifiers()&(tcell.ModAlt|tcell.ModCtrl) == 0:
		p.send(func() error { return tmuxctl.Type(pane, string(event.Rune())) })
	case tmuxKey(name) != "":
		p.send(func() error { return tmuxctl.Press(pane, tmuxKey(name)) })
	}
}

func (p *preview) paste(pasted string) {
	if pane := p.session.Pane.ID; pasted != "" {
		p.send(func() error { return tmuxctl.Paste(pane, pasted) })
	}
}

// send keeps keys in their order, and from the shell that takes over when an agent ends or is suspended.
func (p *preview) send(deliver func() error) {
	before, sent, s, typed := p.sent, make(chan struct{}), p.session, p.typed
	p.sent = sent
	p.pane.Rewind()
	p.host.Go(func() {
		defer close(sent)
		if before != nil {
			<-before
		}
		if !s.HasKeyboard() {
			return
		}
		if err := deliver(); err != nil {
			p.host.Post(func() { p.host.Fail(err) })
		}
		select {
		case typed <- struct{}{}:
		default:
		}
	})
}

// tmuxKey spells a key as send-keys takes it. One that tmux would type out by its name is "".
func tmuxKey(name string) string {
	for prefix, modifier := range map[string]string{"alt-": "M-", "ctrl-": "C-"} {
		if rest, ok := strings.CutPrefix(name, prefix); ok && tmuxKey(rest) != "" {
			return modifier + tmuxKey(rest)
		}
	}
	if len([]rune(name)) == 1 {
		return name
	}
	return map[string]string{
		"enter": "Enter", "esc": "Escape", "tab": "Tab", "backtab": "BTab", "space": "Space", "backspace": "BSpace", "delete": "DC",
		"up": "Up", "down": "Down", "left": "Left", "right": "Right", "home": "Home", "end": "End", "pgup": "PPage", "pgdn": "NPage",
	}[name]
}
