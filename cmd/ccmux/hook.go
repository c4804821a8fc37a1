package main

import (
	"os"
	"time"

	"github.com/spf13/cobra"

	"ccmux/agent"
	"ccmux/workflow/focus"
)

func init() { commands = append(commands, hookCommand) }

// hookPatience bounds how long an agent can be held up, whatever hangs.
const hookPatience = 3 * time.Second

// hookCommand is only for `ccmux help hook`: main calls runHook before it builds any command.
func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "hook AGENT",
		Short:   "Take an agent's event on stdin; `ccmux setup` has the agents run this",
		Example: "  ccmux hook claude < event.json",
		Hidden:  true,
		Args:    cobra.ArbitraryArgs,
		Run:     func(_ *cobra.Command, args []string) { runHook(args) },
	}
}

// isHook leaves only a request for help to cobra.
func isHook(args []string) bool {
	return len(args) > 0 && args[0] == "hook" && (len(args) == 1 || args[1] != "--help" && args[1] != "-h")
}

// runHook never returns, and always exits 0: an agent takes anything else for an error or a denial.
func runHook(args []string) {
	defer os.Exit(0) // runs during a panic too, before it is printed
	if len(args) == 2 && args[0] == sequelFlag {
		runSequel(args[1])
		return
	}
	growStack(0)
	time.AfterFunc(hookPatience, func() { os.Exit(0) })
	if event, err := agent.ReadEvent(os.Stdin); err == nil && len(args) > 0 {
		// The plugin's hook runs beside that of `ccmux setup`, and the two would each notify.
		if !focus.FromPlugin(args) {
			hear(args[0], event)
		}
		onEvent(args[0], event)
	}
}

// onEvent runs on every tool call of the named agent. What it prints, the agent reads.
func onEvent(name string, event agent.Event) {
	if name == "claude" {
		_ = focus.Hook(event, os.Args, os.Stdout)
	}
}

// growStack has Go enlarge the stack while it is shallow. Doing so from deep in a
// call pages in the tables of every function on it, which is 4% of a hook's time.
//
//go:noinline
func growStack(at int) byte {
	var room [10 << 10]byte
	room[at] = 1
	return room[at/2]
}
