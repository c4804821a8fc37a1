package ui

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gdamore/tcell/v2"
)

// ParseSGR reads another program's coloured output. It keeps colours and
// attributes, which run on across lines, and drops every other escape sequence.
func ParseSGR(output string) []Text {
	var lines []Text
	style := tcell.StyleDefault
	for rest := range strings.SplitSeq(output, "\n") {
		var line Text
		for rest != "" {
			var plain, parameters string
			var escaped, isSGR bool
			if plain, rest, escaped = strings.Cut(rest, "\x1b"); plain != "" {
				line = appendCaptured(line, plain, style)
			}
			if escaped {
				if parameters, isSGR, rest = cutEscape(rest); isSGR {
					style = applySGR(style, parameters)
				}
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// appendCaptured turns tabs, which newer versions of tmux keep, into the spaces that they stood for.
func appendCaptured(line Text, plain string, style tcell.Style) Text {
	width := -1
	for part := range strings.SplitAfterSeq(plain, "\t") {
		part, tab := strings.CutSuffix(part, "\t")
		line = append(line, Span{Text: part, Tone: Captured, Style: style})
		if !tab {
			break
		}
		if width < 0 {
			width = line.Width()
		} else {
			width = line[len(line)-1:].Width()
		}
		line[len(line)-1].Text += strings.Repeat(" ", 8-width%8)
	}
	return line
}

// cutEscape takes one sequence, less its ESC, off the front.
func cutEscape(s string) (parameters string, isSGR bool, rest string) {
	switch {
	case s == "":
	case s[0] == '[':
		if end := 1 + strings.IndexFunc(s[1:], func(r rune) bool { return r >= '@' && r <= '~' }); end > 0 {
			return s[1:end], s[end] == 'm', s[end+1:]
		}
	case strings.ContainsRune("]PX^_", rune(s[0])): // a string, ended by BEL or by ESC \
		if end := strings.IndexAny(s, "\a\x1b"); end > 0 {
			return "", false, strings.TrimPrefix(s[end:], "\a")
		}
	default:
		if end := strings.IndexFunc(s, func(r rune) bool { return r < ' ' || r > '/' }); end >= 0 && s[end] <= '~' {
			return "", false, s[end+1:]
		}
	}
	return "", false, ""
}

func applySGR(style tcell.Style, parameters string) tcell.Style {
	for codes := strings.Split(parameters, ";"); len(codes) > 0; {
		head, tail, joined := strings.Cut(codes[0], ":")
		codes = codes[1:]
		code, err := strconv.Atoi("0" + head)
		switch {
		case err != nil:
			return style
		case code == 4:
			style = style.Underline(tail != "0")
		case code != 38 && code != 48 && code != 58:
			style = applyCode(style, code)
		case joined:
			parts := strings.Split(tail, ":")
			if len(parts) > 4 {
				parts = slices.Delete(parts, 1, 2) // the colour space
			}
			style, _ = applyColour(style, code, parts)
		default:
			style, codes = applyColour(style, code, codes)
		}
	}
	return style
}

// applyColour reads "5;n" or "2;r;g;b", and returns the codes after it.
func applyColour(style tcell.Style, code int, codes []string) (tcell.Style, []string) {
	value := func(i int) int32 {
		n, _ := strconv.ParseUint(codes[i], 10, 8)
		return int32(n)
	}
	var colour tcell.Color
	switch {
	case len(codes) >= 2 && codes[0] == "5":
		colour, codes = tcell.PaletteColor(int(value(1))), codes[2:]
	case len(codes) >= 4 && codes[0] == "2":
		colour, codes = tcell.NewRGBColor(value(1), value(2), value(3)), codes[4:]
	default:
		return style, nil
	}
	switch code {
	case 38:
		style = style.Foreground(colour)
	case 48:
		style = style.Background(colour)
	}
	return style, codes
}

func applyCode(style tcell.Style, code int) tcell.Style {
	switch {
	case code == 0:
		return tcell.StyleDefault
	case code == 1:
		return style.Bold(true)
	case code == 2:
		return style.Dim(true)
	case code == 22:
		return style.Bold(false).Dim(false)
	case code == 3, code == 23:
		return style.Italic(code == 3)
	case code == 24:
		return style.Underline(false)
	case code == 7, code == 27:
		return style.Reverse(code == 7)
	case code == 9, code == 29:
		return style.StrikeThrough(code == 9)
	case code == 39:
		return style.Foreground(tcell.ColorDefault)
	case code == 49:
		return style.Background(tcell.ColorDefault)
	case code%10 > 7:
		return style
	}
	switch code / 10 {
	case 3:
		return style.Foreground(tcell.PaletteColor(code % 10))
	case 4:
		return style.Background(tcell.PaletteColor(code % 10))
	case 9:
		return style.Foreground(tcell.PaletteColor(8 + code%10))
	case 10:
		return style.Background(tcell.PaletteColor(8 + code%10))
	}
	return style
}
