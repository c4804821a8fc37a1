package task

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"ccmux/agent/session"
	"ccmux/internal/git"
	"ccmux/internal/github"
	"ccmux/prune"
	"ccmux/worktree"
)

// Requests are prune's, limited to the worktrees of these tasks. They lack their settings.
func Requests(tasks []Task, snapshot session.Snapshot, endIdle bool) []prune.Request {
	var requests []prune.Request
	paths := byWorktree(tasks)
	for _, t := range tasks {
		if t.HasWorktree() && !slices.ContainsFunc(requests, func(r prune.Request) bool { return r.Repo == t.Repo }) {
			requests = append(requests, prune.Request{Repo: t.Repo, Sessions: snapshot, EndIdle: endIdle,
				Only: func(wt worktree.Worktree) bool { return paths[wt.Path].Name != "" }})
		}
	}
	return requests
}

// Accompany makes the removal of each candidate from Requests the end of its task as well.
func Accompany(tasks []Task, candidates []prune.Candidate) error {
	paths := byWorktree(tasks)
	for i := range candidates {
		if err := paths[candidates[i].Worktree.Path].accompany(&candidates[i].Removal); err != nil {
			return err
		}
	}
	return nil
}

// RemoteReminders says of each remote task how its pull request stands and how to
// end it. gc leaves that to done, since nothing on another machine can be undone.
func RemoteReminders(tasks []Task) (lines []string) {
	byRepo := map[git.Repo][]github.Branch{}
	tasks = slices.DeleteFunc(slices.Clone(tasks), func(t Task) bool { return !t.IsRemote() })
	for _, t := range tasks {
		byRepo[t.Repo] = append(byRepo[t.Repo], github.Branch{Name: t.Branch})
	}
	answers := map[git.Repo]github.Answers{}
	for repo, branches := range byRepo {
		if project, err := github.Resolve(repo); err == nil {
			answers[repo] = project.PRsFor(context.Background(), branches)
		}
	}
	for _, t := range tasks {
		line := t.Name + " runs on " + cmp.Or(t.Remote.Host, t.Remote.Provider)
		if prs := answers[t.Repo].Branches[t.Branch].PRs; len(prs) > 0 {
			line += fmt.Sprintf(", and its PR #%d is %s", prs[0].Number, prs[0].State)
		}
		lines = append(lines, fmt.Sprintf("%s; only `%s` ends it", line, t.command("done")))
	}
	return lines
}

func byWorktree(tasks []Task) map[string]Task {
	paths := map[string]Task{}
	for _, t := range tasks {
		if t.GitDir != "" {
			paths[t.Path] = t
		}
	}
	return paths
}

// Unattended keeps back the candidates that somebody would have to be asked about.
func Unattended(p prune.Proposal) prune.Proposal {
	candidates := p.Candidates
	p.Candidates = nil
	for _, c := range candidates {
		c.Unattended = true
		if why := c.Refusal(); why != "" {
			p.Skipped = append(p.Skipped, prune.Skipped{Worktree: c.Worktree, Kind: prune.Held, Why: why})
		} else {
			p.Candidates = append(p.Candidates, c)
		}
	}
	return p
}
