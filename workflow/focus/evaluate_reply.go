package focus

import (
	"slices"
	"strings"

	"ccmux/internal/text"
)

// judge turns a reply into a verdict. A PASS takes one plain verdict line, three
// yeses for every requirement, and no failed command.
func judge(reply string, requirements []Requirement, failedTasks []string) Evaluation {
	verdicts, found := readReply(reply)
	var e Evaluation
	var unmet []string
	for _, r := range requirements {
		f, judged := found[r.ID]
		if !judged {
			f = Finding{ID: r.ID, Lacks: "not judged"}
		}
		if e.Findings = append(e.Findings, f); f.Lacks != "" {
			unmet = append(unmet, r.ID+" is "+f.Lacks)
		}
	}
	switch {
	case len(verdicts) != 1 || !slices.Contains([]Verdict{Pass, Changes, Fail}, verdicts[0]):
		e.Verdict, e.Overruled = Fail, "the evaluator's reply has no one clear verdict; evaluate again"
	case verdicts[0] != Pass:
		e.Verdict = verdicts[0]
	case len(failedTasks) > 0:
		e.Verdict, e.Overruled = Changes, "the evaluator said PASS, but "+verifyFailed(failedTasks)
	case len(unmet) > 0:
		e.Verdict, e.Overruled = Changes, "the evaluator said PASS, but "+text.Some(unmet, 5)
	default:
		e.Verdict = Pass
	}
	return e
}

func verifyFailed(tasks []string) string { return "Verify failed for " + text.Some(tasks, 5) }

// readReply gives the different verdicts in a reply, and the worst that it says of each requirement.
func readReply(reply string) (verdicts []Verdict, found map[string]Finding) {
	found = map[string]Finding{}
	for raw := range strings.Lines(reply) {
		l := readMarkers(strings.TrimSpace(raw), 0)
		if label, value := cutLabel(strings.Trim(l.text, "`")); (label == "verdict" || label == "final verdict") && value != "" {
			verdict := Verdict(strings.ToUpper(strings.TrimSuffix(words(value), " requested")))
			if strings.Contains(value, "?") {
				verdict = "?"
			}
			if !slices.Contains(verdicts, verdict) {
				verdicts = append(verdicts, verdict)
			}
		} else if f, ok := readFinding(l.text); ok && found[f.ID].Lacks == "" {
			found[f.ID] = f
		}
	}
	return verdicts, found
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
		if !ok {
			return f, false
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
