package focus

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"

	"ccmux/agent"
)

const (
	remindEvery = 5
	warnEvery   = 40
)

// countedTools are the calls that make up the work.
const countedTools = "Write|Edit|Bash"

// events are those that Focus hears, as in the plugin's hooks.json.
func events() []agent.Hook {
	return []agent.Hook{{Event: "SessionStart"}, {Event: "UserPromptSubmit"}, {Event: "PostToolUse", Matcher: countedTools}, {Event: "PostToolUseFailure", Matcher: countedTools}, {Event: "Stop"}}
}

type hookOutput struct {
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
	Specific struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	} `json:"hookSpecificOutput,omitzero"`
}

// Hook answers one of Claude Code's events. argv is the hook's own command line.
// It runs no Verify command, and no program at all but git, to confirm a PASS at a stop.
func Hook(event agent.Event, argv []string, out io.Writer) error {
	kind := markFor(event)
	if kind == 0 || event.Subagent != "" || event.Conversation == "" {
		return nil
	}
	c, err := Locate(event.Cwd)
	if err != nil || !inUse(c.Path) || !FromPlugin(argv) && onlyForSetup() {
		return nil
	}
	t := tallyOf(c, event.Conversation)
	if !t.claim(event, argv) {
		return nil
	}
	marks := t.add(kind)
	if kind != stopped && bytes.Count(marks, []byte{kind}) == 1 || bytes.Contains(event.ToolInput, []byte(folder)) {
		_ = ignoreWorkingFiles(c) // the commands report a failure
	}
	var answer hookOutput
	if kind == stopped {
		answer.Decision, answer.Reason = "block", t.atStop(marks)
	} else {
		answer.Specific.Event, answer.Specific.Context = event.Name, t.context(marks)
	}
	if answer.Reason+answer.Specific.Context == "" {
		return nil
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(answer)
}

// FromPlugin reports whether a hook's command line is the one in the plugin's hooks.json.
func FromPlugin(argv []string) bool { return argv[len(argv)-1] == "plugin" }

func markFor(event agent.Event) byte {
	switch event.Name {
	case "UserPromptSubmit":
		return prompted
	case "PostToolUse", "PostToolUseFailure":
		if slices.Contains(strings.Split(countedTools, "|"), event.Tool) {
			return called
		}
	case "Stop":
		if !event.Continued && len(event.Background) == 0 {
			return stopped
		}
	case "SessionStart":
		switch event.Source {
		case "clear":
			return cleared
		case "compact":
			return compacted
		case "resume", "fork":
			return resumed
		}
	}
	return 0
}

// onlyForSetup is true when `ccmux setup` has put this hook in the user's
// settings, and `ccmux focus install` has not: the two share one command.
func onlyForSetup() bool {
	settings, _ := os.ReadFile(hookFile().Path)
	return bytes.Contains(settings, []byte(" hook claude")) && !bytes.Contains(settings, []byte(`"`+hookOwner+`"`))
}

// context words the answer to the last of a conversation's marks.
func (t tally) context(marks []byte) string {
	now, before := marks[len(marks)-1], marks[:len(marks)-1]
	afterCompaction := len(before) > 0 && before[0] == compacted
	briefed := bytes.IndexByte(before, prompted) >= 0 || afterCompaction && bytes.IndexByte(before, called) >= 0
	calls := bytes.Count(marks, []byte{called})
	switch {
	case now == prompted && briefed:
		return pointer(t.checkout)
	case now == prompted && len(bytes.TrimLeft(before, string(cleared))) == 0:
		t.sweep()
		return briefing(t.checkout, takeHandoff(t.checkout))
	case now == prompted, now == called && afterCompaction && !briefed: // a compaction can come in mid-turn
		return briefing(t.checkout, nil)
	case now == called && calls%warnEvery == 0:
		return strings.TrimSpace(reminder(t.checkout) + "\n" + handoffWarning(calls))
	case now == called && calls%remindEvery == 0:
		return reminder(t.checkout)
	}
	return ""
}

// atStop checks a conversation's first stop, and later ones that follow work, so that talk is left in peace.
func (t tally) atStop(marks []byte) string {
	before := marks[:len(marks)-1]
	if last := bytes.LastIndexByte(before, stopped); last >= 0 && bytes.IndexByte(before[last:], called) < 0 {
		return ""
	}
	return stopCheck(t.checkout)
}
