package focus

import (
	"cmp"
	"errors"
	"fmt"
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
		return memory{}, nil
	} else if err != nil {
		return memory{}, err
	}
	return parseMemory(content)
}

// parseMemory gives what it could read even with an error.
func parseMemory(content string) (memory, error) {
	var m memory
	var into *[]string
	var depth int
	var item line
	taken := false
	lines, unclosed := scan(content)
	for i, l := range lines {
		if list, starts := m.listUnder(l, into != nil && l.heading > depth); starts {
			into, depth, item = list, cmp.Or(l.heading, belowHeadings), line{}
			continue
		}
		// A subheading with nothing beneath it is itself the item.
		if into == nil || l.fence > 0 || l.heading > 0 && i+1 < len(lines) && (lines[i+1].heading == 0 || lines[i+1].heading > l.heading) {
			continue
		}
		if wrapped := !l.item && l.heading == 0 && l.box == noBox && item.item && (l.indent > item.indent || l.number == lines[i-1].number+1); !wrapped {
			item, taken = l, into != &m.open || l.box != ticked && !strings.HasPrefix(l.text, "~~")
			if taken {
				*into = append(*into, l.text)
			}
		} else if last := len(*into) - 1; taken && len((*into)[last]) < longestItem {
			(*into)[last] += " " + l.text
		}
	}
	if unclosed > 0 {
		return m, fmt.Errorf("%s:%d: a code block or comment opens here and never closes, which hides the rest", memoryFile, unclosed)
	}
	return m, nil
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
	case slices.Contains([]string{"open", "todo", "todos", "to do", "todo list"}, whole), has("open") && has("items", "item", "questions", "issues", "tasks", "threads"):
		return &m.open, true
	}
	return nil, has("decisions") || l.heading > 0 && !subheading
}
