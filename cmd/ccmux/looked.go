package main

import (
	"github.com/spf13/cobra"

	"ccmux/agent/session"
)

func init() { commands = append(commands, lookedCommand) }

func lookedCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "looked",
		Short:   "Note which panes the user has come to or left; the plugin's tmux hooks run this",
		Example: "  ccmux looked",
		Hidden:  true,
		RunE:    func(*cobra.Command, []string) error { return session.MarkMoves() },
	}
}
