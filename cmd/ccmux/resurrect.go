package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"ccmux/agent/spawn"
	"ccmux/internal/text"
	"ccmux/tmuxctl"
)

func init() { commands = append(commands, resurrectCommand) }

func resurrectCommand() *cobra.Command {
	var dryRun, detach, forget bool
	cmd := &cobra.Command{
		Use:   "resurrect",
		Short: "Bring back the sessions that a reboot or the end of tmux took away",
		Long: "Bring back each session that was alive when last seen and went down with its tmux server,\n" +
			"in its directory, tmux session and conversation. Those that you ended stay ended.",
		Example: "  ccmux resurrect --dry-run\n  ccmux resurrect",
		RunE: func(*cobra.Command, []string) error {
			cfg, err := settings()
			if err != nil {
				return err
			}
			if forget {
				lost, err := spawn.ForgetLost(cfg, namedRepo())
				if err == nil {
					sayf("Forgot %s. Conversations and files are kept.", text.Count(len(lost), "lost session"))
				}
				return err
			}
			revivals, err := spawn.Resurrect(cfg, namedRepo(), dryRun)
			if len(revivals) == 0 && err == nil {
				sayf("There is no lost session to bring back.")
			}
			first := ""
			for _, revival := range revivals {
				if revival.Err != nil {
					notef("%s", revival)
					err = cmp.Or(err, errReported)
				} else {
					sayf("%s", revival)
					first = cmp.Or(first, revival.Result.Pane)
				}
			}
			if err != nil || first == "" || detach || tmuxctl.Inside() {
				return err
			}
			return reveal(first)
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "list them, and start nothing")
	cmd.Flags().BoolVar(&detach, "detach", false, "outside tmux, do not attach afterwards")
	cmd.Flags().BoolVar(&forget, "forget", false, "start nothing, and never offer them again")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "forget")
	return cmd
}
