package testenv

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/google/uuid"
)

// Model stands in for the Messages API, on loopback. Unless a test sets its
// own rule with Answer, the newest prompt picks the reply:
//
//	@bash COMMAND   a Bash call
//	@write PATH     a Write call
//	@ask            a question for the user
//	@hold           no reply until Release, or until the client gives up
//
// Any other prompt gets "ECHO: prompt", and a tool's result gets "DONE".
type Model struct {
	w        *World
	mu       sync.Mutex
	requests []Request
	rule     func(Request) (Reply, bool)
	released chan struct{}
}

// Request is one turn that a client asked the model for.
type Request struct {
	Conversation string
	Model        string
	Tools        []string
	// Prompt is the newest text from the user, and Results counts the tool calls answered since.
	Prompt  string
	Results int
	// Messages is the whole history, as the JSON that was sent.
	Messages string
}

// Reply is a text, a tool call or a failure.
type Reply struct {
	Text   string
	Tool   string
	Input  any
	Hold   bool
	Status int
}

// Bash is a reply that runs a command.
func Bash(command string) Reply {
	return Reply{Tool: "Bash", Input: map[string]string{"command": command}}
}

// Write is a reply that writes a file.
func Write(path, content string) Reply {
	return Reply{Tool: "Write", Input: map[string]string{"file_path": path, "content": content}}
}

func (w *World) startModel() (*Model, string) {
	m := &Model{w: w, released: make(chan struct{})}
	server := httptest.NewServer(http.HandlerFunc(m.serve))
	w.T.Cleanup(func() {
		m.Release()
		server.CloseClientConnections()
		server.Close()
	})
	// Whatever else a client would fetch comes here too, and is refused.
	for _, variable := range []string{"HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"} {
		w.Setenv(variable, server.URL)
	}
	w.Setenv("NO_PROXY", "127.0.0.1,localhost")
	w.Setenv("no_proxy", "127.0.0.1,localhost")
	return m, server.URL
}

// Answer puts a rule before the usual replies; it returns false to pass.
func (m *Model) Answer(rule func(Request) (Reply, bool)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.rule = rule
}

// Release lets the replies that are now held go out.
func (m *Model) Release() {
	m.mu.Lock()
	defer m.mu.Unlock()
	close(m.released)
	m.released = make(chan struct{})
}

// Requests lists the turns asked for so far.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// WaitFor returns the first request whose prompt holds the text. It passes over one
// with no tools: that asks for a title, quotes the prompt, and can come before the turn.
func (m *Model) WaitFor(prompt string) Request {
	m.w.T.Helper()
	at := -1
	Eventually(m.w.T, fmt.Sprintf("the model to be asked %q", prompt), func() bool {
		at = slices.IndexFunc(m.Requests(), func(r Request) bool { return len(r.Tools) > 0 && strings.Contains(r.Prompt, prompt) })
		return at >= 0
	})
	return m.Requests()[at]
}

func (m *Model) serve(out http.ResponseWriter, in *http.Request) {
	if in.URL.Host != "" {
		m.refuse(out, in)
		return
	}
	if m.serveOthers(out, in) {
		return
	}
	request, err := readRequest(in)
	if err != nil || in.URL.Path != "/v1/messages" {
		http.NotFound(out, in)
		return
	}
	reply, released := m.decide(request)
	if reply.Status != 0 {
		http.Error(out, `{"type":"error","error":{"type":"invalid_request_error","message":"made-up failure"}}`, reply.Status)
		return
	}
	out.Header().Set("Content-Type", "text/event-stream")
	event(out, "message_start", `"message":{"id":%q,"type":"message","role":"assistant","model":%q,"content":[],"usage":{"input_tokens":50,"output_tokens":1}}`,
		"msg_"+uuid.NewString(), request.Model)
	if reply.Hold {
		select {
		case <-released:
		case <-in.Context().Done():
			return
		}
	}
	reply.fitted(request).stream(out)
}

// refuse answers as the world's proxy. No setting stops Codex from asking for its tip of the day.
func (m *Model) refuse(out http.ResponseWriter, in *http.Request) {
	if in.RequestURI != "raw.githubusercontent.com:443" || !Exists(filepath.Join(m.w.BinDir, "codex")) {
		m.w.T.Errorf("a client reached for the network: %s %s", in.Method, in.RequestURI)
	}
	http.Error(out, "tests have no network", http.StatusForbidden)
}

// decide records a request and picks its reply, which if held waits for released.
func (m *Model) decide(request Request) (reply Reply, released <-chan struct{}) {
	m.mu.Lock()
	m.requests = append(m.requests, request)
	rule, released := m.rule, m.released
	m.mu.Unlock()
	if rule != nil {
		if own, ok := rule(request); ok {
			return own, released
		}
	}
	return usualReply(request), released
}

func usualReply(request Request) Reply {
	verb, rest, _ := strings.Cut(strings.TrimSpace(request.Prompt), " ")
	switch {
	case request.Results > 0:
		return Reply{Text: "DONE"}
	case verb == "@bash":
		return Bash(rest)
	case verb == "@write":
		return Write(rest, "written\n")
	case verb == "@ask":
		return Reply{Tool: "AskUserQuestion", Input: json.RawMessage(`{"questions":[{"question":"Tabs or spaces?","header":"Indent","multiSelect":false,
			"options":[{"label":"Tabs","description":"wide"},{"label":"Spaces","description":"narrow"}]}]}`)}
	case verb == "@hold":
		return Reply{Text: "RELEASED", Hold: true}
	}
	return Reply{Text: "ECHO: " + request.Prompt[:min(len(request.Prompt), 200)]}
}

func (r Reply) stream(out http.ResponseWriter) {
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":`+toJSON(r.Text)+`}`, "end_turn"
	if r.Tool != "" {
		block = fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{}}`, "toolu_"+uuid.NewString(), r.Tool)
		delta, stop = `{"type":"input_json_delta","partial_json":`+toJSON(toJSON(r.Input))+`}`, "tool_use"
	}
	event(out, "content_block_start", `"index":0,"content_block":%s`, block)
	event(out, "content_block_delta", `"index":0,"delta":%s`, delta)
	event(out, "content_block_stop", `"index":0`)
	event(out, "message_delta", `"delta":{"stop_reason":%q},"usage":{"output_tokens":5}`, stop)
	event(out, "message_stop", `"index":0`)
}

func event(out http.ResponseWriter, kind, fields string, args ...any) {
	fmt.Fprintf(out, "event: %s\ndata: {\"type\":%[1]q,%s}\n\n", kind, fmt.Sprintf(fields, args...))
	_ = http.NewResponseController(out).Flush()
}

func toJSON(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSuffix(out.String(), "\n")
}

type contentBlock struct{ Type, Text string }

func readRequest(in *http.Request) (Request, error) {
	raw, err := io.ReadAll(in.Body)
	if err != nil {
		return Request{}, err
	}
	var body struct {
		Model    string
		Tools    []struct{ Name string }
		Messages json.RawMessage
	}
	var messages []struct {
		Role    string
		Content json.RawMessage
	}
	if err := json.Unmarshal(raw, &body); err != nil {
		return Request{}, err
	}
	if err := json.Unmarshal(body.Messages, &messages); err != nil {
		return Request{}, err
	}
	request := Request{Conversation: in.Header.Get("X-Claude-Code-Session-Id"), Model: body.Model, Messages: string(body.Messages)}
	for _, tool := range body.Tools {
		request.Tools = append(request.Tools, tool.Name)
	}
	for _, message := range messages {
		if message.Role != "user" {
			continue
		}
		blocks := []contentBlock{{Type: "text"}}
		if json.Unmarshal(message.Content, &blocks[0].Text) != nil {
			err = json.Unmarshal(message.Content, &blocks)
		}
		for _, block := range blocks {
			if block.Type == "tool_result" {
				request.Results++
			} else if block.Type == "text" && !strings.HasPrefix(strings.TrimSpace(block.Text), "<system-reminder>") {
				request.Prompt, request.Results = block.Text, 0
			}
		}
	}
	return request, err
}
