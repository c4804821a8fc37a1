package main

import (
	"github.com/spf13/cobra"

	"ccmux/agent/session"
	"ccmux/internal/git"
)

func init() { commands = append(commands, worktreeCommand) }

// worktreeCommands holds a constructor for each subcommand. Each file adds its own.
var worktreeCommands []func() *cobra.Command

func worktreeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "worktree",
		Short:   "List, merge, prune and restore worktrees",
		Example: "  ccmux worktree list\n  ccmux worktree prune --dry-run",
	}
	for _, sub := range worktreeCommands {
		cmd.AddCommand(sub())
	}
	return cmd
}

// reposInScope gives the repository that --repo names, or else all those in scope.
func reposInScope(snapshot session.Snapshot, here git.Repo) ([]git.Repo, error) {
	if repoFlag != "" {
		return []git.Repo{here}, nil
	}
	return snapshot.Scope(here)
}
