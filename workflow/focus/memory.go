package focus

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"ccmux/internal/git"
)

// memory is what a fresh conversation is told of memory.md.
type memory struct{ principles, open []string }

func readMemory(c git.Checkout) (memory, error) {
	content, err := read(c, memoryFile)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return parseMemory(content), err
}

func parseMemory(content string) memory {
	var m memory
	var into *[]string
	var depth int
	var item line
	taken := false
	lines, _ := scan(content)
	for i, l := range lines {
		if list, starts := m.listUnder(l, into != nil && l.heading > depth); starts {
			into, depth, item = list, cmp.Or(l.heading, belowHeadings), line{}
			continue
		}
		if into == nil || l.heading > 0 || l.fence > 0 {
			continue
		}
		if wrapped := !l.item && l.box == noBox && item.item && (l.indent > item.indent || l.number == lines[i-1].number+1); !wrapped {
			item, taken = l, into != &m.open || l.box != ticked && !strings.HasPrefix(l.text, "~~")
			if taken {
				*into = append(*into, l.text)
			}
		} else if last := len(*into) - 1; taken && len((*into)[last]) < longestItem {
			(*into)[last] += " " + l.text
		}
	}
	return m
}

// listUnder reports whether a line is a title, and which list it opens. A subheading stays in its list.
func (m *memory) listUnder(l line, subheading bool) (list *[]string, starts bool) {
	if l.fence > 0 || l.heading == 0 && !l.bold() && (l.item || !strings.HasSuffix(l.text, ":")) {
		return nil, false
	}
	title := strings.Fields(words(l.text[:min(len(l.text), 2*longestLabel)]))
	has := func(names ...string) bool {
		return len(title) <= 4 && slices.ContainsFunc(title, func(word string) bool { return slices.Contains(names, word) })
	}
	switch whole := strings.Join(title, " "); {
	case has("principles", "principle"):
		return &m.principles, true
	case whole == "open", has("todo", "todos"), has("open") && has("items", "item", "questions", "issues", "tasks", "threads"):
		return &m.open, true
	}
	return nil, has("decisions") || l.heading > 0 && !subheading
}
