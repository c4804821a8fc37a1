// Package focus keeps an agent on its plan. It reads the Markdown in a
// worktree's .focus/, checks the gates, and words what the hooks tell the agent.
package focus

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccmux/internal/git"
	"ccmux/internal/store"
	"ccmux/internal/text"
	"ccmux/worktree"
)

// Focus's files, from the top of a checkout.
const (
	folder     = ".focus"
	PlanFile   = folder + "/plan.md"
	LogFile    = folder + "/log.md"
	memoryFile = folder + "/memory.md"
	journalDir = folder + "/journal"
)

// largestFile is far above any plan or memory that fits in a model's context.
const largestFile = 16 << 20

// ErrNoPlan is the answer for a checkout that has no plan.
var ErrNoPlan = errors.New("there is no plan in " + PlanFile)

// Locate finds the checkout that holds dir. Outside a repository, a folder
// with a .focus/ stands in for one, for all that needs no git.
func Locate(dir string) (git.Checkout, error) {
	c, err := git.Locate(dir)
	if errors.Is(err, git.ErrNotRepo) && inUse(filepath.Clean(dir)) {
		c.Path, err = git.Resolve(dir)
	}
	return c, err
}

func pathIn(c git.Checkout, name string) string { return filepath.Join(c.Path, name) }

// statePath is in the checkout's own git directory, where no branch can bring a verdict with it.
func statePath(c git.Checkout, name string) string {
	if c.GitDir == "" {
		return filepath.Join(store.UserDir(), "focus", shortHash(c.Path), name)
	}
	return filepath.Join(c.GitDir, "ccmux", "focus", name)
}

func read(c git.Checkout, name string) (string, error) {
	switch info, err := os.Stat(pathIn(c, name)); {
	case err != nil:
		return "", cmp.Or(misnamed(c, name), err)
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a regular file; replace it with one", name)
	case info.Size() > largestFile:
		return "", fmt.Errorf("%s is %s, and Focus reads at most %s; shorten it", name, text.Size(info.Size()), text.Size(largestFile))
	}
	if target, err := git.Resolve(pathIn(c, name)); err == nil && !text.Within(target, c.Path) && committed(c, name) {
		return "", fmt.Errorf("%s is a committed link that leads out of the checkout, and Focus quotes no such file to a model; replace it with a file", name)
	}
	content, err := text.ReadFile(pathIn(c, name))
	return strings.ReplaceAll(content, "\r", "\n"), err // Markdown ends a line there too
}

// misnamed keeps PLAN.md from passing for no plan, which would open the gate.
func misnamed(c git.Checkout, name string) error {
	entries, _ := os.ReadDir(pathIn(c, folder))
	for _, entry := range entries {
		if found := folder + "/" + entry.Name(); found != name && strings.EqualFold(found, name) {
			return fmt.Errorf("%s is not read under that name; rename it to %s", found, name)
		}
	}
	return nil
}

// committed reports whether a file, or .focus itself as a link, came with the branch.
func committed(c git.Checkout, name string) bool {
	tracked, _ := c.Git().Fields("ls-files", "-z", "--", ":(icase)"+folder)
	return slices.ContainsFunc(tracked, func(path string) bool { return strings.EqualFold(path, name) || strings.EqualFold(path, folder) })
}

// ReadPlan gives ErrNoPlan where there is none. A plan with Problems is not an error.
func ReadPlan(c git.Checkout) (Plan, error) {
	if !inUse(c.Path) {
		return Plan{}, ErrNoPlan
	}
	content, err := read(c, PlanFile)
	if errors.Is(err, fs.ErrNotExist) {
		return Plan{}, ErrNoPlan
	} else if err != nil {
		return Plan{}, err
	}
	return ParsePlan(content), nil
}

func inUse(top string) bool {
	info, err := os.Stat(filepath.Join(top, folder))
	return top != "" && err == nil && info.IsDir()
}

// ignoreWorkingFiles keeps the plan and the log out of commits, without changing a file of the project's.
func ignoreWorkingFiles(c git.Checkout) error {
	if c.GitDir == "" {
		return nil
	}
	return worktree.Exclude(c.Repo, PlanFile, LogFile)
}

// lock is the checkout's own, so that a caller may hold the repository's.
func lock(c git.Checkout) (unlock func(), err error) {
	return store.LockChange(statePath(c, "lock"), store.Lock)
}

// appendTo adds a paragraph to a file, which a branch's symlink cannot lead out of the checkout.
func appendTo(c git.Checkout, name, paragraph string) (undo func() error, err error) {
	root, err := os.OpenRoot(c.Path)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if err := root.Mkdir(filepath.Dir(name), 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	before, err := file.Stat()
	if err != nil {
		return nil, err
	}
	undo = func() error { return os.Remove(pathIn(c, name)) }
	if before.Size() > 0 {
		paragraph = "\n" + paragraph
		undo = func() error { return os.Truncate(pathIn(c, name), before.Size()) }
	}
	if _, err := file.WriteString(strings.TrimRight(text.Plain(paragraph), "\n") + "\n"); err != nil {
		return nil, errors.Join(err, undo())
	}
	return undo, nil
}

func timestamp(t time.Time) string { return t.Format("2006-01-02 15:04") }
