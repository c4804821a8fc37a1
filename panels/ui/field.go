package ui

import (
	"strings"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"ccmux/internal/text"
)

// edit gives the field's editor, holding its present value.
func (f *Field) edit() *tview.TextArea {
	if f.editor == nil {
		f.editor = tview.NewTextArea().SetWrap(f.Lines > 1)
	}
	if f.editor.GetText() != f.Value {
		f.editor.SetText(f.Value, true)
	}
	return f.editor
}

func (f *Field) insert(s string) {
	_, start, end := f.edit().GetSelection()
	f.Value = f.editor.Replace(start, end, s).GetText()
}

func (f *Field) key(name string, event *tcell.EventKey) {
	switch {
	case f.Choices != nil:
		f.choose(name)
	case name == "ctrl-j", name == "alt-enter":
		if f.Lines > 1 {
			f.insert("\n")
		}
	default:
		f.edit().InputHandler()(event, func(tview.Primitive) {})
		f.Value = f.editor.GetText()
	}
}

func (f *Field) choose(key string) {
	switch key {
	case "right", "l", "space":
		f.Value = cycle(f.Choices, f.Value, 1)
	case "left", "h":
		f.Value = cycle(f.Choices, f.Value, -1)
	}
}

func (f *Field) rows(width int) int {
	if f.Lines <= 1 {
		return 1
	}
	// No more of a long paste is measured than could be shown.
	return min(len(Wrap(Plain.Lines(text.Clip(f.Value, 4*f.Lines*dialogWidth)+"."), width)), f.Lines)
}

// visibleChoices is all of them where they fit side by side, and otherwise none.
func (f *Field) visibleChoices() []string {
	if Plain.Text(strings.Join(f.Choices, "")).Width()+4*len(f.Choices)-2 > f.area.Width {
		return nil
	}
	return f.Choices
}

func (f *Field) draw(c Canvas, focused bool) {
	f.area = c.Rect
	switch {
	case c.Width == 0 || c.Height == 0:
	case f.Locked:
		c.Print(0, 0, Plain.Text(f.Value))
	case f.Choices != nil:
		c.Print(0, 0, f.choiceLine())
	default:
		f.drawEditor(c, focused)
	}
}

func (f *Field) choiceLine() Text {
	if f.visibleChoices() == nil {
		return Join(" ", Dim.Text("‹"), Strong.Text(f.Value), Dim.Text("›"))
	}
	var choices []Text
	for _, choice := range f.Choices {
		if choice == f.Value {
			choices = append(choices, Join(" ", Accent.Text("●"), Strong.Text(choice)))
		} else {
			choices = append(choices, Dim.Text("○ "+choice))
		}
	}
	return Join("  ", choices...)
}

func (f *Field) drawEditor(c Canvas, focused bool) {
	editor, style := f.edit(), c.theme.styles[Plain]
	_, background, _ := style.Decompose()
	editor.SetTextStyle(style).SetSelectedStyle(style.Reverse(true)).SetBackgroundColor(background)
	editor.SetRect(c.X, c.Y, c.Width, c.Height)
	if c.Height < f.Lines && c.Height == f.rows(c.Width) {
		editor.SetOffset(0, 0) // it scrolled before it was given the room to grow
	}
	if editor.Blur(); focused {
		editor.Focus(nil)
	}
	editor.Draw(c.screen)
	if f.Value == "" {
		c.Print(0, 0, Dim.Text(f.Placeholder))
	}
}
