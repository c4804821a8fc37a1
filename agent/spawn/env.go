package spawn

import (
	"slices"
	"strings"

	"ccmux/agent"
)

// withVariables sets NAME=value variables, in place of any of those names.
func withVariables(env, variables []string) []string {
	env = slices.Clone(env)
	for _, variable := range variables {
		name, _, _ := strings.Cut(variable, "=")
		env = append(without(env, name), variable)
	}
	return env
}

func without(env []string, name string) []string {
	return slices.DeleteFunc(env, func(variable string) bool { return strings.HasPrefix(variable, name+"=") })
}

func claudeDirIn(env []string) string {
	return agent.ClaudeDirIn(func(name string) string {
		for _, variable := range env {
			if value, ok := strings.CutPrefix(variable, name+"="); ok {
				return value
			}
		}
		return ""
	})
}

// withClaudeDir keeps a conversation with the account and the history that it began in.
func withClaudeDir(env []string, dir string) []string {
	if dir == "" || claudeDirIn(env) == dir {
		return env
	}
	// Naming the usual folder is not the same as naming none: it moves .claude.json.
	if env = without(slices.Clone(env), "CLAUDE_CONFIG_DIR"); claudeDirIn(env) == dir {
		return env
	}
	return append(env, "CLAUDE_CONFIG_DIR="+dir)
}
