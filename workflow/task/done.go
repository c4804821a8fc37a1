package task

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccmux/agent/session"
	"ccmux/internal/config"
	"ccmux/internal/store"
	"ccmux/internal/text"
	"ccmux/prune"
	"ccmux/tmuxctl"
	"ccmux/worktree"
)

// Inspect prepares a task's worktree for the gate, in whatever state it is.
// With force nobody confirms, and the branch goes even if it is not merged.
func (s Status) Inspect(cfg config.Config, snapshot session.Snapshot, force bool) (prune.Inspection, error) {
	all, standard, err := worktree.ListWithDefault(s.Repo)
	if err != nil {
		return prune.Inspection{}, err
	}
	at := slices.IndexFunc(all, func(wt worktree.Worktree) bool { return wt.Path == s.Path })
	if at < 0 {
		return prune.Inspection{}, fmt.Errorf("%s is no longer a worktree of %s; `%s --forget` drops the task", s.Where(), s.Project(), s.command("done"))
	}
	r := prune.Removal{
		Worktree: all[at], Reason: "task done", AllowDirty: true, AllowMissing: true, Unattended: force,
		Stop: s.ownAgents(), StopBusy: true,
	}
	if len(s.Panes) > 0 && len(s.guests(snapshot)) == 0 {
		r.TmuxSession = s.Panes[0].SessionID
	}
	// Whatever else the worktree has been switched to is not the task's to delete.
	if own := r.Worktree.Branch != "" && r.Worktree.Branch == s.Branch && s.Branch != standard.Name; own && force {
		r.DeleteBranch = true
	} else if own {
		if r.DeleteBranch, err = prune.Landed(cfg, r.Worktree); err != nil {
			return prune.Inspection{}, err
		}
	}
	if err := s.accompany(&r); err != nil {
		return prune.Inspection{}, err
	}
	in, err := prune.Inspect(cfg, r)
	if why := in.Refusal(); err == nil && why != "" {
		err = fmt.Errorf("%s is kept: %s", s.Name, why)
	}
	return in, err
}

// ownAgents leaves out one that somebody started in the worktree from another tmux session, on another conversation.
func (s Status) ownAgents() []session.Session {
	return slices.DeleteFunc(slices.Clone(s.Agents), func(a session.Session) bool {
		return !s.owns(a.Pane, s.ID()) && a.Conversation != s.Conversation
	})
}

// guests are agents that were started from the task's tmux session to work somewhere else. They outlive it.
func (s Status) guests(snapshot session.Snapshot) []session.Session {
	return slices.DeleteFunc(slices.Clone(snapshot.Sessions), func(a session.Session) bool {
		return !s.owns(a.Pane, s.ID()) || !s.IsRemote() && text.Within(a.Cwd, s.Path)
	})
}

// accompany makes the task's record and its empty parent folders go with its worktree, and the record come back with it.
func (t Task) accompany(r *prune.Removal) error {
	record, err := os.ReadFile(t.record().Path)
	if err != nil {
		return err
	}
	r.Notes = []prune.Note{{Path: t.record().Path, Data: record}}
	cfg, err := config.Load(t.Repo)
	if err != nil {
		return err
	}
	// The folders that the template's variables named, such as {repo}, go too. Its fixed ones stay.
	fixed, _, _ := strings.Cut(strings.ReplaceAll(cfg.Worktree.Dir, "{repo}", "{name}"), "{name}")
	if first, err := worktree.PathFor(t.Repo, fixed+"{name}", "task"); err == nil {
		r.EmptyParentsBelow = filepath.Dir(first)
	}
	return nil
}

// Closing is the end of a task that takes no worktree with it.
type Closing struct {
	// Confirmation names everything that goes.
	Confirmation []string

	status Status
	panes  []string
	// remove does the part on the remote host, if there is one.
	remove func() error
}

// Forget plans to close a task's panes and drop its record, and to touch no file of it, here or on its host.
func (s Status) Forget(snapshot session.Snapshot) Closing {
	c := Closing{status: s, Confirmation: []string{"End " + s.Name, "  leaves " + s.Where() + " as it is"}}
	guests := s.guests(snapshot)
	for _, pane := range s.Panes {
		if slices.ContainsFunc(guests, func(a session.Session) bool { return a.Pane.ID == pane.ID }) {
			continue
		}
		line := fmt.Sprintf("  closes pane %s in %s", pane.ID, pane.SessionName)
		if a, ok := snapshot.InPane(pane.ID); ok {
			line += fmt.Sprintf(" (%s, %s)", a.Agent.Name, a.State)
		}
		c.panes, c.Confirmation = append(c.panes, pane.ID), append(c.Confirmation, line)
	}
	return c
}

// Apply ends the task. If its host's part fails, the task is still there to be resumed.
func (c Closing) Apply() error {
	defer store.RideOut()() // its own pane may be among those that close
	if c.remove != nil {
		if err := c.remove(); err != nil {
			return fmt.Errorf("%s is kept: %w", c.status.Name, err)
		}
	}
	// First, since an agent that ran this very command takes it along as it ends.
	err := c.status.drop()
	if open, _ := tmuxctl.Panes(); len(c.panes) > 0 && len(open) > 0 {
		displaced, unmoved := tmuxctl.Vacate(c.panes, c.status.Root())
		err = errors.Join(err, unmoved)
		for _, client := range displaced {
			_ = client.Tell("Ended " + c.status.Name) // the client may have gone
		}
	}
	for _, a := range c.status.ownAgents() {
		err = errors.Join(err, session.Stop(a))
	}
	return errors.Join(err, tmuxctl.ClosePanes(c.panes))
}
