package agent

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"syscall"
	"time"
)

const (
	// Past nearTail the client's own note of the last prompt, which lags, will do.
	nearTail = 256 << 10
	// Past farTail a listing stops looking for the last prompt.
	farTail = 8 << 20
)

// Tail is what the end of a transcript says. Its zero value has read nothing.
type Tail struct {
	Prompt string
	// Answered is when the agent last spoke. It is zero if a prompt or an interruption came after that.
	Answered time.Time
	// Asked is when a prompt was last given, queued or taken off the queue.
	Asked time.Time
	// Size is the length of the file as it was read.
	Size int64

	// lastLine is where the last line began, which may have been half written.
	lastLine    int64
	interrupted bool
}

// OwesReply reports whether a prompt has come since the agent last spoke or was interrupted.
func (t Tail) OwesReply() bool { return !t.interrupted && t.Asked.After(t.Answered) }

// Update reads what has been added to the transcript since the last call.
func (t *Tail) Update(path string) error {
	file, size, err := openTranscript(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if size == t.Size {
		return nil
	}
	if size < t.Size {
		*t = Tail{}
	}
	var prompt, noted string
	dated := false
	from := max(t.lastLine, size-farTail)
	t.lastLine = from
	err = backwards(file, from, size, func(line []byte, offset int64) bool {
		t.lastLine = max(t.lastLine, offset)
		if mayBePrompt(line) || has(line, queueMark) || !dated && mayBeReply(line) || noted == "" && has(line, lastPromptMark) {
			e := decode(line)
			prompt, noted = e.prompt(), cmp.Or(noted, e.LastPrompt)
			at, _ := time.Parse(time.RFC3339, e.Time)
			if (prompt != "" || e.Operation == "enqueue" || e.Operation == "dequeue") && at.After(t.Asked) {
				t.Asked = at
			}
			switch {
			case dated:
			case prompt != "" || e.interrupted():
				t.Answered, t.interrupted, dated = time.Time{}, e.interrupted(), true
			case e.Type == "assistant":
				t.Answered, t.interrupted, dated = at, false, true
			}
		}
		return prompt == "" && (noted == "" || !dated || size-offset < nearTail)
	})
	t.Prompt, t.Size = cmp.Or(prompt, noted, t.Prompt), size
	return err
}

// PendingTool describes the earliest tool call of the last turn that has no
// result yet, which is the one that a dialog asks about. Without one it is "".
func PendingTool(path string) string {
	file, size, err := openTranscript(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	var pending string
	answered := map[string]bool{}
	inCalls := false
	_ = backwards(file, max(0, size-farTail), size, func(line []byte, _ int64) bool {
		if !has(line, userMark) && !has(line, assistantMark) {
			return true
		}
		e := decode(line)
		if e.Type == "user" && (inCalls || e.prompt() != "") {
			return false
		}
		inCalls = inCalls || e.Type == "assistant"
		for _, b := range slices.Backward(e.Message.Content) {
			answered[b.Answer] = true
			if b.Type == "tool_use" && !answered[b.ID] {
				pending = b.describe()
			}
		}
		return true
	})
	return pending
}

// Turn is a prompt and the last thing that the agent said in answer.
type Turn struct {
	Prompt string
	Reply  string
}

// LastTurns returns up to n of the last turns that have a reply, oldest first.
func LastTurns(path string, n int) ([]Turn, error) {
	file, size, err := openTranscript(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var turns []Turn
	var turn Turn
	err = backwards(file, 0, size, func(line []byte, _ int64) bool {
		if mayBePrompt(line) || turn.Reply == "" && mayBeReply(line) {
			e := decode(line)
			turn = Turn{Prompt: e.prompt(), Reply: cmp.Or(turn.Reply, e.reply())}
		}
		if turn.Prompt != "" {
			if turn.Reply != "" {
				turns = append(turns, turn)
			}
			turn = Turn{}
		}
		return len(turns) < n
	})
	if turn.Reply != "" {
		turns = append(turns, turn)
	}
	slices.Reverse(turns)
	return turns, err
}

func openTranscript(path string) (*os.File, int64, error) {
	// The flag means nothing to a file, but spares the four system calls with which Go would set and clear it.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err != nil {
		file.Close()
		return nil, 0, err
	}
	return file, info.Size(), nil
}

// LastDirectory is where a stored conversation was last at work, or "" if its transcript does not say.
func LastDirectory(transcript string) string {
	file, err := os.Open(transcript)
	if err != nil {
		return ""
	}
	defer file.Close()
	var last struct{ Cwd string }
	if info, err := file.Stat(); err == nil {
		_ = backwards(file, 0, info.Size(), func(line []byte, _ int64) bool {
			return json.Unmarshal(line, &last) != nil || last.Cwd == ""
		})
	}
	return last.Cwd
}
