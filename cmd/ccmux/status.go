package main

import (
	"strings"

	"github.com/spf13/cobra"

	"ccmux/agent/session"
	"ccmux/internal/config"
)

func init() { commands = append(commands, statusCommand) }

func statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Short:   "Count the sessions in each state, for tmux's status bar",
		Example: `  tmux set -g status-right '#(ccmux status)  %H:%M'`,
		RunE: func(*cobra.Command, []string) error {
			var remote []session.Session
			sessions, err := sessionsToShow(func(cfg config.Config) (session.Snapshot, error) {
				snapshot, err := session.Glance(cfg)
				remote = remoteSessions(snapshot)
				return snapshot, err
			})
			if err != nil {
				// tmux drops stderr, and an empty segment would say that nothing needs the user.
				sayf("? ccmux failed")
				return err
			}
			var counts []string
			for _, tally := range (session.Snapshot{Sessions: append(sessions, remote...)}).Tallies() {
				counts = append(counts, tally.String())
			}
			sayf("%s", strings.Join(counts, "  "))
			return nil
		},
	}
}
