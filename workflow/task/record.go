package task

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccmux/internal/git"
	"ccmux/internal/store"
)

func recordsDir() string { return filepath.Join(store.UserDir(), "tasks") }

func recordAt(path string) store.File[Task] { return store.File[Task]{Path: path, Version: 1} }

func (t Task) record() store.File[Task] { return recordAt(filepath.Join(recordsDir(), t.ID()+".json")) }

func (t Task) save() error { return t.record().Save(t) }

func (t Task) drop() error {
	_ = os.Remove(t.hostLock()) // a local task has none
	return os.Remove(t.record().Path)
}

// hostLock is held while a remote task's machine, clone or agent is being made or removed.
func (t Task) hostLock() string { return t.record().Path + ".lock" }

// lockNames is held from choosing a task's names until they are in use.
func lockNames() (unlock func(), err error) { return store.Lock(filepath.Join(recordsDir(), "lock")) }

// All lists the tasks by project and name, and runs no process. A damaged
// record is reported in the error, and does not hide the rest.
func All() ([]Task, error) {
	entries, err := os.ReadDir(recordsDir())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var tasks []Task
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		t, found, unread := load(recordAt(filepath.Join(recordsDir(), entry.Name())))
		if found {
			tasks = append(tasks, t)
		}
		err = errors.Join(err, unread)
	}
	slices.SortFunc(tasks, func(a, b Task) int {
		return cmp.Or(cmp.Compare(a.Project(), b.Project()), cmp.Compare(a.Root(), b.Root()), cmp.Compare(a.Name, b.Name))
	})
	return tasks, err
}

// load finds no task where its worktree has been pruned. The record stays, so that restoring the worktree brings it back.
func load(record store.File[Task]) (t Task, found bool, err error) {
	if t, err = record.Load(); err != nil || t.Name == "" {
		return Task{}, false, err
	}
	return t, t.GitDir == "" || t.followWorktree() || absent(t.Repo.CommonDir), nil
}

// reload is for after a wait, on a lock or on the user, in which another ccmux may have moved the task on.
func (t Task) reload() (Task, error) {
	now, found, err := load(t.record())
	if err == nil && !found {
		err = fmt.Errorf("the task %s has ended; `%s` starts it again", t.Name, t.command("start"))
	}
	return now, err
}

// markFile, in git's entry for a worktree, holds the id of its task. It moves with the
// worktree and is restored with it, and a later worktree of the same name lacks it.
const markFile = "ccmux-task"

func (t Task) markWorktree() error {
	return os.WriteFile(filepath.Join(t.GitDir, markFile), []byte(t.ID()), 0o644)
}

// HasWorktree reports whether git still has an entry for the task's worktree,
// which makes ending it a matter for the removal gate, and not for a Closing.
func (t Task) HasWorktree() bool {
	if t.GitDir == "" {
		return false
	}
	mark, _ := store.ReadSmall(filepath.Join(t.GitDir, markFile))
	return string(mark) == t.ID()
}

// followWorktree finds the worktree again after a move, which changes its path, or a restore, which can change its entry.
func (t *Task) followWorktree() (found bool) {
	if !t.HasWorktree() {
		if absent(t.Path) {
			return false
		}
		checkout, _ := git.Locate(t.Path)
		restored := *t
		if restored.GitDir = checkout.GitDir; !restored.HasWorktree() {
			return false
		}
		*t = restored
	}
	if entry, err := store.ReadSmall(filepath.Join(t.GitDir, "gitdir")); err == nil {
		if t.Path = filepath.Dir(strings.TrimSuffix(string(entry), "\n")); !filepath.IsAbs(t.Path) {
			t.Path = filepath.Join(t.GitDir, t.Path)
		}
	}
	return true
}

// Follow takes up the tasks that a repository had before it was moved or renamed. It knows them by their marks.
func Follow(repo git.Repo) error {
	if repo.CommonDir == "" {
		return nil
	}
	tasks, _ := All() // a damaged record is for a list to report
	var failures error
	for _, old := range tasks {
		t := old
		t.GitDir = filepath.Join(repo.CommonDir, "worktrees", filepath.Base(old.GitDir))
		if old.GitDir != "" && absent(old.Repo.CommonDir) && t.HasWorktree() {
			t.Repo = repo
			failures = errors.Join(failures, t.succeed(old))
		}
	}
	return failures
}

func (t Task) succeed(old Task) error {
	unlock, err := lockNames()
	if err != nil {
		return err
	}
	defer unlock()
	if _, taken, err := load(t.record()); taken || err != nil {
		return err
	}
	if err := t.save(); err != nil {
		return err
	}
	if err := t.markWorktree(); err != nil {
		return err
	}
	return old.drop()
}

func absent(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}
