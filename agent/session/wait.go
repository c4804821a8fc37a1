package session

import (
	"context"
	"fmt"
	"slices"
	"time"

	"ccmux/agent"
	"ccmux/internal/config"
)

// settling is how long a session must stay idle to count as finished. The
// client is idle for a moment between queued prompts, and writes its reply after it turns idle.
const settling = 300 * time.Millisecond

// replyPatience takes its place while a prompt is unanswered. Esc can take a prompt back without a trace.
const replyPatience = 5 * time.Second

// Wait returns once all the sessions are in the wanted state at once. With no
// state named, either idle or waiting will do. It fails if one of them ends.
// The sessions come back as they were last seen, also with ctx's error.
func Wait(ctx context.Context, cfg config.Config, sessions []Session, want agent.State) ([]Session, error) {
	reached := func(s Session) bool { return s.reached(want) }
	sessions, err := follow(ctx, cfg, sessions, pollEvery, reached)
	// A state read off a screen has no age at the first look, and may be the moment between two prompts.
	if err != nil || !slices.ContainsFunc(sessions, func(s Session) bool { return s.Since.IsZero() }) {
		return sessions, err
	}
	time.Sleep(settling)
	return follow(ctx, cfg, sessions, pollEvery, reached)
}

func (s Session) reached(want agent.State) bool {
	switch s.State {
	case agent.Waiting:
		return want != agent.Idle && s.settled()
	case agent.Idle:
		return want != agent.Waiting && s.settled() && !s.starting() && (!s.tail.OwesReply() || time.Since(s.Since).Abs() > replyPatience)
	}
	return false
}

func (s Session) settled() bool { return time.Since(s.Since).Abs() > settling }

// await follows one session until it satisfies holds. It looks at least once.
func await(cfg config.Config, s Session, patience time.Duration, holds func(Session) bool) (Session, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	// These waits are short, and a turn that shows only on the screen can be shorter than a usual poll.
	now, err := follow(ctx, cfg, []Session{s}, 50*time.Millisecond, holds)
	return now[0], err
}

// follow watches sessions until all satisfy holds, which may depend on the time as well.
func follow(ctx context.Context, cfg config.Config, sessions []Session, every time.Duration, holds func(Session) bool) ([]Session, error) {
	sessions = slices.Clone(sessions)
	for snapshot, err := range snapshots(ctx, cfg, every, nil) {
		if err != nil {
			return sessions, err
		}
		all := true
		for i, s := range sessions {
			now, ok := snapshot.Get(s.ID)
			if !ok {
				return sessions, fmt.Errorf("%s has ended; what it last printed may still be in its pane", s)
			}
			sessions[i], all = now, all && holds(now)
		}
		if all {
			return sessions, nil
		}
	}
	return sessions, ctx.Err()
}
