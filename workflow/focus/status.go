package focus

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"ccmux/internal/git"
	"ccmux/internal/store"
)

// Verdict is what the last evaluation said. It is empty before the first.
type Verdict string

const (
	Pass    Verdict = "PASS"
	Changes Verdict = "CHANGES"
	Fail    Verdict = "FAIL"
	// Stale is a PASS for files, or a plan, that have changed since.
	Stale Verdict = "STALE"
)

// Evaluation is the record of one run of the evaluator.
type Evaluation struct {
	Verdict  Verdict   `json:"verdict"`
	Findings []Finding `json:"findings"`
	// Overruled says why the verdict is not the evaluator's own.
	Overruled string    `json:"overruled,omitempty"`
	At        time.Time `json:"at"`
	// Tree and Plan name what was judged.
	Tree string `json:"tree"`
	Plan string `json:"plan"`
}

// Finding is the evaluator's word on one requirement.
type Finding struct {
	ID string `json:"id"`
	// Lacks is empty for a requirement that is met.
	Lacks    string `json:"lacks,omitempty"`
	Evidence string `json:"evidence"`
}

func (f Finding) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s is %s: %s", f.ID, cmp.Or(f.Lacks, "met"), f.Evidence), ": ")
}

// Unmet lists the findings that call for more work.
func (e Evaluation) Unmet() []Finding {
	return slices.DeleteFunc(slices.Clone(e.Findings), func(f Finding) bool { return f.Lacks == "" })
}

// record is what Focus remembers of a checkout's plan.
type record struct {
	Goal string `json:"goal"`
	// Start is the commit on which the plan was first checked.
	Start string     `json:"start,omitempty"`
	Last  Evaluation `json:"last,omitzero"`
}

func recordFile(c git.Checkout) store.File[record] {
	return store.File[record]{Path: statePath(c, "plan.json"), Version: 1}
}

// recordOf forgets a plan with another goal, which was replaced without being archived.
func recordOf(c git.Checkout, plan Plan) (record, error) {
	r, err := recordFile(c).Load()
	if r.Goal != plan.Goal {
		r = record{Goal: plan.Goal}
	}
	return r, err
}

// Status is how far a checkout's plan has come.
type Status struct {
	Goal    string  `json:"goal"`
	Level   string  `json:"level"`
	Done    int     `json:"done"`
	Total   int     `json:"total"`
	Current string  `json:"current"`
	Verdict Verdict `json:"verdict"`

	Plan Plan       `json:"-"`
	Last Evaluation `json:"-"`
}

// Glance is ReadStatus without running git: a PASS in it may have gone stale.
func Glance(c git.Checkout) (Status, error) {
	plan, err := ReadPlan(c)
	if err != nil {
		return Status{}, err
	}
	r, err := recordOf(c, plan)
	open := plan.Open()
	s := Status{Goal: plan.Goal, Level: plan.Level, Done: len(plan.Tasks) - len(open), Total: len(plan.Tasks), Verdict: r.Last.Verdict, Plan: plan, Last: r.Last}
	if len(open) > 0 {
		s.Current = open[0].String()
	}
	if s.Verdict == Pass && (r.Last.Plan != plan.digest() || len(plan.Problems) > 0) {
		s.Verdict = Stale
	}
	return s, err
}

// ReadStatus gives ErrNoPlan where there is none. It runs git only to confirm a PASS.
func ReadStatus(c git.Checkout) (Status, error) {
	s, err := Glance(c)
	if err != nil || s.Verdict != Pass {
		return s, err
	}
	tree, err := currentTree(c)
	if err != nil {
		return Status{}, fmt.Errorf("compare the files with those that passed: %w", err)
	}
	if tree != s.Last.Tree {
		s.Verdict = Stale
	}
	return s, nil
}

// Check reads a plan that is ready to be carried out, and notes the commit that it starts from.
func Check(c git.Checkout) (Plan, error) {
	plan, err := ReadPlan(c)
	if err != nil {
		return plan, err
	}
	if err := errors.Join(ignoreWorkingFiles(c), plan.Err()); err != nil {
		return plan, err
	}
	return plan, recordFile(c).Update(func(r *record) error {
		if r.Goal != plan.Goal {
			*r = record{Goal: plan.Goal}
		}
		if r.Start == "" {
			r.Start = head(c)
		}
		return nil
	})
}

// head is empty before the first commit.
func head(c git.Checkout) string {
	commit, _ := c.HeadCommit()
	return commit
}

// MayMerge is nil for a checkout with no plan, or with a PASS for its files
// as they now are on disk, committed or not.
func MayMerge(c git.Checkout) error {
	s, err := ReadStatus(c)
	why := "its plan's verdict is " + string(s.Verdict)
	switch {
	case errors.Is(err, ErrNoPlan), err == nil && s.Verdict == Pass:
		return nil
	case err != nil:
		return err
	case s.Verdict == "":
		why = "its plan has not been evaluated"
	case s.Verdict == Stale:
		why = "its PASS is stale, since the files or the plan have changed"
	}
	return fmt.Errorf("%s; run `ccmux focus evaluate` there, or merge with --unevaluated", why)
}

// Stamp changes whenever a checkout's plan or its verdict is written. It is zero where there is no plan.
type Stamp struct{ plan, size, verdict int64 }

// StampOf reads no file, so a screen can ask it for every row.
func StampOf(c git.Checkout) (stamp Stamp) {
	if plan, err := os.Stat(pathIn(c, PlanFile)); err == nil && c.Path != "" {
		stamp.plan, stamp.size = plan.ModTime().UnixNano(), plan.Size()
		if verdict, err := os.Stat(recordFile(c).Path); err == nil {
			stamp.verdict = verdict.ModTime().UnixNano()
		}
	}
	return stamp
}
