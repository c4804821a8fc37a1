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
	s.findConversation(found.resumed)
	held := s.Transcript != "" && s.marker.Transcript == ""
	if justResumed := s.Conversation != "" && s.marker.Prompt == "" && !s.marker.Fresh; justResumed && !held {
		if before.Conversation == s.Conversation && before.tail.Prompt != "" {
			s.Transcript = before.Transcript
		} else {
			s.Transcript = cmp.Or(s.Agent.ResumedTranscript(s.Conversation), s.Transcript)
		}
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

// findConversation asks the hooks, then the files that the agent has open, then its command line.
func (s *Session) findConversation(resumed string) {
	if s.Conversation, s.Transcript = s.marker.Conversation, s.marker.Transcript; s.Conversation != "" {
		return
	}
	if s.Agent.Files == "codex" {
		open := map[string]bool{}
		for _, p := range s.Processes {
			for _, path := range p.OpenFiles() {
				if id, ok := agent.CodexConversation(path); ok {
					open[id], s.Conversation, s.Transcript = true, id, path
				}
			}
		}
		if len(open) > 1 { // as after /new, when any of them would be a guess
			s.Conversation, s.Transcript = "", ""
			return
		}
	}
	// Some agents say nothing on a resume until the next prompt.
	if !s.Agent.KeepsClaudeFiles() {
		s.Conversation = cmp.Or(s.Conversation, resumed)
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
