package testenv

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"
)

// serveOthers answers Codex and Gemini CLI, which do not speak the Messages API.
func (m *Model) serveOthers(out http.ResponseWriter, in *http.Request) bool {
	var read func(*http.Request) (Request, error)
	var write func(Reply, http.ResponseWriter)
	switch {
	case in.URL.Path == "/v1/responses":
		read, write = readCodexRequest, Reply.streamToCodex
	case strings.HasSuffix(in.URL.Path, ":streamGenerateContent"):
		read, write = readGeminiRequest, Reply.streamToGemini
	default:
		return false
	}
	request, err := read(in)
	if err != nil {
		http.Error(out, err.Error(), http.StatusBadRequest)
		return true
	}
	reply, released := m.decide(request)
	if reply.Hold {
		select {
		case <-released:
		case <-in.Context().Done():
			return true
		}
	}
	out.Header().Set("Content-Type", "text/event-stream")
	write(reply.fitted(request), out)
	return true
}

// fitted turns a Bash call into one of the client's own shell tool, in the form that makes it ask first.
func (r Reply) fitted(request Request) Reply {
	input, _ := r.Input.(map[string]string)
	switch input = maps.Clone(input); {
	case r.Tool != "Bash":
	case slices.Contains(request.Tools, "bash"):
		input["description"] = "Run it"
		return Reply{Tool: "bash", Input: input}
	case slices.Contains(request.Tools, "run_shell_command"):
		return Reply{Tool: "run_shell_command", Input: input}
	case slices.Contains(request.Tools, "exec_command"):
		return Reply{Tool: "exec_command", Input: map[string]string{"cmd": input["command"], "sandbox_permissions": "require_escalated", "justification": "May I?"}}
	}
	return r
}

func readCodexRequest(in *http.Request) (Request, error) {
	var body struct {
		Model string
		Tools []struct{ Name string }
		Input json.RawMessage
	}
	var items []struct {
		Type, Role string
		Content    []contentBlock
	}
	if err := json.NewDecoder(in.Body).Decode(&body); err != nil {
		return Request{}, err
	}
	err := json.Unmarshal(body.Input, &items)
	request := Request{Model: body.Model, Messages: string(body.Input)}
	for _, tool := range body.Tools {
		request.Tools = append(request.Tools, tool.Name)
	}
	for _, item := range items {
		if item.Type == "function_call_output" {
			request.Results++
		} else if item.Role == "user" && len(item.Content) > 0 {
			request.Prompt, request.Results = item.Content[len(item.Content)-1].Text, 0
		}
	}
	return request, err
}

func (r Reply) streamToCodex(out http.ResponseWriter) {
	id := uuid.NewString()
	item := fmt.Sprintf(`{"type":"message","role":"assistant","id":"msg_%s","content":[{"type":"output_text","text":%s}]}`, id, toJSON(r.Text))
	if r.Tool != "" {
		item = fmt.Sprintf(`{"type":"function_call","call_id":"call_%s","name":%q,"arguments":%s}`, id, r.Tool, toJSON(toJSON(r.Input)))
	}
	event(out, "response.created", `"response":{"id":%q}`, id)
	event(out, "response.output_item.done", `"item":%s`, item)
	event(out, "response.completed", `"response":{"id":%q}`, id)
}

func readGeminiRequest(in *http.Request) (Request, error) {
	var body struct {
		Tools    []struct{ FunctionDeclarations []struct{ Name string } }
		Contents json.RawMessage
	}
	var messages []struct {
		Role  string
		Parts []struct {
			Text             string
			FunctionResponse json.RawMessage
		}
	}
	if err := json.NewDecoder(in.Body).Decode(&body); err != nil {
		return Request{}, err
	}
	err := json.Unmarshal(body.Contents, &messages)
	request := Request{Messages: string(body.Contents)}
	for _, tools := range body.Tools {
		for _, tool := range tools.FunctionDeclarations {
			request.Tools = append(request.Tools, tool.Name)
		}
	}
	for _, message := range messages {
		for _, part := range message.Parts {
			if part.FunctionResponse != nil {
				request.Results++
			} else if message.Role == "user" {
				request.Prompt, request.Results = part.Text, 0
			}
		}
	}
	return request, err
}

func (r Reply) streamToGemini(out http.ResponseWriter) {
	part := `{"text":` + toJSON(r.Text) + `}`
	if r.Tool != "" {
		part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, r.Tool, toJSON(r.Input))
	}
	fmt.Fprintf(out, "data: {\"candidates\":[{\"content\":{\"role\":\"model\",\"parts\":[%s]},\"finishReason\":\"STOP\"}]}\n\n", part)
}
