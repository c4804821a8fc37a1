package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccmux/agent/session"
	"ccmux/internal/config"
	"ccmux/internal/store"
	"ccmux/prune"
	"ccmux/workflow/task"
)

func taskDoneCommand() *cobra.Command {
	var force, forget bool
	cmd := &cobra.Command{
		Use:   "done [NAME]",
		Short: "End a task, with its agent, tmux session and worktree",
		Long: "End the named task, or the one you are in. `ccmux worktree restore` undoes it.\n" +
			"A remote task is kept while its host has uncommitted or unpushed work.",
		Example:           "  ccmux task done issue-42\n  ccmux task done --force",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: firstArgument(completeTasks),
		RunE: func(_ *cobra.Command, args []string) error {
			t, snapshot, err := taskToEnd(args)
			if err != nil {
				return err
			}
			return endTask(t.In(snapshot), snapshot, force, forget)
		},
	}
	cmd.Flags().BoolVar(&force, "force", false, "do not ask, and delete even an unmerged branch")
	cmd.Flags().BoolVar(&forget, "forget", false, "only close its panes and drop it from the list")
	return cmd
}

func taskToEnd(args []string) (t task.Task, snapshot session.Snapshot, err error) {
	if slices.Contains(args, "") {
		return t, snapshot, errEmptyTaskName
	}
	scope, snapshot, err := loadTasksAndSessions()
	if err != nil {
		return t, snapshot, err
	}
	if len(args) > 0 {
		t, err = scope.find(args[0])
		return t, snapshot, err
	}
	t, err = task.Current(scope.tasks, snapshot, caller().Pane, scope.checkout)
	return t, snapshot, err
}

func endTask(s task.Status, snapshot session.Snapshot, force, forget bool) error {
	cfg, err := config.Load(s.Repo)
	if err != nil {
		return err
	}
	closing := s.Forget(snapshot)
	switch {
	case forget:
	case s.IsRemote():
		if closing, err = s.CloseRemote(cfg, snapshot, force); err != nil {
			return err
		}
	case s.HasWorktree():
		in, err := s.Inspect(cfg, snapshot, force)
		if err != nil {
			return err
		} else if force {
			return removeWorktrees([]prune.Inspection{in})
		}
		return confirmAndRemove([]prune.Inspection{in})
	}
	if !force {
		sayf("%s", strings.Join(closing.Confirmation, "\n"))
		if agreed, err := confirm("Proceed?"); err != nil {
			return err
		} else if !agreed {
			sayf("Nothing was removed.")
			return nil
		}
	}
	defer store.RideOut()() // its own pane may have closed by the time it reports
	if err := closing.Apply(); err != nil {
		return err
	}
	sayf("Ended %s", s.Name)
	return nil
}

func taskGCCommand() *cobra.Command {
	var options pruneOptions
	var all bool
	cmd := &cobra.Command{
		Use:     "gc",
		Short:   "End the tasks whose work is merged or closed",
		Long:    "`ccmux worktree prune`, limited to tasks. `ccmux worktree restore` undoes it.",
		Example: "  ccmux task gc --dry-run\n  ccmux task gc --all --end-idle",
		RunE: func(*cobra.Command, []string) error {
			scope, snapshot, err := loadTasksAndSessions()
			if err != nil {
				return err
			}
			reminders := make(chan []string, 1)
			go func() { reminders <- task.RemoteReminders(scope.tasks) }()
			proposal, failures := planAll(task.Requests(scope.tasks, snapshot, options.endIdle))
			for _, line := range <-reminders {
				notef("%s", line)
			}
			if err := task.Accompany(scope.tasks, proposal.Candidates); err != nil {
				return err
			}
			if !all {
				return errors.Join(failures, options.converse(proposal))
			}
			proposal = task.Unattended(proposal)
			if options.dryRun || len(proposal.Candidates) == 0 {
				return errors.Join(failures, options.converse(proposal))
			}
			listProposal(proposal)
			var removals []prune.Inspection
			for _, c := range proposal.Candidates {
				removals = append(removals, c.Inspection)
			}
			return errors.Join(failures, removeWorktrees(removals))
		},
	}
	cmd.Flags().BoolVar(&options.dryRun, "dry-run", false, "show what could go, and remove nothing")
	cmd.Flags().BoolVar(&all, "all", false, "end each that has no uncommitted work, without asking")
	cmd.Flags().BoolVar(&options.endIdle, "end-idle", false, "also offer merged PRs whose agent is idle")
	return cmd
}
