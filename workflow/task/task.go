// Package task keeps a worktree, a branch, a tmux session and a conversation
// under one name, on this machine or on another.
package task

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccmux/internal/git"
	"ccmux/internal/text"
)

// Task is what is stored about one. Whether it runs is never stored; see Status.
type Task struct {
	Name string `json:"name"`
	// Repo is zero for a workspace, which is a task in a folder outside git.
	Repo   git.Repo `json:"repo"`
	Branch string   `json:"branch,omitempty"`
	Base   string   `json:"base,omitempty"`
	// Path is the worktree, the workspace's folder, or the clone on the remote
	// host. It is absolute, and empty only until that clone has been made.
	Path string `json:"path"`
	// GitDir is git's entry for the worktree.
	GitDir      string `json:"gitDir,omitempty"`
	TmuxSession string `json:"tmuxSession"`

	Agent string `json:"agent"`
	// Conversation is the one that it was last started on.
	Conversation string `json:"conversation"`
	// ClaudeDir holds the account and the history that it was started with.
	ClaudeDir string    `json:"claudeDir,omitempty"`
	Yolo      bool      `json:"yolo,omitempty"`
	Started   time.Time `json:"started"`

	// Remote is zero for a task on this machine.
	Remote Remote `json:"remote,omitzero"`
}

// Remote is the machine that a task runs on.
type Remote struct {
	Provider string `json:"provider"`
	// Machine is its name at the provider.
	Machine string `json:"machine"`
	// Host is its ssh destination, which is empty until the provider has made it.
	Host    string   `json:"host"`
	SSHArgs []string `json:"sshArgs,omitempty"`
	// Made means that the machine is the task's own, and goes with it.
	Made bool `json:"made,omitempty"`

	// Start is the commit that the branch begins at, and Prompt the agent's first.
	Start  string `json:"start"`
	Prompt string `json:"prompt,omitempty"`
	// Ready is set once the branch is checked out there. Before that no agent has run.
	Ready bool `json:"ready,omitempty"`
}

// IsRemote reports whether it runs on another machine.
func (t Task) IsRemote() bool { return t.Remote.Provider != "" }

// IsWorkspace reports whether it runs in a folder outside git.
func (t Task) IsWorkspace() bool { return t.Repo.CommonDir == "" }

// Root is the folder that it was started from: its repository's, or the workspace.
func (t Task) Root() string { return cmp.Or(t.Repo.Root(), t.Path) }

// Project is the name of Root.
func (t Task) Project() string {
	if t.IsWorkspace() {
		return filepath.Base(t.Path)
	}
	return t.Repo.Name()
}

// Where is its directory, for display.
func (t Task) Where() string {
	if t.IsRemote() {
		return strings.TrimSuffix(cmp.Or(t.Remote.Host, t.Remote.Provider)+":"+t.Path, ":")
	}
	return text.Tilde(t.Path)
}

// ID tells it from its namesakes in other repositories.
func (t Task) ID() string {
	sum := sha256.Sum256([]byte(cmp.Or(t.Repo.CommonDir, t.Path) + "\x00" + t.Name))
	return fmt.Sprintf("%x", sum[:8])
}

// Find picks the task with this name, branch or tmux session. Of several it
// takes the one whose Root is root, and else refuses.
func Find(tasks []Task, name, root string) (Task, error) {
	matching := func(tasks []Task, holds func(Task) bool) []Task {
		return slices.DeleteFunc(slices.Clone(tasks), func(t Task) bool { return !holds(t) })
	}
	found := matching(tasks, func(t Task) bool { return name != "" && (t.Name == name || t.Branch == name) })
	if len(found) == 0 {
		found = matching(tasks, func(t Task) bool { return name != "" && t.TmuxSession == name })
	}
	for _, better := range []func(Task) bool{
		func(t Task) bool { return t.Root() == root },
		func(t Task) bool { return t.Name == name },
	} {
		if best := matching(found, better); len(best) > 0 {
			found = best
		}
	}
	switch len(found) {
	case 0:
		return Task{}, fmt.Errorf("no task is called %q; `ccmux task list` shows them", name)
	case 1:
		return found[0], nil
	}
	var roots []string
	for _, t := range found {
		roots = append(roots, text.Tilde(t.Root()))
	}
	return Task{}, fmt.Errorf("there is a task %s in each of %s; name one with --repo DIR", name, strings.Join(roots, ", "))
}
