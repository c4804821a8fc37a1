package agent

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// The lines of Codex, Gemini CLI and Pi have shapes that no other has, so one
// reader takes them all and recasts each as Claude Code would have written it.

// codexEvent is the payload of a line of type event_msg. Older versions write Message, newer ones Item.
type codexEvent struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Item    struct {
		Type    string  `json:"type"`
		Content content `json:"content"`
	} `json:"item"`
}

func (e *entry) recast() {
	switch e.Type {
	case "event_msg":
		e.recastCodex()
	case "message": // Pi
		e.Type = e.Message.Role
		if e.Message.StopReason == "aborted" && e.Message.Content.text() == "" {
			e.Type, e.aborted = "user", true
		} else if e.Message.StopReason == "error" && e.Message.Error != "" {
			e.Message.Content = content{{Type: "text", Text: e.Message.Error}}
		}
	case "gemini":
		e.Type, e.Message.Content = "assistant", e.Content
	case "user":
		if e.Content != nil { // Gemini, which keeps what was typed apart once it has added files to it
			if e.Message.Content = e.Content; e.Typed != nil {
				e.Message.Content = e.Typed
			}
		}
	}
}

func (e *entry) recastCodex() {
	event := e.Payload
	e.Message.Content = append(content{{Text: event.Message}}, event.Item.Content...)
	switch {
	case event.Type == "turn_aborted":
		e.Type, e.aborted = "user", true
	case event.Type == "user_message", event.Item.Type == "UserMessage":
		e.Type = "user"
	case event.Type == "agent_message", event.Item.Type == "AgentMessage":
		e.Type = "assistant"
	}
}

func mayBeCodex(line []byte, marks ...string) bool {
	if !has(line[:min(len(line), 128)], `"event_msg"`) {
		return false
	}
	for _, mark := range marks {
		if has(line, mark) {
			return true
		}
	}
	return false
}

// CodexConversation reads the id from the name of one of Codex's transcripts: rollout-TIME-ID.jsonl.
func CodexConversation(path string) (id string, ok bool) {
	const idLength = 36
	name, isLog := strings.CutSuffix(path[strings.LastIndexByte(path, '/')+1:], ".jsonl")
	if !isLog || !strings.HasPrefix(name, "rollout-") || len(name) < idLength {
		return "", false
	}
	return name[len(name)-idLength:], true
}

// ResumedTranscript finds the file of a stored conversation of Codex, Gemini CLI or Pi, or gives "". Until
// the next prompt Codex tells its hook nothing, and Gemini names a new file that it then drops.
func (a Agent) ResumedTranscript(conversation string) string {
	var pattern, tail string
	switch a.Files {
	case "codex":
		pattern, tail = "sessions/*/*/*/*", "-"+conversation
	case "gemini":
		pattern, tail = "tmp/*/chats/*", "-"+conversation[:min(8, len(conversation))]
	case "pi":
		pattern, tail = "sessions/*/*", "_"+conversation
	default:
		return ""
	}
	site, _ := a.site()
	names, _ := fs.Glob(os.DirFS(site.home), pattern)
	var largest string
	var size int64
	for _, name := range names {
		if path := filepath.Join(site.home, name); strings.HasSuffix(name, tail+".jsonl") {
			if info, err := os.Stat(path); err == nil && info.Size() > size {
				largest, size = path, info.Size()
			}
		}
	}
	return largest
}
