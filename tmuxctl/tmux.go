// Package tmuxctl is the only code that runs tmux. It addresses panes, windows
// and sessions by id, and keeps the user's text from being read as tmux syntax.
package tmuxctl

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
)

// ErrNoServer means that no tmux server is running.
var ErrNoServer = errors.New("no tmux server is running")

// Inside reports whether this process was started from within tmux.
func Inside() bool { return os.Getenv("TMUX") != "" }

// Caller is who asked: the client to move and the pane that "here" means.
// Either may be empty. A popup learns them from its key binding.
type Caller struct {
	Client string
	Pane   string
}

// command is one tmux command with its arguments.
type command []string

// run sends the commands to the server in one call, and returns their output.
func run(commands ...command) (string, error) { return runWithInput("", commands...) }

func runWithInput(stdin string, commands ...command) (string, error) {
	return runAdjusted(func(cmd *exec.Cmd) {
		if stdin != "" {
			cmd.Stdin = strings.NewReader(stdin)
		}
	}, commands...)
}

func runAdjusted(adjust func(*exec.Cmd), commands ...command) (string, error) {
	args, err := arguments(commands)
	if err != nil {
		return "", err
	}
	cmd := exec.Command("tmux", args...)
	// A command that closes this very pane must not be cut short by the hang-up that follows.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	adjust(cmd)
	err = cmd.Run()
	said := strings.TrimSpace(stderr.String())
	socketGone := strings.HasPrefix(said, "error connecting") && strings.Contains(said, "No such file")
	switch {
	case err == nil:
		return stdout.String(), nil
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("tmux is not on PATH; install tmux 3.2 or newer")
	case socketGone && ownServer() != 0:
		return "", fmt.Errorf("tmux is running, but its socket %s has been deleted; `kill -USR1 %d` makes it anew", Socket(), ownServer())
	case socketGone, strings.HasPrefix(said, "no server running"),
		// One that has lost its last session lingers for a moment, and then drops whoever is still asking.
		said == "no current target" && commands[0][0] == "list-panes", said == "server exited unexpectedly":
		return "", ErrNoServer
	case said != "":
		return stdout.String(), fmt.Errorf("tmux %s: %s", commands[0][0], said)
	default:
		return stdout.String(), fmt.Errorf("tmux %s: %w", commands[0][0], err)
	}
}

func arguments(commands []command) ([]string, error) {
	args := []string{"-u"} // without it, a C locale turns non-ASCII output into underscores
	for i, words := range commands {
		if i > 0 {
			args = append(args, ";")
		}
		// tmux takes an empty target to mean whatever is current.
		if at := slices.Index(words, "-t"); at >= 0 && at+1 < len(words) && words[at+1] == "" {
			return nil, fmt.Errorf("tmux %s: no target was given", words[0])
		}
		for _, word := range words {
			if rest, ends := strings.CutSuffix(word, ";"); ends {
				word = rest + `\;`
			}
			args = append(args, word)
		}
	}
	return args, nil
}

// literal protects text given where tmux expands formats. Doubling the # would not protect "#[".
func literal(s string) string { return strings.ReplaceAll(s, "#", "#{a:35}") }

// quoted is one word to tmux's own parser, and to a shell.
func quoted(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// withFlag adds a flag only when it has a value.
func (c command) withFlag(flag, value string) command {
	if value == "" {
		return c
	}
	return append(c, flag, value)
}

// Version is the installed tmux's version, such as "3.3a".
func Version() (string, error) {
	out, err := run(command{"-V"})
	return strings.TrimPrefix(strings.TrimSpace(out), "tmux "), err
}

// serverIs reports whether the server is one of these releases, such as "3.2". With none running, it is the one that would start.
func serverIs(releases ...string) bool {
	version, err := run(command{"display-message", "-p", "#{version}"})
	if err != nil {
		version, _ = Version()
	}
	return slices.Contains(releases, strings.TrimRight(version, "abc\n"))
}
