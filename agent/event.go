package agent

import (
	"cmp"
	"encoding/json"
	"io"
	"strings"
)

// longestEvent is far above a real one, whose bulk is a tool's input and output.
const longestEvent = 32 << 20

// Event is what an agent sends its hook. Which fields are set depends on the agent and on Name.
type Event struct {
	Name         string `json:"hook_event_name"`
	Conversation string `json:"session_id"`
	Transcript   string `json:"transcript_path"`
	Cwd          string `json:"cwd"`
	// Source is why a conversation starts: startup, resume, clear, compact or fork.
	Source string `json:"source"`
	// Reason is why it ends.
	Reason string `json:"reason"`
	Prompt string `json:"prompt"`
	// PromptID and ToolUse are the same for every hook that hears one event.
	PromptID string `json:"prompt_id"`
	ToolUse  string `json:"tool_use_id"`

	// Argv comes from an agent that hides its command line.
	Argv []string `json:"argv"`

	Tool      string          `json:"tool_name"`
	ToolInput json.RawMessage `json:"tool_input"`
	// Subagent is set when the event is not the main conversation's own.
	Subagent string `json:"agent_id"`

	// Notification is the kind of a notification, and Message its text.
	Notification string                          `json:"notification_type"`
	Message      string                          `json:"message"`
	Details      struct{ Title, Command string } `json:"details"`

	// Continued means that a hook has already kept this turn from stopping.
	Continued bool `json:"stop_hook_active"`
	// Background lists the tasks that go on after a stop.
	Background []json.RawMessage `json:"background_tasks"`
}

// ReadEvent reads one event. It does not wait for the end of the input.
func ReadEvent(in io.Reader) (Event, error) {
	var e struct {
		Event
		CursorConversation string `json:"conversation_id"`
	}
	err := json.NewDecoder(io.LimitReader(in, longestEvent)).Decode(&e)
	if usable(err) {
		err = nil
	}
	e.Conversation = cmp.Or(e.Conversation, e.CursorConversation)
	return e.Event, err
}

// Kind is what an event means, whatever its agent calls it.
type Kind int

// The kinds of event.
const (
	Ignored Kind = iota
	Started
	Prompted
	Progressed
	Asked
	Finished
	Interrupted
	Ended
)

// Kind is Ignored for an event that says nothing of the main conversation, such as a subagent's end.
func (e Event) Kind() Kind {
	switch strings.ToLower(e.Name) {
	case "sessionstart":
		return Started
	case "userpromptsubmit", "beforeagent", "beforesubmitprompt":
		return Prompted
	case "pretooluse", "posttooluse", "posttoolusefailure", "beforetool", "aftertool", "working":
		return Progressed
	case "permissionrequest":
		return Asked
	case "notification":
		if e.Notification == "ToolPermission" || e.Notification == "permission_prompt" || e.Notification == "elicitation_dialog" {
			return Asked
		}
	case "stop", "stopfailure", "afteragent":
		if e.Subagent == "" {
			return Finished
		}
	case "interrupt":
		return Interrupted
	case "sessionend":
		// The process lives on through /clear and /resume.
		if e.Reason != "clear" && e.Reason != "resume" {
			return Ended
		}
	}
	return Ignored
}

// ByUser reports whether an Ended event is known not to come from a signal.
func (e Event) ByUser() bool { return e.Reason == "prompt_input_exit" || e.Reason == "logout" }

// question words what an Asked event asks.
func (e Event) question() string {
	switch {
	case e.Tool != "":
		return block{Name: e.Tool, Input: e.ToolInput}.describe()
	case e.Details.Command != "":
		return "Shell: " + e.Details.Command
	}
	return cmp.Or(e.Details.Title, e.Message)
}
