package main

import (
	"strings"

	"github.com/spf13/cobra"

	"ccmux/agent/session"
)

func init() { commands = append(commands, lastCommand) }

func lastCommand() *cobra.Command {
	var count int
	cmd := &cobra.Command{
		Use:   "last REF",
		Short: "Print a session's last reply",
		Long:  "Print a session's last reply, which clears its done flag.\n\n" + refHelp,
		Example: `  ccmux last rate-limit
  ccmux last rate-limit --turns 3`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeRef,
		RunE: func(_ *cobra.Command, args []string) error {
			if count < 1 {
				return usagef("--turns must be 1 or more")
			}
			s, err := resolveSession(args[0])
			if err != nil {
				return err
			}
			return printTurns(s, count)
		},
	}
	cmd.Flags().IntVar(&count, "turns", 1, "print the last `N` replies; with more than one, each follows its prompt")
	return cmd
}

func printTurns(s session.Session, count int) error {
	turns, err := session.LastTurns(s, count)
	if err != nil {
		return err
	}
	if s.Busy() {
		notef("%s is %s, so this may not be its answer to the latest prompt.", s, s.State)
	}
	var parts []string
	for _, turn := range turns {
		if count > 1 && turn.Prompt != "" {
			parts = append(parts, "> "+strings.ReplaceAll(turn.Prompt, "\n", "\n> "))
		}
		parts = append(parts, turn.Reply)
	}
	sayf("%s", strings.Join(parts, "\n\n"))
	return session.MarkLooked(s)
}
