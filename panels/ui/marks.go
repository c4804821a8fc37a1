package ui

import (
	"strconv"

	"ccmux/internal/github"
)

// StateTone is the tone of a session's Word, and of its Glyph.
func StateTone(word string) Tone {
	switch word {
	case "waiting":
		return Warn
	case "working":
		return Info
	case "done":
		return Good
	}
	return Dim
}

// PRNumber gives "#106".
func PRNumber(pr github.PR) Text { return Plain.Text("#" + strconv.Itoa(pr.Number)) }

// ChecksMark is one glyph, or nothing where there are no checks.
func ChecksMark(checks github.Checks) Text {
	switch checks {
	case github.Passing:
		return Good.Text("✓")
	case github.Failing:
		return Bad.Text("✗")
	case github.Pending:
		return Warn.Text("•")
	case github.ChecksUnknown:
		return Dim.Text("?")
	}
	return nil
}

// ReviewMark is the reviewers' decision in one word.
func ReviewMark(review github.Review) Text {
	switch review {
	case github.Approved:
		return Good.Text("approved")
	case github.ChangesRequested:
		return Bad.Text("changes")
	case github.ReviewRequired:
		return Dim.Text("review")
	}
	return nil
}
