package tmuxctl

import "strings"

const taskOption = "@ccmux-task"

// MarkTask notes that a pane's tmux session is a task's, whatever it comes to be
// called, and gives its later panes these NAME=value variables.
func MarkTask(pane, task string, variables []string) error {
	commands := []command{{"set-option", "-t", pane, taskOption, task}}
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		commands = append(commands, command{"set-environment", "-t", pane, name, value})
	}
	_, err := run(commands...)
	return err
}
