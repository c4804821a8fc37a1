package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/prune"
	"ccmux/worktree"
)

// listProposal prints what is kept and why, and then the numbered list that pickCandidates asks about.
func listProposal(p prune.Proposal) {
	label := worktreeLabeller(p)
	if len(p.Skipped) > 0 {
		sayf("Keeping %s:", text.Count(len(p.Skipped), "worktree"))
		listSkipped(p.Skipped, label)
	}
	if len(p.Candidates) == 0 {
		sayf("Nothing to prune.")
		return
	}
	sayf("Removable:")
	var rows [][]string
	for i, c := range p.Candidates {
		remarks := append([]string{c.Reason}, c.Remarks()...)
		if c.Dirty() {
			remarks = append(remarks, c.Summary())
		}
		if ignored := c.IgnoredPaths(); len(ignored) > 0 {
			remarks = append(remarks, "ignored: "+text.Some(ignored, 2))
		}
		rows = append(rows, []string{strconv.Itoa(i + 1), label(c.Worktree), strings.Join(remarks, " · ")})
	}
	printTable(rows)
}

// listSkipped gives a cause that many share, such as an outage, only once.
func listSkipped(skipped []prune.Skipped, label func(worktree.Worktree) string) {
	var rows [][]string
	var causes []string
	for _, s := range skipped {
		why := s.Why
		if brief, _, cut := strings.Cut(why, ": "); cut && s.Kind == prune.Unknown {
			if why = brief; !slices.Contains(causes, s.Why) {
				causes = append(causes, s.Why)
			}
		}
		rows = append(rows, []string{"-", label(s.Worktree), why})
	}
	printTable(rows)
	for _, cause := range causes {
		sayf("%s", cause)
	}
}

// worktreeLabeller names the repository only where there are several.
func worktreeLabeller(p prune.Proposal) func(worktree.Worktree) string {
	repos := map[git.Repo]bool{}
	for _, c := range p.Candidates {
		repos[c.Worktree.Repo] = true
	}
	for _, s := range p.Skipped {
		repos[s.Worktree.Repo] = true
	}
	return func(wt worktree.Worktree) string {
		if len(repos) > 1 {
			return wt.Repo.Name() + ": " + wt.Name
		}
		return wt.Name
	}
}

// previewCandidates is a dry run's account of all that each removal would take.
func previewCandidates(candidates []prune.Candidate) {
	var all []prune.Inspection
	for _, c := range candidates {
		all = append(all, c.Inspection)
	}
	sayf("\nDry run. Picking them all would do this:\n%s", strings.Join(prune.Confirmation(all), "\n"))
}

// pickCandidates asks which of the listed candidates go, and about each dirty one again.
func pickCandidates(candidates []prune.Candidate) ([]prune.Inspection, error) {
	numbers, err := askNumbers(len(candidates))
	if err != nil {
		return nil, err
	}
	var picked []prune.Inspection
	for _, number := range numbers {
		in := candidates[number-1].Inspection
		if in.Dirty() {
			in.AllowDirty, err = confirm(fmt.Sprintf("%s has uncommitted work (%s). Remove it anyway?", text.Line(in.Worktree.Name), in.Summary()))
			if err != nil {
				return nil, err
			}
		}
		if !in.Dirty() || in.AllowDirty {
			picked = append(picked, in)
		}
	}
	return picked, nil
}

func askNumbers(count int) ([]int, error) {
	for {
		answer, err := ask("Prune which? (1,3-4, a for all, empty to cancel)")
		if err != nil {
			return nil, err
		}
		numbers, err := parseNumbers(answer, count)
		if err == nil {
			return numbers, nil
		}
		notef("%v", err)
	}
}

// parseNumbers reads "1,3-4" or "a" into numbers from 1 to count, each once and in order.
func parseNumbers(answer string, count int) ([]int, error) {
	answer = strings.NewReplacer(" - ", "-", " -", "-", "- ", "-").Replace(strings.Join(strings.Fields(strings.ToLower(answer)), " "))
	if answer == "a" || answer == "all" {
		answer = fmt.Sprintf("1-%d", count)
	}
	var numbers []int
	for part := range strings.FieldsSeq(strings.ReplaceAll(answer, ",", " ")) {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.Atoi(from)
		last, lastErr := strconv.Atoi(to)
		switch {
		case firstErr != nil || lastErr != nil || first > last:
			return nil, fmt.Errorf("%q is neither a number nor a range such as 3-4", part)
		case first < 1 || last > count:
			return nil, fmt.Errorf("%s is not on the list, which goes from 1 to %d", part, count)
		}
		for number := first; number <= last; number++ {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers), nil
}
