package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"sync"
)

// entry is one line of a transcript, in the shape that Claude Code gives it.
type entry struct {
	Type      string `json:"type"`
	Time      string `json:"timestamp"`
	Sidechain bool   `json:"isSidechain"`
	Meta      bool   `json:"isMeta"`
	Summary   bool   `json:"isCompactSummary"`
	Failed    bool   `json:"isApiErrorMessage"`
	Origin    struct {
		Kind string `json:"kind"`
	} `json:"origin"`
	Message struct {
		Model   string  `json:"model"`
		Content content `json:"content"`

		Role       string `json:"role"`
		StopReason string `json:"stopReason"`
		Error      string `json:"errorMessage"`
	} `json:"message"`
	Attachment struct {
		Type   string  `json:"type"`
		Mode   string  `json:"commandMode"`
		Prompt content `json:"prompt"`
	} `json:"attachment"`
	LastPrompt string `json:"lastPrompt"`
	// Operation is what happened to the queue of prompts.
	Operation string `json:"operation"`

	// These are other agents'; see recast.
	Payload codexEvent `json:"payload"`
	Content content    `json:"content"`
	Typed   content    `json:"displayContent"`
	aborted bool
}

type block struct {
	Type   string          `json:"type"`
	Text   string          `json:"text"`
	ID     string          `json:"id"`
	Name   string          `json:"name"`
	Input  json.RawMessage `json:"input"`
	Answer string          `json:"tool_use_id"`
}

// content is written as a list of blocks, or as a string when it is only text.
type content []block

func (c *content) UnmarshalJSON(raw []byte) error {
	if raw[0] == '"' {
		*c = content{{Type: "text"}}
		return json.Unmarshal(raw, &(*c)[0].Text)
	}
	_ = json.Unmarshal(raw, (*[]block)(c)) // an error here would end the decoding of the whole line
	return nil
}

func (c content) text() string {
	var parts []string
	for _, b := range c {
		if b.Text != "" && (b.Type == "" || strings.EqualFold(b.Type, "text")) {
			parts = append(parts, b.Text)
		}
	}
	return strings.Join(parts, "\n")
}

// What a line must hold to be worth decoding. Inside a string the quotes would be escaped.
const (
	userMark       = `"user"`
	assistantMark  = `"assistant"`
	queuedMark     = `"queued_command"`
	queueMark      = `"queue-operation"`
	lastPromptMark = `"last-prompt"`
	resultMark     = `"tool_use_id":`
)

// has looks only near the start of a line, where its kind is written, since the rest can be megabytes.
func has(line []byte, mark string) bool {
	return bytes.Contains(line[:min(len(line), 1024)], []byte(mark))
}

func mayBePrompt(line []byte) bool {
	return has(line, userMark) && !has(line, resultMark) || has(line, queuedMark) ||
		mayBeCodex(line, `"UserMessage"`, `"user_message"`, `"turn_aborted"`)
}

func mayBeReply(line []byte) bool {
	return has(line, assistantMark) || has(line, `"gemini"`) || mayBeCodex(line, `"AgentMessage"`, `"agent_message"`)
}

// usable is true of JSON in which only a field has another type than expected, since agents' formats change.
func usable(err error) bool { return err == nil || errors.As(err, new(*json.UnmarshalTypeError)) }

// decode gives the zero entry for a line that is half written, or a subagent's.
func decode(line []byte) entry {
	var e entry
	if !usable(json.Unmarshal(line, &e)) || e.Sidechain {
		return entry{}
	}
	e.recast()
	return e
}

var (
	machineMade = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\A\s*<(command-|local-command-|bash-|task-notification|system-reminder|session_context|hook_context)`)
	})
	pasteTags = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`</?pasted_content[^>]*>\n?`) })
)

// prompt is what a person asked, or "" for every other entry.
func (e entry) prompt() string {
	var said string
	switch {
	case e.Attachment.Type == "queued_command" && cmp.Or(e.Attachment.Mode, "prompt") == "prompt":
		said = e.Attachment.Prompt.text()
	case e.Type == "user" && !e.Meta && !e.Summary && !e.interrupted() && cmp.Or(e.Origin.Kind, "human") == "human":
		said = e.Message.Content.text()
	}
	return byAPerson(said)
}

// byAPerson gives "" for a turn that the client made up.
func byAPerson(said string) string {
	if strings.Contains(said, "<") {
		if machineMade().MatchString(said) {
			return ""
		}
		said = pasteTags().ReplaceAllString(said, "")
	}
	return strings.TrimSpace(said)
}

// reply is what the agent said. The client's own stand-in messages count only when they report an error.
func (e entry) reply() string {
	if e.Type != "assistant" || e.Message.Model == "<synthetic>" && !e.Failed {
		return ""
	}
	return strings.TrimSpace(e.Message.Content.text())
}

func (e entry) interrupted() bool {
	return e.aborted || e.Type == "user" && strings.HasPrefix(e.Message.Content.text(), "[Request interrupted")
}

// describe words a tool call as "Bash: npm test".
func (b block) describe() string {
	var input struct {
		Command, URL, Query, Pattern, Description string
		File                                      string `json:"file_path"`
		Questions                                 []struct{ Question string }
	}
	_ = json.Unmarshal(b.Input, &input) // a tool of another shape is shown by its name alone
	switch subject := cmp.Or(input.Command, input.File, input.URL, input.Query, input.Pattern, input.Description); {
	case len(input.Questions) > 0:
		return "Question: " + input.Questions[0].Question
	case b.Name == "ExitPlanMode":
		return "Plan approval"
	case subject != "":
		return b.Name + ": " + subject
	}
	return b.Name
}
