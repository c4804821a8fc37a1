package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"ccmux/agent/session"
	"ccmux/agent/spawn"
	"ccmux/internal/proc"
	"ccmux/internal/text"
)

func init() { commands = append(commands, launchCommand) }

func launchCommand() *cobra.Command {
	return &cobra.Command{
		Use:     session.LaunchCommand + " FILE",
		Short:   "Run in a new pane: set up, run the agent, then leave a shell",
		Example: "  ccmux launch FILE",
		Hidden:  true,
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			launch, err := spawn.TakeLaunch(args[0])
			if launch.Here {
				return cmp.Or(err, runLaunch(launch))
			}
			env := os.Environ()
			if err == nil {
				env = launch.Environment()
				err = runLaunch(launch)
			}
			report(err)
			return becomeShell(env)
		},
	}
}

func becomeShell(env []string) error {
	shell := cmp.Or(os.Getenv("SHELL"), "/bin/sh")
	_ = syscall.Exec(shell, []string{shell}, env)
	return syscall.Exec("/bin/sh", []string{"sh"}, env)
}

// resetScreen undoes what a full-screen program does to its terminal.
const resetScreen = "\x1b[?1047l\x1b[?25h\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1004l\x1b[?1006l\x1b[?2004l\x1b[>4m\x1b[m"

func runLaunch(launch spawn.Launch) error {
	// Ctrl+C is for the program in front. It must not close the pane.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGINT, syscall.SIGQUIT)
	env := launch.Environment()
	if err := os.Chdir(launch.Dir); err != nil {
		return notStarted(launch, err)
	}
	for _, note := range launch.Notes {
		notef("ccmux: %s", note)
	}
	if err := runSetup(launch, append(launch.Environment(), session.SetupVariable+"=1")); err != nil {
		return notStarted(launch, err)
	}
	mark := func(pid int) { _ = launch.Marker.Leave(pid) } // the agent runs as well without it
	if launch.Here {
		mark(os.Getpid())
		return notStarted(launch, syscall.Exec(launch.Program, launch.Argv, env))
	}
	go spawn.RecordStart()
	ending, err := proc.RunInFront(launch.Program, launch.Argv, env, mark)
	if err != nil {
		return notStarted(launch, err)
	}
	if ending.Signaled() { // it had no chance to leave its screen, show the cursor or let go of the mouse
		fmt.Println(resetScreen)
	}
	if ending != 0 {
		notef("ccmux: %s %s", launch.Agent, ended(ending))
	}
	if !mayBeShutdown(ending) {
		spawn.RecordExit()
	}
	return nil
}

// mayBeShutdown also knows the exit status of a program that caught the signal.
func mayBeShutdown(status syscall.WaitStatus) bool {
	cause := syscall.Signal(status.ExitStatus() - 128)
	if status.Signaled() {
		cause = status.Signal()
	}
	return cause == syscall.SIGTERM || cause == syscall.SIGHUP || cause == syscall.SIGKILL
}

func runSetup(launch spawn.Launch, env []string) error {
	for _, line := range launch.Setup {
		notef("ccmux: set-up: %s", line)
		ending, err := proc.RunInFront("/bin/sh", []string{"sh", "-c", line}, env, func(int) {})
		if err != nil {
			return err
		}
		if ending == 0 {
			continue
		}
		// The agent's own screen would hide the failure at once.
		notef("ccmux: set-up %s", ended(ending))
		question := fmt.Sprintf("Press Enter to start %s anyway, or Ctrl+C for a shell. ", text.Line(launch.Agent))
		// A process of the set-up's waits for the answer, so that the worktree still shows as being set up.
		// It asks as well, since a Ctrl+C that came before it was in front would be lost.
		ask := []string{"sh", "-c", `printf %s "$1" >&2; read -r answer`, "sh", question}
		if ending, err := proc.RunInFront("/bin/sh", ask, env, func(int) {}); err != nil || ending != 0 {
			fmt.Fprintln(os.Stderr)
			return errors.New("set-up failed")
		}
		return nil
	}
	return nil
}

func ended(status syscall.WaitStatus) string {
	if status.Signaled() {
		return fmt.Sprintf("ended on a signal (%s)", status.Signal())
	}
	return fmt.Sprintf("ended with exit status %d", status.ExitStatus())
}

func notStarted(launch spawn.Launch, cause error) error {
	err := fmt.Errorf("%s was not started: %w", launch.Agent, cause)
	if len(launch.Prompt) == 0 {
		return err
	}
	path, saveErr := spawn.SavePrompt(launch.Prompt)
	if saveErr != nil {
		return fmt.Errorf("%w; your prompt was:\n%s", err, launch.Prompt)
	}
	return fmt.Errorf("%w; your prompt is kept in %s", err, text.Tilde(path))
}
