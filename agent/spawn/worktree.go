package spawn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/worktree"
)

// Worktree asks for the agent to run in a worktree of its own.
type Worktree struct {
	// Name is derived, if it is empty, from a fork's branch or else the prompt.
	Name string
	// These are as in worktree.Spec.
	Branch, Base   string
	Derived, Fresh bool
	// WithChanges moves the uncommitted work of the request's checkout into the worktree, which must be new.
	WithChanges bool
	Untracked   worktree.Untracked
	// Make takes the place of worktree.Create, under the repository's lock.
	// What it makes is never rolled back.
	Make func(worktree.Spec) (worktree.Created, error)
}

// Preview tells a dialog what a request's worktree would be now, or why it would be refused. It runs git.
func Preview(request Request) (worktree.Choice, error) {
	request.Worktree = cmp.Or(request.Worktree, &Worktree{})
	p, err := locate(request)
	if err != nil {
		return worktree.Choice{}, err
	}
	if err := p.checkWorktree(); err != nil {
		return worktree.Choice{}, err
	}
	return worktree.Choose(p.spec())
}

// DerivedName is the name that a worktree gets, before numbering, when none is typed.
func (r Request) DerivedName() string {
	if r.Fork == nil {
		return cmp.Or(worktree.Slug(r.Prompt), "agent")
	}
	return nameAfter(*r.Fork, "-fork")
}

func nameAfter(s session.Session, suffix string) string {
	return cmp.Or(s.Branch, worktree.Slug(s.Name()), "agent") + suffix
}

func (p *plan) spec() worktree.Spec {
	asked := p.Worktree
	spec := worktree.Spec{
		From: p.checkout, Dir: p.cfg.Worktree.Dir, Name: cmp.Or(asked.Name, p.DerivedName()),
		Branch: asked.Branch, Base: asked.Base, Derived: asked.Derived || asked.Name == "", Fresh: asked.Fresh,
	}
	if asked.WithChanges {
		spec = spec.ForMove()
	}
	// A fork goes on from the history that its conversation was written against.
	if p.Fork != nil && spec.Base == "" && p.Fork.Checkout.Repo.CommonDir == p.checkout.Repo.CommonDir {
		spec.From, spec.Base = p.Fork.Checkout, "HEAD"
	}
	return spec
}

func (p *plan) checkWorktree() error {
	if p.checkout.Repo.CommonDir == "" {
		return fmt.Errorf("%s is %w, so it can have no worktree; start the agent in the folder itself", text.Tilde(p.launch.Dir), git.ErrNotRepo)
	}
	return worktree.CheckName(p.spec().Name)
}

// enterWorktree makes or opens the request's worktree, and reports whether an agent is already in it.
func (p *plan) enterWorktree() (occupied bool, err error) {
	if p.Worktree == nil {
		return false, nil
	}
	create := p.Worktree.Make
	switch {
	case p.Worktree.WithChanges:
		create = p.moveChanges
	case p.source != nil:
		create = p.openSource
	case create == nil:
		create = createUnlessInterrupted
	}
	made, err := create(p.spec())
	if err != nil {
		return false, err
	}
	if made.New() && !p.Worktree.WithChanges {
		p.setUp(made)
	}
	p.result.Worktree, p.checkout, p.launch.Dir = made, made.Checkout, made.Path
	if p.Worktree.Base != "" && p.Worktree.Make == nil && !made.Choice.NewBranch {
		p.result.Notes = append(p.result.Notes, fmt.Sprintf("%s was there already, so the base %s was not used", made.Name, p.Worktree.Base))
	}
	if !made.New() {
		return p.findOccupant()
	}
	return false, nil
}

// createUnlessInterrupted takes the worktree back after Ctrl+C. git would finish it
// regardless, and the next spawn would open it with no set-up. A second Ctrl+C acts at once.
func createUnlessInterrupted(spec worktree.Spec) (worktree.Created, error) {
	interrupted, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	context.AfterFunc(interrupted, stop)
	made, err := worktree.Create(spec)
	if err == nil && interrupted.Err() != nil {
		return worktree.Created{}, errors.Join(errors.New("interrupted, so no agent was started"), made.Rollback())
	}
	return made, err
}

func (p *plan) setUp(made worktree.Created) {
	if worktree.FromFork(made.Checkout) {
		p.launch.Notes = []string{"this tree comes from a fork, so no set-up was run and no file was copied or linked"}
	} else {
		p.launch.Setup, p.launch.Notes = p.cfg.Worktree.Setup, Furnish(p.cfg, made.Checkout, p.checkout)
	}
	p.result.Notes = append(p.result.Notes, p.launch.Notes...)
}

// Furnish gives a new worktree its links and copied files, and names whatever of
// its set-up will be missing. The caller holds the repository's lock.
func Furnish(cfg config.Config, dest, from git.Checkout) (notes []string) {
	source := worktree.SetupSource(from)
	links, unread := agent.SymlinkDirectories(source.Path)
	for _, err := range []error{unread, worktree.Furnish(dest, source, slices.Concat(cfg.Worktree.SymlinkDirectories, links))} {
		if err != nil {
			notes = append(notes, strings.Split(err.Error(), "\n")...)
		}
	}
	for _, command := range cfg.Untrusted {
		if command.Key == "worktree.setup" {
			notes = append(notes, "set-up not run until you allow it with `ccmux trust`: "+command.Shown())
		}
	}
	return notes
}

func (p *plan) findOccupant() (bool, error) {
	snapshot, err := session.Take(p.cfg)
	if err != nil {
		return false, err
	}
	if sessions := snapshot.In(p.launch.Dir); len(sessions) > 0 {
		return true, p.join(sessions[0])
	}
	if coming := snapshot.Launching().In(p.launch.Dir); len(coming) > 0 {
		coming[0].Agent.Name = p.result.Agent
		return true, p.join(coming[0])
	}
	return false, nil
}
