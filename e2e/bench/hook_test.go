package bench

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

// The agent's own shell starts a hook, with no pipe to drain, so this times the bare process.
func (p *project) hook(program, event string, args ...string) sample {
	calls := 0
	inside := insideTmux(p.World)
	return func() time.Duration {
		calls++
		p.Write(p.Path("event"), fmt.Sprintf(`{%s,"session_id":"s","cwd":%q,"prompt_id":"p%d","tool_use_id":"t%[3]d"}`, event, p.main, calls))
		input, err := os.Open(p.Path("event"))
		p.Must(err)
		defer input.Close()
		cmd := p.Command(p.main, program, args...)
		cmd.Stdin, cmd.Env = input, append(cmd.Env, inside...)
		return timed(func() { p.Must(cmd.Run()) })()
	}
}

func BenchmarkHook(b *testing.B) {
	const (
		tool   = `"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"ls"}`
		prompt = `"hook_event_name":"UserPromptSubmit","prompt":"go on"`
		task   = "### Task %d: Add a route\n- [ ] done\n- **Files:** a.go\n- **Action:** add it\n- **Verify:** `true`\n- **Done when:** it passes\n- **Commit:** add it\n\n"
	)
	p := newProject(b, 20, 1)
	nothing := baseline{"`/bin/true`", p.hook("/bin/true", tool)}
	compare("One hook call", 501, p.hook("ccmux", tool, "hook", "codex"), nothing, 4)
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
		compare("Focus's hook on a tool call"+of, 501, p.hook("ccmux", tool, "hook", "claude", "plugin"), nothing, size.budget)
		compare("Focus's hook on a prompt"+of, 501, p.hook("ccmux", prompt, "hook", "claude", "plugin"), nothing, size.budget)
	}
}
