package main

import (
	"ccmux/agent"
	"ccmux/prune"
)

type candidateJSON struct {
	Repo          string       `json:"repo"`
	Path          string       `json:"path"`
	Branch        string       `json:"branch"`
	Reason        prune.Reason `json:"reason"`
	PR            int          `json:"pr,omitempty"`
	Dirty         bool         `json:"dirty"`
	DeletesBranch bool         `json:"deletesBranch"`
	Ignored       []string     `json:"ignored"`
	Panes         []string     `json:"panes"`
}

type skippedJSON struct {
	Repo   string `json:"repo"`
	Path   string `json:"path"`
	Branch string `json:"branch"`
	Why    string `json:"why"`
}

func (o pruneOptions) printJSON(proposal prune.Proposal) error {
	out := struct {
		Candidates []candidateJSON `json:"candidates"`
		Skipped    []skippedJSON   `json:"skipped"`
		State      []string        `json:"state,omitzero"`
	}{Candidates: []candidateJSON{}, Skipped: []skippedJSON{}}
	for _, c := range proposal.Candidates {
		row := candidateJSON{
			Repo: c.Worktree.Repo.Root(), Path: c.Worktree.Path, Branch: c.Worktree.Branch, Reason: c.Finished, PR: c.PR,
			Dirty: c.Dirty(), DeletesBranch: c.DeleteBranch, Ignored: c.IgnoredPaths(), Panes: []string{},
		}
		for _, pane := range c.Panes {
			row.Panes = append(row.Panes, pane.ID)
		}
		out.Candidates = append(out.Candidates, row)
	}
	for _, s := range proposal.Skipped {
		out.Skipped = append(out.Skipped, skippedJSON{Repo: s.Worktree.Repo.Root(), Path: s.Worktree.Path, Branch: s.Worktree.Branch, Why: s.Why})
	}
	if o.state {
		forgotten, err := agent.SweepProjects(true)
		if err != nil {
			return err
		}
		out.State = append([]string{}, forgotten.Dirs...)
	}
	return printJSON(out)
}
