package land

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/workflow/focus"
	"ccmux/worktree"
)

// Check says, without running git, why a worktree has nothing that could be landed.
func Check(w worktree.Worktree) error {
	switch {
	case w.Prunable:
		return fmt.Errorf("%s is missing", text.Tilde(w.Path))
	case w.InProgress() != "":
		return fmt.Errorf("a %s is paused in it; finish or abort that first", w.InProgress())
	case w.Branch == "":
		return errors.New("it is on no branch; give it one with `git switch -c NAME`")
	case w.Head == "", w.Base == "":
		return errors.New("it has no commit yet")
	case w.Branch == BaseOf(w):
		return fmt.Errorf("%s is itself the base; choose a worktree that branched from it", w.Branch)
	}
	return nil
}

func (l *landing) checkSource(cfg config.Config, unevaluated bool) error {
	if err := Idle(cfg, l.source.Path); err != nil {
		return err
	}
	paths, err := uncommitted(l.source.Checkout, "all")
	if err != nil {
		return err
	}
	if _, err := focus.ReadPlan(l.source.Checkout); err == nil { // archiving it sees to these
		paths = slices.DeleteFunc(paths, focus.IsRecord)
	}
	if len(paths) > 0 {
		return fmt.Errorf("it has uncommitted changes (%s); commit or stash them first", text.Some(paths, 3))
	}
	if unevaluated {
		return nil
	}
	return focus.MayMerge(l.source.Checkout)
}

func (l *landing) checkHolder(cfg config.Config) error {
	if l.holder.Path == "" {
		return nil
	}
	where := fmt.Sprintf("%s's checkout, %s,", l.base, text.Tilde(l.holder.Path))
	if paused := l.holder.InProgress(); paused != "" {
		return fmt.Errorf("%s has a %s paused; finish or abort that first", where, paused)
	}
	if err := Idle(cfg, l.holder.Path); err != nil {
		return fmt.Errorf("%s is in use: %w", where, err)
	}
	paths, err := uncommitted(l.holder, "no")
	if err != nil {
		return fmt.Errorf("%s cannot be read: %w", where, err)
	} else if len(paths) > 0 {
		return fmt.Errorf("%s has uncommitted changes (%s); commit or stash them first", where, text.Some(paths, 3))
	}
	return nil
}

// foresee merges in memory, so that a conflict never reaches a checkout.
func (l *landing) foresee() error {
	run := l.source.Git()
	l.was, _ = l.source.Repo.BranchTip(l.base)
	if l.start = l.source.BaseHead; l.was != "" && l.was != l.start && !run.Contains(l.start, l.was) {
		l.start = l.was
	}
	outcomes, err := run.MergeTrees([]git.Pair{{Ours: l.start, Theirs: l.source.Head}})
	if err != nil {
		return err
	}
	merged := outcomes[0]
	if !merged.Clean {
		return fmt.Errorf("it conflicts with %s in %s, and nothing was changed; resolve that in the worktree with `%s`, then try again",
			l.base, text.Some(merged.Conflicts, 5), text.Quote("git", "merge", worktree.ShortRef(l.source.Base)))
	}
	l.tree = merged.Tree
	tree, err := run.Output("rev-parse", l.start+"^{tree}")
	if l.empty = run.Contains(l.start, l.source.Head) || l.method == BySquash && tree == merged.Tree; err != nil || l.empty {
		return err
	}
	if l.method == ByRebase {
		if err := refuseOverwriting(l.source.Checkout, l.start, merged.Tree); err != nil {
			return err
		}
	}
	if l.holder.Path == "" {
		return nil
	}
	return refuseOverwriting(l.holder, l.start, merged.Tree)
}

// Idle refuses a checkout in which an agent is in the middle of a turn, unless it is that agent that asks.
func Idle(cfg config.Config, path string) error {
	snapshot, err := session.Take(cfg)
	asker, _ := snapshot.Above(os.Getpid())
	for _, s := range snapshot.In(path) {
		if s.ID != asker.ID && (s.State == agent.Working || s.State == agent.Waiting) {
			return fmt.Errorf("%s is %s; let it finish its turn, or stop it", s, s.State)
		}
	}
	return errors.Join(err, snapshot.QuietElsewhere(path))
}
