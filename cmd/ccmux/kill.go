package main

import (
	"github.com/spf13/cobra"

	"ccmux/agent/session"
)

func init() { commands = append(commands, killCommand) }

func killCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "kill REF",
		Short:             "Stop a session's agent, keeping its conversation and its files",
		Long:              "Stop a session's agent. Its conversation can be resumed, and its files stay.\n\n" + refHelp,
		Example:           "  ccmux kill rate-limit",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeRef,
		RunE: func(_ *cobra.Command, args []string) error {
			s, err := resolveSession(args[0])
			if err != nil {
				return err
			}
			if err := session.Stop(s); err != nil {
				return err
			}
			if sayf("Stopped %s.", s); s.Parked {
				notef("%s", session.ParkedGoesOn)
			}
			return nil
		},
	}
}
