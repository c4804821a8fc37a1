// Package land brings branches together: it commits a checkout's work, merges
// with an agent's help where git alone cannot, lands a worktree's branch on its
// base, and foresees which merges would conflict.
package land

import (
	"errors"
	"fmt"
	"slices"
	"strings"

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
