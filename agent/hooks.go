package agent

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccmux/internal/store"
	"ccmux/internal/text"
)

// hookSite is where one kind of agent looks for hooks: a JSON file with a list of events, or a plugin of ccmux's own.
type hookSite struct {
	home string
	file HookFile
	// events may each have a matcher after a space.
	events []string
	plugin string
	// offKey is a setting in that file, with dots between its levels, whose offValue stops every hook.
	offKey, offValue string
}

// site fails for an agent without hooks, and where its folder would depend on the current directory.
func (a Agent) site() (hookSite, error) {
	in := func(variable, underHome string) string {
		return cmp.Or(os.Getenv(variable), filepath.Join(os.Getenv("HOME"), underHome))
	}
	var site hookSite
	switch a.Hooks {
	case "claude":
		// Its state file follows the tools, so no tool call need wait for a hook.
		site = hookSite{home: ClaudeDir(), file: HookFile{Path: "settings.json"}, events: []string{
			"SessionStart", "UserPromptSubmit", "PermissionRequest", "Notification elicitation_dialog", "Stop", "StopFailure", "SessionEnd",
		}}
		site.offKey, site.offValue = "disableAllHooks", "true"
	case "codex":
		site = hookSite{home: in("CODEX_HOME", ".codex"), file: HookFile{Path: "hooks.json"}, events: []string{
			"SessionStart", "UserPromptSubmit", "PermissionRequest", "PostToolUse", "Stop", "Interrupt", "SessionEnd",
		}}
	case "gemini":
		site = hookSite{home: filepath.Join(in("GEMINI_CLI_HOME", ""), ".gemini"), file: HookFile{Path: "settings.json", comments: true}, events: []string{
			"SessionStart", "BeforeAgent", "Notification", "AfterTool", "AfterAgent", "SessionEnd",
		}}
		site.offKey, site.offValue = "hooksConfig.enabled", "false"
	case "copilot":
		// Events named in this case are sent in the form that the other agents use.
		site = hookSite{home: in("COPILOT_HOME", ".copilot"), file: HookFile{Path: "hooks/ccmux.json", flat: true, ours: true}, events: []string{
			"SessionStart", "UserPromptSubmit", "Notification", "PostToolUse", "Stop", "SessionEnd",
		}}
	case "cursor":
		site = hookSite{home: in("", ".cursor"), file: HookFile{Path: "hooks.json", flat: true}, events: []string{
			"sessionStart", "beforeSubmitPrompt", "stop", "sessionEnd",
		}}
	case "opencode":
		home := filepath.Join(filepath.Dir(store.XDGDir("XDG_CONFIG_HOME", ".config")), "opencode")
		site = hookSite{home: home, file: HookFile{Path: "plugin/ccmux.js"}, plugin: openCodePlugin}
	case "pi":
		site = hookSite{home: text.ExpandHome(in("PI_CODING_AGENT_DIR", ".pi/agent")), file: HookFile{Path: "extensions/ccmux.js"}, plugin: piPlugin}
	case "omp":
		site = hookSite{home: in("", ".omp/agent"), file: HookFile{Path: "extensions/ccmux.js"}, plugin: piPlugin}
	default:
		return site, fmt.Errorf("ccmux does not know where %s looks for hooks; set agents.%[1]s.hooks if it is like a built-in agent", a.Name)
	}
	site.file.Path = filepath.Join(site.home, site.file.Path)
	if !filepath.IsAbs(site.home) {
		return site, fmt.Errorf("the folder of %s is given as %s; use a full path in the variable that names it", a.Name, site.home)
	}
	return site, nil
}

// WithOwnHooks leaves out the agents that have no hooks, or share another's file.
func (t Table) WithOwnHooks() Table {
	return slices.DeleteFunc(slices.Clone(t), func(a Agent) bool { return a.Hooks != a.Name })
}

// HooksTellAll reports whether every change of state comes with an event, Esc and answers included.
func (a Agent) HooksTellAll() bool {
	return a.Hooks == "opencode" || a.Hooks == "pi" || a.Hooks == "omp"
}

// HookPath is the file that `ccmux setup` writes for the agent, or "" if it knows of none.
func (a Agent) HookPath() string {
	site, _ := a.site()
	return site.file.Path
}

// HookSwitch names the agent's own setting by which its hooks are TurnedOff.
func (a Agent) HookSwitch() string {
	site, _ := a.site()
	return site.offKey
}

// Present reports whether the agent is on PATH, or has left its folder of settings.
func (a Agent) Present() bool {
	site, _ := a.site()
	_, noProgram := a.Path()
	_, noFolder := os.Stat(site.home)
	return noProgram == nil || noFolder == nil
}

// Installation is how an agent's hooks stand.
type Installation string

// Outdated hooks lack an event, or run a ccmux other than this one. TurnedOff ones are there, but the agent runs none.
const (
	Installed    Installation = "installed"
	NotInstalled Installation = "not installed"
	Outdated     Installation = "out of date"
	TurnedOff    Installation = "turned off"
)

// HookStatus compares the agent's hooks with those that InstallHooks would write.
func (a Agent) HookStatus() (Installation, error) {
	site, err := a.site()
	if err != nil {
		return NotInstalled, err
	}
	if site.plugin != "" {
		return site.pluginStatus(a.Hooks)
	}
	have, err := site.file.Installed()
	if len(have) == 0 {
		return NotInstalled, err
	}
	want, err := site.hooks(a.Hooks)
	if len(have) != len(want) || slices.ContainsFunc(want, func(hook Hook) bool { return !slices.Contains(have, hook) }) {
		return Outdated, err
	}
	if site.offKey != "" && site.file.setting(site.offKey) == site.offValue {
		return TurnedOff, err
	}
	return Installed, err
}

// InstallHooks adds ccmux's hooks to the user's settings of the agent, or brings them up to date.
func (a Agent) InstallHooks() (changed bool, err error) {
	site, err := a.site()
	if err != nil {
		return false, err
	}
	if site.plugin != "" {
		return site.installPlugin(a.Hooks)
	}
	hooks, err := site.hooks(a.Hooks)
	if err != nil {
		return false, err
	}
	return site.file.Set(hooks)
}

// RemoveHooks undoes InstallHooks.
func (a Agent) RemoveHooks() (changed bool, err error) {
	site, err := a.site()
	if err != nil {
		return false, err
	}
	if site.plugin != "" {
		return site.removePlugin(a.Hooks)
	}
	return site.file.Set(nil)
}

func (s hookSite) hooks(agent string) ([]Hook, error) {
	command, err := HookCommand(agent)
	var hooks []Hook
	for _, event := range s.events {
		name, matcher, _ := strings.Cut(event, " ")
		hooks = append(hooks, Hook{Event: name, Matcher: matcher, Command: command})
	}
	return hooks, err
}
