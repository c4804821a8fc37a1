package main

import (
	"github.com/spf13/cobra"

	"ccmux/agent/spawn"
)

func init() { commands = append(commands, restartCommand) }

func restartCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "restart REF",
		Short:             "Stop a session's agent and start it again on the same conversation",
		Long:              "Stop a session's agent and start it again on the same conversation, in the same pane.\n\n" + refHelp,
		Example:           "  ccmux restart rate-limit",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeRef,
		RunE: func(_ *cobra.Command, args []string) error {
			s, err := resolveSession(args[0])
			if err != nil {
				return err
			}
			result, err := spawn.Restart(s)
			if err != nil {
				return err
			}
			return printSpawned(result, asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
