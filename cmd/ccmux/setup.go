package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"ccmux/agent"
	"ccmux/internal/config"
	"ccmux/internal/text"
)

func init() { commands = append(commands, setupCommand) }

func setupCommand() *cobra.Command {
	var names []string
	var status, uninstall bool
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Install, report or remove ccmux's hooks in the agents' settings",
		Long: "Install hooks for each agent that is on this machine. They send\n" +
			"notifications, keep sessions on record for resurrect, and tell ccmux the\n" +
			"conversations of agents other than Claude Code. The rest of each file stays.",
		Example: "  ccmux setup\n  ccmux setup --status\n  ccmux setup --agent codex --uninstall",
		RunE: func(*cobra.Command, []string) error {
			cfg, err := settings()
			if err != nil {
				return err
			}
			agents, err := agentsToSetUp(cfg, names)
			if err != nil {
				return err
			}
			switch {
			case status:
				return setUpEach(agents, hookStatus)
			case uninstall:
				return setUpEach(agents, removeHooks)
			}
			return installHooks(cfg, agents, len(names) > 0)
		},
	}
	cmd.Flags().StringSliceVar(&names, "agent", nil, "only for the agent `NAME`, whether or not it is found")
	cmd.Flags().BoolVar(&status, "status", false, "report, and change nothing")
	cmd.Flags().BoolVar(&uninstall, "uninstall", false, "remove the hooks")
	cmd.MarkFlagsMutuallyExclusive("status", "uninstall")
	return cmd
}

func agentsToSetUp(cfg config.Config, names []string) (agent.Table, error) {
	if len(names) == 0 {
		return agent.All(cfg).WithOwnHooks(), nil
	}
	var agents agent.Table
	for _, name := range names {
		a, err := agent.Lookup(cfg, name)
		if err != nil {
			return nil, err
		}
		agents = append(agents, a)
	}
	return agents, nil
}

// setUpEach goes on past a failure, so that one broken file holds up no other agent.
func setUpEach(agents agent.Table, act func(agent.Agent) (string, error)) error {
	var rows [][]string
	var failures []error
	for _, a := range agents {
		outcome, err := act(a)
		if err != nil {
			outcome, failures = "failed", append(failures, err)
		}
		row := []string{a.Name, outcome, text.Tilde(a.HookPath()), ""}
		if a.Untried {
			row[3] = "untried"
		}
		rows = append(rows, row)
	}
	printTable(rows)
	for _, err := range failures {
		report(err)
	}
	if len(failures) > 0 {
		return errReported
	}
	return nil
}

func hookStatus(a agent.Agent) (string, error) {
	status, err := a.HookStatus()
	if status == agent.NotInstalled && !a.Present() {
		return "agent not found", err
	}
	return string(status), err
}

func removeHooks(a agent.Agent) (string, error) {
	changed, err := a.RemoveHooks()
	if !changed {
		return string(agent.NotInstalled), err
	}
	return "removed", err
}

func installHooks(cfg config.Config, agents agent.Table, named bool) error {
	var fresh []string
	err := setUpEach(agents, func(a agent.Agent) (string, error) {
		if !named && !a.Present() {
			return "agent not found", nil
		}
		changed, err := a.InstallHooks()
		if status, _ := a.HookStatus(); status == agent.TurnedOff && err == nil {
			return "", fmt.Errorf("%s will not run the hooks; remove %s from %s", a.Name, a.HookSwitch(), text.Tilde(a.HookPath()))
		}
		if !changed || err != nil {
			return "already installed", err
		}
		fresh = append(fresh, a.Hooks)
		return string(agent.Installed), nil
	})
	if slices.ContainsFunc(fresh, func(kind string) bool { return kind != "claude" }) {
		notef("Agents that are running, other than Claude Code, need a restart to load hooks.")
	}
	if slices.Contains(fresh, "codex") {
		notef("Codex will ask you to trust the new hooks when it next starts.")
	}
	if len(fresh) > 0 && !cfg.Notify.Enabled() {
		notef("For notifications: ccmux config set --global notify.desktop true")
	}
	return err
}
