package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccmux/agent/spawn"
	"ccmux/worktree"
)

func init() { spawnOptions = append(spawnOptions, moveOptions) }

func moveOptions(cmd *cobra.Command) func(*spawn.Request) error {
	modes := []string{string(worktree.UntrackedMove), string(worktree.UntrackedCopy), string(worktree.UntrackedLeave)}
	withChanges := cmd.Flags().Bool("with-changes", false, "move this checkout's uncommitted changes into the new worktree")
	untracked := cmd.Flags().String("untracked", modes[0], "with --with-changes, `move|copy|leave` untracked files")
	_ = cmd.RegisterFlagCompletionFunc("untracked", completeWords(modes...))
	return func(request *spawn.Request) error {
		switch mode := strings.ToLower(*untracked); {
		case !slices.Contains(modes, mode):
			return usagef("--untracked takes move, copy or leave, not %q", *untracked)
		case !*withChanges && cmd.Flag("untracked").Changed:
			return usagef("--untracked says what a move does with untracked files; add --with-changes")
		case !*withChanges:
		case cmd.Flags().Changed("pr") || cmd.Flags().Changed("issue"):
			return usagef("--with-changes makes a worktree of its own, so it cannot go with --pr or --issue; use --worktree NAME")
		case request.Worktree == nil:
			return usagef("--with-changes moves changes into a new worktree; add --worktree")
		default:
			request.Worktree.WithChanges, request.Worktree.Untracked = true, worktree.Untracked(mode)
		}
		return nil
	}
}
