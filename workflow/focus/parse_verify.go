package focus

import (
	"slices"
	"strings"
)

const (
	unclearVerify = "it is unclear what Verify runs; put each whole command in backticks, and the expected result in Done when"
	reverseVerify = "Verify succeeds only on exit status 0, and this expects another; write it as `! command`"
)

// readCommands takes a Verify field's code blocks and code spans, or else its bare text.
// All that could be a command is run, is plainly a result, or is a Problem.
func (p *parser) readCommands(f field) []string {
	var commands []string
	var bare []line
	// remark is the line that began to describe a result, if that still goes on.
	var remark *line
	// inProse means that the last line ended in words, which may wrap.
	inProse := false
	for rest := f.lines; len(rest) > 0; {
		l, size := unwrapSpan(rest)
		prose, spans := splitSpans(l.text)
		announced := remark != nil && announces(remark.text)
		switch {
		case l.fence > 0:
			for size < len(rest) && rest[size].fence == l.fence {
				size++
			}
			if remark = nil; !announced {
				p.unclearIf(len(commands) > 0 && slices.Contains([]string{"text", "txt", "output", "json"}, l.language), l)
				commands = append(commands, script(rest[:size]))
			}
		case len(commands)+len(bare) > 0 && describesResult(prose[0]):
			remark = &l
			label, _ := cutLabel(prose[0])
			p.unclearIf(slices.ContainsFunc(prose[:len(spans)], func(s string) bool { return hasWord(s, "run", "then") || label == "" && endsClause(s) }), l)
		case announced && l.indent > remark.indent, (remark != nil || inProse) && len(spans) == 0 && !l.item:
		case len(spans) > 0:
			found, problem := spanCommands(prose, spans)
			if commands, remark = append(commands, found...), nil; problem != "" {
				p.problemf(l.number, "%s", problem)
			}
		case l.text != "":
			bare = append(bare, l)
		}
		inProse = len(commands) > 0 && l.fence == 0 && !joinsCommands(prose[len(spans)])
		rest = rest[size:]
	}
	if len(commands) == 0 && len(bare) > 0 {
		commands = []string{p.bareCommand(bare)}
	} else {
		for _, l := range bare {
			p.unclearIf(!announces(l.text) && l.text[0] != '(', l)
		}
	}
	if !isPlaceholder(f.value()) && (len(commands) == 0 || slices.ContainsFunc(commands, checksNothing)) {
		p.problemf(f.line, "Verify needs a command that fails when the task is not done")
	}
	return commands
}

func (p *parser) unclearIf(unclear bool, l line) {
	if unclear {
		p.problemf(l.number, unclearVerify)
	}
}

// unwrapSpan joins the lines over which a code span is wrapped, and says how many it took.
func unwrapSpan(lines []line) (l line, size int) {
	const longest = 8
	for l, size = lines[0], 1; size < min(len(lines), longest) && l.fence+lines[size].fence == 0 && strings.Contains(outsideCode(l.text), "`"); size++ {
		l.text = strings.TrimRight(l.text, `\ `) + " " + strings.TrimSpace(lines[size].raw)
	}
	return l, size
}

// bareCommand refuses a sentence, since one such as "test passes" would run, and succeed.
func (p *parser) bareCommand(lines []line) string {
	var command []string
	for _, l := range lines {
		unquoted := l.text[:strings.IndexAny(l.text+"'", `'"#`)]
		tokens := strings.Fields(strings.ToLower(unquoted))
		first, _, _ := strings.Cut(unquoted, " ")
		capitalised := first != strings.ToLower(first) && !strings.ContainsAny(first, "=/$")
		sentence := unquoted == "" || capitalised || slices.ContainsFunc(tokens, func(token string) bool {
			return slices.Contains([]string{"the", "that", "it", "is", "are", "and", "should", "sure", "pass", "passes", "succeeds", "works", "manually"}, strings.Trim(token, "(),."))
		})
		p.unclearIf(!isPlaceholder(l.text) && !isNone(l.text) && (sentence || strings.Contains(l.text, "`")), l)
		command = append(command, strings.TrimPrefix(l.text, "$ "))
	}
	return strings.Join(command, "\n")
}

func checksNothing(command string) bool {
	return isPlaceholder(command) || isNone(command) || !slices.ContainsFunc(strings.Split(command, "\n"), isStatement)
}

func isStatement(s string) bool {
	s = strings.TrimSpace(s)
	return s != "" && s[0] != '#'
}

// isNone is true of a text that begins by saying that there is nothing here for a program.
func isNone(s string) bool {
	first, _, _ := strings.Cut(s, " ")
	return slices.Contains([]string{"n/a", "none", "manual", "manually"}, strings.ToLower(strings.Trim(first, ".:,()_*")))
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
	if first := slices.IndexFunc(lines, isStatement); first >= 0 && strings.HasPrefix(lines[first], "$ ") {
		lines = prompted
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// spanCommands tells "`a` and `b`", which is two commands, from "`a` prints `b`", which is one.
func spanCommands(prose, spans []string) (commands []string, problem string) {
	taken := 0
	for ; taken < len(spans); taken++ {
		if joint := strings.TrimSpace(prose[taken]); taken > 0 && joint == "&&" {
			commands[len(commands)-1] += " && " + spans[taken]
		} else if joinsCommands(joint) {
			commands = append(commands, strings.TrimPrefix(spans[taken], "$ "))
		} else {
			break
		}
	}
	after := strings.TrimSpace(prose[taken])
	switch {
	case taken == 0, strings.IndexAny(after, "&|>") == 0, strings.Contains(prose[len(spans)], "`"),
		taken < len(spans) && (!describesResult(after) || slices.ContainsFunc(prose[taken:len(spans)], endsClause)):
		return commands, unclearVerify
	case expectsFailure(commands[len(commands)-1], after):
		return commands, reverseVerify
	}
	return commands, ""
}

var (
	withoutSuccess = strings.NewReplacer("exits 0", "", "should pass", "", "must pass", "")
	withoutFiller  = strings.NewReplacer("with ", "", "code ", "", "status ", "")
)

func joinsCommands(joint string) bool {
	said := withoutSuccess.Replace(words(joint))
	return !strings.ContainsAny(joint, "|>→=(~") && !slices.ContainsFunc(strings.Fields(said), func(word string) bool {
		return !slices.Contains([]string{"run", "execute", "and", "then", "also", "plus", "both", "passes", "succeeds"}, word)
	})
}

// endsClause is true of prose that may lead from a result on to a further command.
func endsClause(prose string) bool {
	return strings.ContainsAny(prose, ";,") || strings.Contains(prose, ". ") || hasWord(prose, "and", "then", "run", "also")
}

// expectsFailure is true where the command would succeed just when the task is not done.
func expectsFailure(command, result string) bool {
	if strings.HasPrefix(command, "!") || hasWord(result, "pass", "passes", "succeeds", "before", "if", "unless", "not", "longer") {
		return false
	}
	_, status, _ := strings.Cut(withoutFiller.Replace(words(result)), "exits ")
	searches := slices.ContainsFunc([]string{"grep ", "rg ", "git grep "}, func(name string) bool { return strings.HasPrefix(command, name) })
	return hasWord(result, "fail", "fails") || strings.IndexAny(status, "123456789") == 0 || strings.HasPrefix(status, "non") ||
		searches && hasWord(result, "nothing", "no", "empty")
}

func describesResult(prose string) bool {
	first, _, _ := strings.Cut(words(prose), " ")
	return strings.HasPrefix(prose, "→") || strings.HasPrefix(prose, "->") || strings.HasPrefix(prose, "=>") ||
		slices.Contains([]string{"expect", "expected", "expects", "should", "must", "prints", "outputs", "output", "returns", "shows", "gives", "exits", "reports"}, first)
}

// addsToVerify is true of a line that belongs to the Verify above it, however it is indented.
func addsToVerify(l line) bool {
	before, _, quotes := strings.Cut(l.text, "`")
	return (quotes || announces(l.text)) && joinsCommands(before) || describesResult(before)
}

// announces is true of a line that only leads up to the next.
func announces(s string) bool { return strings.HasSuffix(strings.TrimRight(s, "*_"), ":") }
