package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccmux/agent/spawn"
	"ccmux/internal/github"
	"ccmux/picker"
	"ccmux/workflow/task"
)

var errNoTasks = errors.New("there are no tasks; `ccmux task start NAME` starts one")

// usualProvider is the value of a bare --remote.
const usualProvider = "default"

func taskStartCommand() *cobra.Command {
	var request task.Request
	var pr string
	var current, detach bool
	cmd := &cobra.Command{
		Use:   "start [NAME]",
		Short: "Start a task, or resume the one that has this name",
		Long: "Make a worktree, a branch and a tmux session, and start the agent there.\n" +
			"Outside git it makes only the tmux session, in the current folder.",
		Example: `  ccmux task start issue-42
  ccmux task start fix --from develop
  ccmux task start --from-pr 42
  ccmux task start big-build --host devbox
  ccmux task start spike --remote=exedev --yolo`,
		Args: func(cmd *cobra.Command, args []string) error {
			for _, arg := range args {
				if request.Provider == usualProvider && slices.Contains(providerNames(), arg) {
					return fmt.Errorf("%s is a provider, so write --remote=%[1]s", arg)
				}
			}
			return cobra.MaximumNArgs(1)(cmd, args)
		},
		ValidArgsFunction: firstArgument(completeTasks),
	}
	flags := cmd.Flags()
	flags.StringVar(&request.From, "from", "", "start from this `BRANCH`, tag or commit, not from the default branch (also --base)")
	flags.BoolVar(&current, "current", false, "start from what is checked out here")
	flags.StringVar(&pr, "from-pr", "", "take up the pull request `N|URL` (also --pr)")
	flags.StringVar(&request.Provider, "remote", "", "run it on a machine from `PROVIDER`")
	flags.StringVar(&request.Host, "host", "", "run it on the ssh host `HOST`")
	flags.BoolVar(&request.Yolo, "yolo", false, "let the agent act without asking")
	flags.BoolVar(&detach, "detach", false, "stay where you are")
	aliasFlags(cmd, map[string]string{"base": "from", "pr": "from-pr"})
	flags.Lookup("remote").NoOptDefVal = usualProvider
	cmd.MarkFlagsMutuallyExclusive("from", "current", "from-pr")
	_ = cmd.RegisterFlagCompletionFunc("from", completeBranches)
	_ = cmd.RegisterFlagCompletionFunc("remote", completeProviders)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if err := refuseEmpty(cmd, "from", "from-pr", "remote", "host"); err != nil {
			return err
		}
		if slices.Contains(args, "") {
			return errEmptyTaskName
		}
		request.Dir, request.Name, request.Progress = workDir(), strings.Join(args, ""), taskProgress
		if request.Remote = request.Provider != "" || request.Host != ""; request.Provider == usualProvider {
			request.Provider = ""
		}
		if current {
			request.From = "HEAD"
		}
		if pr != "" {
			if request.PR, err = github.ParseRef(pr); err != nil {
				return usagef("--from-pr: %v", err)
			}
		}
		return enterTask(detach, func() (task.Opened, error) { return task.Start(request) })
	}
	return cmd
}

var errEmptyTaskName = usageError{errors.New("the task's name is empty; give one, or leave it out")}

func taskProgress(step string) { notef("%s…", step) }

func enterTask(detach bool, open func() (task.Opened, error)) error {
	opened, err := askingTrust(open)
	for _, note := range opened.Notes {
		notef("%s", note)
	}
	if err != nil {
		return err
	}
	if sayf("%s", opened); detach {
		return nil
	}
	return reveal(opened.Pane)
}

func taskResumeCommand() *cobra.Command {
	var detach bool
	cmd := &cobra.Command{
		Use:               "resume [NAME]",
		Short:             "Go to a task, and bring back whatever it has lost",
		Example:           "  ccmux task resume issue-42\n  ccmux task resume",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: firstArgument(completeTasks),
		RunE: func(_ *cobra.Command, args []string) error {
			t, err := taskToResume(args)
			if err != nil || t.Name == "" {
				return err
			}
			return enterTask(detach, func() (task.Opened, error) { return task.Resume(t, taskProgress) })
		},
	}
	cmd.Flags().BoolVar(&detach, "detach", false, "stay where you are")
	return cmd
}

// taskToResume gives the zero Task if the user leaves the picker.
func taskToResume(args []string) (task.Task, error) {
	scope, err := loadTasks()
	switch {
	case err != nil:
		return task.Task{}, err
	case len(args) > 0:
		return scope.find(args[0])
	case len(scope.tasks) == 0:
		return task.Task{}, errNoTasks
	case !isTerminal(os.Stdin) || !isTerminal(os.Stdout):
		return task.Task{}, errors.New("picking a task needs a terminal; name one of those that `ccmux task list` shows")
	}
	host, err := newHost()
	if err != nil {
		return task.Task{}, err
	}
	return picker.ChooseTask(host, scope.tasks)
}

func taskHereCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "here [-- AGENT ARGS]",
		Short:   "Run the agent here, on the current branch's conversation",
		Example: "  ccmux task here\n  ccmux task here -- --model opus",
		Args: func(cmd *cobra.Command, args []string) error {
			if own, _ := aroundDash(cmd, args); len(own) > 0 {
				return fmt.Errorf("unexpected %q: the agent's own arguments go after --", own[0])
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(_ *cobra.Command, args []string) error {
			if _, err := requireCheckout(); err != nil {
				return err
			}
			result, err := askingTrust(func() (spawn.Result, error) { return task.Here(workDir(), args) })
			if err != nil || !result.Running {
				return err
			}
			sayf("%s", result)
			return reveal(result.Pane)
		},
	}
}
