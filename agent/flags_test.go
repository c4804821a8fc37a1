package agent

import (
	"strings"
	"testing"

	"ccmux/internal/config"
)

func TestFlagsToKeep(t *testing.T) {
	claude := Agent{Name: "claude", Agent: config.Defaults().Agents["claude"]}
	claude.InteractiveArgs = []string{"--effort", "high"}
	for line, want := range map[string]string{
		"claude": "",
		"claude --restricted --safe-mode --disable-slash-commands":  "--restricted --safe-mode --disable-slash-commands",
		"claude --resume abc --fork-session --model opus hello":     "--model opus",
		"node cli.js --permission-mode=plan hello --verbose":        "--permission-mode=plan --verbose",
		"claude --add-dir a b --worktree x -- --model opus":         "--add-dir a b",
		"claude --session-id 1 --effort high --effort low --model":  "--effort low --model",
		"claude --append-system-prompt --verbose --continue --bare": "--append-system-prompt --verbose --bare",
	} {
		if got := strings.Join(claude.FlagsToKeep(strings.Fields(line)), " "); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
