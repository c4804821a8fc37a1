package session

import (
	"ccmux/agent"
	"ccmux/tmuxctl"
)

// MarkLooked clears the done flag, for a caller that has shown the user the session or its result.
func MarkLooked(s Session) error {
	if !s.Done {
		return nil
	}
	defer Nudge()
	return tmuxctl.MarkLooked(s.Pane.ID)
}

// MarkMoves clears the done flag of the panes that the user has just come to or left.
func MarkMoves() error {
	defer Nudge()
	return tmuxctl.MarkMoves()
}

// flagDone marks an idle session that has worked since it was last looked at.
// A pane that a client shows is being looked at now.
func (s *Session) flagDone() {
	// The marks fail only if the pane has just gone.
	switch {
	case s.State == agent.Idle && s.hasUnseenResult():
		if s.Done = !s.Pane.Watched; s.Pane.Watched {
			_ = tmuxctl.MarkLooked(s.Pane.ID)
		}
	case s.State == agent.Working && !s.reported && s.Pane.Unseen != s.ID:
		// With no transcript to date the work, having seen it is the only evidence.
		_ = tmuxctl.MarkUnseen(s.Pane.ID, s.ID)
	}
}

func (s Session) hasUnseenResult() bool {
	if s.Transcript == "" && s.marker.State != agent.Idle {
		return s.Pane.Unseen == s.ID
	}
	// History that came with a resume or a fork is no new result.
	return s.answeredAt().After(s.Pane.LookedAt) && s.answeredAt().After(s.Processes[0].Started())
}
