package spawn

import (
	"fmt"

	"ccmux/agent/session"
)

// CanStartOver says why a session's agent cannot be replaced by a fresh one, or nothing if it can.
func CanStartOver(s session.Session) error {
	if s.Parked {
		return fmt.Errorf("%s has handed its conversation to a background job, which a restart would not reach", s)
	}
	return nil
}

// StartOver is Restart on a new conversation, which begins with the prompt. The old one can still be resumed.
func StartOver(s session.Session, prompt string) (Result, error) {
	if err := CanStartOver(s); err != nil {
		return Result{}, err
	}
	return replace(s, Request{Agent: s.Agent.Name, Dir: s.Cwd, Args: s.Flags, Prompt: prompt})
}
