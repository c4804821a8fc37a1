// Command ccmux is a tmux sidebar and picker for coding agents in git worktrees.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"ccmux/internal/store"
	"ccmux/internal/text"
)

// version is set by the build.
var version string

// commands holds a constructor for each top-level command. Each file adds its own.
var commands []func() *cobra.Command

func main() {
	if isHook(os.Args[1:]) {
		runHook(os.Args[2:])
	}
	root := rootCommand()
	root.SetArgs(protectValue(root, fillOptionalValues(root, os.Args[1:])))
	err := root.Execute()
	store.Settle()
	os.Exit(report(err))
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "ccmux",
		Short:         "See, start and clear away coding agents in tmux and git worktrees",
		Long:          "See, start and clear away coding agents in tmux and git worktrees.\n\nWith no command it opens the picker, where ? lists the keys.",
		Example:       "  ccmux\n  ccmux spawn --worktree --prompt \"fix the flicker in the cart\"\n  ccmux worktree prune",
		Version:       buildVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRun: func(cmd *cobra.Command, _ []string) {
			if fromKey() {
				widenPath()
			}
			recoverRepo(cmd)
		},
	}
	root.PersistentFlags().StringVar(&repoFlag, "repo", "", "work on the repository that holds `DIR`")
	root.PersistentFlags().StringVar(&callerFlags.Client, "client", "", "the tmux client that asked")
	root.PersistentFlags().StringVar(&callerFlags.Pane, "pane", "", "the tmux pane that asked")
	_ = root.MarkPersistentFlagDirname("repo")
	_ = root.PersistentFlags().MarkHidden("client")
	_ = root.PersistentFlags().MarkHidden("pane")
	for _, command := range commands {
		root.AddCommand(command())
	}
	addHelp(root)
	markUsageErrors(opensPicker(root))
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return setting.Value
			}
		}
		return "unknown"
	}
	return version
}

// errReported ends a command that has already said what went wrong.
var errReported = errors.New("reported")

// report prints an error and gives the exit code for it.
func report(err error) int {
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintln(os.Stderr, "ccmux:", text.Plain(err.Error()))
		if fromKey() && !isTerminal(os.Stderr) {
			_ = caller().Tell("ccmux: " + text.Line(err.Error()))
		}
	}
	if errors.As(err, &usageError{}) {
		return 2
	}
	return 1
}
