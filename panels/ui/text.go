// Package ui is what the picker and its panels draw with. It writes cells
// itself, so no text is ever read as markup, and measures in columns.
//
// Everything here belongs to the UI goroutine, except Host.Post.
package ui

import (
	"slices"
	"strings"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/uniseg"

	"ccmux/internal/text"
)

// Span is a run of text in one style.
type Span struct {
	Text string
	Tone Tone
	// Style counts only for the tone Captured.
	Style tcell.Style
}

// Text is one line.
type Text []Span

// Text makes a line in this tone: ui.Dim.Text("3d").
func (t Tone) Text(s string) Text {
	if s == "" {
		return nil
	}
	return Text{{Text: s, Tone: t}}
}

// Lines is Text for something with line breaks in it.
func (t Tone) Lines(s string) []Text {
	var lines []Text
	for line := range strings.SplitSeq(strings.TrimRight(s, "\r\n"), "\n") {
		lines = append(lines, t.Text(strings.ReplaceAll(line, "\t", "    ")))
	}
	return lines
}

// Join puts a dim separator between the parts that are not empty.
func Join(separator string, parts ...Text) Text {
	var joined Text
	for _, part := range parts {
		if len(joined) > 0 && len(part) > 0 {
			joined = append(joined, Dim.Text(separator)...)
		}
		joined = append(joined, part...)
	}
	return joined
}

func (t Text) String() string {
	var all strings.Builder
	for _, span := range t {
		all.WriteString(span.Text)
	}
	return all.String()
}

// Width is the number of columns that the line takes.
func (t Text) Width() int {
	width := 0
	for _, span := range t {
		if isSimple(span.Text) {
			width += len(span.Text)
		} else {
			width += uniseg.StringWidth(printable(span.Text))
		}
	}
	return width
}

func isSimple(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' })
}

func printable(s string) string {
	if isSimple(s) {
		return s
	}
	return strings.ReplaceAll(strings.ReplaceAll(text.Plain(s), "\n", " "), "\t", " ")
}

// glyph is one character as the eye counts them.
type glyph struct {
	Span
	width int
}

func (t Text) glyphs(yield func(glyph) bool) {
	for _, span := range t {
		simple := isSimple(span.Text)
		for rest, state := printable(span.Text), -1; rest != ""; {
			g := glyph{Span: span, width: 1}
			if simple {
				g.Text, rest = rest[:1], rest[1:]
			} else {
				g.Text, rest, g.width, state = uniseg.FirstGraphemeClusterInString(rest, state)
			}
			if g.width > 0 && !yield(g) {
				return
			}
		}
	}
}

// Cut shortens the line to a width, and marks the cut.
func (t Text) Cut(width int) Text {
	if t.Width() <= width {
		return t
	}
	var kept Text
	used, fits := 0, 0
	for g := range t.glyphs {
		if used += g.width; used > width {
			if width <= 0 {
				return nil
			}
			return append(kept[:fits], Span{Text: "…", Tone: g.Tone, Style: g.Style})
		}
		if kept = append(kept, g.Span); used < width {
			fits++
		}
	}
	return t
}

// Wrap breaks lines at spaces, or inside a word that is too long. What is
// carried over keeps its line's indent, or hangs under its second column.
func Wrap(lines []Text, width int) []Text {
	var wrapped []Text
	for _, line := range lines {
		if line.Width() <= width {
			wrapped = append(wrapped, line)
			continue
		}
		rest := slices.Collect(line.glyphs)
		indent := hangAt(rest, max(width, 0)/4)
		for margin := 0; len(rest) > 0; margin = indent {
			end := breakAt(rest, width-margin)
			part := Plain.Text(strings.Repeat(" ", margin))
			for _, g := range rest[:end] {
				part = append(part, g.Span)
			}
			wrapped = append(wrapped, part)
			for rest = rest[end:]; len(rest) > 0 && rest[0].Text == " "; {
				rest = rest[1:]
			}
		}
	}
	return wrapped
}

// hangAt is the column, up to a limit, of the first word that follows an indent or a gap of two spaces.
func hangAt(glyphs []glyph, limit int) int {
	column, spaces := 0, 0
	for _, g := range glyphs {
		switch {
		case g.Text == " ":
			spaces++
		case spaces > 0 && spaces == column:
			return min(column, limit)
		case column > limit:
			return 0
		case spaces > 1:
			return column
		default:
			spaces = 0
		}
		column += g.width
	}
	return 0
}

// breakAt says how many glyphs go on one line: always at least one.
func breakAt(glyphs []glyph, width int) int {
	used, space := 0, 0
	for i, g := range glyphs {
		if g.Text == " " && i > 0 && glyphs[i-1].Text != " " {
			space = i
		}
		if used += g.width; used > width {
			if space > 0 {
				return space
			}
			return max(i, 1)
		}
	}
	return len(glyphs)
}
