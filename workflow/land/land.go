// Package land brings branches together: it commits a checkout's work, merges
// with an agent's help where git alone cannot, lands a worktree's branch on its
// base, and foresees which merges would conflict.
package land

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/prune"
	"ccmux/workflow/focus"
	"ccmux/worktree"
)

// Method is how a branch's commits reach its base.
type Method string

// The methods.
const (
	ByMerge  Method = "merge"
	BySquash Method = "squash"
	ByRebase Method = "rebase"
)

// Request asks for a worktree's branch to be landed on its base.
type Request struct {
	Worktree worktree.Worktree
	Method   Method
	// Unevaluated lands a worktree whose Focus plan has no current PASS.
	Unevaluated bool
}

// Landed is a branch whose work is now on its base.
type Landed struct {
	// Worktree is as it stands afterwards.
	Worktree worktree.Worktree
	Method   Method
	Base     string
	// Commits counts those that were landed. It is 0 if the base had them already.
	Commits int
	Tip     string
	// Plan is where its Focus plan went, if it had one.
	Plan focus.Archived
}

// String says what happened, a line for each thing.
func (l Landed) String() string {
	verb := map[Method]string{ByMerge: "Merged %s into %s", BySquash: "Squashed %s into %s", ByRebase: "Rebased %s onto %s"}[l.Method]
	said := fmt.Sprintf(verb+" (%s); %[2]s is at %.7[4]s.", l.Worktree.Name, l.Base, text.Count(l.Commits, "commit"), l.Tip)
	if l.Commits == 0 {
		said = fmt.Sprintf("%s already has all of %s.", l.Base, l.Worktree.Name)
	}
	if l.Plan.Copy != "" {
		said = "Archived its plan in " + l.Plan.File + ".\n" + said
	}
	return said
}

// Removal inspects the worktree for the gate, with its branch and its idle agents.
func (l Landed) Removal(cfg config.Config) (prune.Inspection, error) {
	snapshot, err := session.Take(cfg)
	if err != nil {
		return prune.Inspection{}, err
	}
	return prune.Inspect(cfg, prune.Removal{Worktree: l.Worktree, Reason: "landed on " + l.Base, DeleteBranch: true, Stop: snapshot.In(l.Worktree.Path)})
}

// Land puts a worktree's branch on its base, and brings the base's checkout
// along. Whatever it can refuse, it refuses before anything has changed.
func Land(cfg config.Config, r Request) (Landed, error) {
	unlock, err := r.Worktree.Repo.Lock()
	if err != nil {
		return Landed{}, err
	}
	defer unlock()
	l, err := prepare(cfg, r)
	if err != nil {
		return Landed{}, fmt.Errorf("%s was not merged: %w", r.Worktree.Name, err)
	}
	landed := Landed{Method: r.Method, Base: l.base}
	if landed.Plan, err = focus.Archive(l.source.Checkout); err == nil {
		l, err = prepare(cfg, r) // the archive is a commit of its own
	}
	if err == nil || errors.Is(err, focus.ErrNoPlan) {
		landed.Commits, landed.Tip, err = l.land()
	}
	if err != nil {
		if landed.Plan.Text != "" {
			err = fmt.Errorf("%w\nIts plan had been archived; a copy is in %s", err, text.Tilde(landed.Plan.Copy))
		}
		return Landed{}, fmt.Errorf("%s was not merged: %w", r.Worktree.Name, err)
	}
	landed.Worktree = l.source
	return landed, nil
}

// landing is a Request that has been checked.
type landing struct {
	method Method
	source worktree.Worktree
	// base is the local branch, was its commit, and holder its checkout. The last two may be empty.
	base, was string
	holder    git.Checkout
	// start is what the work goes on top of: was, or the remote's commit where was merely trails it.
	start string
	// tree is what the merge comes to.
	tree string
	// empty means that landing would change no file and bring no commit worth having.
	empty bool
	// fork means a stranger's work, among which a hook could find the program to run.
	fork bool
}

func prepare(cfg config.Config, r Request) (*landing, error) {
	all, err := worktree.List(r.Worktree.Repo)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(all, func(w worktree.Worktree) bool { return w.Path == r.Worktree.Path })
	if at < 0 {
		return nil, errors.New("it is no longer a worktree")
	}
	l := &landing{method: r.Method, source: all[at], base: BaseOf(all[at])}
	if err := Check(l.source); err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(all, func(w worktree.Worktree) bool { return w.Branch == l.base }); at >= 0 {
		l.holder = all[at].Checkout
	}
	if err := l.checkSource(cfg, r.Unevaluated); err != nil {
		return nil, err
	}
	if err := l.checkHolder(cfg); err != nil {
		return nil, err
	}
	if l.fork, err = worktree.BuiltOnFork(l.source.Repo, l.source.Checkout, l.source.Head); err != nil {
		return nil, err
	}
	return l, l.foresee()
}

// BaseOf names the local branch that a worktree lands on.
func BaseOf(w worktree.Worktree) string {
	name := worktree.ShortRef(w.Base)
	if strings.HasPrefix(w.Base, "refs/remotes/") {
		_, name, _ = strings.Cut(name, "/")
	}
	return name
}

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
