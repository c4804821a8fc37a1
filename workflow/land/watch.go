package land

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ccmux/internal/git"
	"ccmux/internal/text"
)

// Watch is someone who waits for a commit, which takes as long as the user's hooks do. The zero value is nobody.
type Watch struct {
	// Stop, once it ends, stops git and its hooks.
	Stop context.Context
	// Slow is told what a commit waits for, such as "your pre-commit hook", if it takes a while.
	Slow func(waitsFor string)
}

const noticeable = 300 * time.Millisecond

// start gives the Runner for a commit whose first hook has this name.
func (w Watch) start(c git.Checkout, firstHook string) (run git.Runner, done func()) {
	run = c.Git().Until(w.Stop)
	if w.Slow == nil {
		return run, func() {}
	}
	told := make(chan struct{})
	timer := time.AfterFunc(noticeable, func() {
		defer close(told)
		w.Slow(waitsFor(c, firstHook))
	})
	return run, func() {
		if !timer.Stop() {
			<-told
		}
	}
}

func waitsFor(c git.Checkout, firstHook string) string {
	var hooks []string
	dir, err := HooksDir(c)
	for _, name := range []string{firstHook, "prepare-commit-msg", "commit-msg", "post-commit"} {
		if info, statErr := os.Stat(filepath.Join(dir, name)); err == nil && statErr == nil && info.Mode()&0o111 != 0 {
			hooks = append(hooks, name)
		}
	}
	var causes []string
	if len(hooks) == 1 {
		causes = []string{"your " + hooks[0] + " hook"}
	} else if len(hooks) > 1 {
		causes = []string{"your hooks (" + text.Some(hooks, 2) + ")"}
	}
	if Signs(c) {
		causes = append(causes, "the signature")
	}
	if len(causes) == 0 {
		return "git"
	}
	return strings.Join(causes, " and ")
}

// HooksDir is where git finds a checkout's hooks.
func HooksDir(c git.Checkout) (string, error) {
	return c.Git().Output("rev-parse", "--path-format=absolute", "--git-path", "hooks")
}

// Signs reports whether git signs a checkout's commits.
func Signs(c git.Checkout) bool {
	sign, _ := c.Git().Output("config", "--type=bool", "commit.gpgSign")
	return sign == "true"
}
