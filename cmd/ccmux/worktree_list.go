package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ccmux/agent/session"
	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/worktree"
)

func init() { worktreeCommands = append(worktreeCommands, worktreeListCommand) }

func worktreeListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List worktrees with their branch, uncommitted work and agents",
		Long: "List the worktrees of this repository, of those with a session and of those that ccmux\n" +
			"has made a worktree in. Ahead and behind are against the upstream, or else the base.",
		Example: `  ccmux worktree list --repo .
  ccmux worktree list --json | jq -r '.[] | select(.modified > 0) | .path'`,
		RunE: func(*cobra.Command, []string) error {
			_, snapshot, err := takeSessions()
			if err != nil {
				return err
			}
			checkout, err := optionalCheckout()
			if err != nil {
				return err
			}
			repos, err := reposInScope(snapshot, checkout.Repo)
			if err != nil {
				return err
			}
			listed, err := listWorktrees(snapshot, repos)
			if asJSON {
				return cmp.Or(printJSON(listed), err)
			}
			printWorktrees(listed, len(repos) > 1)
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// listedWorktree has null for a count that is not known.
type listedWorktree struct {
	Repo       string         `json:"repo"`
	Name       string         `json:"name"`
	Path       string         `json:"path"`
	Branch     string         `json:"branch"`
	Head       string         `json:"head"`
	Main       bool           `json:"main"`
	Upstream   string         `json:"upstream"`
	Gone       bool           `json:"upstreamGone"`
	Base       string         `json:"base"`
	Ahead      *int           `json:"ahead"`
	Behind     *int           `json:"behind"`
	Staged     *int           `json:"staged"`
	Modified   *int           `json:"modified"`
	Untracked  *int           `json:"untracked"`
	Locked     bool           `json:"locked"`
	LockReason string         `json:"lockReason"`
	Missing    bool           `json:"missing"`
	Changed    time.Time      `json:"changed,omitzero"`
	Sessions   []shownSession `json:"sessions"`
	Error      string         `json:"error,omitempty"`

	row []string
}

// listWorktrees goes on past a repository that cannot be read.
func listWorktrees(snapshot session.Snapshot, repos []git.Repo) ([]listedWorktree, error) {
	listed := []listedWorktree{}
	var failures []error
	for _, repo := range repos {
		worktrees, err := worktree.List(repo)
		checkouts := slices.Clone(worktrees)
		counted := make(chan error)
		go func() { counted <- worktree.CountAgainstBases(repo, worktrees) }()
		changes, unread := make([]worktree.Changes, len(worktrees)), make([]error, len(worktrees))
		worktree.Each(checkouts, func(i int, w worktree.Worktree) { changes[i], unread[i] = worktree.Status(w.Checkout) })
		if err := errors.Join(err, <-counted); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", text.Tilde(repo.Root()), err))
		}
		for i, w := range worktrees {
			listed = append(listed, describeWorktree(w, changes[i], unread[i], snapshot.In(w.Path)))
		}
	}
	return listed, errors.Join(failures...)
}

func describeWorktree(w worktree.Worktree, changes worktree.Changes, unread error, sessions []session.Session) listedWorktree {
	l := listedWorktree{
		Repo: w.Repo.Root(), Name: w.Name, Path: w.Path, Branch: w.Branch, Head: w.Head, Main: w.Main,
		Upstream: worktree.ShortRef(w.Upstream), Gone: w.Gone, Base: worktree.ShortRef(w.Base),
		Locked: w.Locked, LockReason: w.LockReason, Missing: w.Prunable, Changed: w.Changed.UTC(), Sessions: shownSessions(sessions),
	}
	if w.Counted {
		l.Ahead, l.Behind = &w.Ahead, &w.Behind
	}
	state := changes.String()
	if unread == nil {
		l.Staged, l.Modified, l.Untracked = &changes.Staged, &changes.Modified, &changes.Untracked
	} else if l.Error, state = unread.Error(), "status unknown"; w.Prunable {
		state = "missing"
	}
	l.row = []string{w.Repo.Name(), nameAndBranch(w), w.Distance(), state, agentsAndStates(sessions), marks(w), text.Age(w.Changed)}
	return l
}

// agentsAndStates gives "claude waiting, claude idle ×3".
func agentsAndStates(sessions []session.Session) string {
	var kinds []string
	counts := map[string]int{}
	for _, s := range sessions {
		kind := s.Agent.Name + " " + s.Word()
		if counts[kind]++; counts[kind] == 1 {
			kinds = append(kinds, kind)
		}
	}
	for i, kind := range kinds {
		if counts[kind] > 1 {
			kinds[i] = fmt.Sprintf("%s ×%d", kind, counts[kind])
		}
	}
	return strings.Join(kinds, ", ")
}

func nameAndBranch(w worktree.Worktree) string {
	name := w.Name
	if w.Main {
		name = "⌂ " + name
	}
	if w.Branch == w.Name {
		return name
	}
	return name + " (" + cmp.Or(w.Branch, "detached") + ")"
}

func marks(w worktree.Worktree) string {
	var words []string
	if w.Locked {
		words = append(words, "locked")
	}
	if w.Gone {
		words = append(words, "upstream gone")
	}
	return strings.Join(words, ", ")
}

func printWorktrees(listed []listedWorktree, severalRepos bool) {
	if len(listed) == 0 {
		notef("There is no worktree to list. Run this in a repository, or make one with `ccmux spawn --worktree`.")
	}
	var rows [][]string
	for _, l := range listed {
		if !severalRepos {
			l.row[0] = ""
		}
		rows = append(rows, l.row)
		if l.Error != "" && !l.Missing {
			notef("%s: %s", l.Name, l.Error)
		}
	}
	printTable(rows)
}
