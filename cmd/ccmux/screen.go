package main

import (
	"github.com/spf13/cobra"

	"ccmux/tmuxctl"
)

func init() { commands = append(commands, screenCommand) }

func screenCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "screen REF",
		Short:             "Print what a session's pane shows",
		Long:              "Print what a session's pane shows, as plain text.\n\n" + refHelp,
		Example:           "  ccmux screen rate-limit | tail -n 15",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeRef,
		RunE: func(_ *cobra.Command, args []string) error {
			s, err := resolveSession(args[0])
			if err != nil {
				return err
			}
			screen, err := tmuxctl.Capture{}.Screen(s.Pane.ID)
			if err != nil {
				return err
			}
			sayf("%s", screen)
			return nil
		},
	}
}
