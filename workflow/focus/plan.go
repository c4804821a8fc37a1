package focus

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"ccmux/internal/text"
)

// Plan is a worktree's list of verifiable steps.
type Plan struct {
	Goal string
	// Level is TRIVIAL, SMALL, MEDIUM or LARGE, or empty if the plan names none of them.
	Level string
	// Requirements are the REQ-n items, or else the tasks.
	Requirements []Requirement
	Tasks        []Task
	// Problems keep the plan from being carried out. They are in the order of their lines.
	Problems []Problem

	source string
}

// Requirement is one thing that the evaluator must find in the work.
type Requirement struct{ ID, Text string }

// Task is one step, which ends in a commit.
type Task struct {
	Number, Title string
	Line          int
	Done          bool

	Files, Action, DoneWhen, Commit string
	// Verify holds shell commands.
	Verify []string
}

// Problem is a fault on one line of the plan.
type Problem struct {
	Line int
	What string
}

func (p Problem) String() string { return fmt.Sprintf("%s:%d: %s", PlanFile, p.Line, p.What) }

// ID is "Task 3".
func (t Task) ID() string { return "Task " + t.Number }

func (t Task) String() string { return strings.TrimSuffix(t.ID()+": "+t.Title, ": ") }

func (t Task) requirement() Requirement {
	return Requirement{ID: t.ID(), Text: fmt.Sprintf("%s (done when %s)", t.Title, t.DoneWhen)}
}

// Open lists the tasks that are not done. The first is the current one.
func (p Plan) Open() []Task {
	return slices.DeleteFunc(slices.Clone(p.Tasks), func(t Task) bool { return t.Done })
}

// Pick finds tasks by their numbers. With none, it gives them all.
func (p Plan) Pick(numbers ...string) (tasks []Task, err error) {
	if len(numbers) == 0 {
		return p.Tasks, nil
	}
	for _, number := range numbers {
		at := slices.IndexFunc(p.Tasks, func(t Task) bool { return t.Number == number })
		if at < 0 {
			return nil, fmt.Errorf("the plan has no Task %s; give the number in a task's heading", number)
		}
		tasks = append(tasks, p.Tasks[at])
	}
	return tasks, nil
}

// position is "3/7 tasks done, now Task 4: Add the route".
func (p Plan) position() string {
	open := p.Open()
	position := fmt.Sprintf("%d/%d tasks done", len(p.Tasks)-len(open), len(p.Tasks))
	if len(open) > 0 {
		position += ", now " + oneLine(open[0].String(), 160)
	}
	return position
}

// Err lists the plan's problems, or is nil if it has none.
func (p Plan) Err() error {
	if len(p.Problems) == 0 {
		return nil
	}
	return fmt.Errorf("the plan is not ready; mend %s:\n%s", text.Count(len(p.Problems), "problem"), listed("", p.Problems, 50, 300))
}

// digest changes with what the plan asks for, and not with its ticks, notes or layout.
func (p Plan) digest() string {
	sum := sha256.New()
	fmt.Fprintf(sum, "%q %q", p.Goal, p.Requirements)
	for _, t := range p.Tasks {
		fmt.Fprintf(sum, "%q %q", []string{t.Number, t.Title, t.Files, t.Action, t.DoneWhen}, t.Verify)
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// oneLine folds and cuts a text, without reading more of it than can be shown.
func oneLine(s string, limit int) string { return text.Clip(text.Line(text.Clip(s, 4*limit)), limit) }

// listed gives the first few items a line each, and counts the rest.
func listed[T any](bullet string, items []T, most, width int) string {
	var lines []string
	for _, item := range items[:min(most, len(items))] {
		lines = append(lines, bullet+oneLine(fmt.Sprint(item), width))
	}
	if len(items) > most {
		lines = append(lines, fmt.Sprintf("%s… and %d more", bullet, len(items)-most))
	}
	return strings.Join(lines, "\n")
}
