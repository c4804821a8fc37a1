package focus

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// A line is one line of Markdown, with its markers read.
type line struct {
	number int
	raw    string
	// text is what follows the markers of a heading, a quote, a list item and a checkbox.
	text    string
	indent  int
	heading int
	item    bool
	box     box
	// fence is the number of the line that opened the code block around this one.
	fence int
	// language is what that block says it holds.
	language string
}

type box int

const (
	noBox box = iota
	unticked
	ticked
)

// scan drops comments, rules, blank lines and the fences themselves. unclosed
// is the line that opens a code block or comment with no end.
func scan(content string) (lines []line, unclosed int) {
	var fence, language string
	var number, opened int
	lines = make([]line, 0, min(strings.Count(content, "\n")+1, 1<<16))
	for raw := range strings.Lines(content) {
		number++
		raw = strings.TrimRightFunc(raw, unicode.IsSpace)
		if fence != "" {
			if bare := strings.TrimLeft(raw, " \t>"); strings.HasPrefix(bare, fence) && strings.Trim(bare, fence[:1]) == "" {
				fence, opened = "", 0
			} else {
				lines = append(lines, line{number: number, raw: raw, text: raw, fence: opened, language: language})
			}
			continue
		}
		raw, inComment := uncomment(raw, opened > 0)
		if opened = cmp.Or(opened, number); !inComment {
			opened = 0
		}
		l := readMarkers(raw, number)
		if before, marks := cutFence(l.text); marks != "" {
			_, language, _ = strings.Cut(l.text, marks)
			fence, opened, l.text = marks, number, before
		}
		if underline := strings.TrimSpace(raw); isRule(underline) {
			underlineLast(lines, number, underline[0])
		} else if l.text != "" || l.box != noBox {
			lines = append(lines, l)
		}
	}
	return lines, opened
}

// uncomment removes an HTML comment, and reports whether the line ends inside one.
func uncomment(raw string, inside bool) (string, bool) {
	before, comment := "", raw
	if !inside {
		before, comment, inside = strings.Cut(raw, "<!--")
		// One that follows text must end on its line, or it is only a mention.
		if !inside || strings.Count(before, "`")%2 == 1 || strings.TrimSpace(before) != "" && !strings.Contains(comment, "-->") {
			return raw, false
		}
	}
	_, after, closed := strings.Cut(comment, "-->")
	return before + after, !closed
}

// isRule is true of a line of dashes, or the like.
func isRule(s string) bool {
	return len(s) > 2 && strings.ContainsAny(s[:1], "=-*_") && strings.Trim(s, s[:1]+" ") == ""
}

// cutFence finds the start of a code block, alone on its line or after a label.
func cutFence(s string) (before, marks string) {
	for _, start := range []string{"```", "~~~"} {
		at := strings.Index(s, start)
		if at < 0 || at > 0 && !strings.HasSuffix(strings.TrimRight(s[:at], " *_"), ":") {
			continue
		}
		if info := strings.TrimLeft(s[at:], start[:1]); !strings.Contains(info, start[:1]) {
			return strings.TrimSpace(s[:at]), s[at : len(s)-len(info)]
		}
	}
	return s, ""
}

// underlineLast makes a heading of a title that has === or --- beneath it.
func underlineLast(lines []line, number int, mark byte) {
	if len(lines) == 0 {
		return
	}
	last := &lines[len(lines)-1]
	alone := len(lines) == 1 || lines[len(lines)-2].number < number-2 || lines[len(lines)-2].heading > 0
	if last.number == number-1 && alone && !last.item && last.heading == 0 && last.fence == 0 {
		last.heading = strings.IndexByte("=-", mark) + 1
	}
}

func readMarkers(raw string, number int) line {
	s := strings.TrimLeftFunc(raw, func(r rune) bool { return unicode.IsSpace(r) || r == '>' || r == '\ufeff' || r == '\u200b' })
	lead := raw[:len(raw)-len(s)]
	l := line{number: number, raw: raw, indent: len(lead) + 3*strings.Count(lead, "\t")}
	if title := strings.TrimLeft(s, "#"); title != s && title != "" && !isDigit(title[0]) {
		l.heading, s = len(s)-len(title), title
		if open := strings.TrimRight(s, "#"); strings.HasSuffix(open, " ") {
			s = open
		}
	} else if rest, ok := cutBullet(s); ok {
		l.item, s = true, rest
	}
	l.box, l.text = cutBox(strings.TrimSpace(s))
	return l
}

func cutBullet(s string) (string, bool) {
	end := strings.IndexFunc(s, func(r rune) bool { return unicode.IsSpace(r) || r == '[' })
	if end < 0 {
		return "", s == "-"
	}
	switch marker := s[:end]; marker {
	case "-", "*", "+", "•", "–", "—":
		return s[end:], true
	default:
		digits, rest := cutDigits(marker)
		return s[end:], digits != "" && (rest == "." || rest == ")")
	}
}

func cutBox(s string) (box, string) {
	for _, mark := range []string{"✅", "☑", "✔", "✓"} {
		if rest, ok := strings.CutPrefix(s, mark); ok {
			return ticked, strings.TrimSpace(strings.TrimPrefix(rest, "\ufe0f"))
		}
	}
	inside, rest, closed := strings.Cut(s, "]")
	if inside, ok := strings.CutPrefix(inside, "["); ok && closed && !strings.HasPrefix(rest, "(") {
		switch strings.TrimSpace(inside) {
		case "x", "X", "✓", "✔":
			return ticked, strings.TrimSpace(rest)
		case "", "-", "~", "/":
			return unticked, strings.TrimSpace(rest)
		}
	}
	return noBox, s
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func cutDigits(s string) (digits, rest string) {
	rest = strings.TrimLeft(s, "0123456789")
	return s[:len(s)-len(rest)], rest
}

// words is text as it is compared: lower case, with only single spaces between its letters and digits.
func words(s string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ")
}

func hasWord(s string, wanted ...string) bool {
	return slices.ContainsFunc(strings.Fields(words(s)), func(word string) bool { return slices.Contains(wanted, word) })
}

// longestLabel spares a long sentence from being tried as a label.
const longestLabel = 40

// cutLabel reads "**Label:** value" in its many spellings, a table's row among them. It gives the label as words.
func cutLabel(s string) (label, value string) {
	if cells, ok := strings.CutPrefix(s, "|"); ok {
		label, value, _ = strings.Cut(cells, "|")
		return words(label), strings.ReplaceAll(strings.TrimSpace(strings.TrimSuffix(value, "|")), `\|`, "|")
	}
	bare := strings.TrimLeft(s, "*_")
	emphasis := s[:len(s)-len(bare)]
	if inside, after, closed := strings.Cut(bare, emphasis); emphasis != "" && closed {
		label, value, _ = strings.Cut(strings.Replace(inside, "：", ":", 1), ":")
		if after = strings.TrimSpace(after); label == inside {
			after = trimSeparator(after)
		}
		value += " " + after
	} else if at := strings.IndexAny(bare, ":："); at >= 0 {
		label, value = bare[:at], strings.TrimPrefix(strings.TrimPrefix(bare[at:], ":"), "：")
	}
	if label, _, _ = strings.Cut(label, "("); len(label) > longestLabel {
		return "", ""
	}
	return words(label), strings.TrimSpace(value)
}

func trimSeparator(s string) string {
	s = strings.TrimSpace(s)
	for _, separator := range []string{":", "：", "—", "–", "- ", ". ", ") ", "|"} {
		if rest, ok := strings.CutPrefix(s, separator); ok {
			return strings.TrimSpace(rest)
		}
	}
	return s
}

// cutNumbered reads a name such as "Task 3:" or "**REQ-2**" from the start of a text.
func cutNumbered(s string, kinds ...string) (number, rest string) {
	s = strings.TrimLeftFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for _, kind := range kinds {
		if len(s) < len(kind) || !strings.EqualFold(s[:len(kind)], kind) {
			continue
		}
		after := strings.TrimLeft(s[len(kind):], " \t\u00a0-‑–_#")
		if after == "" || !isDigit(after[0]) {
			continue
		}
		rest = strings.TrimLeft(after, "0123456789.")
		if len(rest) > 0 && 'a' <= rest[0] && rest[0] <= 'z' && (len(rest) == 1 || !unicode.IsLetter(rune(rest[1]))) {
			rest = rest[1:]
		}
		number = strings.TrimRight(after[:len(after)-len(rest)], ".")
		for len(number) > 1 && number[0] == '0' && isDigit(number[1]) {
			number = number[1:]
		}
		rest = trimSeparator(strings.TrimLeft(strings.Replace(rest, "**", "", 1), "*_`]"))
		return number, strings.Trim(rest, " |")
	}
	return "", ""
}

// bold reports whether a line is nothing but a bold title, which people use for a heading.
func (l line) bold() bool {
	title := strings.TrimSuffix(l.text, ":")
	return !l.item && l.fence == 0 && len(title) > 4 && strings.HasPrefix(title, "**") && strings.Index(title[2:], "**") == len(title)-4
}

// outsideCode is a line without its code spans.
func outsideCode(s string) string {
	prose, _ := splitSpans(s)
	return strings.Join(prose, " ")
}

// splitSpans separates a line's code spans from the prose before, between and after them.
func splitSpans(s string) (prose, spans []string) {
	for {
		at := strings.IndexByte(s, '`')
		if at < 0 {
			return append(prose, s), spans
		}
		inside := strings.TrimLeft(s[at:], "`")
		span, after, closed := strings.Cut(inside, s[at:len(s)-len(inside)])
		if !closed {
			return append(prose, s), spans
		}
		prose, spans, s = append(prose, s[:at]), append(spans, strings.TrimSpace(span)), after
	}
}
