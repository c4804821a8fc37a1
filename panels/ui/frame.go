package ui

import (
	"image"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/uniseg"
)

// frame collects a paint and passes on only what differs from the last. Left to
// themselves tview and tcell send all the text again, which tmux takes for activity in the window.
type frame struct {
	tcell.Screen
	size  image.Point
	cells []frameCell
	// A cursor off the screen is hidden.
	cursor, shownCursor image.Point
	// lost means that the terminal went while it was lent out. tcell would then draw for ever.
	lost bool
}

type frameCell struct {
	text  string
	style tcell.Style
}

func openFrame() (*frame, error) {
	tty, err := tcell.NewDevTty()
	if err != nil {
		return nil, err
	}
	screen, err := tcell.NewTerminfoScreenFromTty(&keyboard{Tty: tty})
	if err == nil {
		err = screen.Init()
	}
	if err != nil {
		return nil, err
	}
	screen.EnableMouse(tcell.MouseButtonEvents)
	screen.EnablePaste()
	return &frame{Screen: screen}, nil
}

// Init has been done by openFrame, since tview would drop its error.
func (f *frame) Init() error { return nil }

func (f *frame) Resume() error {
	err := f.Screen.Resume()
	f.lost = err != nil
	return err
}

func (f *frame) Clear() {
	if size := image.Pt(f.Size()); size != f.size {
		if f.cells != nil {
			f.Screen.Clear() // a terminal may move its text about when it is resized
		}
		f.size, f.cells = size, make([]frameCell, size.X*size.Y)
	}
	for i := range f.cells {
		f.cells[i] = frameCell{text: " "}
	}
}

// Put takes one glyph.
func (f *frame) Put(x, y int, text string, style tcell.Style) (string, int) {
	if !image.Pt(x, y).In(image.Rectangle{Max: f.size}) {
		return "", 0
	}
	at := y*f.size.X + x
	// A wide glyph would hide the edge of a dialog that is drawn over half of it.
	if x > 0 && len(f.cells[at-1].text) > 1 && uniseg.StringWidth(f.cells[at-1].text) > 1 {
		f.cells[at-1].text = " "
	}
	f.cells[at] = frameCell{text, style}
	return "", 1
}

func (f *frame) SetContent(x, y int, first rune, combining []rune, style tcell.Style) {
	f.Put(x, y, string(first)+string(combining), style)
}

func (f *frame) ShowCursor(x, y int) { f.cursor = image.Pt(x, y) }
func (f *frame) HideCursor()         { f.ShowCursor(-1, -1) }

func (f *frame) Show() {
	changed := f.cursor != f.shownCursor
	for i, cell := range f.cells {
		x, y := i%f.size.X, i/f.size.X
		if text, style, _ := f.Get(x, y); cell != (frameCell{text, style}) {
			f.Screen.Put(x, y, cell.text, cell.style)
			changed = true
		}
	}
	if changed && !f.lost {
		f.shownCursor = f.cursor
		f.Screen.ShowCursor(f.cursor.X, f.cursor.Y)
		f.Screen.Show()
	}
}
