package main

import (
	"github.com/spf13/cobra"

	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/text"
)

func init() { commands = append(commands, trustCommand) }

func trustCommand() *cobra.Command {
	var revoke bool
	cmd := &cobra.Command{
		Use:   "trust",
		Short: "Let the commands in this repository's .ccmux.toml run",
		Long: "List the commands in the repository's .ccmux.toml, and let ccmux run them.\n" +
			"It covers exactly those commands: when they change, they need it again.",
		Example: "  ccmux trust\n  ccmux trust --revoke",
		RunE: func(*cobra.Command, []string) error {
			checkout, err := requireCheckout()
			if err != nil {
				return err
			}
			if !revoke {
				return trust(checkout.Repo)
			}
			if err := config.Trust(checkout.Repo, nil); err != nil {
				return err
			}
			sayf("No command in %s is trusted now.", text.Tilde(config.SharedPath(checkout.Repo)))
			return nil
		},
	}
	cmd.Flags().BoolVar(&revoke, "revoke", false, "take the trust back")
	return cmd
}

func trust(repo git.Repo) error {
	listed, trusted, err := config.SharedCommands(repo)
	if err != nil {
		return err
	}
	file := text.Tilde(config.SharedPath(repo))
	if len(listed) == 0 {
		sayf("There are no commands to trust in %s.", file)
		return nil
	}
	if trusted {
		sayf("Already trusted, from %s:", file)
	} else {
		if err := config.Trust(repo, listed); err != nil {
			return err
		}
		sayf("Trusted until they change, from %s:", file)
	}
	for _, command := range listed {
		sayf("  %s: %s", command.Key, command.Shown())
	}
	return nil
}
