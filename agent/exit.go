package agent

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// IsExitWord reports whether a whole prompt is one that ends an agent, though it has no slash.
func IsExitWord(prompt string) bool {
	return slices.Contains([]string{"exit", "quit", ":q", ":q!", ":wq", ":wq!"}, prompt)
}

// ToldToExit reports whether the last thing typed in a conversation of Claude
// Code's, since a moment, told the client to exit. Its transcript does not say.
func ToldToExit(claudeDir, conversation string, since time.Time) (told bool) {
	file, size, err := openTranscript(filepath.Join(claudeDir, "history.jsonl"))
	if err != nil {
		return false
	}
	defer file.Close()
	_ = backwards(file, max(0, size-farTail), size, func(line []byte, _ int64) bool {
		var typed struct {
			Display, SessionID string
			Timestamp          int64
		}
		if !bytes.Contains(line, []byte(conversation)) || json.Unmarshal(line, &typed) != nil || typed.SessionID != conversation {
			return true
		}
		told = typed.Timestamp > since.UnixMilli() && IsExitWord(strings.TrimPrefix(strings.TrimSpace(typed.Display), "/"))
		return false
	})
	return told
}
