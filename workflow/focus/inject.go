package focus

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"ccmux/internal/git"
	"ccmux/internal/text"
)

// The most that each injection says, in bytes. They leave room for the client's
// own wrapping within 3.5 KB for a briefing and 200 bytes for a pointer.
const (
	briefingRoom = 3200
	pointerRoom  = 110
	handoffRoom  = 1300
	longestItem  = 240
)

// briefing is for an empty context. A handoff goes first, and the lists share what is left.
func briefing(c git.Checkout, handoff []line) string {
	out := fmt.Sprintf("Focus, %s. This project keeps its state in %s/; follow the focus skill.\n", timestamp(time.Now()), folder)
	if handoff != nil {
		var lines []string
		for _, l := range handoff {
			lines = append(lines, oneLine(l.raw, handoffRoom/2))
		}
		out += "\nThe last conversation left this, and the journal has it in full. Resume from it unless the user asks for something else.\n" +
			text.Clip(strings.Join(lines, "\n"), handoffRoom) + "\n"
	}
	switch s, err := Glance(c); {
	case err == nil:
		out += "\n" + s.summary() + "\n"
	case !errors.Is(err, ErrNoPlan):
		out += "\nThe plan cannot be read: " + oneLine(err.Error(), longestItem) + "\n"
	}
	m, err := readMemory(c)
	if err != nil {
		out += "\nThe memory cannot be read: " + oneLine(err.Error(), longestItem) + "\n"
	}
	journal := recentJournal(c)
	room := briefingRoom - len(out)
	// Each list may take all that those after it do not need of their share.
	forJournal := len(fit(journalTitle, journal, room/4, true))
	forOpen := len(fit(openTitle, m.open, room/3, false))
	out += fit(principlesTitle, m.principles, room-forJournal-forOpen, false)
	out += fit(openTitle, m.open, briefingRoom-len(out)-forJournal, false)
	out += fit(journalTitle, journal, min(briefingRoom-len(out), room/2), true)
	return strings.TrimSpace(out)
}

const (
	principlesTitle = "Principles (" + memoryFile + "):"
	openTitle       = "Open items:"
	journalTitle    = "Recent journal:"
)

func (s Status) summary() string {
	out := fmt.Sprintf("Plan (%s, %s): %s\nPosition: %s", PlanFile, s.Level, oneLine(s.Goal, longestItem), s.Plan.position())
	if s.Verdict != "" {
		out += "\nLast verdict: " + s.Explained() + "; `ccmux focus status` says where it stands"
	}
	if n := len(s.Plan.Problems); n > 0 {
		out += "\nThe plan is not ready: `ccmux focus check` lists " + text.Count(n, "problem")
	}
	return out
}

// fit lists as many items as there is room for, and counts the rest. With
// newestFirst it keeps the first items as ever, and lists them oldest first.
func fit(title string, items []string, room int, newestFirst bool) string {
	const forCount = len("… and 12345678 more\n")
	var lines []string
	left := room - len(title) - 2 - forCount
	for _, item := range items {
		line := "- " + oneLine(item, longestItem) + "\n"
		if len(line) > left && len(lines) > 0 {
			break
		}
		line = text.Clip(line[:len(line)-1], left-1) + "\n"
		lines, left = append(lines, line), left-len(line)
	}
	if len(lines) == 0 || left < 0 {
		return ""
	}
	if newestFirst {
		slices.Reverse(lines)
	} else if len(lines) < len(items) {
		lines = append(lines, fmt.Sprintf("… and %d more\n", len(items)-len(lines)))
	}
	return "\n" + title + "\n" + strings.Join(lines, "")
}

// recentJournal gives the journal's last lines, newest first. A handoff is given only once, so it is left out.
func recentJournal(c git.Checkout) []string {
	const mostFiles, mostLines = 3, 20
	var recent []string
	files, _ := journalFiles(c)
	for _, file := range files[:min(len(files), mostFiles)] {
		for _, entry := range slices.Backward(readEntries(c, file)) {
			if isEntry(entry, handoffEntry) {
				continue
			} else if isEntry(entry, archivedEntry) {
				entry = entry[:1]
			}
			for _, l := range slices.Backward(entry) {
				if recent = append(recent, l.text); len(recent) == mostLines {
					return recent
				}
			}
		}
	}
	return recent
}

// pointer is for every later prompt.
func pointer(c git.Checkout) string {
	plan, err := ReadPlan(c)
	if err != nil {
		return "Focus " + timestamp(time.Now()) + ": no plan in use."
	}
	return text.Clip(fmt.Sprintf("Focus %s: %s, %s", timestamp(time.Now()), PlanFile, strings.NewReplacer(`"`, "'", `\`, "/").Replace(plan.position())), pointerRoom)
}

// reminder is for every few tool calls.
func reminder(c git.Checkout) string {
	plan, err := ReadPlan(c)
	if err != nil {
		return ""
	}
	out := "Focus goal: " + oneLine(plan.Goal, 160) + "\n" + plan.position()
	if open := plan.Open(); len(open) > 0 {
		out += "\nDone when: " + oneLine(open[0].DoneWhen, 120)
	}
	return out
}

func handoffWarning(calls int) string {
	return fmt.Sprintf("Focus: %d tool calls in this context. Finish the step at hand, then hand off with /focus:handoff while you still know the details.", calls)
}

// stopCheck says what keeps the plan from being done, or nothing.
func stopCheck(c git.Checkout) string {
	s, err := ReadStatus(c)
	if err != nil || s.Verdict == Pass || unreadHandoff(c) != nil {
		return ""
	}
	var out string
	switch open := s.Plan.Open(); {
	case len(s.Plan.Problems) > 0:
		out = "the plan is not ready.\n" + listed("- ", s.Plan.Problems, 3, 160)
	case len(open) > 0:
		out = fmt.Sprintf("%d of %s not done.\n%s", len(open), text.Count(s.Total, "task"), listed("- ", open, 5, 100))
		if s.Level == "LARGE" && s.Done == 0 {
			out += "\nA LARGE plan is not begun until the user has approved it."
		}
	case s.Verdict == "" && (s.Level == "TRIVIAL" || s.Level == "SMALL"):
		return ""
	default:
		out = "every task is ticked, but the verdict is: " + s.Explained() + ". " + s.nextAction()
		if unmet := s.Last.Unmet(); len(unmet) > 0 {
			out += "\n" + listed("- ", unmet, 3, 160)
		}
	}
	return "Focus stop check: " + out + "\nGo on if that is what the user wants now. If you are waiting for them, or were asked something else, stop, and do not call the plan done."
}
