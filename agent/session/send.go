package session

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"ccmux/agent"
	"ccmux/internal/config"
	"ccmux/internal/store"
	"ccmux/tmuxctl"
)

const (
	// MaxPrompt is the longest text that Send pastes.
	MaxPrompt = 1 << 20
	// startPatience covers an agent that has been started but does not yet read its terminal.
	startPatience = 10 * time.Second
	takePatience  = 15 * time.Second
	// loadPatience covers one that has yet to show any state, as when many start at once.
	loadPatience = 30 * time.Second
)

// Send gives a session a prompt, and returns once the agent has taken it, so
// that a Wait afterwards is for the end of that turn. A working agent queues it.
func Send(cfg config.Config, s Session, prompt string) error {
	prompt, err := pasteable(prompt)
	if err != nil {
		return err
	}
	// Two senders would mix their text. Sessions share a few locks, so that the files do not pile up.
	unlock, err := store.Lock(filepath.Join(store.UserDir(), "send", s.ID[:2]+".lock"))
	if err != nil {
		return err
	}
	defer unlock()
	before, err := ready(cfg, s)
	if err != nil {
		return err
	}
	if err := clearDraft(before); err != nil {
		return err
	}
	if before.State == agent.Working { // clearing a draft can take long enough for a dialog to come up
		if before, err = ready(cfg, s); err != nil {
			return err
		}
	}
	if err := paste(before, prompt); err != nil {
		return err
	}
	awaitPaste(before)
	// A working agent can have raised a dialog meanwhile, which Enter would approve.
	if before, err = ready(cfg, s); err != nil {
		return fmt.Errorf("the text was pasted but not sent: %w", err)
	}
	sent := time.Now().Truncate(time.Millisecond)
	if err := tmuxctl.Press(before.Pane.ID, "Enter"); err != nil {
		return err
	}
	_, err = await(cfg, s, takePatience, func(now Session) bool { return now.tookPrompt(before, sent) })
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("the text was pasted, but %s showed no sign of taking it within %s; look with `ccmux screen %s` before sending it again", s, takePatience, s.ID)
	}
	return err
}

// ready looks at the session afresh, and refuses it unless a paste would land in its prompt box.
func ready(cfg config.Config, s Session) (Session, error) {
	now, err := await(cfg, s, loadPatience, func(now Session) bool {
		young := time.Since(now.Processes[0].Started()) < loadPatience
		return !now.starting() && (now.State != agent.Unknown || !now.Foreground || !young)
	})
	switch {
	case err != nil && !errors.Is(err, context.DeadlineExceeded):
		return now, err
	case now.State == agent.Waiting:
		return now, fmt.Errorf("%s is waiting for you, and pasted text could answer its dialog; answer it first with `ccmux switch %s`", now, now.ID)
	case !now.Foreground || now.Parked:
		return now, fmt.Errorf("%s is not in the foreground of its pane, so the text would go elsewhere; bring it back with `ccmux switch %s`", now, now.ID)
	case now.State == agent.Unknown:
		return now, fmt.Errorf("the state of %s is unknown, and pasted text could answer a dialog; look with `ccmux screen %s`", now, now.ID)
	}
	return now, nil
}

// starting reports whether a client that has only just begun has yet to write
// its state, or to take up the prompt on its command line. It looks ready before it is.
func (s Session) starting() bool {
	if !s.reported {
		return s.State == agent.Idle && time.Since(s.Processes[0].Started()) < startPatience && (s.Agent.KeepsClaudeFiles() || s.awaitsFirstPrompt())
	}
	if s.State != agent.Idle || time.Since(s.began) > startPatience || s.tail.Answered.After(s.Processes[0].Started()) {
		return false
	}
	return s.Agent.WasGivenPrompt(s.Processes[0].Argv())
}

func (s Session) tookPrompt(before Session, sent time.Time) bool {
	if before.State == agent.Working && s.reported && s.Agent.KeepsClaudeFiles() {
		return !s.tail.Asked.Before(sent)
	}
	if before.State == agent.Working {
		return !s.reported || s.tail.Size != before.tail.Size
	}
	// A quick turn can be over between two looks, or before the client has written that it began.
	return s.State == agent.Working || s.State == agent.Waiting || s.reported && s.Since.After(before.Since) ||
		s.answeredAt().After(before.answeredAt()) || s.tail.Answered.After(sent)
}
