package testenv

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// Same checks a text, which may have many lines.
func (w *World) Same(what, got, want string) {
	w.T.Helper()
	if got != want {
		w.T.Errorf("%s:\n%s\n\nwant:\n%s", what, got, want)
	}
}

// Has checks that a text holds each of the parts.
func (w *World) Has(got string, parts ...string) {
	w.T.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			w.T.Errorf("%q is missing from:\n%.4000s", part, got)
		}
	}
}

// WantGit checks what a git command prints.
func (w *World) WantGit(dir, want string, args ...string) {
	w.T.Helper()
	w.Same(fmt.Sprintf("git %v", args), w.Git(dir, args...), want)
}

// patience is long because only a failing test uses it up, and OpenCode
// needs six seconds of a core to start, however many tests share that core.
const patience = 2 * time.Minute

func poll(holds func() bool) bool {
	deadline := time.Now().Add(patience)
	for pause := 5 * time.Millisecond; !holds(); pause = min(2*pause, 100*time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(pause)
	}
	return true
}

// Eventually waits for a condition, and fails the test if it never holds.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	if !poll(holds) {
		t.Fatalf("gave up waiting for %s", what)
	}
}
