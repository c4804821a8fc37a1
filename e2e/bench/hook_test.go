package bench

import (
	"encoding/gob"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

// call is one run of a hook.
type call struct {
	Argv  []string
	Event string // a file
}

// A hook does its whole work only below an agent on a terminal. Started under
// an agent's name, this binary is that agent: it makes each call and says how long it took.
func init() {
	if os.Getenv("CALL_HOOKS") == "" {
		return
	}
	calls, times := gob.NewDecoder(os.NewFile(3, "calls")), gob.NewEncoder(os.Stdout)
	for c := new(call); calls.Decode(c) == nil; {
		cmd := exec.Command(c.Argv[0], c.Argv[1:]...)
		event, _ := os.Open(c.Event)
		cmd.Stdin = event
		start := time.Now()
		if cmd.Run() != nil || times.Encode(time.Since(start)) != nil {
			os.Exit(1)
		}
		event.Close()
	}
	os.Exit(0)
}

// hookCaller starts that agent, and gives a way to sample a program as its hook.
func (p *project) hookCaller(name string) func(event string, argv ...string) sample {
	self, err := os.Executable()
	p.Must(err)
	theirs, ours, err := os.Pipe()
	p.Must(err)
	agent := p.Command(p.main, self)
	agent.Args[0], agent.ExtraFiles = name, []*os.File{theirs}
	agent.Env = append(append(agent.Env, "CALL_HOOKS=1"), insideTmux(p.World)...)
	answers, err := agent.StdoutPipe()
	p.Must(err)
	terminal, err := pty.Start(agent)
	p.Must(err)
	p.T.Cleanup(func() { ours.Close(); _ = agent.Wait(); theirs.Close(); terminal.Close() })
	calls, times, made := gob.NewEncoder(ours), gob.NewDecoder(answers), 0
	return func(event string, argv ...string) sample {
		return func() (took time.Duration) {
			made++
			p.Write(p.Path("event"), fmt.Sprintf(`{%s,"session_id":"s","cwd":%q,"prompt_id":"p%d","tool_use_id":"t%[3]d"}`, event, p.main, made))
			p.Must(calls.Encode(call{argv, p.Path("event")}))
			p.Must(times.Decode(&took))
			return took
		}
	}
}

// emptyProgram is the floor for any hook that is written in Go.
func (p *project) emptyProgram() string {
	p.Write(p.Path("empty.go"), "package main\n\nfunc main() {}\n")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", p.Path("empty"), p.Path("empty.go"))
	p.Must(build.Run())
	return p.Path("empty")
}

func BenchmarkHook(b *testing.B) {
	const (
		tool   = `"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"ls"}`
		prompt = `"hook_event_name":"UserPromptSubmit","prompt":"go on"`
		task   = "### Task %d: Add a route\n- [ ] done\n- **Files:** a.go\n- **Action:** add it\n- **Verify:** `true`\n- **Done when:** it passes\n- **Commit:** add it\n\n"
	)
	p := newProject(b, 20, 1)
	p.Must(os.RemoveAll(p.Home + "/.scripted")) // or the scripted agent would answer to the name claude
	hook, codexHook, ccmux := p.hookCaller("claude"), p.hookCaller("codex"), filepath.Join(p.BinDir, "ccmux")
	nothing := baseline{"`/bin/true`", hook(tool, "/bin/true")}
	compare("An empty Go program", 501, hook(tool, p.emptyProgram()), nothing, 0)
	compare("One hook call, from Claude Code", 501, hook(tool, ccmux, "hook", "claude"), nothing, 4)
	compare("One hook call, from Codex", 501, codexHook(tool, ccmux, "hook", "codex"), nothing, 4)
	if markers, _ := filepath.Glob(p.Home + "/.local/state/ccmux/markers/*.json"); len(markers) != 2 {
		b.Fatalf("a hook did not know its agent, and so did no work; the markers are %q", markers)
	}
	p.Ccmux(p.main, "focus", "install")
	for _, size := range []struct {
		tasks  int
		budget float64
	}{{7, 4}, {1000, 0}} {
		var plan strings.Builder
		plan.WriteString("**Goal:** Ship it\n**Level:** MEDIUM\n\n")
		for i := range size.tasks {
			fmt.Fprintf(&plan, task, i+1)
		}
		p.Write(p.main+"/.focus/plan.md", plan.String())
		of := fmt.Sprintf(", a plan of %d tasks", size.tasks)
		compare("Focus's hook on a tool call"+of, 501, hook(tool, ccmux, "hook", "claude"), nothing, size.budget)
		compare("Focus's hook on a prompt"+of, 501, hook(prompt, ccmux, "hook", "claude", "plugin"), nothing, size.budget)
	}
}
