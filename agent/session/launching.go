package session

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/proc"
	"ccmux/tmuxctl"
)

const (
	// LaunchCommand is the hidden ccmux command that every new pane runs. Its argument
	// is a private file in LaunchFolder, so that neither tmux nor a shell reads a prompt.
	LaunchCommand = "launch"
	LaunchFolder  = "launches"
	// SetupVariable marks the set-up commands that a launcher runs before its agent.
	SetupVariable = "CCMUX_SETUP"
	// LaunchPatience is ample for a launcher that has no set-up to run.
	LaunchPatience = 5 * time.Second
)

// Await is Resolve on a fresh snapshot, except that it waits for an agent that
// ccmux's launcher has yet to start, as while a new worktree is being set up.
func Await(ctx context.Context, cfg config.Config, only git.Repo, ref string, caller tmuxctl.Caller) (Session, error) {
	for snapshot, err := range snapshots(ctx, cfg, pollAfterChange, nil) {
		if err != nil {
			return Session{}, err
		}
		found, err := snapshot.Only(only).Resolve(ref, caller)
		if !errors.Is(err, ErrNoMatch) || ref == "self" {
			return found, err
		}
		if _, coming := snapshot.Launching().Only(only).Resolve(ref, caller); errors.Is(coming, ErrNoMatch) {
			return found, err
		}
	}
	return Session{}, fmt.Errorf("timed out before the agent of %q had started; its pane shows why", ref)
}

// Launching stands a session in for each pane whose launcher has no agent yet.
func (s Snapshot) Launching() Snapshot {
	var coming []*Session
	for _, pane := range s.Panes {
		if _, started := s.InPane(pane.ID); started || pane.Dead {
			continue
		}
		if root, ok := settledRoot(pane); ok && isLauncher(root) && !slices.ContainsFunc(s.Processes.Children(root.PID), isUnrecognised) {
			cwd, _ := root.Cwd()
			coming = append(coming, &Session{ID: pane.ID, Pane: pane, Cwd: cwd})
		}
	}
	return standIns(coming)
}

func standIns(sessions []*Session) (s Snapshot) {
	locate(sessions)
	for _, session := range sessions {
		s.Sessions = append(s.Sessions, *session)
	}
	return s
}

// SettingUp reports whether a pane's launcher is running set-up commands, or asking what to do since one failed.
func (s Snapshot) SettingUp(pane tmuxctl.Pane) bool {
	return slices.ContainsFunc(s.Processes.Children(pane.PID), IsSetup)
}

// IsSetup is true of a set-up command, and of all that it starts.
func IsSetup(p proc.Process) bool { return p.Getenv(SetupVariable) != "" }

// settledRoot reads a pane's first process. tmux reports a new pane while that is still a copy of the server.
func settledRoot(pane tmuxctl.Pane) (proc.Process, bool) {
	server := proc.Process{PID: pane.Server}.Argv()
	for {
		root, ok := proc.Find(pane.PID)
		if argv := root.Argv(); !ok || len(argv) > 0 && !slices.Equal(argv, server) || time.Since(root.Started()) > LaunchPatience {
			return root, ok
		}
		time.Sleep(time.Millisecond)
	}
}

func isLauncher(p proc.Process) bool {
	argv := p.Argv()
	return len(argv) == 3 && argv[1] == LaunchCommand && filepath.Base(filepath.Dir(argv[2])) == LaunchFolder
}

// isUnrecognised is true of a launcher's agent that has had its time to look like one, and never will.
func isUnrecognised(child proc.Process) bool {
	return time.Since(child.Started()) > startPatience && !IsSetup(child)
}
