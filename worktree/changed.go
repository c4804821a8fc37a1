package worktree

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"ccmux/internal/git"
	"ccmux/internal/text"
)

// Span is how much of a checkout's work to look at.
type Span string

// The values read well before "changes".
const (
	Uncommitted Span = "uncommitted"
	Staged      Span = "staged"
	// SinceBase is the branch's commits and what is uncommitted.
	SinceBase Span = "branch"
)

// ChangedFiles lists the changed files that can be opened, from the checkout's
// top, and counts the rest: deleted files and submodules.
func ChangedFiles(c git.Checkout, span Span) (files []string, others int, err error) {
	diff := []string{"diff", "-z", "--name-only", "--no-relative"}
	queries := [][]string{slices.Concat(diff, []string{"--cached"})}
	if span != Staged {
		queries = append(queries, diff, []string{"ls-files", "-z", "--others", "--exclude-standard"})
	}
	if span == SinceBase {
		fork, err := forkPoint(c)
		if err != nil {
			return nil, 0, err
		}
		queries = append(queries, slices.Concat(diff, []string{fork, "--"}))
	}
	var changed []string
	for _, query := range queries {
		paths, err := c.Git().Fields(query...)
		if err != nil {
			return nil, 0, err
		}
		changed = append(changed, paths...)
	}
	slices.Sort(changed)
	for _, path := range slices.Compact(changed) {
		if info, err := os.Stat(filepath.Join(c.Path, path)); err == nil && info.Mode().IsRegular() {
			files = append(files, path)
		} else if !IsSetupLink(c, path) {
			others++
		}
	}
	return files, others, nil
}

// forkPoint is the commit at which a checkout's branch left its base.
func forkPoint(c git.Checkout) (string, error) {
	all, err := List(c.Repo)
	if err != nil {
		return "", err
	}
	at := slices.IndexFunc(all, func(w Worktree) bool { return w.Path == c.Path })
	if at < 0 || all[at].Base == "" {
		return "", fmt.Errorf("%s has no base branch to compare with; leave out --branch", text.Tilde(c.Path))
	}
	fork, err := c.Git().MergeBase(all[at].Base, "HEAD")
	if git.SaidNo(err) {
		return "", fmt.Errorf("this branch shares no history with %s", ShortRef(all[at].Base))
	}
	return fork, err
}
