package main

import (
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/panels/ui"
	"ccmux/picker"
	"ccmux/tmuxctl"
)

func init() { commands = append(commands, pickerCommand) }

func pickerCommand() *cobra.Command {
	return opensPicker(&cobra.Command{
		Use:     "picker",
		Short:   "Open the picker, as ccmux alone does",
		Example: "  ccmux picker\n  ccmux picker --view worktrees\n  ccmux picker --persistent",
	})
}

// opensPicker gives a command the picker's flags and action.
func opensPicker(cmd *cobra.Command) *cobra.Command {
	view := cmd.Flags().String("view", ui.SessionsView, "the `VIEW` to open on: sessions, worktrees, prs, sources, flow or removed")
	_ = cmd.RegisterFlagCompletionFunc("view", completeWords("sessions", "worktrees", "prs", "sources", "flow", "removed"))
	persistent := cmd.Flags().Bool("persistent", false, "stay open after a jump")
	var errand ui.Errand
	cmd.Flags().StringVar(&errand.Row, "row", "", "the row that a sidebar has selected")
	cmd.Flags().StringVar(&errand.Key, "key", "", "the key that was pressed in a sidebar")
	_ = cmd.Flags().MarkHidden("row")
	_ = cmd.Flags().MarkHidden("key")
	cmd.RunE = func(*cobra.Command, []string) error { return runPicker(strings.ToLower(*view), *persistent, errand) }
	return cmd
}

func runPicker(view string, persistent bool, errand ui.Errand) error {
	host, err := newHost()
	if err != nil {
		return err
	}
	host.Persistent, host.Errand = persistent, errand
	picker.Install(host)
	switch {
	case !slices.Contains(host.Names(), view):
		return usagef("there is no view %q%s; choose from %s", view, didYouMean("--view ", closeTo(view, host.Names())), strings.Join(host.Names(), ", "))
	case !isTerminal(os.Stdin) || !isTerminal(os.Stdout):
		return errors.New("the picker needs a terminal; `ccmux show` lists the sessions, and `ccmux --help` the commands")
	case tmuxctl.Inside():
		return picker.Run(host, view)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	argv := []string{self, "picker", "--view", view}
	if persistent {
		argv = append(argv, "--persistent")
	}
	return tmuxctl.EnterWithPopup(host.Dir, argv...)
}

// newHost prepares a screen for the caller. The host shows the settings' warnings itself.
func newHost() (*ui.Host, error) {
	here, err := optionalCheckout()
	if err != nil {
		return nil, err
	}
	dir, err := git.Resolve(workDir())
	if err != nil {
		dir = os.Getenv("HOME") // the pane's directory has been removed
	}
	cfg, err := config.Load(here.Repo)
	return &ui.Host{Config: cfg, Caller: caller(), Here: here, Dir: dir}, err
}
