package flow

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"ccmux/agent/job"
	"ccmux/internal/git"
	"ccmux/internal/proc"
	"ccmux/worktree"
)

// replace puts the reworded commit in the old one's place, provided that only
// leaves stand on it and nothing has been built on it. No file and no index changes.
func (f Flow) replace(g *Graph, old, reworded string) error {
	leafBranches := map[string]bool{}
	for _, n := range g.leaves() {
		if slices.ContainsFunc(n.Inputs, func(in Input) bool { return in.Commit == old }) {
			return fmt.Errorf("it is being merged into %s", n.ID)
		}
		if c, there := f.checkoutAt(n.Path); there && c.InProgress() == "" {
			leafBranches["refs/heads/"+c.Branch()] = true
		}
	}
	if err := f.refuseInUse(old); err != nil {
		return err
	}
	run := f.Here.Repo.Git()
	holders, err := run.Lines("for-each-ref", "--contains", old, "--format=%(refname) %(objectname)")
	if err != nil {
		return err
	}
	slices.Reverse(holders) // that it was pushed is the better reason to give
	var moves strings.Builder
	for _, holder := range holders {
		switch ref, tip, _ := strings.Cut(holder, " "); {
		case strings.HasPrefix(ref, "refs/remotes/"):
			return errors.New("it has been pushed")
		case ref == "refs/stash": // it applies to the same files as before
		case strings.HasPrefix(ref, "refs/ccmux/") && !strings.HasPrefix(ref, keptRefs):
			return errors.New("a worktree that was removed would come back on it")
		case tip != old:
			return errors.New("it is no longer the tip")
		case leafBranches[ref]:
			fmt.Fprintln(&moves, "update", ref, reworded, old)
		case ref != keptRefs+old:
			return fmt.Errorf("%s points at it", strings.TrimPrefix(ref, "refs/heads/"))
		}
	}
	if moves.Len() == 0 {
		return errors.New("it is no longer the tip")
	}
	// The old commit stays kept until the graph has been saved.
	fmt.Fprintln(&moves, "update", keptRefs+reworded, reworded)
	if err := run.Input(moves.String()).Run("update-ref", "-m", "ccmux flow: reword", "--stdin"); err != nil {
		return err
	}
	for _, n := range g.Nodes {
		for _, commit := range []*string{&n.Base, &n.Commit} {
			if *commit == old {
				*commit = reworded
			}
		}
	}
	return nil
}

// refuseInUse looks for uses of a commit that no ref shows yet.
func (f Flow) refuseInUse(commit string) error {
	all, err := worktree.List(f.Here.Repo)
	if err != nil {
		return err
	}
	for _, w := range all {
		switch {
		case w.Prunable:
		case (w.Branch == "" || w.InProgress() != "") && w.Git().Contains("HEAD", commit),
			w.InProgress() == "merge" && w.Git().Contains("MERGE_HEAD", commit):
			return fmt.Errorf("%s has it on no branch, or in the middle of a git operation", w.Name)
		}
	}
	if verb := gitAtWork(all); verb != "" {
		return fmt.Errorf("a git %s was under way", verb)
	}
	return nil
}

// holdingVerbs read a branch, and may act on it long after, as when an editor or a pre-push hook comes between.
var holdingVerbs = []string{"commit", "push", "pull", "merge", "rebase", "cherry-pick", "revert", "am", "tag"}

// gitAtWork names such a command, if one is running in a worktree. Were its branch moved, a
// commit would fail and a push would publish what the branch no longer has.
func gitAtWork(all []worktree.Worktree) string {
	table, _ := proc.List()
	for _, p := range table.All() {
		if p.Name != "git" {
			continue
		}
		argv := p.Argv()
		cwd, _ := p.Cwd() // git moves to the top of its tree
		if verb := git.Verb(argv[min(1, len(argv)):]); slices.Contains(holdingVerbs, verb) && slices.ContainsFunc(all, func(w worktree.Worktree) bool { return w.Path == cwd }) {
			return verb
		}
	}
	return ""
}

// awaitGit lets such a command end, since it may well fail or be given up.
func (r *runner) awaitGit() {
	all, _ := worktree.List(r.Here.Repo)
	verb := gitAtWork(all)
	if verb != "" {
		fmt.Fprintf(r.log, "Waiting for a git %s to end.\n", verb)
	}
	for end := time.Now().Add(job.Deadline(r.Config)); verb != "" && time.Now().Before(end); verb = gitAtWork(all) {
		time.Sleep(500 * time.Millisecond)
	}
}
