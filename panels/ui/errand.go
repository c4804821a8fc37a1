package ui

import (
	"os"

	"ccmux/internal/text"
	"ccmux/tmuxctl"
)

// Errand is a key that was pressed on a row of a sidebar, for a popup to act on.
type Errand struct{ Row, Key string }

// handOver opens a popup for a key that a sidebar has no room for, and reports whether it could.
func (h *Host) handOver(key Key) bool {
	if !h.Sidebar {
		return false
	}
	h.findCaller()
	self, err := os.Executable()
	if err != nil || h.Caller.Client == "" {
		return false
	}
	caller, dir, row := tmuxctl.Caller{Client: h.Caller.Client, Pane: h.railPane}, h.Dir, h.anchorID
	h.handedOver = true
	Load(h, func() (string, error) {
		if err := caller.Popup(dir, self, "picker", "--row="+row, "--key="+key.first()); err != nil {
			return "", err
		}
		return tmuxctl.TakeMessage(caller.Pane)
	}, func(message string, err error) {
		if h.handedOver = false; !h.Fail(err) && message != "" {
			h.Toast("%s", message)
		}
		h.Relook()
	})
	return true
}

func (h *Host) beginErrand() {
	if h.Errand.Key == "" {
		return
	}
	list, _ := h.current.view.(interface{ Select(id string) bool })
	found := list != nil && list.Select(h.Errand.Row)
	// A key that needs a row must not act on some other one.
	if key, _ := findKey(h.keys(), h.Errand.Key); !found && key.Why != nil {
		h.Toast("That row has gone.")
		h.closeWhenDone = true
		return
	}
	h.Press(h.Errand.Key)
	h.trail, h.closeWhenDone = nil, h.busy()
}

func (h *Host) busy() bool { return h.top() != nil || len(h.changes) > 0 }

// endErrand closes a popup whose dialog has closed, and leaves its last word to the sidebar.
func (h *Host) endErrand() {
	if !h.closeWhenDone || h.busy() {
		return
	}
	h.closeWhenDone = false
	message := text.Clip(Join(" ", h.toast...).String(), 2000)
	h.Post(func() {
		if message == "" || !h.Fail(tmuxctl.LeaveMessage(h.railPane, message)) {
			h.Quit()
		}
	})
}
