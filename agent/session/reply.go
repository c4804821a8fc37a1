package session

import (
	"fmt"
	"time"

	"ccmux/agent"
)

// LastReply returns the last thing that a session's agent said.
func LastReply(s Session) (string, error) {
	turns, err := LastTurns(s, 1)
	if err != nil {
		return "", err
	}
	return turns[0].Reply, nil
}

// LastTurns returns up to n answered turns, oldest first, and at least one.
func LastTurns(s Session, n int) ([]agent.Turn, error) {
	if !s.Agent.KeepsClaudeFiles() {
		return nil, fmt.Errorf("ccmux cannot read the conversations of %s; see its pane with `ccmux screen %s`", s.Agent.Name, s.ID)
	}
	if s.State == agent.Idle && !s.settled() {
		time.Sleep(settling - time.Since(s.Since)) // the reply is written after the state
	}
	var turns []agent.Turn
	if path := agent.FindTranscript(s.ClaudeDir, s.Cwd, s.Conversation); path != "" {
		var err error
		if turns, err = agent.LastTurns(path, n); err != nil {
			return nil, fmt.Errorf("read the conversation of %s: %w", s, err)
		}
	}
	if len(turns) == 0 {
		return nil, fmt.Errorf("%s has not replied yet; see its pane with `ccmux screen %s`", s, s.ID)
	}
	return turns, nil
}
