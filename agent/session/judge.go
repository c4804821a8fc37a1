package session

import (
	"time"

	"ccmux/agent"
	"ccmux/tmuxctl"
)

const startupDialog = "start-up dialog"

// onScreen reports whether the state has to come from the pane, and the pane shows the agent.
func (s Session) onScreen() bool { return !s.reported && s.Foreground && !s.Parked }

// readScreens gives a state to the sessions that reported none: by title, then by
// marker and screen. All the screens that are needed are captured in one call.
func (s *Snapshot) readScreens(sessions []*Session) {
	var unsure []*Session
	var panes []string
	for _, session := range sessions {
		if !session.onScreen() {
			continue
		}
		s.warn(session.Agent.Check())
		session.State = session.Agent.TitleState(session.Pane.Title)
		if session.Agent.ReadsScreen(session.State) {
			unsure, panes = append(unsure, session), append(panes, session.Pane.ID)
		} else if session.State == agent.Unknown {
			session.State = session.Agent.Weigh(session.marker, agent.Unknown)
		}
	}
	screens := tmuxctl.Capture{}.Screens(panes)
	for _, session := range unsure {
		switch screen, captured := screens[session.Pane.ID]; {
		case !captured:
		case session.Agent.AtStartupDialog(screen):
			session.State, session.WaitingFor = agent.Waiting, startupDialog
		case session.State == agent.Idle && session.Agent.ScreenState(screen) == agent.Waiting:
			session.State = agent.Waiting // a title does not tell of a menu that the user opened
		case session.State == agent.Unknown:
			session.State = session.Agent.Weigh(session.marker, session.Agent.ScreenState(screen))
		}
		if session.loading(screens[session.Pane.ID]) {
			session.State = agent.Unknown
		}
	}
}

// date gives a time to a state that came without one, where the moment of the change is known. before may be nil.
func (s *Session) date(before *Session) {
	switch {
	case s.reported || s.State == agent.Unknown || s.dateByMarker():
	case before == nil && s.WaitingFor == startupDialog:
		s.Since = s.Processes[0].Started()
	case before == nil:
	case before.State == s.State:
		s.Since = before.Since
	default:
		s.Since = time.Now().Round(0)
	}
}
