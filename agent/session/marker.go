package session

import (
	"cmp"
	"slices"
	"time"

	"ccmux/agent"
)

// readMarker adds what the hooks have heard. An agent's own state file outranks all of it.
func (s *Session) readMarker(found sighting, before Session) {
	if s.reported || s.Parked {
		return
	}
	for _, p := range slices.Backward(s.Processes) {
		if s.marker = agent.ReadMarker(p); s.marker != (agent.Marker{}) {
			break
		}
	}
	if s.Conversation != "" {
		return
	}
	s.Conversation, s.Transcript = s.marker.Conversation, s.marker.Transcript
	if s.Conversation == "" && s.Agent.Files == "codex" {
		s.findOpenTranscript()
	}
	// Some agents say nothing on a resume until the next prompt.
	if s.Conversation == "" && !s.Agent.KeepsClaudeFiles() {
		s.Conversation = found.resumed
	}
	if s.Flags == nil {
		s.Flags = s.marker.KeptFlags()
	}
	if s.tail = before.tail; before.Transcript != s.Transcript {
		s.tail = agent.Tail{}
	}
	missing := s.Transcript != "" && s.tail.Update(s.Transcript) != nil
	s.Prompt = cmp.Or(s.marker.Prompt, s.tail.Prompt)
	// An agent names a new conversation before it has stored anything that could be resumed.
	if missing || s.marker.Transcript != "" && s.Prompt == "" && s.marker.Fresh {
		s.Conversation, s.Transcript = "", ""
	}
}

// findOpenTranscript needs no hook. With several open, as after /new, it would be a guess.
func (s *Session) findOpenTranscript() {
	for _, p := range s.Processes {
		for _, path := range p.OpenFiles() {
			id, ok := agent.CodexConversation(path)
			if ok && s.Conversation != "" && id != s.Conversation {
				s.Conversation, s.Transcript = "", ""
				return
			} else if ok {
				s.Conversation, s.Transcript = id, path
			}
		}
	}
}

// dateByMarker takes the marker's details where the other evidence has not overruled its state.
func (s *Session) dateByMarker() bool {
	if s.State != s.marker.State || s.WaitingFor == startupDialog {
		return false
	}
	s.Since, s.WaitingFor = s.marker.Since, s.marker.WaitingFor
	return true
}

// answeredAt is when the last turn ended, by the hooks or else by the transcript.
func (s Session) answeredAt() time.Time {
	switch {
	case s.marker.Finished:
		return s.marker.Since
	case s.marker.State == agent.Idle:
		return time.Time{}
	}
	return s.tail.Answered
}

// awaitsFirstPrompt reports whether a client that looks idle has yet to take up the prompt on its command line.
func (s Session) awaitsFirstPrompt() bool {
	main := s.Processes[0]
	return s.marker.Prompt == "" && s.Pane.Unseen != s.ID && !s.answeredAt().After(main.Started()) && s.Agent.WasGivenPrompt(main.Argv())
}

// loading reports whether a new client only seems idle: by a title that came
// before its screen, or because its conversation or first prompt is still on the way.
func (s Session) loading(screen string) bool {
	const longestStart = time.Minute
	a, main := s.Agent, s.Processes[0]
	if s.State != agent.Idle || s.marker.Prompt != "" || time.Since(main.Started()) > longestStart {
		return false
	}
	if s.marker.State == "" && len(a.IdleScreen) > 0 && a.ScreenState(screen) == agent.Unknown {
		return true
	}
	argv := main.Argv()
	if a.AtBlankScreen(screen) && a.CanResume() && slices.Contains(argv, a.ResumeCommand[0]) {
		return true
	}
	return a.WasGivenPrompt(argv) && (a.AtBlankScreen(screen) || s.marker.State == agent.Idle && !s.marker.Finished)
}
