package proc

import (
	"errors"
	"fmt"
	"os"
	ossignal "os/signal"
	"syscall"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// RunInFront runs a program on this process's terminal as a shell would: as the
// foreground job, which is the one that tmux names a pane after and that Ctrl+C
// reaches. started is given its id. Afterwards the terminal is as it was.
func RunInFront(path string, argv, env []string, started func(pid int)) (syscall.WaitStatus, error) {
	const terminal = 0
	modes, notTerminal := term.GetState(terminal)
	if notTerminal == nil {
		defer reclaim(terminal, modes)
	}
	pid, err := syscall.ForkExec(path, argv, &syscall.ProcAttr{
		Env: env, Files: []uintptr{0, 1, 2}, Sys: &syscall.SysProcAttr{Foreground: notTerminal == nil, Ctty: terminal},
	})
	if err != nil {
		return 0, fmt.Errorf("run %s: %w", path, err)
	}
	started(pid)
	for {
		var status syscall.WaitStatus
		switch _, err := syscall.Wait4(pid, &status, syscall.WUNTRACED, nil); {
		case errors.Is(err, syscall.EINTR):
		case err == nil && !status.Exited() && !status.Signaled():
			// After Ctrl+Z there is no shell to type fg in.
			_ = syscall.Kill(-pid, syscall.SIGCONT)
		default:
			return status, err
		}
	}
}

func reclaim(terminal int, modes *term.State) {
	ossignal.Ignore(syscall.SIGTTOU)
	_ = unix.IoctlSetPointerInt(terminal, unix.TIOCSPGRP, syscall.Getpgrp())
	_ = term.Restore(terminal, modes)
	// The next program would inherit an ignored signal, but not a handled one.
	ossignal.Notify(make(chan os.Signal, 1), syscall.SIGTTOU)
}
