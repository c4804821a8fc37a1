package ui

import (
	"slices"
	"strings"

	"github.com/gdamore/tcell/v2"
)

// Key is one action. The same record drives dispatch, the footer, the context
// menu, the help and the manual.
type Key struct {
	// Keys are names as KeyName gives them, separated by spaces. An action with none is in the menu only.
	Keys string
	// Shown stands for Keys in the footer, the help and the manual, as in "1-9".
	Shown string
	// Footer is its word in the footer, if it has one. Earlier keys keep their place in a narrow footer.
	Footer string
	// Menu is its entry in the context menu, if it has one.
	Menu string
	// Help is its line in the help and the manual.
	Help string
	// Why says why it cannot act now, or "" if it can. Pressed, the key then
	// says so; the footer and the menu leave it out.
	Why func() string
	Do  func()
	// Offered, if set, keeps it out of the menu until it is known to be of use.
	Offered func() bool
	// Roomy marks an action that a sidebar hands to a popup.
	Roomy bool
}

// Label names all of the action's keys.
func (k Key) Label() string {
	switch {
	case k.Shown != "":
		return k.Shown
	case k.Keys == "":
		return "menu"
	}
	return k.Keys
}

func (k Key) first() string {
	if k.Shown != "" {
		return k.Shown
	}
	first, _, _ := strings.Cut(k.Keys, " ")
	return first
}

func (k Key) why() string {
	if k.Why == nil {
		return ""
	}
	return k.Why()
}

func findKey(keys []Key, name string) (Key, bool) {
	at := slices.IndexFunc(keys, func(k Key) bool { return slices.Contains(strings.Fields(k.Keys), name) })
	if at < 0 {
		return Key{}, false
	}
	return keys[at], true
}

// KeyName spells a key press: "x", "X", "space", "enter", "esc", "tab",
// "backtab", "backspace", "up", "pgdn", "home", "ctrl-d", "alt-enter".
func KeyName(event *tcell.EventKey) string {
	name := string(event.Rune())
	switch key := event.Key(); {
	case key == tcell.KeyBackspace, key == tcell.KeyBackspace2:
		name = "backspace"
	case key != tcell.KeyRune:
		name = strings.ToLower(tcell.KeyNames[key])
	case name == " ":
		name = "space"
	}
	if event.Key() == tcell.KeyRune && event.Modifiers()&tcell.ModCtrl != 0 {
		name = "ctrl-" + name
	}
	if event.Modifiers()&tcell.ModAlt != 0 {
		name = "alt-" + name
	}
	return name
}

// Hints words pairs of a key and what it does, as the footer does.
func Hints(pairs ...string) Text {
	var hints []Text
	for pair := range slices.Chunk(pairs, 2) {
		hints = append(hints, Join(" ", Accent.Text(pair[0]), Dim.Text(pair[1])))
	}
	return Join("  ", hints...)
}

// footer shows as many of the keys that can act as fit, and always the one for help.
func footer(keys []Key, width int) Text {
	var line, help Text
	if key, ok := findKey(keys, "?"); ok {
		help = Hints(key.first(), key.Footer)
	}
	for _, key := range keys {
		if key.Footer == "" || key.Keys == "?" || key.why() != "" {
			continue
		}
		longer := Join("  ", line, Hints(key.first(), key.Footer))
		if Join("  ", longer, help).Width() > width {
			break
		}
		line = longer
	}
	return Join("  ", line, help)
}

// Mouse is a click or a turn of the wheel, at a cell of the screen.
type Mouse struct {
	X, Y   int
	Action MouseAction
}

// MouseAction is what the mouse did.
type MouseAction int

// The actions of the mouse.
const (
	Click MouseAction = iota + 1
	DoubleClick
	RightClick
	WheelUp
	WheelDown
)

// Wheel is -1 or 1 for a turn of the wheel, and 0 for a click.
func (m Mouse) Wheel() int {
	return map[MouseAction]int{WheelUp: -1, WheelDown: 1}[m.Action]
}
