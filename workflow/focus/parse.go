package focus

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// ParsePlan reads Markdown as people and models type it. What it cannot read
// for certain becomes a Problem, so that no task or command is silently missed.
func ParsePlan(content string) Plan {
	lines, unclosed := scan(content)
	p := parser{Plan: Plan{source: content}, seen: map[string]int{}}
	if unclosed > 0 {
		p.problemf(unclosed, "a code block or comment opens here and never closes")
	}
	sections := splitSections(lines)
	for _, s := range sections {
		p.findQuestions(s)
		if s.isTask() {
			p.readTask(s)
		} else {
			p.readProse(s)
		}
	}
	for _, s := range sections {
		p.findStrays(s)
	}
	p.finish()
	return p.Plan
}

type parser struct {
	Plan
	// seen holds the line of the goal, the level, and each task and requirement.
	seen map[string]int
	// preamble is the first line under Requirements that is part of none.
	preamble int
}

func (p *parser) problemf(line int, format string, args ...any) {
	p.Problems = append(p.Problems, Problem{line, fmt.Sprintf(format, args...)})
}

func (p *parser) claim(name string, line int) {
	if first, taken := p.seen[name]; taken {
		p.problemf(line, "%s is already on line %d; give each its own number", name, first)
	} else {
		p.seen[name] = line
	}
}

// findQuestions passes over a marker that a note merely quotes as code, with no question in it.
func (p *parser) findQuestions(s section) {
	asks := func(text string) bool {
		return strings.Contains(text, "NEEDS CLARIFICATION") || strings.HasSuffix(text, "[NEEDS") ||
			strings.Contains(text, "[") && slices.ContainsFunc(strings.Split(text, "[")[1:], func(after string) bool {
				return strings.HasPrefix(words(after[:min(len(after), longestLabel)]), "needs clarification")
			})
	}
	binding := s.isTask() || s.under == requirementsPart
	for l := range s.lines() {
		if !asks(l.text) {
			continue
		}
		label, _ := cutLabel(l.text)
		if binding || fieldNamed(label) != "" || l.fence == 0 && (asks(outsideCode(l.text)) || strings.Contains(strings.ToLower(l.text), "clarification:")) {
			p.problemf(l.number, "[NEEDS CLARIFICATION] is still open; get the answer and write it in")
		}
	}
}

// readProse takes the goal, the level and the requirements from a section that is not a task.
func (p *parser) readProse(s section) {
	for _, f := range s.fields {
		switch {
		case f.name == goalField && p.Goal == "":
			p.Goal, p.seen[f.name] = f.value(), f.line
		case f.name == levelField && p.Level == "":
			p.seen[f.name] = f.line
			p.Level = readLevel(f.value())
		case f.name == verifyField:
			p.problemf(f.line, "this Verify belongs to no task; put it under a heading such as `### Task 1: Title`")
		}
	}
	if s.under == requirementsPart {
		p.readRequirements(s)
	}
}

// readLevel gives nothing for a choice of levels, such as "SMALL or MEDIUM".
func readLevel(value string) string {
	levels := []string{"TRIVIAL", "SMALL", "MEDIUM", "LARGE"}
	said := slices.DeleteFunc(strings.Fields(strings.ToUpper(words(value))), func(word string) bool { return word == "OR" || word == "TO" })
	explained := strings.ContainsAny(value, "(—:") || strings.Contains(value, " - ")
	if len(said) == 0 || !slices.Contains(levels, said[0]) || len(said) > 1 && slices.Contains(levels, said[1]) && !explained {
		return ""
	}
	return said[0]
}

func (p *parser) readTask(s section) {
	t := Task{Number: cmp.Or(s.number, fmt.Sprint(len(p.Tasks)+1)), Line: s.head.number}
	t.Title, t.Done = s.titleAndDone()
	p.claim(t.ID(), t.Line)
	given := map[string]field{}
	for _, f := range s.fields {
		if first, twice := given[f.name]; f.name == verifyField {
			t.Verify = append(t.Verify, p.readCommands(f)...)
		} else if twice && slices.Contains(taskFields, f.name) {
			p.problemf(f.line, "%s already has %s, on line %d; join them, or start a new task with a heading", t.ID(), f.name, first.line)
		}
		given[f.name] = f
	}
	for _, name := range taskFields {
		if f, ok := given[name]; !ok {
			p.problemf(t.Line, "%s has no %s field; add `- **%[2]s:** …`", t.ID(), name)
		} else if isPlaceholder(f.value()) {
			p.problemf(f.line, "%s has nothing in its %s field; fill it in", t.ID(), name)
		}
	}
	t.Files, t.Action, t.DoneWhen = given[filesField].value(), given[actionField].value(), given[doneWhenField].value()
	t.Commit = strings.Trim(given[commitField].value(), "`\"“”")
	p.Tasks = append(p.Tasks, t)
}

func isPlaceholder(value string) bool {
	return len(value) < longestLabel && slices.Contains([]string{"", "…", "...", "-", "?", "???", "tbd", "todo"}, strings.ToLower(strings.Trim(value, "`*_[]<> ")))
}

func (p *parser) finish() {
	if isPlaceholder(p.Goal) {
		p.problemf(max(p.seen[goalField], 1), "the plan has no Goal; add `**Goal:** …`")
	}
	if p.Level == "" {
		p.problemf(max(p.seen[levelField], 1), "the plan needs a Level of TRIVIAL, SMALL, MEDIUM or LARGE, as in `**Level:** MEDIUM`")
	}
	if len(p.Tasks) == 0 {
		p.problemf(1, "the plan has no tasks; start each with a heading such as `### Task 1: Title`")
	}
	for _, r := range p.Requirements {
		if isPlaceholder(r.Text) {
			p.problemf(p.seen[r.ID], "%s says nothing; fill it in", r.ID)
		}
	}
	if len(p.Requirements) == 0 {
		if p.preamble > 0 {
			p.unnamed(p.preamble)
		}
		for _, t := range p.Tasks {
			p.Requirements = append(p.Requirements, t.requirement())
		}
	}
	slices.SortStableFunc(p.Problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
}
