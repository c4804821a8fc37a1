package job

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"ccmux/internal/text"
)

// longestEntry keeps a tool's output from flooding the log.
const longestEntry = 4000

// stream reads the client's events, one JSON object a line, and writes them to the log as prose.
type stream struct {
	log     io.Writer
	pending []byte

	ended, failed bool
	result        Result
	// stray is the last line that was no event, which is where a client that cannot start says why.
	stray string
}

type event struct {
	Type, Subtype, Result string
	IsError               bool `json:"is_error"`
	Message               struct{ Content blocks }
	Denials               []struct {
		Name  string          `json:"tool_name"`
		Input json.RawMessage `json:"tool_input"`
	} `json:"permission_denials"`
}

type block struct {
	Type, Text, Name string
	Input            json.RawMessage
	Content          blocks
}

// blocks are written as a list, or as a bare string.
type blocks []block

func (b *blocks) UnmarshalJSON(data []byte) error {
	if *b = (blocks{{Type: "text"}}); json.Unmarshal(data, &(*b)[0].Text) == nil {
		return nil
	}
	*b = nil
	return json.Unmarshal(data, (*[]block)(b))
}

func (s *stream) Write(data []byte) (int, error) {
	for line := range bytes.Lines(data) {
		if s.pending = append(s.pending, line...); bytes.HasSuffix(line, []byte("\n")) {
			s.flush()
		}
	}
	return len(data), nil
}

func (s *stream) flush() {
	line := bytes.TrimSpace(s.pending)
	s.pending = nil
	var e event
	// An event of an unforeseen shape is still no stray line.
	if _ = json.Unmarshal(line, &e); e.Type == "" && len(line) > 0 {
		s.stray = text.Clip(text.Line(string(line)), 300)
		s.say("", string(line))
	}
	s.tell(e.Message.Content)
	if e.Type != "result" {
		return
	}
	s.ended, s.failed, s.result = true, e.IsError, Result{Text: strings.TrimSpace(e.Result)}
	if s.failed {
		s.result.Text = cmp.Or(s.result.Text, e.Subtype)
	}
	for _, denial := range e.Denials {
		s.result.Denied = append(s.result.Denied, call(denial.Name, denial.Input))
		s.say("denied: ", call(denial.Name, denial.Input))
	}
}

func (s *stream) tell(content blocks) {
	for _, b := range content {
		switch b.Type {
		case "text":
			s.say("", b.Text)
		case "tool_use":
			s.say("> ", call(b.Name, b.Input))
		case "tool_result":
			for _, part := range b.Content {
				s.say("    ", part.Text)
			}
		}
	}
}

func (s *stream) say(prefix, said string) {
	for line := range strings.Lines(text.Plain(text.Clip(said, longestEntry))) {
		_, _ = fmt.Fprintln(s.log, prefix+strings.TrimSuffix(line, "\n")) // a full disk is no reason to lose the answer
	}
}

func call(tool string, input json.RawMessage) string {
	var fields struct {
		Command, Pattern string
		Path             string `json:"file_path"`
	}
	_ = json.Unmarshal(input, &fields)
	return tool + ": " + cmp.Or(fields.Command, fields.Path, fields.Pattern, string(input))
}
