package agent

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestEventsMoveTheMarker(t *testing.T) {
	t.Parallel()
	const prompt, ask = `"UserPromptSubmit","session_id":"a","prompt":"fix it"`, `"PermissionRequest","tool_name":"Bash","tool_input":{"command":"rm x"}`
	for name, c := range map[string]struct {
		events []string
		want   string
	}{
		"a start gives no state": {[]string{`"SessionStart","session_id":"a"`}, "a|||"},
		"a turn":                 {[]string{prompt, `"PostToolUse"`, `"Stop"`}, "a|finished|fix it|"},
		"Esc":                    {[]string{prompt, `"Interrupt"`}, "a|idle|fix it|"},
		"compaction":             {[]string{prompt, `"SessionStart","session_id":"a","source":"compact"`}, "a|working|fix it|"},
		"/clear":                 {[]string{prompt, `"Stop"`, `"SessionEnd","reason":"clear"`, `"SessionStart","session_id":"b"`}, "b|||"},
		"F52 a subagent ends":    {[]string{prompt, `"SubagentStop"`, `"Stop","agent_id":"s"`}, "a|working|fix it|"},
		"a subagent asks":        {[]string{prompt, ask + `,"agent_id":"s","session_id":"s"`}, "a|waiting|fix it|Bash: rm x"},
		"a reminder":             {[]string{prompt, ask, `"Notification","notification_type":"permission_prompt","message":"hey"`}, "a|waiting|fix it|Bash: rm x"},
		"an idle reminder":       {[]string{prompt, `"Stop"`, `"Notification","notification_type":"idle_prompt"`}, "a|finished|fix it|"},
		"approved":               {[]string{prompt, ask, `"PostToolUse"`}, "a|working|fix it|"},
		"a machine's turn":       {[]string{prompt, `"UserPromptSubmit","prompt":"<task-notification>x"`}, "a|working|fix it|"},
		"Gemini asks":            {[]string{`"Notification","notification_type":"ToolPermission","details":{"command":"ls"}`}, "|waiting||Shell: ls"},
		"Cursor":                 {[]string{`"beforeSubmitPrompt","conversation_id":"c","prompt":"hi"`, `"stop"`}, "c|finished|hi|"},
		"a field changes type":   {[]string{`"Stop","session_id":"a","message":{"text":1}`}, "a|finished||"},
	} {
		var m Marker
		for _, fields := range c.events {
			event, err := ReadEvent(strings.NewReader(`{"hook_event_name":` + fields + `}`))
			if err != nil {
				t.Fatal(name, err)
			}
			m = builtIn("claude").next(m, event, time.Now())
		}
		if m.Finished {
			m.State = "finished"
		}
		if got := fmt.Sprintf("%s|%s|%s|%s", m.Conversation, m.State, m.Prompt, m.WaitingFor); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
