package task

import (
	"slices"

	"ccmux/agent/session"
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
