package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/tmuxctl"
)

func init() { commands = append(commands, editCommand) }

func editCommand() *cobra.Command {
	var visual bool
	cmd := &cobra.Command{
		Use:     "edit",
		Short:   "Open this worktree or task in your editor",
		Example: "  ccmux edit\n  ccmux edit --visual",
		RunE: func(*cobra.Command, []string) error {
			if err := followPane(); err != nil {
				return err
			}
			here, err := optionalCheckout()
			if err != nil {
				return err
			}
			cfg, err := settingsFor(here.Repo)
			if err != nil {
				return err
			}
			cwd, err := git.Resolve(workDir())
			if err != nil {
				return err
			}
			if visual {
				return editVisually(cfg, cmp.Or(here.Path, cwd))
			}
			return editInTerminal(cfg, cmp.Or(here.Path, cwd))
		},
	}
	cmd.Flags().BoolVar(&visual, "visual", false, "use the visual editor: VS Code or Zed, unless editor.visual names one")
	cmd.Flags().Bool("terminal", false, "use the terminal editor, in a pane beside this one (the default)")
	cmd.MarkFlagsMutuallyExclusive("visual", "terminal")
	return cmd
}

func editInTerminal(cfg config.Config, dir string) error {
	e, err := terminalEditor(cfg)
	if err != nil {
		return err
	}
	if tmuxctl.Inside() {
		return runInSplit(tmuxctl.Beside, dir, e.argv("."))
	}
	return runHere(dir, e.argv("."))
}

func editVisually(cfg config.Config, dir string) error {
	e, err := visualEditor(cfg)
	if err != nil {
		return err
	}
	return runVisual(e.argv(dir))
}

// runVisual keeps the program's output in a file, since the window that it leaves behind would hold a pipe open.
func runVisual(argv []string) error {
	output, err := os.CreateTemp("", "ccmux-editor")
	if err != nil {
		return err
	}
	defer os.Remove(output.Name())
	defer output.Close()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdout, cmd.Stderr = output, output
	if err := cmd.Run(); err != nil {
		said, _ := text.ReadFile(output.Name())
		return fmt.Errorf("the editor failed: %s", cmp.Or(strings.TrimSpace(said), err.Error()))
	}
	return nil
}
