package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/tmuxctl"
	"ccmux/workflow/task"
)

func init() { commands = append(commands, editCommand) }

func editCommand() *cobra.Command {
	var visual, here bool
	cmd := &cobra.Command{
		Use:     "edit",
		Short:   "Open this worktree or task in your editor",
		Example: "  ccmux edit\n  ccmux edit --visual",
		RunE: func(*cobra.Command, []string) error {
			cfg, target, err := editTarget()
			if err != nil {
				return err
			}
			if visual {
				return editVisually(cfg, target)
			}
			return editInTerminal(cfg, target, tmuxctl.Inside() && !here)
		},
	}
	cmd.Flags().BoolVar(&visual, "visual", false, "use the visual editor: VS Code or Zed, unless editor.visual names one")
	cmd.Flags().Bool("terminal", false, "use the terminal editor, in a pane beside this one (the default)")
	cmd.Flags().BoolVar(&here, "here", false, "use the terminal editor, in this pane")
	cmd.MarkFlagsMutuallyExclusive("visual", "terminal")
	cmd.MarkFlagsMutuallyExclusive("visual", "here")
	return cmd
}

// editTarget is the task of this tmux session, or else a Task with only the Path of this worktree or folder.
func editTarget() (cfg config.Config, target task.Task, err error) {
	if err := followPane(); err != nil {
		return cfg, target, err
	}
	if cfg, err = settings(); err != nil {
		return cfg, target, err
	}
	if t, found := paneTask(); found && t.Path == "" {
		return cfg, t, fmt.Errorf("%s has no directory yet; try again once it has started", t.Name)
	} else if found {
		return cfg, t, nil
	}
	checkout, _ := optionalCheckout()
	cwd, err := git.Resolve(workDir())
	return cfg, task.Task{Path: cmp.Or(checkout.Path, cwd)}, err
}

// paneTask is the task of the caller's tmux session, unless --repo points elsewhere.
func paneTask() (task.Task, bool) {
	if caller().Pane == "" || repoFlag != "" {
		return task.Task{}, false
	}
	pane, err := tmuxctl.FindPane(caller().Pane)
	t, found, _ := task.OfPane(pane)
	return t, found && err == nil
}

func editInTerminal(cfg config.Config, target task.Task, split bool) error {
	if !split && (!isTerminal(os.Stdin) || !isTerminal(os.Stdout)) {
		return errors.New("the editor needs a terminal; run this in one, or use `ccmux edit --visual`")
	}
	if target.IsRemote() && split {
		return selfInSplit(tmuxctl.Beside, "/", "edit", "--here")
	}
	if target.IsRemote() {
		return onHost(target, target.EditRemote())
	}
	e, err := terminalEditor(cfg)
	if err != nil {
		return err
	}
	if split {
		return runInSplit(tmuxctl.Beside, target.Path, e.argv("."))
	}
	return runHere(target.Path, e.argv("."))
}

// onHost says where a program failed, having given its own reason on the terminal.
func onHost(t task.Task, err error) error {
	if _, ran := errors.AsType[*exec.ExitError](err); ran {
		return fmt.Errorf("that failed on %s, where %s runs", t.Remote.Host, t.Name)
	}
	return err
}

func editVisually(cfg config.Config, target task.Task) error {
	e, err := visualEditor(cfg)
	if err != nil {
		return err
	}
	place := target.Remote.Host + (&url.URL{Path: target.Path}).EscapedPath()
	switch {
	case !target.IsRemote():
		return runVisual(e.argv(target.Path))
	case e.program() == "code":
		return runVisual(e.argv("--open-url", "vscode://vscode-remote/ssh-remote+"+place+"?windowId=_blank"))
	case e.program() == "zed":
		return runVisual(e.argv("zed://ssh/" + place))
	}
	return fmt.Errorf("only code and zed can open a folder on %s, not %s; use `ccmux edit --terminal`", target.Remote.Host, e.program())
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
		return fmt.Errorf("the editor failed: %s; the setting editor.visual chooses another", cmp.Or(strings.TrimSpace(said), err.Error()))
	}
	return nil
}
