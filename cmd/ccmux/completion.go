package main

import (
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/worktree"
)

// completeBranches offers the local branches and then the remote ones.
func completeBranches(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var branches []cobra.Completion
	if checkout, err := git.Locate(workDir()); err == nil {
		branches, _ = worktree.BranchNames(checkout.Repo)
	}
	return branches, cobra.ShellCompDirectiveNoFileComp
}

// completeWorktrees offers the linked worktrees.
func completeWorktrees(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	if checkout, err := git.Locate(workDir()); err == nil {
		all, _ := worktree.List(checkout.Repo)
		for _, w := range all {
			if !w.Main {
				names = append(names, cobra.CompletionWithDesc(text.Line(w.Name), text.Line(text.Tilde(w.Path))))
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func completeAgents(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	cfg, _ := settings()
	return slices.Sorted(maps.Keys(cfg.Agents)), cobra.ShellCompDirectiveNoFileComp
}

func completeWords(words ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
}

// firstArgument offers nothing once the command has its one argument.
func firstArgument(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return complete(cmd, args, typed)
	}
}
