package prune

import (
	"fmt"
	"strings"

	"ccmux/internal/text"
)

// Confirmation names everything that removing these worktrees takes: a line
// for each, indented lines for what goes with it, and last what undo covers.
func Confirmation(inspections []Inspection) []string {
	var lines []string
	for _, in := range inspections {
		lines = append(lines, "Remove "+text.Line(text.Tilde(in.Worktree.Path))+aside(in.Reason))
		for _, line := range in.consequences() {
			lines = append(lines, "  "+text.Line(line))
		}
	}
	if len(inspections) > 0 {
		lines = append(lines, fmt.Sprintf("`ccmux worktree restore` undoes this for %s.", text.Count(inspections[0].undoDays, "day")))
	}
	return lines
}

func (in Inspection) consequences() []string {
	var lines []string
	switch {
	case in.Worktree.Branch == "":
	case in.DeleteBranch:
		lines = append(lines, "deletes branch "+in.Worktree.Branch)
	default:
		lines = append(lines, "keeps branch "+in.Worktree.Branch)
	}
	if in.missing {
		lines = append(lines, "its directory is missing; only git's entry for it goes")
	}
	if in.Dirty() {
		lines = append(lines, "deletes uncommitted work: "+in.Summary())
	}
	if in.abandoned > 0 {
		lines = append(lines, "deletes "+text.Count(in.abandoned, "commit")+" left on no branch in a submodule")
	}
	for _, pane := range in.Panes {
		lines = append(lines, fmt.Sprintf("closes pane %s in %s (%s)", pane.ID, pane.SessionName, pane.Runs))
	}
	for _, entry := range in.Ignored {
		if entry.Fate == Lost {
			lines = append(lines, fmt.Sprintf("deletes ignored %s FOR GOOD: %s, too big for undo", entry.Path, entry.amount()))
		}
	}
	lines = append(lines, listed("deletes ignored", in.IgnoredPaths(Kept))...)
	return append(lines, listed("deletes disposable, with no undo:", in.IgnoredPaths(Disposable))...)
}

func (e Ignored) amount() string {
	if e.cost() > e.Size {
		return text.Count(int(e.files), "file")
	}
	return text.Size(e.Size)
}

// listed names every path, on as many lines as keeps each short.
func listed(label string, paths []string) []string {
	var lines []string
	for _, path := range paths {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(path) < 66 {
			lines[last] += ", " + path
		} else {
			lines = append(lines, label+" "+path)
		}
	}
	return lines
}

func aside(remark string) string {
	if remark == "" {
		return ""
	}
	return " (" + text.Line(remark) + ")"
}

// Progress is a step of a removal or a restore.
type Progress struct {
	// Name is the worktree's.
	Name string
	Step string
	// Files counts those deleted so far, out of Total. Both are 0 in any other step.
	Files, Total int
}

func (p Progress) String() string {
	if p.Total == 0 {
		return text.Line(p.Name) + ": " + p.Step
	}
	return fmt.Sprintf("%s: %s, %d%% of %s", text.Line(p.Name), p.Step, min(100, 100*p.Files/p.Total), text.Count(p.Total, "file"))
}

// Outcome is how one removal ended.
type Outcome struct {
	Removal
	// Err says why the worktree was kept. Without one it is gone.
	Err error
	// Record brings it back.
	Record        Record
	BranchDeleted bool
	// Warnings names what was left undone although the worktree went, and needs the user's eye.
	Warnings []string
}

// String is the outcome in one line, without its warnings.
func (o Outcome) String() string {
	name := text.Line(o.Worktree.Name)
	switch {
	case o.Err != nil:
		return "Kept " + name + ": " + text.Line(o.Err.Error())
	case o.BranchDeleted && o.Worktree.Branch == o.Worktree.Name:
		return "Removed " + name + " and its branch"
	case o.BranchDeleted:
		return "Removed " + name + " and branch " + text.Line(o.Worktree.Branch)
	case o.Worktree.Branch == "":
		return "Removed " + name
	}
	return "Removed " + name + "; branch " + text.Line(o.Worktree.Branch) + " is kept"
}

// Lines is the outcome and, indented, its warnings.
func (o Outcome) Lines() []string { return withWarnings(o.String(), o.Warnings) }

// Report is the lines of every outcome, and then how to undo them.
func Report(outcomes []Outcome) []string {
	var lines []string
	var records []Record
	for _, o := range outcomes {
		if lines = append(lines, o.Lines()...); o.Err == nil {
			records = append(records, o.Record)
		}
	}
	switch len(records) {
	case 0:
		return lines
	case 1:
		return append(lines, "To undo: "+records[0].Command())
	}
	return append(lines, "To undo: ccmux worktree restore NAME")
}

func withWarnings(headline string, warnings []string) []string {
	lines := []string{headline}
	for _, warning := range warnings {
		lines = append(lines, "  "+text.Plain(strings.ReplaceAll(warning, "\n", " ")))
	}
	return lines
}
