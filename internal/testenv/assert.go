package testenv

import (
	"fmt"
	"strings"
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
