package tmuxctl

import (
	"slices"
	"strings"
)

// A popup fills a small terminal and floats in a large one. ccmux.tmux, which
// opens popups without a detour through this program, uses the same sizes.
const (
	popupWidth  = "#{?@ccmux-popup-width,#{@ccmux-popup-width},#{?#{e|<:#{client_width},110},100%,90%}}"
	popupHeight = "#{?@ccmux-popup-height,#{@ccmux-popup-height},#{?#{e|<:#{client_height},32},100%,85%}}"
)

// popup opens argv in a popup and tells it who is calling. It goes through
// run-shell -C, since display-popup expands no formats in its size or command.
// The popup stays open if the program fails, so that its error can be read.
func (c Caller) popup(dir string, argv []string) command {
	quote := func(word string) string { return literal(quoted(word)) }
	given := func(value, otherwise string) string {
		if value == "" {
			return otherwise
		}
		return quote(value)
	}
	client := given(c.Client, "#{q:client_name}")
	words := []string{"display-popup -EE -c", client, `-w "` + popupWidth + `" -h "` + popupHeight + `" -d`, quote(literal(dir))}
	for _, word := range argv {
		words = append(words, quote(word))
	}
	words = append(words, "--client", client, "--pane", given(c.Pane, "#{q:pane_id}"))
	return command{"run-shell", "-C", strings.Join(words, " ")}
}

// Popup runs a ccmux command line in a popup on the caller's client, with
// --client and --pane added, and returns when the popup has closed.
func (c Caller) Popup(dir string, argv ...string) error {
	_, err := run(c.popup(dir, argv))
	return err
}

// EnterWithPopup is Popup for a terminal outside tmux: this process becomes a
// client of the tmux session last in use, or of a new one in dir.
func EnterWithPopup(dir string, argv ...string) error {
	popup := Caller{}.popup(dir, argv)
	if serverIs("3.2") { // it closes a popup when the client reports its size, as a new one does
		popup = slices.Insert(popup, 1, "-d", "0.3")
	}
	return enterWith(dir, popup)
}

func enterWith(dir string, then command) error {
	sessions, err := Sessions()
	if err != nil {
		return err
	}
	enter := command{"new-session", "-c", literal(dir)}
	if len(sessions) > 0 {
		enter = command{"attach-session", "-t", sessions[0].ID}
	}
	return become(enter, then)
}
