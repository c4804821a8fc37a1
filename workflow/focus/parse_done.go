package focus

import (
	"cmp"
	"slices"
	"strings"
)

func meansDone(s string) bool {
	return slices.Contains([]string{"done", "complete", "completed", "yes", "x"}, words(s[:min(len(s), longestLabel)]))
}

func (l line) isDoneBox() bool {
	first, _, _ := strings.Cut(l.text, "(")
	return l.box != noBox && (l.text == "" || meansDone(first))
}

// statusBox reads a Status field, such as "done (abc123)" or "in progress".
func statusBox(value string) box {
	mark, rest := cutBox(value)
	first, _, _ := strings.Cut(words(rest), " ")
	if mark == noBox && meansDone(first) {
		return ticked
	}
	return cmp.Or(mark, unticked)
}

// titleAndDone goes by the task's own tick. One that has none is done when all its boxes are ticked.
func (s section) titleAndDone() (title string, done bool) {
	title, own := s.title, s.head.box
	for _, mark := range []string{"✅ done", "✅", "✓", "✔", "[x]", "(done)", "[done]", "— done", "- done"} {
		if at := len(title) - len(mark); at >= 0 && strings.EqualFold(title[at:], mark) {
			title, own = title[:at], ticked
		}
	}
	boxes, doneBoxes := map[box]int{}, map[box]int{}
	for _, l := range s.body {
		if boxes[l.box]++; l.isDoneBox() {
			doneBoxes[l.box]++
		}
	}
	if doneBoxes[unticked] > 0 {
		own = unticked
	} else if doneBoxes[ticked] > 0 {
		own = ticked
	}
	for _, f := range s.fields {
		if f.name == statusField && own == noBox {
			own = statusBox(f.value())
		}
	}
	return strings.Trim(title, "*~ "), own == ticked || own == noBox && boxes[ticked] > 0 && boxes[unticked] == 0
}
