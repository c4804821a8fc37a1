package agent

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ccmux/internal/config"
)

func builtIn(name string) Agent {
	a, err := Lookup(config.Defaults(), name)
	if err != nil {
		panic(err)
	}
	return a
}

func TestIdentify(t *testing.T) {
	t.Parallel()
	table := All(config.Defaults())
	for line, want := range map[string]string{
		"claude":                                                 "claude",
		"/h/.local/share/claude/versions/2.1.34":                 "claude",
		"node /n/@anthropic-ai/claude-code/cli.js":               "claude",
		"claude -- -p":                                           "claude",
		"claude --resume mcp":                                    "claude",
		"claude fix doctor":                                      "claude",
		"claude --model opus -p hello":                           "claude headless",
		"claude --model opus mcp serve":                          "claude headless",
		"node /usr/bin/codex --no-daemon -- exec":                "codex",
		"codex -p work":                                          "codex",
		"codex -m exec":                                          "codex",
		"codex resume 01a2e035":                                  "codex",
		"codex -c a=b --no-daemon exec hello":                    "codex headless",
		"/h/bin/codex app-server --listen unix:":                 "codex headless",
		"/n/bin/opencode.exe --prompt=run":                       "opencode",
		"opencode --prompt run":                                  "opencode",
		"opencode run hello":                                     "opencode headless",
		"node --max-old-space-size=9 /bin/gemini":                "gemini",
		"node /bin/gemini -i hooks":                              "gemini",
		"node /bin/gemini --prompt=hello":                        "gemini headless",
		"pi":                                                     "pi",
		"node /n/@mariozechner/pi-coding-agent/dist/cli.js -p x": "pi headless",
		"bun /n/@oh-my-pi/pi-coding-agent/dist/cli.js":           "omp",
		"copilot --interactive=hello":                            "copilot",
		"/h/.local/bin/agent":                                    "cursor",
		"cursor-agent --print hello":                             "cursor headless",

		"": "", "node": "", "vim claude": "", "man gemini": "", "bash -lc claude": "", "tail -f /logs/claude": "",
		"codex-code-mode-host": "", "cursor .": "", "agent": "", "/h/.local/bin/agent-browser": "", "pip install pi": "",
		"node -e codex": "", "node -p codex": "", "python3 -c gemini": "", "python3 pi.py": "",
	} {
		a, headless, ok := table.Identify(strings.Fields(line))
		got := a.Name
		if headless {
			got += " headless"
		}
		if got != want || ok != (want != "") {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

// Whatever a prompt says, what ccmux starts it must know again as that agent, at work on the right conversation.
func TestEveryStartIsRecognised(t *testing.T) {
	t.Parallel()
	table := All(config.Defaults())
	const id = "0f8e2c1a-5b7d-4e39-9a61-3c2d1b0a9f87"
	rapid.Check(t, func(t *rapid.T) {
		a := rapid.SampledFrom(table).Draw(t, "agent")
		tricky := slices.Concat(a.BatchArgs, a.ResumeCommand, a.ForkCommand, []string{"claude", "--", "{id}", "--prompt=x", "--mode=json", "/exit"})
		launch := Launch{Prompt: rapid.OneOf(rapid.String(), rapid.SampledFrom(tricky)).Draw(t, "prompt")}
		if rapid.Bool().Draw(t, "resume") {
			launch.Resume, launch.Fork = id, a.CanFork() && rapid.Bool().Draw(t, "fork")
			if a.PromptsOnlyNew {
				launch.Prompt = ""
			}
		}
		argv, err := a.Argv(launch)
		if err != nil {
			t.Fatal(err)
		}
		if found, headless, _ := table.Identify(argv); found.Name != a.Name || headless {
			t.Fatalf("%q is taken for %q, headless %v", argv, found.Name, headless)
		}
		if !strings.Contains(argv[len(argv)-1], launch.Prompt) {
			t.Fatalf("%q lacks the prompt", argv)
		}
		if resumed := a.Resumed(argv); (resumed == id) != (launch.Resume != "" && !launch.Fork) {
			t.Fatalf("%q resumes %q", argv, resumed)
		}
	})
}

func TestFirstPromptsStayText(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ agent, prompt, want string }{
		{"claude", "/clear now", " /clear now"},
		{"claude", "/etc/hosts is wrong", "/etc/hosts is wrong"},
		{"claude", "doctor", "doctor "},
		{"codex", "!rm x", " !rm x"},
		{"opencode", "/new", "--prompt= /new"},
		{"gemini", "-y", "--prompt-interactive=-y"},
		{"pi", "-p", " -p"},
		{"pi", "@notes.md", " @notes.md"},
		{"pi", "update", "update "},
	} {
		argv, err := builtIn(c.agent).Argv(Launch{Prompt: c.prompt})
		if err != nil || argv[len(argv)-1] != c.want {
			t.Errorf("%s %q: got %q, %v", c.agent, c.prompt, argv, err)
		}
	}
}

func TestAPromptDoesNotMakeAResumeAFork(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"claude --resume 12345678 -- --fork-session", "codex resume 12345678 --cd . -- fork"} {
		argv := strings.Fields(line)
		if id := builtIn(argv[0]).Resumed(argv); id != "12345678" {
			t.Errorf("%q resumes %q", line, id)
		}
	}
}

func TestOnlyAnIdCountsAsAResumedConversation(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"gemini --resume latest", "gemini --resume 3", "codex resume --last --no-daemon", "codex -- resume everything", "codex resume", "opencode -s ses_12345678 --fork"} {
		argv := strings.Fields(line)
		if id := builtIn(argv[0]).Resumed(argv); id != "" {
			t.Errorf("%q resumes %q", line, id)
		}
	}
}
