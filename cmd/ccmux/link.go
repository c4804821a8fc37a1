package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"ccmux/workflow/task"
)

func init() { commands = append(commands, linkCommand) }

func linkCommand() *cobra.Command {
	return &cobra.Command{
		Use:     task.LinkCommand + " FILE",
		Short:   "Run in a remote task's pane: show its host's tmux, and reconnect",
		Example: "  ccmux link FILE",
		Hidden:  true,
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			t, err := task.Linked(args[0])
			if err == nil {
				err = keepLinked(t)
			}
			report(err)
			return becomeShell(os.Environ())
		},
	}
}

// keepLinked returns when the user asks for a shell.
func keepLinked(t task.Task) error {
	// Ctrl+C while ssh connects must not close the pane.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGINT, syscall.SIGQUIT)
	cooked, err := term.GetState(unix.Stdin)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(context.Background())
	var watching sync.WaitGroup
	watching.Go(func() { t.Attend(ctx, caller().Pane) })
	defer watching.Wait()
	defer stop()
	for pause := time.Duration(0); ; {
		began := time.Now()
		lost := t.Attach()
		_ = term.Restore(unix.Stdin, cooked)
		if lost {
			fmt.Println(resetScreen)
			pause = task.Backoff(pause, time.Since(began))
			notef("ccmux: no link to %s. That alone does not stop the agent there.\nNext try in %s. Enter tries now; Ctrl+C gives a local shell.", t.Remote.Host, pause)
			if !awaitEnter(pause) {
				return nil
			}
			continue
		}
		notef("ccmux: the tmux session on %s was left, or has ended.\nEnter goes back to the task; Ctrl+C gives a local shell.", t.Remote.Host)
		if pause = 0; !awaitEnter(-time.Millisecond) {
			return nil
		}
		report(t.Restart())
	}
}

// awaitEnter is false on Ctrl+C. It drops every other key, so that what was typed at a dead link
// never reaches the agent, and leaves no reader behind to take keys from ssh. A negative limit is none.
func awaitEnter(limit time.Duration) bool {
	before, err := term.MakeRaw(unix.Stdin)
	if err != nil {
		return false
	}
	defer func() { _ = term.Restore(unix.Stdin, before) }()
	for deadline := time.Now().Add(limit); limit < 0 || time.Now().Before(deadline); {
		wait := -1
		if limit >= 0 {
			wait = int(max(time.Until(deadline).Milliseconds(), 1))
		}
		if ready, _ := unix.Poll([]unix.PollFd{{Events: unix.POLLIN}}, wait); ready <= 0 {
			continue
		}
		keys := make([]byte, 4096)
		n, err := os.Stdin.Read(keys)
		if err != nil || bytes.ContainsRune(keys[:n], ctrlC) {
			return false
		} else if bytes.ContainsAny(keys[:n], "\r\n") { // an Enter from just before raw mode has become a newline
			break
		}
	}
	return true
}

const ctrlC = 3
