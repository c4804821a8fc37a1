package agent

import (
	"cmp"
	"encoding/json"
	"io"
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
	Prompt string `json:"prompt"`
	// PromptID and ToolUse are the same for every hook that hears one event.
	PromptID string `json:"prompt_id"`
	ToolUse  string `json:"tool_use_id"`

	Tool      string          `json:"tool_name"`
	ToolInput json.RawMessage `json:"tool_input"`
	// Subagent is set when the event is not the main conversation's own.
	Subagent string `json:"agent_id"`

	// Notification is the kind of a notification, and Message its text.
	Notification string `json:"notification_type"`
	Message      string `json:"message"`

	Reply string `json:"last_assistant_message"`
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
		GeminiReply        string `json:"prompt_response"`
	}
	err := json.NewDecoder(io.LimitReader(in, longestEvent)).Decode(&e)
	e.Conversation, e.Reply = cmp.Or(e.Conversation, e.CursorConversation), cmp.Or(e.Reply, e.GeminiReply)
	return e.Event, err
}
