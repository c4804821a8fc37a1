package agent

import (
	"slices"
	"strings"
)

// WithoutIdentity drops the variables by which an agent marks its children. A
// Claude Code client that inherits them keeps no state file and no transcript.
func WithoutIdentity(environ []string) []string {
	insideClaude := slices.Contains(environ, "CLAUDECODE=1")
	return slices.DeleteFunc(slices.Clone(environ), func(variable string) bool {
		switch name, _, _ := strings.Cut(variable, "="); name {
		case "CLAUDECODE", "CLAUDE_PID", "CLAUDE_PROJECT_DIR", "CLAUDE_ENV_FILE", "CLAUDE_CODE_CHILD_SESSION",
			"CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_EXECPATH",
			"AI_AGENT", "CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "GEMINI_CLI", "OPENCODE":
			return true
		}
		// Its tools get this so that git never waits, but the user's shell would then commit with no editor.
		return insideClaude && variable == "GIT_EDITOR=true"
	})
}
