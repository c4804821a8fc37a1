package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"ccmux/internal/git"
	"ccmux/prune"
	"ccmux/workflow/land"
	"ccmux/worktree"
)

func init() { worktreeCommands = append(worktreeCommands, worktreeMergeCommand) }

func worktreeMergeCommand() *cobra.Command {
	var squash, rebase bool
	request := land.Request{Method: land.ByMerge}
	cmd := &cobra.Command{
		Use:   "merge [NAME]",
		Short: "Land a worktree's branch on its base, and offer to remove it",
		Long: "Land the branch of the worktree NAME, or of this one, on the branch that it was cut from.\n" +
			"A conflict or uncommitted work stops it with nothing changed. Nothing is pushed.",
		Example:           "  ccmux worktree merge\n  ccmux worktree merge login-fix --squash",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeWorktrees,
		RunE: func(_ *cobra.Command, args []string) error {
			if squash {
				request.Method = land.BySquash
			} else if rebase {
				request.Method = land.ByRebase
			}
			return mergeWorktree(request, args)
		},
	}
	cmd.Flags().BoolVar(&squash, "squash", false, "land its work as one commit")
	cmd.Flags().BoolVar(&rebase, "rebase", false, "replay its commits on top of the base")
	cmd.Flags().BoolVar(&request.Unevaluated, "unevaluated", false, "land it although its Focus plan has no current PASS")
	cmd.MarkFlagsMutuallyExclusive("squash", "rebase")
	return cmd
}

func mergeWorktree(request land.Request, names []string) error {
	here, err := requireCheckout()
	if err != nil {
		return err
	}
	cfg, err := settingsFor(here.Repo)
	if err != nil {
		return err
	}
	if request.Worktree, err = worktreeToMerge(here, names); err != nil {
		return err
	}
	landed, err := land.Land(cfg, request)
	if err != nil {
		return err
	}
	sayf("%s", landed)
	if landed.Worktree.Main {
		return nil
	}
	removal, err := landed.Removal(cfg)
	switch {
	case err != nil:
		notef("The worktree is kept: %v", err)
	case removal.Refusal() != "":
		notef("The worktree is kept: %s", removal.Refusal())
	case !isTerminal(os.Stdin):
		notef("The worktree is kept; `ccmux worktree prune` in a terminal removes it.")
	default:
		return confirmAndRemove([]prune.Inspection{removal})
	}
	return nil
}

func worktreeToMerge(here git.Checkout, names []string) (worktree.Worktree, error) {
	all, err := worktree.List(here.Repo)
	if err != nil {
		return worktree.Worktree{}, err
	}
	if len(names) > 0 {
		if named, ok := worktree.Find(all, names[0]); ok {
			return named, nil
		}
		return worktree.Worktree{}, fmt.Errorf("%s has no worktree called %q; `ccmux worktree list` shows them", here.Repo.Name(), names[0])
	}
	for _, w := range all {
		if w.Path == here.Path {
			return w, nil
		}
	}
	return worktree.Worktree{}, usagef("this is not a worktree; name the one to merge")
}
