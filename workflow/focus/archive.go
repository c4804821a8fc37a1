package focus

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"ccmux/internal/git"
	"ccmux/internal/store"
	"ccmux/internal/text"
)

const archivedEntry = "Archived"

// Archived says where a plan went.
type Archived struct {
	Entry
	// Copy holds the plan as it was written, outside the working tree.
	Copy string
}

// Archive commits the plan's requirements, verdict and commits to the journal,
// and deletes the plan. It gives ErrNoPlan where there is none. The caller may
// hold the repository's lock.
func Archive(c git.Checkout) (Archived, error) {
	if !inUse(c.Path) {
		return Archived{}, ErrNoPlan
	}
	unlock, err := lock(c)
	if err != nil {
		return Archived{}, err
	}
	defer unlock()
	s, err := ReadStatus(c)
	if err != nil {
		return Archived{}, err
	}
	entry, err := archiveEntry(c, s)
	if err != nil {
		return Archived{}, err
	}
	a := Archived{Copy: c.Repo.StatePath("plans", time.Now().Format("2006-01-02-150405.000")+journalSuffix(c))}
	if err := store.WriteFile(a.Copy, []byte(s.Plan.source)); err != nil {
		return a, err
	}
	if a.Entry, err = addToJournal(c, entry, "archive "+cmp.Or(s.Goal, "the plan")); err != nil {
		return a, errors.Join(err, os.Remove(a.Copy))
	}
	if err := errors.Join(os.Remove(pathIn(c, PlanFile)), os.RemoveAll(recordFile(c).Path)); err != nil {
		return a, err
	}
	return a, dropCommittedPlan(c)
}

// dropCommittedPlan keeps a plan that was committed by mistake from landing with the branch.
func dropCommittedPlan(c git.Checkout) error {
	if c.Git().Run("cat-file", "-e", "HEAD:"+PlanFile) != nil {
		return c.Git().Run("update-index", "--force-remove", "--", PlanFile)
	}
	return c.Git().Run("commit", "--quiet", "--only", "-m", ownCommits+"remove the archived plan", "--", PlanFile)
}

func archiveEntry(c git.Checkout, s Status) (string, error) {
	r, err := recordOf(c, s.Plan)
	if err != nil {
		return "", err
	}
	base, err := baseOf(c, s.Plan, r)
	if err != nil {
		return "", err
	}
	commits, err := commitsSince(c, base)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	fmt.Fprintf(&out, "## %s %s: %s\n\n- **Level:** %s\n- **Verdict:** %s\n\n### Requirements\n\n", archivedEntry, timestamp(time.Now()), s.Goal, cmp.Or(s.Level, "not given"), s.Explained())
	findings := map[string]string{}
	for _, f := range s.Last.Findings {
		if s.Verdict != Stale && s.Last.Plan == s.Plan.digest() {
			findings[f.ID] = " → " + cmp.Or(f.Lacks, "met")
		}
	}
	for _, req := range s.Plan.Requirements {
		fmt.Fprintf(&out, "- %s: %s%s\n", req.ID, req.Text, findings[req.ID])
	}
	out.WriteString("\n### Tasks and commits\n\n")
	byTask, others := commitsByTask(s.Plan.Tasks, commits)
	for _, t := range s.Plan.Tasks {
		tick := " "
		if t.Done {
			tick = "x"
		}
		fmt.Fprintf(&out, "- [%s] %s → %s\n", tick, t, cmp.Or(nameCommits(byTask[t.Number]), "no commit has its message"))
	}
	if len(others) > 0 {
		fmt.Fprintf(&out, "- Other commits: %s\n", nameCommits(others))
	}
	return out.String(), nil
}

func nameCommits(commits []commit) string {
	var names []string
	for _, made := range commits {
		names = append(names, made.id+" "+made.subject)
	}
	return strings.Join(names, "; ")
}

// Explained is the verdict in words, with its time.
func (s Status) Explained() string {
	switch s.Verdict {
	case "":
		return "not evaluated"
	case Stale:
		return fmt.Sprintf("%s (the files or the plan have changed since the evaluation of %s)", Stale, timestamp(s.Last.At))
	}
	return fmt.Sprintf("%s (%s)", s.Verdict, timestamp(s.Last.At))
}

// IsRecord reports whether a path in a checkout is one that Archive commits, deletes or ignores.
func IsRecord(path string) bool {
	return path == PlanFile || path == LogFile || path == memoryFile || text.Within(path, journalDir)
}
