// Package agent is the table of agents: how each is started and recognised,
// and how its own files are read.
package agent

import (
	"cmp"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"ccmux/internal/config"
	"ccmux/internal/text"
)

// Agent is a kind of program, such as claude.
type Agent struct {
	Name string
	config.Agent
}

// Table is every known agent, by name.
type Table []Agent

// All lists the built-in agents and those of the settings.
func All(cfg config.Config) Table {
	var table Table
	for _, name := range slices.Sorted(maps.Keys(cfg.Agents)) {
		a := Agent{Name: name, Agent: cfg.Agents[name]}
		a.Bin = text.ExpandHome(cmp.Or(a.Bin, name))
		table = append(table, a)
	}
	return table
}

// Lookup finds an agent by name. With none, it finds the default agent.
func Lookup(cfg config.Config, name string) (Agent, error) {
	name = cmp.Or(name, cfg.DefaultAgent)
	var names []string
	for _, a := range All(cfg) {
		if strings.EqualFold(a.Name, name) {
			return a, nil
		}
		names = append(names, a.Name)
	}
	return Agent{}, fmt.Errorf("no agent is called %q; use one of %s, or define it under [agents.NAME] in the settings", name, strings.Join(names, ", "))
}

// Path finds the agent's program, as an absolute path.
func (a Agent) Path() (string, error) {
	path, err := exec.LookPath(a.Bin)
	if err != nil {
		return "", fmt.Errorf("%s is not a program on PATH (a shell alias does not count); install it, or give its path with `ccmux config set --global agents.%s.bin PATH`", a.Bin, a.Name)
	}
	return filepath.Abs(path)
}

// KeepsClaudeFiles reports whether it keeps state files and transcripts as Claude Code does.
func (a Agent) KeepsClaudeFiles() bool { return a.Files == "claude" }
