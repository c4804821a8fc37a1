package ui

import (
	"slices"
	"strings"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/tview"

	"ccmux/internal/text"
)

// Field is one row of a form: a choice if it has Choices, and otherwise text.
type Field struct {
	Label   string
	Value   string
	Choices []string
	// Lines above 1 lets the text have line breaks, and is the most rows that it shows.
	Lines int
	// Placeholder stands in for empty text.
	Placeholder string
	// Note is a line under the field.
	Note Text
	// Locked shows the value and keeps the cursor off it.
	Locked bool
	Hidden bool

	editor *tview.TextArea
	area   Rect
}

// Form is a dialog of fields. Enter submits it from any of them.
type Form struct {
	Title  string
	Fields []*Field
	// Verb says what Enter does.
	Verb string
	// Focus is the field with the cursor; by default, the first that can have it.
	Focus *Field
	// Changed, if set, is called at the start and after each edit, to bring the other fields into line.
	Changed func()
	// Submit acts on the values. The form stays until Close, so that a refusal can be put right.
	Submit func()
	// Busy stops the form taking keys while what it asked for is under way.
	Busy bool

	host *Host
	top  int
	// written is set once there is text that closing it would lose.
	written bool
	// warned is set while the last key was an Esc that would have lost a long text.
	warned bool
}

// worthKeeping is the length of a text that a stray Esc does not throw away.
const worthKeeping = 60

// Ask opens a form.
func (h *Host) Ask(form *Form) {
	form.host = h
	form.changed()
	h.push(form)
}

// Close takes the form off the screen.
func (f *Form) Close() { f.host.dismiss(f) }

func (f *Form) changed() {
	if f.Changed != nil {
		f.Changed()
	}
	if !slices.Contains(f.editable(), f.Focus) {
		f.Focus = nil
		f.move(1)
	}
}

func (f *Form) editable() []*Field {
	return slices.DeleteFunc(slices.Clone(f.Fields), func(field *Field) bool { return field.Hidden || field.Locked })
}

func (f *Form) move(step int) { f.Focus = cycle(f.editable(), f.Focus, step) }

// cycle gives the element some steps on from another, going round at the ends.
func cycle[T comparable](all []T, from T, step int) T {
	if len(all) == 0 {
		return from
	}
	return all[(slices.Index(all, from)+step+2*len(all))%len(all)]
}

func (f *Form) key(event *tcell.EventKey) {
	name := KeyName(event)
	// The arrows move within text that has line breaks.
	paragraphs := f.Focus != nil && strings.Contains(f.Focus.Value, "\n")
	warned := f.warned
	switch f.warned = false; {
	case f.Busy:
	case name == "esc" && !warned && f.holdsLongText():
		f.warned = true
		f.host.Toast("Esc again throws away what you have written.")
	case name == "esc":
		f.Close()
	case name == "enter":
		f.Submit()
	case name == "tab", name == "down" && !paragraphs:
		f.move(1)
	case name == "backtab", name == "up" && !paragraphs:
		f.move(-1)
	case f.Focus != nil:
		before := f.Focus.Value
		f.Focus.key(name, event)
		f.written = f.written || f.Focus.Choices == nil && f.Focus.Value != before
		f.changed()
	}
}

func (f *Form) holdsLongText() bool {
	return f.written && slices.ContainsFunc(f.Fields, func(field *Field) bool { return field.Lines > 1 && len(field.Value) > worthKeeping })
}

func (f *Form) paste(pasted string) {
	if field := f.Focus; field != nil && field.Choices == nil && !f.Busy {
		if field.Lines <= 1 {
			pasted = text.Line(pasted)
		}
		field.insert(pasted)
		f.written = true
		f.changed()
	}
}

func (f *Form) mouse(m Mouse) {
	for _, field := range f.editable() {
		if m.Action == Click && field.area.Holds(m) && !f.Busy {
			f.Focus = field
			x := field.area.X
			for _, choice := range field.visibleChoices() {
				if m.X >= x {
					field.Value = choice
				}
				x += Plain.Text(choice).Width() + 4
			}
			f.changed()
		}
	}
}

func (f *Form) hint() Text {
	hints := []string{"enter", f.Verb, "tab", "next"}
	switch {
	case f.Busy:
		return nil
	case f.Focus != nil && f.Focus.Choices != nil:
		hints = append(hints, "←→", "choose")
	case f.Focus != nil && f.Focus.Lines > 1:
		hints = append(hints, "ctrl-j", "new line")
	}
	return Hints(append(hints, "esc", "cancel")...)
}

func (f *Form) draw(c Canvas) {
	fields := slices.DeleteFunc(slices.Clone(f.Fields), func(field *Field) bool { return field.Hidden })
	width, margin := min(dialogWidth, c.Width), 0
	for _, field := range fields {
		margin = max(margin, min(len(field.Label)+3, width/3))
	}
	room := width - margin - 3
	height := func(fields []*Field) (sum int) {
		for _, field := range fields {
			sum += field.rows(room) + min(len(field.Note), 1)
		}
		return sum
	}
	inside := c.centre(width, height(fields)+2).frame(Strong.Text(f.Title), f.hint())
	focus := max(slices.Index(fields, f.Focus), 0)
	for f.top = 0; f.top < focus && height(fields[f.top:focus+1]) > inside.Height; {
		f.top++
	}
	y := 0
	for i, field := range fields {
		if field.area = (Rect{}); i < f.top {
			continue
		}
		label := Dim.Text(field.Label)
		if field == f.Focus {
			label = Accent.Text(field.Label)
			inside.Print(0, y, Accent.Text("▌"))
		}
		inside.Print(1, y, label.Cut(margin-2))
		field.draw(inside.Sub(margin, y, room, field.rows(room)), field == f.Focus && !f.Busy)
		inside.Print(margin, y+field.rows(room), field.Note.Cut(room))
		y += height(fields[i : i+1])
	}
}
