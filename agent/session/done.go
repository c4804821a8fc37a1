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

// flagDone marks the idle sessions that have worked since they were last
// looked at. A pane that a client shows is being looked at now.
func (s *Snapshot) flagDone() {
	for i := range s.Sessions {
		session := &s.Sessions[i]
		pane := session.Pane
		// The marks fail only if the pane has just gone.
		switch {
		case session.State == agent.Idle && session.hasUnseenResult():
			if session.Done = !pane.Watched; pane.Watched {
				_ = tmuxctl.MarkLooked(pane.ID)
			}
		case session.State == agent.Working && !session.reported && pane.Unseen != session.ID:
			// With no transcript to date the work, having seen it is the only evidence.
			_ = tmuxctl.MarkUnseen(pane.ID, session.ID)
		}
	}
}

func (s Session) hasUnseenResult() bool {
	if s.Transcript == "" && s.marker.State != agent.Idle {
		return s.Pane.Unseen == s.ID
	}
	// History that came with a resume or a fork is no new result.
	return s.answeredAt().After(s.Pane.LookedAt) && s.answeredAt().After(s.Processes[0].Started())
}
