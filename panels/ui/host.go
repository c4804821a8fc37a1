package ui

import (
	"context"
	"slices"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/tmuxctl"
	"ccmux/workflow/flow"
)

// The names of the views, as --view takes them.
const (
	SessionsView  = "sessions"
	WorktreesView = "worktrees"
	PRsView       = "prs"
	SourcesView   = "sources"
	FlowView      = "flow"
)

// View is one screen of the host. Its constructor does no work, since the
// first paint waits for it and the manual is made from views that never run.
type View interface {
	Tab() Tab
	// Keys is its key table. The host adds the keys that every view has; the view's own come first.
	Keys() []Key
	// Show is called when it comes on screen. The context ends when it leaves, or the host sleeps.
	Show(context.Context)
	// Refresh is called on every view, shown or not, when the snapshot or the
	// scope changes, after a Change, and once a second. It must not block: use Load.
	Refresh()

	Draw(Canvas)
	Mouse(Mouse)
	// Type sees each key before the key table, and reports whether it took it.
	Type(*tcell.EventKey) bool
	Paste(string)
	// Footer replaces the line of keys, unless it is empty.
	Footer() Text
}

// Tab is a view's part of the top line.
type Tab struct {
	Title string
	// Count follows the title. It is empty while unknown.
	Count string
	// Status goes at the right while the view is shown.
	Status Text
	// Brief, if set, takes the place of a Status that does not fit beside the tabs.
	Brief Text
	// Transient keeps the tab off the line unless the view is shown.
	Transient bool
}

// Host owns the terminal and what its views share.
type Host struct {
	Config config.Config
	Caller tmuxctl.Caller
	// Here is the checkout that ccmux was opened in, or zero; Dir is the directory.
	Here git.Checkout
	Dir  string
	// Persistent keeps the host open after a jump.
	Persistent bool
	// Sidebar makes the host a sidebar, and Errand a popup that one has opened.
	Sidebar bool
	Errand  Errand
	// NewSession opens the new-session dialog, set to start an agent in dir itself.
	NewSession func(dir string)
	// Flow holds the flags of ccmux flow.
	Flow flow.Options

	live

	app      *tview.Application
	frame    *frame
	theme    Theme
	views    []*entry
	current  *entry
	trail    []*entry // the views that Back returns through
	hide     context.CancelFunc
	overlays []overlay
	anchor   Rect
	anchorID string // of the list row at the anchor
	pressed  string
	clicks   [2]Mouse // the last two
	notices
	rail
	work
}

type entry struct {
	name string
	view View
	tab  Rect
}

// Add plugs a view in. Tabs appear in the order of adding.
func (h *Host) Add(name string, view View) {
	h.views = append(h.views, &entry{name: name, view: view})
}

func (h *Host) find(name string) *entry {
	if at := slices.IndexFunc(h.views, func(e *entry) bool { return e.name == name }); at >= 0 {
		return h.views[at]
	}
	return nil
}

// Names lists the views.
func (h *Host) Names() []string {
	var names []string
	for _, e := range h.views {
		names = append(names, e.name)
	}
	return names
}

// Showing reports whether the named view is the one on screen.
func (h *Host) Showing(name string) bool { return h.current != nil && h.current.name == name }

// Open shows a view. Esc comes back from it.
func (h *Host) Open(name string) {
	next := h.find(name)
	if next == nil {
		h.Toast("There is no %s view.", name)
		return
	}
	if at := slices.Index(h.trail, next); at >= 0 {
		h.trail = h.trail[:at]
	} else if h.current != nil && h.current != next {
		h.trail = append(h.trail, h.current)
	}
	h.followScope()
	h.current = next
	h.show()
}

func (h *Host) show() {
	if h.hide != nil {
		h.hide()
	}
	var shown context.Context
	shown, h.hide = context.WithCancel(context.Background())
	h.current.view.Show(shown)
	h.current.view.Refresh()
}

// Back returns to the view that opened this one. From the first, it closes the host unless that is persistent.
func (h *Host) Back() {
	switch {
	case len(h.trail) > 0:
		h.Open(h.trail[len(h.trail)-1].name)
	case h.Persistent:
		h.Toast("This one stays open; q closes it.")
	default:
		h.Quit()
	}
}

// Quit closes the host. A Change that is under way still finishes.
func (h *Host) Quit() {
	if !h.closed {
		h.closed = true
		h.app.Stop()
	}
}

// Anchor says where the selected item was drawn, so that the menu opens there. A List calls it itself.
func (h *Host) Anchor(x, y int) { h.anchor = Rect{X: x, Y: y} }

// CommonKeys is the part of the key table that every view has.
func (h *Host) CommonKeys() []Key {
	var keys []Key
	for _, to := range []struct{ key, view, help string }{
		{"A", SessionsView, "Show the sessions"},
		{"W", WorktreesView, "Show the worktrees"},
		{"N", SourcesView, "Start from a pull request or an issue"},
		{"T", FlowView, "Show the flow graph"},
	} {
		if h.Has(to.view) {
			keys = append(keys, Key{Keys: to.key, Help: to.help, Roomy: true, Do: func() { h.Open(to.view) }})
		}
	}
	return append(keys,
		Key{Keys: ".", Help: "Open the menu for the row, as a right click does", Do: func() { h.openMenu(h.anchor.X, h.anchor.Y) }},
		Key{Keys: "?", Footer: "help", Help: "List the keys", Roomy: true, Do: h.openHelp},
		Key{Keys: "esc", Help: "Go back, or close", Do: h.Back},
		Key{Keys: "q ctrl-c", Help: "Close", Do: h.Quit},
	)
}

// Has reports whether a view has been added.
func (h *Host) Has(name string) bool { return h.find(name) != nil }

// KeysOf is a view's own key table.
func (h *Host) KeysOf(name string) (title string, keys []Key) {
	view := h.find(name).view
	return view.Tab().Title, view.Keys()
}

func (h *Host) keys() []Key {
	keys := h.current.view.Keys()
	for _, common := range h.CommonKeys() {
		if _, taken := findKey(keys, common.first()); !taken {
			keys = append(keys, common)
		}
	}
	return keys
}

// Press acts as if the named key had been pressed in the view.
func (h *Host) Press(name string) {
	if key, ok := findKey(h.keys(), name); ok {
		h.pressed = name
		h.act(key)
	}
}

// Pressed names the key being acted on, for an action that has several.
func (h *Host) Pressed() string { return h.pressed }

func (h *Host) act(key Key) {
	if why := key.why(); why != "" {
		h.Toast("%s", why)
	} else if !key.Roomy || !h.handOver(key) {
		key.Do()
	}
}
