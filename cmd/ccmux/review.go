package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"ccmux/internal/text"
	"ccmux/tmuxctl"
	"ccmux/worktree"
)

func init() { commands = append(commands, reviewCommand) }

// mostSplits is how many files still fit side by side.
const mostSplits = 4

func reviewCommand() *cobra.Command {
	var staged, branch bool
	cmd := &cobra.Command{
		Use:   "review",
		Short: "Open the changed files in your editor",
		Long: "Open the staged, modified and untracked files in your editor, side by side if they are four or fewer.\n" +
			"Piped, it lists them.",
		Example: "  ccmux review\n  ccmux review --branch",
		RunE: func(*cobra.Command, []string) error {
			switch {
			case staged:
				return review(worktree.Staged, tmuxctl.Below, "--staged")
			case branch:
				return review(worktree.SinceBase, tmuxctl.Beside, "--branch")
			}
			return review(worktree.Uncommitted, tmuxctl.Below)
		},
	}
	cmd.Flags().BoolVar(&staged, "staged", false, "only the staged files")
	cmd.Flags().BoolVar(&branch, "branch", false, "also those changed since the branch left its base")
	cmd.MarkFlagsMutuallyExclusive("staged", "branch")
	return cmd
}

func review(span worktree.Span, split tmuxctl.Split, flags ...string) error {
	// A long list of files would not fit in a tmux command, so a new pane makes its own.
	again := append([]string{"review"}, flags...)
	if t, _ := paneTask(); t.Remote.Ready && fromKey() {
		return selfInSplit(split, "/", again...)
	} else if t.Remote.Ready {
		return onHost(t, t.ReviewRemote(flags))
	}
	if err := followPane(); err != nil {
		return err
	}
	here, err := requireCheckout()
	if err != nil {
		return err
	}
	if here.Path == "" {
		return errors.New("a bare repository has no files; change to one of its worktrees")
	}
	files, others, err := worktree.ChangedFiles(here, span)
	switch {
	case err != nil:
		return err
	case len(files) == 0 && others > 0:
		return fmt.Errorf("no file to open: the %s changes are to %s, deleted or a submodule; see `git status`", span, text.Count(others, "path"))
	case len(files) == 0 && span == worktree.Uncommitted:
		return fmt.Errorf("no %s changes to review in %s; --branch has the committed ones too", span, text.Tilde(here.Path))
	case len(files) == 0:
		return fmt.Errorf("no %s changes to review in %s", span, text.Tilde(here.Path))
	case !fromKey() && !isTerminal(os.Stdout):
		for _, file := range files {
			sayf("%s", file)
		}
		return nil
	}
	cfg, err := settingsFor(here.Repo)
	if err != nil {
		return err
	}
	e, err := terminalEditor(cfg)
	if err != nil {
		return err
	}
	if !fromKey() {
		return runHere(here.Path, e.argv(reviewArguments(e, files)...))
	}
	return selfInSplit(split, here.Path, again...)
}

func reviewArguments(e editor, files []string) (args []string) {
	if len(files) <= mostSplits && slices.Contains([]string{"nvim", "vim", "vi"}, e.program()) {
		args = append(args, "-O")
	}
	for _, file := range files {
		args = append(args, "./"+file) // vim would run a name that begins with +
	}
	return args
}
