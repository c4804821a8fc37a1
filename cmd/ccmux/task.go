package main

import (
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/workflow/task"
)

func init() { commands = append(commands, taskCommand) }

func taskCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "task",
		Short:   "Give a worktree, branch, tmux session and conversation one name",
		Example: "  ccmux task start issue-42\n  ccmux task resume\n  ccmux task done issue-42",
	}
	cmd.AddCommand(taskStartCommand(), taskListCommand(), taskResumeCommand(), taskDoneCommand(), taskGCCommand(), taskHereCommand())
	return cmd
}

// taskScope is the tasks that a command is about: all of them, or with --repo those of one repository or folder.
type taskScope struct {
	tasks []task.Task
	// root is the repository or folder that the command was run in, whose tasks come before their namesakes.
	root     string
	checkout git.Checkout
}

func loadTasks() (taskScope, error) {
	var scope taskScope
	dir, err := git.Resolve(workDir())
	if err != nil && repoFlag != "" {
		return scope, missingRepo(err)
	}
	scope.checkout, _ = git.Locate(dir) // a workspace is in no repository
	if scope.root = scope.checkout.Repo.Root(); scope.root == "" {
		scope.root = dir
	}
	if err := task.Follow(scope.checkout.Repo); err != nil {
		notef("%v", err)
	}
	if scope.tasks, err = task.All(); err != nil {
		notef("%v", err)
	}
	scope.tasks = slices.DeleteFunc(scope.tasks, func(t task.Task) bool { return repoFlag != "" && t.Root() != scope.root })
	return scope, nil
}

func (s taskScope) find(name string) (task.Task, error) { return task.Find(s.tasks, name, s.root) }

func loadTasksAndSessions() (taskScope, session.Snapshot, error) {
	scope, err := loadTasks()
	if err != nil {
		return scope, session.Snapshot{}, err
	}
	cfg, err := settingsFor(scope.checkout.Repo)
	if err != nil {
		return scope, session.Snapshot{}, err
	}
	snapshot, err := session.Take(cfg)
	return scope, snapshot, err
}

// remoteSessions are the agents of the remote tasks in scope.
func remoteSessions(snapshot session.Snapshot) []session.Session {
	scope, _ := loadTasks() // it fails only on a --repo that the caller refuses too
	return task.RemoteSessions(scope.tasks, snapshot)
}

func completeTasks(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	scope, _ := loadTasks()
	for _, t := range scope.tasks {
		names = append(names, cobra.CompletionWithDesc(t.Name, text.Line(t.Where())))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func providerNames() []string {
	checkout, _ := git.Locate(workDir())
	cfg, _ := config.Load(checkout.Repo) // the command that uses them reports a fault in the settings
	return slices.Sorted(maps.Keys(cfg.Providers))
}

func completeProviders(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return providerNames(), cobra.ShellCompDirectiveNoFileComp
}

type taskJSON struct {
	Name         string `json:"name"`
	Repo         string `json:"repo"`
	Branch       string `json:"branch"`
	Base         string `json:"base"`
	Path         string `json:"path"`
	TmuxSession  string `json:"tmuxSession"`
	Conversation string `json:"conversation"`
	Orphaned     bool   `json:"orphaned"`
	Host         string `json:"host"`
	Provider     string `json:"provider"`
	State        string `json:"state"`
	Yolo         bool   `json:"yolo"`
}

func taskListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the tasks, local and remote",
		Example: "  ccmux task list\n  ccmux task list --json | jq -r '.[] | select(.orphaned) | .name'",
		RunE: func(*cobra.Command, []string) error {
			scope, snapshot, err := loadTasksAndSessions()
			if err != nil {
				return err
			}
			var rows [][]string
			shown, elsewhere := []taskJSON{}, snapshot.Elsewhere(agent.ClaudeDir())
			for _, t := range scope.tasks {
				s := t.In(snapshot).Present(elsewhere)
				rows = append(rows, []string{s.Name, s.Word(), s.Project(), s.OtherBranch(), s.Where()})
				shown = append(shown, taskJSON{
					Name: s.Name, Repo: s.Repo.Root(), Branch: s.Branch, Base: s.Base, Path: s.Path, TmuxSession: s.TmuxSession,
					Conversation: s.Conversation, Orphaned: s.Orphaned(), Host: s.Remote.Host, Provider: s.Remote.Provider, State: s.Word(), Yolo: s.Yolo,
				})
			}
			if asJSON {
				return printJSON(shown)
			}
			if printTable(rows); len(rows) == 0 {
				notef("There are no tasks; `ccmux task start NAME` starts one.")
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
