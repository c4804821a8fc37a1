package main

import (
	"errors"

	"github.com/spf13/cobra"

	"ccmux/agent/session"
)

func init() { commands = append(commands, lookedCommand) }

func lookedCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "looked",
		Short:   "Note which panes were looked at, and which sessions run; the plugin's tmux hooks run this",
		Example: "  ccmux looked",
		Hidden:  true,
		RunE: func(*cobra.Command, []string) error {
			moved := session.MarkMoves()
			cfg, err := settings()
			if err == nil {
				err = session.Note(cfg)
			}
			return errors.Join(moved, err)
		},
	}
}
