package testenv

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Command prepares a program to run in the world.
func (w *World) Command(dir, program string, args ...string) *exec.Cmd {
	if own := filepath.Join(w.BinDir, program); Exists(own) {
		program = own
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, slices.Clone(w.Env)
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

// Result is how a program ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Try runs a program that may fail.
func (w *World) Try(dir, program string, args ...string) Result {
	w.T.Helper()
	var stdout, stderr bytes.Buffer
	cmd := w.Command(dir, program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		w.Must(err)
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}
}

// Run runs a program that must succeed, and returns its output without the final newline.
func (w *World) Run(dir, program string, args ...string) string {
	w.T.Helper()
	result := w.Try(dir, program, args...)
	if result.Code != 0 {
		w.T.Fatalf("%s %q: exit %d\n%s%s", program, args, result.Code, result.Stdout, result.Stderr)
	}
	return strings.TrimSuffix(result.Stdout, "\n")
}

// Ccmux runs the built binary, which must succeed.
func (w *World) Ccmux(dir string, args ...string) string {
	w.T.Helper()
	return w.Run(dir, "ccmux", args...)
}
