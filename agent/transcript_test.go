package agent

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func asked(prompt string) string {
	return `{"type":"user","message":{"role":"user","content":` + string(compact(prompt)) + "}}\n"
}

// Claude Code writes an assistant entry's type after its message.
func said(reply string) string {
	return `{"message":{"role":"assistant","content":[{"type":"text","text":` + string(compact(reply)) + `}]},"type":"assistant","timestamp":"2027-01-04T10:00:00Z"}` + "\n"
}

func called(id, command string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"content":[{"type":"tool_use","id":%q,"name":"Bash","input":{"command":%q}}]}}`+"\n", id, command)
}

func returned(id, output string) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":[{"tool_use_id":%q,"type":"tool_result","content":%q}]}}`+"\n", id, output)
}

func transcript(t *testing.T, lines ...string) string {
	return put(t, filepath.Join(t.TempDir(), "t.jsonl"), strings.Join(lines, ""))
}

// The files are of the real clients, less their bulk. All but Claude Code's end with an interrupted prompt.
func TestCapturedTranscripts(t *testing.T) {
	t.Parallel()
	want := []Turn{{"hello there", "ECHO: hello there"}, {"@hold on", "RELEASED"}, {"@bash touch x", "DONE"}}
	for name, prompt := range map[string]string{"claude": "@bash touch x", "codex": "@hold again", "gemini": "@hold again", "pi": "@hold again"} {
		path := "testdata/transcripts/" + name + ".jsonl"
		if turns, err := LastTurns(path, 9); err != nil || !slices.Equal(turns, want) {
			t.Errorf("%s: got %q, %v", name, turns, err)
		}
		var tail Tail
		if err := tail.Update(path); err != nil || tail.Prompt != prompt || tail.Answered.IsZero() == (name == "claude") {
			t.Errorf("%s: got %+v, %v", name, tail, err)
		}
	}
}

func TestOnlyWhatAPersonTypedIsAPrompt(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		returned("1", "ok"):                                                                 "first",
		asked("<command-name>/model</command-name>"):                                        "first",
		asked("<bash-input>ls</bash-input>"):                                                "first",
		asked("[Request interrupted by user]"):                                              "first",
		`{"type":"user","isMeta":true,"message":{"content":"x"}}`:                           "first",
		`{"type":"user","isSidechain":true,"message":{"content":"x"}}`:                      "first",
		`{"type":"user","origin":{"kind":"task"},"message":{"content":"x"}}`:                "first",
		`{"type":"user","message":{"content":"half writ`:                                    "first",
		asked("<div> is off"):                                                               "<div> is off",
		asked(`say "tool_result"`):                                                          `say "tool_result"`,
		asked("tool_result"):                                                                "tool_result",
		asked("<pasted_content id=\"1\">\nlog\n</pasted_content>"):                          "log",
		`{"type":"user","timestamp":17,"message":{"content":"odd time"}}`:                   "odd time",
		`{"type":"attachment","attachment":{"type":"queued_command","prompt":"also this"}}`: "also this",
		`{"type":"event_msg","payload":{"type":"user_message","message":"an older Codex"}}`: "an older Codex",
	} {
		var tail Tail
		if err := tail.Update(transcript(t, asked("first"), said("reply"), line)); err != nil || tail.Prompt != want {
			t.Errorf("%s: got %q, %v", line, tail.Prompt, err)
		}
	}
}

func TestPendingToolIsTheEarliestCallWithoutAResult(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		lines []string
		want  string
	}{
		{[]string{called("1", "a"), called("2", "b")}, "Bash: a"},
		{[]string{called("1", "a"), called("2", "b"), returned("1", "")}, "Bash: b"},
		{[]string{called("1", "a"), called("2", "b"), returned("2", "")}, "Bash: a"},
		{[]string{called("1", "a"), returned("1", ""), said("done")}, ""},
		{[]string{called("1", "a"), asked("never mind")}, ""},
	} {
		if got := PendingTool(transcript(t, c.lines...)); got != c.want {
			t.Errorf("%q: got %q", c.lines, got)
		}
	}
}

func TestAnyConversationIsReadBackHoweverItWasWritten(t *testing.T) {
	t.Parallel()
	path := transcript(t)
	words := rapid.Custom(func(t *rapid.T) string {
		return "a" + rapid.StringMatching(`[a-z"\\\n{é ]*`).Draw(t, "text") + strings.Repeat("z", rapid.SampledFrom([]int{1, 1, 1100, chunkSize}).Draw(t, "length"))
	})
	rapid.Check(t, func(t *rapid.T) {
		var want []Turn
		var content, prompt string
		for range rapid.IntRange(1, 5).Draw(t, "turns") {
			prompt = words.Draw(t, "prompt")
			content += asked(prompt)
			if rapid.Bool().Draw(t, "tools") {
				content += called("1", "ls") + returned("1", words.Draw(t, "output"))
			}
			if rapid.Bool().Draw(t, "answered") {
				want = append(want, Turn{prompt, words.Draw(t, "reply")})
				content += said("Let me see.") + said(want[len(want)-1].Reply)
			}
		}
		var whole, followed Tail
		cuts := rapid.SliceOfN(rapid.IntRange(0, len(content)), 0, 3).Draw(t, "cuts")
		for _, cut := range append(slices.Sorted(slices.Values(cuts)), len(content)) {
			if err := followed.Update(put(t, path, content[:cut])); err != nil {
				t.Fatal(err)
			}
		}
		if err := whole.Update(path); err != nil || whole.Prompt != prompt || followed.Prompt != prompt || !followed.Answered.Equal(whole.Answered) {
			t.Fatalf("read whole as %.80v, and as it grew as %.80v; %v", whole, followed, err)
		}
		n := rapid.IntRange(1, 6).Draw(t, "n")
		if turns, err := LastTurns(path, n); err != nil || !slices.Equal(turns, want[max(0, len(want)-n):]) {
			t.Fatalf("got %.80q, %v", turns, err)
		}
	})
}

// The first 200 MB are a hole. To touch it is to read it as one line, and so to allocate it.
func TestAHugeTranscriptIsReadOnlyAtItsTail(t *testing.T) {
	path := transcript(t, asked("long ago"))
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	allocated := func(ending string, read func()) uint64 {
		if _, err := file.WriteAt([]byte("\n"+ending), 200<<20); err != nil {
			t.Fatal(err)
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		read()
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	var tail Tail
	if used := allocated(said("no prompt near"), func() { err = tail.Update(path) }); err != nil || tail.Prompt != "" || used > 3*farTail {
		t.Errorf("without a prompt: %q, %v, %d bytes", tail.Prompt, err, used)
	}
	var turns []Turn
	var pending string
	used := allocated(asked("now")+said("yes")+called("1", "ls"), func() {
		tail = Tail{}
		_ = tail.Update(path)
		turns, _ = LastTurns(path, 1)
		pending = PendingTool(path)
	})
	if tail.Prompt != "now" || !slices.Equal(turns, []Turn{{"now", "yes"}}) || pending != "Bash: ls" || used > 1<<20 {
		t.Errorf("got %q, %q and %q with %d bytes", tail.Prompt, turns, pending, used)
	}
}

func TestOpenCodeExport(t *testing.T) {
	t.Parallel()
	message := func(role, parts string) string { return `{"info":{"role":"` + role + `"},"parts":[` + parts + `]}` }
	turns, err := readExport(strings.NewReader(`{"messages":[` + strings.Join([]string{
		message("user", `{"type":"text","text":"fix it"},{"type":"text","text":"a file","synthetic":true}`),
		message("assistant", `{"type":"text","text":"Looking."},{"type":"tool"}`),
		message("assistant", `{"type":"reasoning","text":"hm"},{"type":"text","text":"Fixed."}`),
		message("user", `{"type":"text","text":"unanswered"}`),
	}, ",") + `]}`))
	if err != nil || !slices.Equal(turns, []Turn{{"fix it", "Fixed."}}) {
		t.Errorf("got %q, %v", turns, err)
	}
}

func FuzzTranscript(f *testing.F) {
	paths, _ := filepath.Glob("testdata/transcripts/*.jsonl")
	for _, path := range paths {
		raw, _ := os.ReadFile(path)
		f.Add(raw[len(raw)-min(len(raw), 2000):])
	}
	f.Add([]byte(asked("a") + called("1", "ls") + returned("1", "") + said("b")))
	path := filepath.Join(f.TempDir(), "t.jsonl")
	f.Fuzz(func(t *testing.T, content []byte) {
		// Whatever came before, a new turn reads the same.
		put(t, path, string(content))
		PendingTool(path)
		LastDirectory(path)
		var tail Tail
		if _, err := LastTurns(path, 99); err != nil || tail.Update(path) != nil {
			t.Fatal("a readable file gave an error")
		}
		put(t, path, string(content)+"\n"+asked("last")+said("word"))
		turns, err := LastTurns(path, 1)
		if err != nil || tail.Update(path) != nil || tail.Prompt != "last" || tail.Answered.IsZero() || !slices.Equal(turns, []Turn{{"last", "word"}}) {
			t.Fatalf("got %q and %+v, %v", turns, tail, err)
		}
	})
}

func FuzzBackwards(f *testing.F) {
	f.Add([]byte("a\n\nbc\nd"), uint16(0))
	f.Add([]byte("\na\n"), uint16(chunkSize-2))
	f.Add([]byte("a\nb"), uint16(chunkSize))
	f.Fuzz(func(t *testing.T, around []byte, length uint16) {
		content := slices.Concat(around, bytes.Repeat([]byte("x"), int(length)), around)
		var lines []string
		err := backwards(bytes.NewReader(content), 0, int64(len(content)), func(line []byte, offset int64) bool {
			lines = append(lines, string(line))
			return bytes.HasPrefix(content[offset:], line)
		})
		slices.Reverse(lines)
		if want := slices.DeleteFunc(strings.Split(string(content), "\n"), func(line string) bool { return line == "" }); err != nil || !slices.Equal(lines, want) {
			t.Fatalf("got %d lines, want %d; %v", len(lines), len(want), err)
		}
	})
}

func TestAReplyIsOwedFromTheMomentAPromptIsQueued(t *testing.T) {
	t.Parallel()
	path, content := filepath.Join(t.TempDir(), "transcript.jsonl"), ""
	var tail Tail
	for _, step := range []struct {
		second int
		entry  string
		owed   bool
	}{
		{1, `"type":"user","message":{"content":"first"}`, true},
		{2, `"type":"queue-operation","operation":"enqueue","content":"second"`, true},
		{4, `"type":"queue-operation","operation":"dequeue"`, true},
		// The client writes the first reply only after it has taken the next prompt.
		{3, `"type":"assistant","message":{"content":"one"}`, true},
		{5, `"type":"user","message":{"content":"second"}`, true},
		{6, `"type":"assistant","message":{"content":"two"}`, false},
		{7, `"type":"user","message":{"content":"third"}`, true},
		{8, `"type":"user","message":{"content":"[Request interrupted by user]"}`, false},
	} {
		content += fmt.Sprintf(`{%s,"timestamp":"2027-01-01T00:00:0%dZ"}`+"\n", step.entry, step.second)
		if err := cmp.Or(os.WriteFile(path, []byte(content), 0o600), tail.Update(path)); err != nil {
			t.Fatal(err)
		}
		if tail.OwesReply() != step.owed {
			t.Errorf("after %s a reply is owed: %v", step.entry, !step.owed)
		}
	}
}
