package tmuxctl

import (
	"encoding/hex"
	"slices"
	"strings"
)

// messageOption carries a popup's last word to the sidebar that opened it.
const messageOption = "@ccmux-sidebar-message"

// InFront reports whether a pane's window is the current one of a tmux session.
func InFront(pane string) (bool, error) {
	out, err := run(command{"display-message", "-p", "-t", pane, "#{||:#{window_active},#{window_active_clients}}"})
	return strings.TrimSpace(out) == "1", err
}

// SetApart keeps what is typed into synchronized panes from being taken for a sidebar's keys, and has its
// pane close with its program. tmux can miss a child's end, and then runs no hook for a pane that remains.
func SetApart(sidebar string) error {
	_, err := run(setPane(sidebar, "synchronize-panes", "off"), setPane(sidebar, "remain-on-exit", "off"))
	return err
}

// Neighbour is the pane beside a sidebar that the user was last in, or "" if it has none.
func Neighbour(sidebar string) string {
	tiles, _ := list(command{"list-panes", "-t", sidebar}, tileColumns)
	return window(tiles).neighbour(sidebar)
}

// ClientIn is the client that was last used of those that have the pane in focus, or "" if none has.
func ClientIn(pane string) string {
	clients, _ := Clients()
	if at := slices.IndexFunc(clients, func(c Client) bool { return c.Pane == pane }); at >= 0 {
		return clients[at].Name
	}
	return ""
}

// Focus makes a pane the active one of its window.
func Focus(pane string) error {
	_, err := run(command{"select-pane", "-t", pane})
	return err
}

// LeaveMessage keeps a message for a sidebar's next TakeMessage.
func LeaveMessage(sidebar, message string) error {
	_, err := run(setPane(sidebar, messageOption, hex.EncodeToString([]byte(message))))
	return err
}

// TakeMessage gives the message that was left for a sidebar, once.
func TakeMessage(sidebar string) (string, error) {
	out, err := run(command{"show-options", "-pqv", "-t", sidebar, messageOption}, setPane(sidebar, messageOption, ""))
	if err != nil {
		return "", err
	}
	message, err := hex.DecodeString(strings.TrimSpace(out))
	return string(message), err
}
