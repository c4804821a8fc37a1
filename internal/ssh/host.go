package ssh

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
	"unicode"

	"ccmux/internal/text"
)

// ErrUnreachable is behind every failure to get or to keep a shell on a host.
var ErrUnreachable = errors.New("cannot be reached")

// Host is a machine that the user's own ssh reaches.
type Host struct {
	// Dest is a destination such as devbox or me@10.0.0.5.
	Dest string
	// Args are options for ssh, which outrank ccmux's own.
	Args []string
}

// CheckDest says why something cannot be a destination for both ssh and git.
func CheckDest(dest string) error {
	odd := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) && !strings.ContainsRune("@+._-", r) }
	if dest == "" || dest[0] == '-' || strings.ContainsFunc(dest, odd) {
		return fmt.Errorf("%q is not a host; write HOST or USER@HOST, and put a port or an IPv6 address under an alias in ~/.ssh/config", dest)
	}
	return nil
}

// options make a dead link show within seconds, and undo what a user's configuration does for a login.
func (h Host) options() []string {
	return slices.Concat(h.Args, []string{"-o", "ConnectTimeout=10", "-o", "ServerAliveInterval=5", "-o", "ServerAliveCountMax=3", "-o", "RemoteCommand=none"})
}

func (h Host) batchOptions() []string {
	return append(h.options(), "-T", "-o", "BatchMode=yes", "-o", "ClearAllForwardings=yes")
}

// GitEnv makes git reach the host as Run does.
func (h Host) GitEnv() []string {
	return []string{"GIT_SSH_VARIANT=ssh", "GIT_SSH_COMMAND=ssh " + text.Quote(h.batchOptions()...)}
}

const (
	// begun parts a script's output from whatever the user's profile prints. A
	// provider's front door that answers for a machine with no shell yet never prints it.
	begun = "ccmux-script-begins"
	// A command that ssh runs misses what a login adds to PATH.
	widerPath = `PATH=$PATH:$HOME/.local/bin:/opt/homebrew/bin:/usr/local/bin`
	// linkFailed is ssh's own exit code, as opposed to the command's.
	linkFailed  = 255
	longestLine = 16 << 20
)

// Run runs a script under the host's sh, asks the user nothing, and returns the lines of its output.
func (h Host) Run(ctx context.Context, script string) (lines []string, err error) {
	err = h.Stream(ctx, script, func(line string) { lines = append(lines, line) })
	return lines, err
}

// Stream is Run for a script whose lines are wanted as they come.
func (h Host) Stream(ctx context.Context, script string, each func(line string)) error {
	cmd := exec.CommandContext(ctx, "ssh", append(h.batchOptions(), "--", h.Dest, "sh")...)
	// As one command, no part of it runs unless all of it has arrived.
	cmd.Stdin = strings.NewReader(fmt.Sprintf("{\n%s\necho; echo %s\n%s\n} </dev/null\n", widerPath, begun, script))
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = "/", &stderr, time.Second
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return fmt.Errorf("run ssh: %w", err)
	}
	// A shared connection's master holds the pipe open after ssh itself has been stopped.
	defer context.AfterFunc(ctx, func() { _ = stdout.Close() })()
	lines, running := bufio.NewScanner(stdout), false
	lines.Buffer(nil, longestLine)
	for lines.Scan() {
		if running {
			each(lines.Text())
		}
		running = running || lines.Text() == begun
	}
	_ = stdout.Close()
	_ = cmd.Wait() // its exit code says it all
	said := lastLine(stderr.String())
	switch code := cmd.ProcessState.ExitCode(); {
	case ctx.Err() != nil:
		return fmt.Errorf("%s %w (no answer in time)", h.Dest, ErrUnreachable)
	case !running || code == linkFailed:
		return fmt.Errorf("%s %w (%s)", h.Dest, ErrUnreachable, cmp.Or(said, "no shell answered"))
	case code != 0:
		return fmt.Errorf("on %s: %s", h.Dest, cmp.Or(said, cmd.ProcessState.String()))
	}
	return lines.Err()
}

func lastLine(output string) string {
	output = strings.TrimSpace(output)
	return text.Line(text.Clip(output[strings.LastIndexByte(output, '\n')+1:], 300))
}

// Attach runs a one-line script there on this process's terminal, where ssh may also ask for a passphrase.
func (h Host) Attach(script string) error {
	cmd := exec.Command("ssh", append(h.options(), "-t", "--", h.Dest, text.Quote("sh", "-c", widerPath+"; "+script))...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	err := cmd.Run()
	if exit, ran := errors.AsType[*exec.ExitError](err); ran && (exit.ExitCode() == linkFailed || !exit.Exited()) {
		return fmt.Errorf("%s %w", h.Dest, ErrUnreachable)
	}
	return err
}
