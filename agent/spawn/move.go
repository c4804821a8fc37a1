package spawn

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/internal/text"
	"ccmux/worktree"
)

// moveChanges takes the place of worktree.Create for a request WithChanges.
func (p *plan) moveChanges(spec worktree.Spec) (worktree.Created, error) {
	if p.Fork != nil {
		return worktree.Created{}, errors.New("a fork cannot take the changes with it, since the original session still runs on them; fork without them, or start a new session")
	}
	// Set-up comes first, since the settings that it reads may be among the files that move.
	made, moved, err := worktree.Move(spec, worktree.MoveOptions{Untracked: p.Worktree.Untracked, Permit: p.checkSourceIsQuiet, Furnish: p.setUpWithPlan})
	p.result.Moved, p.result.Notes = moved.Summary, append(p.result.Notes, moved.Notes...)
	return made, err
}

// setUpWithPlan also copies Focus's plan and log, which git ignores. Without them the work could be merged unevaluated.
func (p *plan) setUpWithPlan(made worktree.Created) {
	p.setUp(made)
	switch copied, err := worktree.CopyMissing(made.Checkout, p.checkout, ".focus/plan.md", ".focus/log.md"); {
	case err != nil:
		p.result.Notes = append(p.result.Notes, "the Focus plan stays behind: "+err.Error())
	case slices.Contains(copied, ".focus/plan.md"):
		p.result.Notes = append(p.result.Notes, "the Focus plan was copied too; delete .focus/plan.md in "+text.Tilde(p.checkout.Path)+" if none of its work is left there")
	}
}

func (p *plan) errAfterMove(cause error) error {
	made := p.result.Worktree
	failure := fmt.Errorf("the changes moved to the worktree %s, but its agent did not start: %w\nStart it with `ccmux spawn --cwd %s`", made.Name, cause, text.Quote(made.Path))
	for _, note := range p.result.Notes {
		failure = errors.Join(failure, errors.New(note))
	}
	return worktree.HeldError{Err: failure}
}

// checkSourceIsQuiet lets an agent move its own work, and nobody move the work of one that may be mid-turn.
func (p *plan) checkSourceIsQuiet() error {
	snapshot, err := session.Take(p.cfg)
	if err != nil {
		return fmt.Errorf("cannot tell whether an agent is working on these changes: %w", err)
	}
	self, _ := snapshot.Above(os.Getpid())
	for _, s := range snapshot.In(p.checkout.Path) {
		if s.ID == self.ID || !s.Busy() {
			continue
		}
		doing := map[agent.State]string{agent.Working: "is working on", agent.Waiting: "is waiting for you, part-way through"}[s.State]
		if doing == "" {
			doing = "may be working on"
		}
		return fmt.Errorf("%s %s these changes; move them once it is idle, or stop it with `ccmux kill %s`", s, doing, s.Pane.ID)
	}
	return snapshot.QuietElsewhere(p.checkout.Path)
}
