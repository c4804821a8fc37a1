package focus

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

const (
	goalField     = "Goal"
	levelField    = "Level"
	statusField   = "Status"
	filesField    = "Files"
	actionField   = "Action"
	verifyField   = "Verify"
	doneWhenField = "Done when"
	commitField   = "Commit"
)

// taskFields are those that every task must have.
var taskFields = []string{filesField, actionField, verifyField, doneWhenField, commitField}

func fieldNamed(label string) string {
	switch strings.TrimRight(label, " 0123456789") {
	case "goal", "objective":
		return goalField
	case "level":
		return levelField
	case "status", "done":
		return statusField
	case "files", "file", "files to change", "files to modify", "files to create", "files touched":
		return filesField
	case "action", "actions":
		return actionField
	case "verify", "verification", "verify command", "verify commands", "verify with", "also verify":
		return verifyField
	case "done when", "donewhen":
		return doneWhenField
	case "commit", "commit message", "commit msg":
		return commitField
	}
	return ""
}

// A field is a label with what follows it, on its own line and beneath.
type field struct {
	name  string
	line  int
	lines []line
}

func (f field) value() string {
	var parts []string
	for _, l := range f.lines {
		if part := strings.TrimSpace(l.text); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, " ")
}

// A part is a heading that gives meaning to all that stands beneath it.
type part int

const (
	otherPart part = iota
	requirementsPart
	tasksPart
)

// A section is a heading, or a line that serves as one, with the lines up to the next.
type section struct {
	head          line
	number, title string
	under         part
	body          []line
	fields        []field
}

func (s section) lines() iter.Seq[line] {
	return func(yield func(line) bool) {
		if yield(s.head) {
			slices.Values(s.body)(yield)
		}
	}
}

// belowHeadings is the depth of a title that is not a heading.
const belowHeadings = 7

func splitSections(lines []line) []section {
	sections := []section{{}}
	under, underDepth := otherPart, 0
	for i, l := range lines {
		last := &sections[len(sections)-1]
		number, title, starts := last.endsAt(l)
		if l.heading == 1 && l.number == lines[0].number {
			number = "" // the plan's own title, as in "# Task 42: Export"
		}
		if !starts {
			last.body = slices.Clip(lines[i-len(last.body) : i+1])
			continue
		}
		depth := cmp.Or(l.heading, belowHeadings)
		if named := partNamed(l.text); named != otherPart && number == "" {
			under, underDepth = named, depth
		} else if depth <= underDepth {
			under, underDepth = otherPart, 0
		} else if under == tasksPart && number == "" {
			number, title = cutNumbered(l.text, "")
		}
		sections = append(sections, section{head: l, number: number, title: cmp.Or(title, l.text), under: under})
	}
	for i := range sections {
		sections[i].readFields()
	}
	return withoutContents(sections)
}

// withoutContents drops the lines of an overview, which name a task and say no more of it,
// and the headings that only group the tasks beneath them.
func withoutContents(sections []section) []section {
	described := map[string]bool{}
	for _, s := range sections {
		described[s.number] = described[s.number] || len(s.fields) > 0
	}
	for i, s := range sections {
		groups := s.head.heading > 0 && i+1 < len(sections) && sections[i+1].number != "" && sections[i+1].head.heading > s.head.heading
		if len(s.fields) == 0 && (groups || s.head.heading == 0 && described[s.number]) {
			sections[i].number = ""
		}
	}
	return sections
}

func partNamed(title string) part {
	title, _, _ = strings.Cut(title, "(")
	switch name := words(title[:min(len(title), longestLabel)]); {
	case name == "requirements" || name == "requirement" || strings.HasPrefix(name, "requirements and "),
		strings.HasSuffix(name, " requirements") && !strings.HasSuffix(name, "non requirements"):
		return requirementsPart
	case name == "tasks" || name == "steps":
		return tasksPart
	}
	return otherPart
}

// endsAt reports whether a line starts the next section, and which task it names, if any.
func (s *section) endsAt(l line) (number, title string, starts bool) {
	if l.fence > 0 {
		return "", "", false
	}
	inTask := s.number != ""
	number, title = cutNumbered(l.text, "Task")
	switch {
	case l.heading > 0 && inTask && s.head.heading > 0 && l.heading > s.head.heading:
		return number, title, number != ""
	case l.heading > 0 && number == "":
		number, title = cutNumbered(l.text, "Step", "T")
		return number, title, true
	case l.heading > 0:
		return number, title, true
	case number != "":
		// Prose and a task's own lists also begin with "Task 2".
		label, _ := cutLabel(l.text)
		named := (l.bold() || l.box != noBox || label == words("task "+number)) && !strings.HasPrefix(l.text, "|")
		return number, title, named && (!inTask || s.head.heading == 0 && l.indent <= s.head.indent || l.bold())
	}
	return "", "", !inTask && !l.item && (l.bold() || strings.HasSuffix(l.text, ":")) && partNamed(l.text) != otherPart
}

func (s *section) readFields() {
	var open *field
	var label line
	for l := range s.lines() {
		name, value := "", ""
		if l.fence == 0 {
			if name, value = cutLabel(l.text); name == "" && l.heading > 0 {
				name = words(l.text)
			}
			name = fieldNamed(name)
		}
		// A list inside a field may reuse a label, as in "Action:" over "- file: a.go".
		nested := open != nil && label.item && l.indent > label.indent+1 && !strings.HasPrefix(l.text, "**")
		switch {
		case name != "" && !nested:
			label, l.text = l, value
			s.fields = append(s.fields, field{name: name, line: l.number})
			open = &s.fields[len(s.fields)-1]
			if before, level := cutLevel(value); name == goalField && level != "" {
				open.lines, l.text = []line{{text: before}}, level
				s.fields = append(s.fields, field{name: levelField, line: l.number})
				open = &s.fields[len(s.fields)-1]
			}
		case open == nil || !open.continuesOn(label, l):
			open = nil
			continue
		}
		open.lines = append(open.lines, l)
	}
}

// cutLevel finds a level on the goal's own line.
func cutLevel(goal string) (before, level string) {
	at := strings.Index(goal, "**Level")
	if at < 0 {
		return goal, ""
	}
	_, level = cutLabel(goal[at:])
	return strings.TrimRight(goal[:at], " |·"), level
}

func (f field) continuesOn(label, l line) bool {
	last := f.lines[len(f.lines)-1]
	switch other, _ := cutLabel(l.text); {
	case l.fence > 0:
		return true
	case l.heading > 0, l.isDoneBox():
		return false
	case l.indent > label.indent, f.name == verifyField && addsToVerify(l):
		return true
	case l.item:
		return !label.item && f.lines[0].text == ""
	case other != "" && strings.ContainsAny(l.text[:1], "*_|"):
		return false
	}
	return last.text == "" || l.number == last.number+1
}

// isTask goes by the heading or, where that names no task, by the fields beneath it.
func (s section) isTask() bool {
	if s.number != "" {
		return true
	}
	count := 0
	for _, f := range s.fields {
		if slices.Contains(taskFields, f.name) {
			count++
		}
	}
	return s.head.heading > 1 && partNamed(s.head.text) == otherPart && (count > 1 || count > 0 && s.under == tasksPart || slices.ContainsFunc(s.body, line.isDoneBox))
}
