package agent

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

	"ccmux/internal/store"
	"ccmux/internal/text"
)

const (
	backupsKept = 3
	// Claude Code holds its lock for milliseconds, and itself breaks one this old.
	projectsLockStale = 10 * time.Second
)

// Forgotten is what was dropped from Claude Code's list of projects.
type Forgotten struct {
	Dirs []string
	// Backup is the file as it was. It is empty if nothing was written.
	Backup string
}

// ProjectsFile is where Claude Code keeps an entry for each directory it has run in.
func ProjectsFile() string {
	return filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), os.Getenv("HOME")), ".claude.json")
}

// ForgetProjects drops the entries of the given directories, if they have any.
func ForgetProjects(dirs []string) (Forgotten, error) {
	listed, err := listProjects()
	if err != nil {
		return Forgotten{}, err
	}
	return forget(slices.DeleteFunc(listed, func(dir string) bool { return !slices.Contains(dirs, dir) }))
}

// SweepProjects drops the entry of each directory that is missing. One whose
// parent is missing too is kept, since its drive may only be unmounted.
func SweepProjects(dryRun bool) (Forgotten, error) {
	listed, err := listProjects()
	if err != nil {
		return Forgotten{}, err
	}
	missing := slices.DeleteFunc(listed, func(dir string) bool {
		_, err := os.Lstat(dir)
		parent, parentErr := os.Stat(filepath.Dir(filepath.Clean(dir)))
		return !filepath.IsAbs(dir) || !errors.Is(err, fs.ErrNotExist) || parentErr != nil || !parent.IsDir()
	})
	if dryRun {
		return Forgotten{Dirs: missing}, nil
	}
	return forget(missing)
}

func listProjects() ([]string, error) {
	file, err := readProjects(ProjectsFile())
	var dirs []string
	for _, entry := range file.entries {
		dirs = append(dirs, entry.key)
	}
	return dirs, err
}

func forget(dirs []string) (Forgotten, error) {
	if len(dirs) == 0 {
		return Forgotten{}, nil
	}
	path := ProjectsFile()
	defer store.RideOut()()
	unlock, err := lockProjects(path)
	if err != nil {
		return Forgotten{}, err
	}
	defer unlock()
	file, err := readProjects(path)
	if err != nil {
		return Forgotten{}, err
	}
	content, dropped := file.without(dirs)
	if len(dropped) == 0 {
		return Forgotten{}, nil
	}
	backup, err := backUpProjects(path, file.content)
	if err == nil {
		err = store.WriteFile(path, content)
	}
	if err != nil {
		return Forgotten{}, err
	}
	return Forgotten{Dirs: dropped, Backup: backup}, nil
}

// lockProjects takes the lock as Claude Code does: a directory beside the file, or beside the symlink to it.
func lockProjects(path string) (unlock func(), err error) {
	lock := path + ".lock"
	for deadline := time.Now().Add(projectsLockStale + 2*time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		switch err := os.Mkdir(lock, 0o777); {
		case err == nil:
			return func() { _ = os.Remove(lock) }, nil
		case !errors.Is(err, fs.ErrExist):
			return nil, err
		}
		if info, err := os.Stat(lock); err == nil && time.Since(info.ModTime()) > projectsLockStale {
			_ = os.Remove(lock)
		}
	}
	return nil, fmt.Errorf("%s is held by another program, so the file was left alone; try again", text.Tilde(lock))
}

func backUpProjects(path string, content []byte) (string, error) {
	prefix := path + ".ccmux-backup-"
	backup := fmt.Sprintf("%s%s-%d", prefix, time.Now().UTC().Format("20060102T150405.000000"), os.Getpid())
	if err := store.WriteFile(backup, content); err != nil {
		return "", err
	}
	siblings, _ := os.ReadDir(filepath.Dir(path))
	kept := 1
	for _, sibling := range slices.Backward(siblings) {
		if older := filepath.Join(filepath.Dir(path), sibling.Name()); strings.HasPrefix(older, prefix) && older != backup {
			if kept++; kept > backupsKept {
				_ = os.Remove(older)
			}
		}
	}
	return backup, nil
}
