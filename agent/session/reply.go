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
	if s.State == agent.Idle && !s.settled() {
		time.Sleep(settling - time.Since(s.Since)) // the reply is written after the state
	}
	if s.Agent.KeepsClaudeFiles() {
		s.Transcript = agent.FindTranscript(s.ClaudeDir, s.Cwd, s.Conversation)
	}
	var turns []agent.Turn
	var err error
	switch {
	case s.Transcript != "":
		turns, err = agent.LastTurns(s.Transcript, n)
	case s.Agent.Files == "opencode" && s.Conversation != "":
		turns, err = s.Agent.ExportedTurns(s.Conversation, s.Cwd, s.Processes[0].Environ(), n)
	case s.Agent.KeepsClaudeFiles() || s.marker.Transcript != "":
	case s.Conversation == "" && s.Agent.HookPath() != "":
		return nil, fmt.Errorf("ccmux has not been told which conversation %s holds, which takes the hooks of `ccmux setup` and a prompt; see its pane with `ccmux screen %s`", s, s.ID)
	default:
		return nil, fmt.Errorf("ccmux cannot read the conversations of %s; see its pane with `ccmux screen %s`", s.Agent.Name, s.ID)
	}
	if err != nil {
		return nil, fmt.Errorf("read the conversation of %s: %w", s, err)
	}
	if len(turns) == 0 {
		return nil, fmt.Errorf("%s has not replied yet; see its pane with `ccmux screen %s`", s, s.ID)
	}
	return turns, nil
}
