package tmuxctl

import (
	"errors"
	"slices"
	"time"
)

// Session is a tmux session.
type Session struct {
	ID       string
	Name     string
	Activity time.Time
}

var sessionColumns = []column[Session]{
	{"#{session_id}", func(s *Session, v string) { s.ID = v }},
	{"#{session_name}", func(s *Session, v string) { s.Name = v }},
	{"#{session_activity}", func(s *Session, v string) { s.Activity = moment(v) }},
}

// Sessions lists the tmux sessions, the last one used first. With no server running there are none.
func Sessions() ([]Session, error) {
	sessions, err := list(command{"list-sessions"}, sessionColumns)
	if errors.Is(err, ErrNoServer) {
		return nil, nil
	}
	slices.SortStableFunc(sessions, func(a, b Session) int { return b.Activity.Compare(a.Activity) })
	return sessions, err
}
