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

// PRMark gives "#106 ✗" or "#100 merged", and nothing for the zero PR.
func PRMark(pr github.PR) Text {
	number := Plain.Text("#" + strconv.Itoa(pr.Number))
	switch {
	case pr.Number == 0:
		return nil
	case pr.State != github.Open:
		return Join(" ", number, Dim.Text(string(pr.State)))
	}
	return Join(" ", number, ChecksMark(pr.Checks))
}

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

// ReviewMark is where an open pull request stands with its reviewers, in one word.
func ReviewMark(pr github.PR) Text {
	switch {
	case pr.State != github.Open:
	case pr.Draft:
		return Dim.Text("draft")
	case pr.Review == github.Approved:
		return Good.Text("approved")
	case pr.Review == github.ChangesRequested:
		return Bad.Text("changes")
	case pr.Review == github.ReviewRequired:
		return Dim.Text("review")
	}
	return nil
}
