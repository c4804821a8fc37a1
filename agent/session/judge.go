package session

import (
	"ccmux/agent"
	"ccmux/tmuxctl"
)

// onScreen reports whether the state has to come from the pane, and the pane shows the agent.
func (s Session) onScreen() bool { return !s.reported && s.Foreground && !s.Parked }

// readScreens gives a state to the sessions that reported none: by title, and
// then by screen. All the screens that are needed are captured in one call.
func (s *Snapshot) readScreens() {
	var unsure []*Session
	var panes []string
	for i := range s.Sessions {
		session := &s.Sessions[i]
		if !session.onScreen() {
			continue
		}
		s.warn(session.Agent.Check())
		session.State = session.Agent.TitleState(session.Pane.Title)
		if session.Agent.ReadsScreen(session.State) {
			unsure, panes = append(unsure, session), append(panes, session.Pane.ID)
		}
	}
	screens := tmuxctl.Capture{}.Screens(panes)
	for _, session := range unsure {
		switch screen, captured := screens[session.Pane.ID]; {
		case !captured:
		case session.Agent.AtStartupDialog(screen):
			session.State, session.WaitingFor = agent.Waiting, "start-up dialog"
		case session.State == agent.Unknown:
			session.State = session.Agent.ScreenState(screen)
		}
	}
	for i := range s.Sessions {
		// A pane falls silent when its agent stops to wait.
		if session := &s.Sessions[i]; session.onScreen() && (session.State == agent.Waiting || session.State == agent.Idle) {
			session.Since = session.Pane.Activity
		}
	}
}

// flagDone marks the idle sessions that have worked since they were last
// looked at. A pane that a client shows is being looked at now.
func (s *Snapshot) flagDone() {
	for i := range s.Sessions {
		session := &s.Sessions[i]
		pane := session.Pane
		switch {
		case session.State == agent.Idle && session.hasUnseenResult():
			if session.Done = !pane.Watched; pane.Watched {
				_ = tmuxctl.MarkLooked(pane.ID) // fails only if the pane has just gone
			}
		case session.State == agent.Working && !session.reported && pane.Unseen != session.ID:
			// With no transcript to date the work, having seen it is the only evidence.
			_ = tmuxctl.MarkUnseen(pane.ID, session.ID)
		}
	}
}

func (s Session) hasUnseenResult() bool {
	if s.Transcript == "" {
		return s.Pane.Unseen == s.ID
	}
	// History that came with a resume or a fork is no new result.
	return s.tail.Active.After(s.Pane.LookedAt) && s.tail.Active.After(s.Processes[0].Started())
}
