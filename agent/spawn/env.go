package spawn

import (
	"os/exec"
	"path/filepath"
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

func getenv(env []string, name string) string {
	for _, variable := range env {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// programOn looks on the PATH that the agent will have, which for a restart is
// its own, and can be longer than a popup's.
func programOn(path string, a agent.Agent) (string, error) {
	for _, dir := range filepath.SplitList(path) {
		if filepath.IsAbs(dir) && !strings.Contains(a.Bin, "/") {
			if program, err := exec.LookPath(filepath.Join(dir, a.Bin)); err == nil {
				return program, nil
			}
		}
	}
	return a.Path()
}

func claudeDirIn(env []string) string {
	return agent.ClaudeDirIn(func(name string) string { return getenv(env, name) })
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
