package ui

import (
	"fmt"
	"os"
	"strings"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"
	"golang.org/x/sync/errgroup"
)

// Run takes the first snapshot, shows a view and returns when the host has closed and its changes are done.
func (h *Host) Run(first string) error {
	var opening errgroup.Group
	opening.Go(func() (err error) { h.frame, err = openFrame(); return err })
	h.app = tview.NewApplication().EnablePaste(true)
	h.startWork()
	h.firstLook(first)
	if err := opening.Wait(); err != nil {
		return fmt.Errorf("open the terminal (TERM=%s): %w", os.Getenv("TERM"), err)
	}
	var err error
	h.theme, err = NewTheme(h.Config.Picker)
	h.Fail(err)
	h.app.SetScreen(h.frame)
	h.app.SetRoot(root{tview.NewBox(), h}, true).SetInputCapture(func(event *tcell.EventKey) *tcell.EventKey {
		h.key(event)
		return nil
	})
	h.Open(first)
	h.beginErrand()
	h.Post(func() {
		h.watch()
		h.refresh()
	})
	_ = h.app.Run() // it fails only when the terminal has gone, as it does when tmux closes a popup
	h.closed = true
	h.Sleep()
	h.finishChanges()
	return nil
}

// root hands tview's calls to the host.
type root struct {
	*tview.Box
	host *Host
}

func (r root) Draw(screen tcell.Screen) {
	width, height := screen.Size()
	r.host.draw(Canvas{Rect: Rect{Width: width, Height: height}, screen: screen, theme: &r.host.theme})
}

func (r root) PasteHandler() func(string, func(tview.Primitive)) {
	return func(pasted string, _ func(tview.Primitive)) {
		switch top := r.host.top().(type) {
		case nil:
			r.host.current.view.Paste(pasted)
		case *Form:
			top.paste(pasted)
		}
	}
}

func (r root) MouseHandler() func(tview.MouseAction, *tcell.EventMouse, func(tview.Primitive)) (bool, tview.Primitive) {
	actions := map[tview.MouseAction]MouseAction{
		tview.MouseLeftDown: Click, tview.MouseLeftDoubleClick: DoubleClick, tview.MouseRightDown: RightClick,
		tview.MouseScrollUp: WheelUp, tview.MouseScrollDown: WheelDown,
	}
	return func(action tview.MouseAction, event *tcell.EventMouse, _ func(tview.Primitive)) (bool, tview.Primitive) {
		x, y := event.Position()
		if actions[action] != 0 {
			r.host.mouse(Mouse{X: x, Y: y, Action: actions[action]})
		}
		return actions[action] != 0, nil
	}
}

func (h *Host) top() overlay {
	if len(h.overlays) == 0 {
		return nil
	}
	return h.overlays[len(h.overlays)-1]
}

func (h *Host) key(event *tcell.EventKey) {
	h.toast = nil
	h.rouse()
	top, name := h.top(), KeyName(event)
	form, _ := top.(*Form)
	editing := form != nil && (form.written && name != "alt-esc" || name == "alt-enter")
	switch {
	case h.closed, h.handedOver, top == nil && h.current.view.Type(event):
	case name == "ctrl-c":
		h.Quit()
	case strings.HasPrefix(name, "alt-") && !editing:
		// A key that follows Esc closely arrives as one press with Alt.
		h.key(tcell.NewEventKey(tcell.KeyEscape, 0, tcell.ModNone))
		h.key(tcell.NewEventKey(event.Key(), event.Rune(), event.Modifiers()&^tcell.ModAlt))
	case top != nil:
		top.key(event)
	default:
		h.Press(name)
	}
}

func (h *Host) mouse(m Mouse) {
	h.rouse()
	// Two quick clicks in different places, or a second that lands behind a closing menu, are not a double click.
	switch m.Action {
	case Click:
		h.clicks = [2]Mouse{h.clicks[1], m}
		if h.toast = nil; h.top() != nil {
			h.clicks[1] = Mouse{}
		}
	case DoubleClick:
		if h.clicks[0] != h.clicks[1] || h.top() != nil {
			return
		}
	}
	if top := h.top(); top != nil {
		top.mouse(m)
		return
	}
	for _, e := range h.views {
		if m.Action == Click && e.tab.Holds(m) {
			h.Open(e.name)
			return
		}
	}
	h.current.view.Mouse(m)
}

func (h *Host) draw(c Canvas) {
	h.endErrand()
	c.screen.HideCursor()
	c.Clear()
	bottom := Wrap(h.bottom(c.Width-2), c.Width-2)
	bottom = bottom[:min(len(bottom), max(c.Height/3, 1))]
	body := c.Sub(0, 0, c.Width, c.Height-len(bottom))
	behind := body
	if _, isMenu := h.top().(*menu); h.top() != nil && !isMenu {
		behind.theme = h.theme.faded()
	}
	h.drawTabs(behind.padded())
	h.current.view.Draw(behind.Sub(0, 1, c.Width, c.Height))
	for y, line := range bottom {
		c.padded().Print(0, body.Height+y, line)
	}
	if len(bottom) == 1 && bottom[0] == nil {
		body = c // a small screen has no line to spare for an empty footer
	}
	for _, o := range h.overlays {
		c.screen.HideCursor()
		o.draw(body)
	}
}

// bottom is the footer, or what has more claim to its place.
func (h *Host) bottom(width int) []Text {
	own := h.current.view.Footer()
	switch {
	case h.toast != nil:
		return h.toast
	case len(h.changes) > 0:
		return []Text{Info.Text("◐ " + h.changes[len(h.changes)-1].doing + "…").Cut(width)}
	case h.top() != nil, h.handedOver: // none of the keys would act
		return []Text{nil}
	case own != nil:
		return []Text{own.Cut(width)}
	default:
		return []Text{footer(h.keys(), width)}
	}
}

// drawTabs shortens the status, and then gives up the other tabs: the status says who is waiting.
func (h *Host) drawTabs(c Canvas) {
	status, labels := h.current.view.Tab().Status, make([]Text, len(h.views))
	for i, e := range h.views {
		switch tab := e.view.Tab(); {
		case e == h.current:
			labels[i] = Join(" ", Accent.Text(tab.Title), Strong.Text(tab.Count))
		case !tab.Transient && !h.Sidebar:
			labels[i] = Join(" ", Dim.Text(tab.Title), Dim.Text(tab.Count))
		}
	}
	room := c.Width - Join("   ", labels...).Width() - 2
	if brief := h.current.view.Tab().Brief; brief != nil && status.Width() > room {
		status = brief
	}
	crowded := status.Width() > room
	x := 0
	for i, e := range h.views {
		if e.tab = (Rect{}); labels[i] != nil && (!crowded || e == h.current) {
			e.tab = c.Sub(x, 0, labels[i].Width(), 1).Rect
			x = c.Print(x, 0, labels[i]) + 3
		}
	}
	c.Print(max(x-1, c.Width-status.Width()), 0, status)
}
