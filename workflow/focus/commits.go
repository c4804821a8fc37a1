package focus

import (
	"slices"
	"strconv"
	"strings"

	"ccmux/internal/git"
	"ccmux/worktree"
)

type commit struct{ id, parent, subject string }

// searchedCommits is how far back a task's commit is looked for.
const searchedCommits = 2000

// commitsSince lists the commits after base, newest first.
func commitsSince(c git.Checkout, base string) ([]commit, error) {
	if head(c) == "" {
		return nil, nil
	}
	if base != "" {
		base += ".."
	}
	lines, err := c.Git().Lines("rev-list", "--no-merges", "--no-commit-header", "--format=%h%x00%P%x00%s", "-n", strconv.Itoa(searchedCommits), base+"HEAD", "--")
	var commits []commit
	for _, line := range lines {
		if fields := strings.SplitN(line, "\x00", 3); len(fields) == 3 {
			commits = append(commits, commit{fields[0], fields[1], fields[2]})
		}
	}
	return commits, err
}

// commitsByTask gives each commit to the tasks whose Commit message is its
// subject, or failing that is in it, or whose name is.
func commitsByTask(tasks []Task, commits []commit) (byTask map[string][]commit, others []commit) {
	byTask = map[string][]commit{}
	messages := make([]string, len(tasks))
	for i, t := range tasks {
		messages[i] = " " + words(t.Commit) + " "
	}
	for _, made := range slices.Backward(commits) {
		subject := " " + words(made.subject) + " "
		exact, taken := slices.Contains(messages, subject), false
		if strings.HasPrefix(made.subject, ownCommits) {
			continue
		}
		for i, t := range tasks {
			if messages[i] != "  " && messages[i] == subject ||
				!exact && (strings.Contains(subject, messages[i]) || strings.Contains(subject, " task "+t.Number+" ")) {
				byTask[t.Number], taken = append(byTask[t.Number], made), true
			}
		}
		if !taken {
			others = append(others, made)
		}
	}
	return byTask, others
}

// baseOf finds the commit that a plan's work began from: where its branch left
// its base or, on the default branch, where the plan was first checked or
// its first task committed. It is empty for work that began with the repository.
func baseOf(c git.Checkout, plan Plan, r record) (string, error) {
	trunk, err := worktree.DefaultBranch(c.Repo)
	tip := head(c)
	if err != nil || tip == "" {
		return "", err
	}
	for _, from := range []string{worktree.CutFrom(c), trunk.Ref} {
		if from == "" || c.Branch() == trunk.Name {
			continue
		}
		if base, err := c.Git().MergeBase(from, "HEAD"); err == nil && base != tip {
			return base, nil
		}
	}
	base := tip
	if r.Start != "" {
		if start, err := c.Git().MergeBase(r.Start, "HEAD"); err == nil {
			base = start
		}
	}
	// The plan may have been checked late. A task with a commit since then has none before.
	since, err := commitsSince(c, base)
	if err != nil {
		return "", err
	}
	if found, _ := commitsByTask(plan.Tasks[:min(1, len(plan.Tasks))], since); len(found) > 0 {
		return base, nil
	}
	all, err := commitsSince(c, "")
	for _, made := range all {
		if len(plan.Tasks) > 0 && words(made.subject) == words(plan.Tasks[0].Commit) {
			return made.parent, nil
		}
	}
	return base, err
}
