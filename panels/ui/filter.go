package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gdamore/tcell/v2"
	"github.com/sahilm/fuzzy"

	"ccmux/internal/text"
)

type filter struct {
	query  string
	typing bool
	// index is built on the first search of a set of rows.
	index *searchIndex
}

type searchIndex struct{ names, bodies []string }

// Filtering reports whether a filter is in force or being typed.
func (l *List[T]) Filtering() bool { return l.filter.typing || l.filter.query != "" }

func (l *List[T]) searchIndex() *searchIndex {
	if l.filter.index == nil {
		index := &searchIndex{names: make([]string, len(l.rows)), bodies: make([]string, len(l.rows))}
		for i, row := range l.rows {
			if row.Level != Item {
				continue
			}
			if row.Search == "" {
				row.Search = Join(" ", Join(" ", row.Cells...), row.Note).String()
			}
			index.names[i], index.bodies[i] = strings.ToLower(printable(row.Search)), strings.ToLower(row.Body)
		}
		l.filter.index = index
	}
	return l.filter.index
}

// score says whether row i has every word, and how well: a word found whole
// in the name beats one in the body, which beats scattered letters.
func (s *searchIndex) score(i int, words []string) (score int, matches bool) {
	const tier = 10_000
	for _, word := range words {
		if at := strings.Index(s.names[i], word); at >= 0 {
			score += 2*tier - at
		} else if strings.Contains(s.bodies[i], word) {
			score += tier
		} else if found := fuzzy.FindNoSort(word, s.names[i:i+1]); len(found) > 0 {
			score += found[0].Score
		} else {
			return 0, false
		}
	}
	return score, true
}

// matching lists the rows that pass the filter, in their own order, each heading with its count.
func (l *List[T]) matching() []line {
	words := strings.Fields(strings.ToLower(l.filter.query))
	lines := make([]line, 0, len(l.rows))
	group, section := -1, -1
	for i := range l.rows {
		score, matches := 0, true
		switch level := l.rows[i].Level; {
		case level == Group:
			group, section = len(lines), -1
		case level == Section:
			section = len(lines)
		case len(words) > 0:
			score, matches = l.searchIndex().score(i, words)
		}
		if !matches {
			continue
		}
		lines = append(lines, line{row: i, score: score})
		for _, heading := range []int{group, section} {
			if heading >= 0 && l.rows[i].Level == Item {
				lines[heading].count++
			}
		}
	}
	if len(words) > 0 && !slices.ContainsFunc(lines, func(line line) bool { return l.rows[line.row].Level == Item }) {
		return nil
	}
	return slices.DeleteFunc(lines, func(line line) bool {
		row := &l.rows[line.row]
		return len(words) > 0 && row.Level != Item && line.count == 0 && !row.Counted
	})
}

// SetFilter filters the list and puts the cursor on the best match. Clearing it leaves the cursor on its item.
func (l *List[T]) SetFilter(query string) {
	was, _ := l.Current()
	l.filter.query = query
	l.arrange(was.ID)
	if strings.TrimSpace(query) == "" {
		return
	}
	l.restOnItem(0)
	for i, line := range l.shown {
		if line.number > 0 && line.score > l.shown[l.cursor].score {
			l.cursor = i
		}
	}
}

// Type takes the keys that edit the filter. The others, Enter and the arrows among them, act as usual.
func (l *List[T]) Type(event *tcell.EventKey) bool {
	name, query := KeyName(event), l.filter.query
	switch {
	case name == "esc" && l.Filtering():
		l.filter.typing = false
		l.SetFilter("")
	case !l.filter.typing:
		return false
	case name == "tab", name == "enter", name == "backspace" && query == "":
		l.filter.typing = false
		return name != "enter"
	case name == "backspace":
		runes := []rune(query)
		l.SetFilter(string(runes[:len(runes)-1]))
	case name == "ctrl-u":
		l.SetFilter("")
	case name == "ctrl-w":
		l.SetFilter(query[:strings.LastIndex(strings.TrimRight(query, " "), " ")+1])
	case event.Key() == tcell.KeyRune && event.Modifiers()&(tcell.ModAlt|tcell.ModCtrl) == 0:
		l.SetFilter(query + string(event.Rune()))
	default:
		return false
	}
	return true
}

// Paste adds to a filter that is being typed. At any other time pasted text does nothing.
func (l *List[T]) Paste(pasted string) {
	if l.filter.typing {
		l.SetFilter(text.Clip(l.filter.query+text.Line(pasted), 500))
	}
}

// Footer shows the filter while there is one.
func (l *List[T]) Footer() Text {
	if !l.Filtering() {
		return nil
	}
	found := 0
	for _, line := range l.shown {
		found = max(found, line.number)
	}
	query, hints := Join("", Accent.Text("/"), Plain.Text(l.filter.query)), Hints("esc", "clear", "?", "help")
	if l.filter.typing {
		query, hints = Join("", query, Accent.Text("▏")), Hints("tab", "keep", "esc", "clear")
	}
	return Join("  ", query, Dim.Text(fmt.Sprintf("%d found", found)), hints)
}
