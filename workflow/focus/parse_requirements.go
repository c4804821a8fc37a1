package focus

import (
	"cmp"
	"strings"
)

// longestRequirement bounds the copy that is quoted; the evaluator also gets the plan itself.
const longestRequirement = 4 << 10

func (p *parser) readRequirements(s section) {
	var open *line
	inTable := false
	for l := range s.lines() {
		number, rest := cutNumbered(l.text, "REQ", "Requirement", "R")
		label, _ := cutLabel(l.text)
		row := strings.HasPrefix(l.text, "|")
		switch {
		case l.fence > 0:
		case number != "":
			p.claim("REQ-"+number, l.number)
			p.Requirements, open = append(p.Requirements, Requirement{"REQ-" + number, rest}), &l
		case row && words(l.text) == "":
			inTable = true
		case open != nil && (l.indent > open.indent || open.heading > 0 || !l.item && !row && !l.bold() && !announces(l.text)):
			if last := &p.Requirements[len(p.Requirements)-1]; len(last.Text) < longestRequirement {
				last.Text = strings.TrimSpace(last.Text + " " + l.text)
			}
		case isNone(l.text) && len(s.body) == 1:
		case l.item, row && (inTable || strings.ContainsAny(label, "0123456789")):
			p.unnamed(l.number)
		case l.number != s.head.number:
			p.preamble = cmp.Or(p.preamble, l.number)
		}
	}
}

func (p *parser) unnamed(line int) {
	p.problemf(line, "this requirement has no name; begin it with REQ-%d", len(p.Requirements)+1)
}

// findStrays reports a requirement or a task that is written down where it would never be judged.
func (p *parser) findStrays(s section) {
	for l := range s.lines() {
		if l.fence > 0 {
			continue
		}
		label, value := cutLabel(l.text)
		if label != "requirements" {
			value = l.text
		}
		if number, _ := cutNumbered(value, "REQ"); number != "" && p.seen["REQ-"+number] == 0 {
			p.problemf(l.number, "REQ-%s would not be judged; list it under `## Requirements`", number)
		}
		// A task's own steps may be numbered 2.1, 2.2.
		if number, _ := cutNumbered(l.text, "Task"); number != "" && l.box != noBox && p.seen["Task "+number] == 0 && !strings.HasPrefix(number, s.number+".") {
			p.problemf(l.number, "Task %s has no heading; start it with `### Task %[1]s: Title`", number)
		}
	}
}
