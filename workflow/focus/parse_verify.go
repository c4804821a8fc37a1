package focus

import (
	"slices"
	"strings"
)

// readCommands takes a Verify field's code blocks and code spans, or else its bare text.
func (p *parser) readCommands(f field) []string {
	var commands, bare []string
	remark := false
	for rest := f.lines; len(rest) > 0; {
		l, size := rest[0], 1
		prose, spans := splitSpans(l.text)
		switch {
		case l.fence > 0:
			for size < len(rest) && rest[size].fence == l.fence {
				size++
			}
			if !remark {
				commands = append(commands, script(rest[:size]))
			}
		case len(commands)+len(bare) > 0 && describesResult(prose[0]):
			remark = true
		case len(spans) > 0:
			found, certain := spanCommands(prose, spans)
			if commands, remark = append(commands, found...), false; !certain {
				p.problemf(l.number, "it is unclear what Verify runs; put only whole commands in backticks, and the expected result in Done when")
			}
		case l.text != "":
			bare = append(bare, strings.TrimPrefix(l.text, "$ "))
		}
		rest = rest[size:]
	}
	if len(commands) == 0 && len(bare) > 0 {
		commands = []string{strings.Join(bare, "\n")}
	}
	commands = slices.DeleteFunc(commands, isPlaceholder)
	if !isPlaceholder(f.value()) && (len(commands) == 0 || isManual(commands[0])) {
		p.problemf(f.line, "Verify needs a command that fails when the task is not done")
	}
	return commands
}

func isManual(command string) bool {
	return slices.Contains([]string{"n/a", "none", "manual", "manually"}, strings.ToLower(strings.Trim(strings.Fields(command + " .")[0], ".:,")))
}

// script is a code block without its indentation. Of a pasted session, it is the lines after the prompts.
func script(block []line) string {
	var lines, prompted []string
	indent := ""
	for _, l := range block {
		bare := strings.TrimLeft(l.raw, " \t")
		if len(lines) == 0 {
			if indent = l.raw[:len(l.raw)-len(bare)]; bare == "" {
				continue
			}
		}
		lines = append(lines, strings.TrimPrefix(l.raw, indent))
		if command, ok := strings.CutPrefix(bare, "$ "); ok || len(prompted) > 0 && strings.HasSuffix(prompted[len(prompted)-1], `\`) {
			prompted = append(prompted, command)
		}
	}
	if len(lines) > 0 && strings.HasPrefix(lines[0], "$ ") {
		lines = prompted
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// spanCommands tells "`a` and `b`", which is two commands, from "`a` prints `b`", which is one.
func spanCommands(prose, spans []string) (commands []string, certain bool) {
	for i, span := range spans {
		switch joint := strings.TrimSpace(prose[i]); {
		case i > 0 && joint == "&&":
			commands[len(commands)-1] += " && " + span
		case joinsCommands(joint):
			commands = append(commands, strings.TrimPrefix(span, "$ "))
		default:
			rest := slices.Concat(prose[i+1:len(spans)], []string{""})
			return commands, i > 0 && describesResult(joint) && !slices.ContainsFunc(rest, joinsAnother)
		}
	}
	return commands, true
}

func joinsCommands(joint string) bool {
	return !strings.ContainsAny(joint, "|>→=(") && !slices.ContainsFunc(strings.Fields(words(joint)), func(word string) bool {
		return !slices.Contains([]string{"run", "execute", "and", "then", "also", "plus", "both", "passes", "succeeds"}, word)
	})
}

// joinsAnother is true of prose that may lead from a result on to a further command.
func joinsAnother(joint string) bool {
	return strings.ContainsAny(joint, ";,") || slices.ContainsFunc(strings.Fields(words(joint)), func(word string) bool {
		return word == "and" || word == "then" || word == "run"
	})
}

func describesResult(prose string) bool {
	first, _, _ := strings.Cut(words(prose), " ")
	return strings.HasPrefix(prose, "→") || strings.HasPrefix(prose, "->") || strings.HasPrefix(prose, "=>") ||
		slices.Contains([]string{"expect", "expected", "expects", "should", "must", "prints", "outputs", "output", "returns", "shows", "gives", "exits", "reports"}, first)
}
