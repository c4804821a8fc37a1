package task

import (
	"context"
	"sync"
	"time"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/internal/config"
	"ccmux/tmuxctl"
)

// Attend does for a remote task's pane what hooks do for a local agent's, until ctx ends: it
// notifies, and flags a result that nobody has seen. The host cannot, since to it the link is always looking.
func (t Task) Attend(ctx context.Context, pane string) {
	var watching sync.WaitGroup
	watching.Go(func() { t.WatchHost(ctx) })
	defer watching.Wait()

	var last session.Session
	for unseen := true; ctx.Err() == nil; sleep(ctx, time.Second/2) {
		if now := (Status{Task: t}).RemoteAgent(); now.None {
			last = session.Session{}
		} else if now.State != agent.Unknown { // what changed during an outage is told after it
			finished := hasFinished(last, now.Session)
			if finished {
				unseen = tmuxctl.MarkUnseen(pane, t.ID()) == nil
			}
			if finished || now.State == agent.Waiting && (last.State != agent.Waiting || last.WaitingFor != now.WaitingFor) {
				t.announce(now.Session, pane)
			}
			last = now.Session
		}
		if unseen {
			unseen = stillUnseen(pane)
		}
	}
}

// hasFinished also tells a turn that was too short for any report to catch it at work.
func hasFinished(last, now session.Session) bool {
	return last.State != "" && now.State == agent.Idle && now.Prompt != "" && (last.State != agent.Idle || last.Prompt != now.Prompt)
}

// stillUnseen clears the pane's flag once the user is looking at it.
func stillUnseen(id string) bool {
	pane, err := tmuxctl.FindPane(id)
	if err == nil && pane.Unseen != "" && pane.Watched {
		return tmuxctl.MarkLooked(id) != nil
	}
	return err != nil || pane.Unseen != ""
}

func (t Task) announce(s session.Session, pane string) {
	cfg, _ := config.Load(t.Repo) // broken settings give the defaults, and every command reports them
	s.Pane.ID, s.Agent.Name, s.Branch, s.Cwd = pane, t.Agent, t.Name, t.Where()
	_ = session.Announce(cfg.Notify, s) // it shows its own failure in tmux
}
