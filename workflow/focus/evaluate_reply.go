package focus

import (
	"strings"

	"ccmux/internal/text"
)

// judge turns a reply into a verdict. A PASS takes a plain verdict line at the very
// end, three yeses for every requirement, and no failed command.
func (b brief) judge(reply string) Evaluation {
	verdict, found := readReply(reply, b.verdictLabel())
	var e Evaluation
	var unmet []string
	for _, r := range b.requirements {
		f, judged := found[r.ID]
		if !judged {
			f = Finding{ID: r.ID, Lacks: "not judged"}
		}
		if e.Findings = append(e.Findings, f); f.Lacks != "" {
			unmet = append(unmet, r.ID+" is "+f.Lacks)
		}
	}
	switch failed := Failed(b.runs); {
	case verdict == "":
		e.Verdict, e.Overruled = Fail, "the evaluator's reply has no one clear verdict; evaluate again"
	case verdict != Pass:
		e.Verdict = verdict
	case len(failed) > 0:
		e.Verdict, e.Overruled = Changes, "the evaluator said PASS, but "+verifyFailed(failed)
	case len(unmet) > 0:
		e.Verdict, e.Overruled = Changes, "the evaluator said PASS, but "+text.Some(unmet, 5)
	default:
		e.Verdict = Pass
	}
	return e
}

func verifyFailed(tasks []string) string { return "Verify failed for " + text.Some(tasks, 5) }

// readReply gives a reply's verdict, if it has just one, and the worst that it says of each requirement.
// A line that is quoted, or copied from a diff, is not the evaluator's own.
func readReply(reply, verdictLabel string) (verdict Verdict, found map[string]Finding) {
	found = map[string]Finding{}
	given, last := map[Verdict]bool{}, false
	for raw := range strings.Lines(reply) {
		if raw = strings.TrimSpace(raw); strings.Trim(raw, "`") == "" {
			continue
		}
		l := readMarkers(raw, 0)
		if last = false; raw[0] == '>' || raw[0] == '+' {
			continue
		}
		label, value, _ := strings.Cut(l.text, ":")
		if strings.TrimPrefix(words(label), "final ") == words(verdictLabel) && words(value) != "" {
			verdict = readVerdict(value)
			given[verdict], last = true, true
		} else if f, ok := readFinding(l.text); ok && found[f.ID].Lacks == "" {
			found[f.ID] = f
		}
	}
	if len(given) != 1 || verdict == Pass && !last {
		verdict = ""
	}
	return verdict, found
}

// readVerdict lets words follow CHANGES or FAIL, but nothing that could qualify a PASS.
func readVerdict(value string) Verdict {
	if Verdict(strings.ToUpper(strings.Trim(value, "*_`. ✅"))) == Pass {
		return Pass
	}
	first, _, _ := strings.Cut(words(value), " ")
	return map[string]Verdict{"changes": Changes, "fail": Fail}[first]
}

func readFinding(s string) (Finding, bool) {
	number, rest := cutNumbered(s, "REQ")
	f := Finding{ID: "REQ-" + number}
	if number == "" {
		number, rest = cutNumbered(s, "Task")
		f.ID = "Task " + number
	}
	for _, question := range [][2]string{{"exists", "missing"}, {"substantive", "not substantive"}, {"wired", "not wired"}} {
		answer, after, ok := cutAnswer(rest, question[0])
		if !ok && f.Lacks == "" {
			return f, false
		} else if !ok {
			break
		}
		if rest = after; answer != "yes" && f.Lacks == "" {
			f.Lacks = question[1]
		}
	}
	f.Evidence = oneLine(trimSeparator(strings.TrimLeft(rest, "*`,;")), 600)
	return f, number != ""
}

// cutAnswer reads "wired=yes", however it is decorated. The answer is the whole word, so "yes/no" is no yes.
func cutAnswer(s, question string) (answer, rest string, ok bool) {
	for at := 0; at+len(question) < len(s); at++ {
		if !strings.EqualFold(s[at:at+len(question)], question) {
			continue
		}
		after := strings.TrimLeft(s[at+len(question):], "*` ")
		if after == "" || after[0] != '=' && after[0] != ':' {
			continue
		}
		after = strings.TrimLeft(after[1:], "*` ")
		end := strings.IndexAny(after+" ", " ,;.*`—–")
		return strings.ToLower(after[:end]), after[end:], true
	}
	return "", "", false
}
