package main

import (
	"strings"

	"github.com/spf13/cobra"

	"ccmux/agent/session"
)

func init() { commands = append(commands, statusCommand) }

func statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Short:   "Count the sessions in each state, on one line for tmux's status bar",
		Example: `  tmux set -g status-right '#(ccmux status)  %H:%M'`,
		RunE: func(*cobra.Command, []string) error {
			sessions, err := sessionsToShow(session.Glance)
			if err != nil {
				// tmux drops stderr, and an empty segment would say that nothing needs the user.
				sayf("? ccmux failed")
				return err
			}
			var counts []string
			for _, tally := range (session.Snapshot{Sessions: append(sessions, remoteSessions(session.Snapshot{})...)}).Tallies() {
				counts = append(counts, tally.String())
			}
			sayf("%s", strings.Join(counts, "  "))
			return nil
		},
	}
}
