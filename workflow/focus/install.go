package focus

import (
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"ccmux/agent"
	"ccmux/internal/store"
	"ccmux/internal/text"
)

// plugin is also what the marketplace at the top of the repository serves.
//
//go:embed plugin/skills plugin/commands
var plugin embed.FS

const hookOwner = "focus"

func hookFile() agent.HookFile {
	return agent.HookFile{Path: filepath.Join(agent.ClaudeDir(), "settings.json"), Owner: hookOwner}
}

// installed maps each file that Install made to the digest that it gave it. Any other content is the user's.
type installed map[string]string

func installedFile() store.File[installed] {
	return store.File[installed]{Path: filepath.Join(store.UserDir(), "focus-install.json"), Version: 1}
}

func digestOf(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

type shippedFile struct {
	path    string
	content []byte
}

func shipped() (files []shippedFile, err error) {
	err = fs.WalkDir(plugin, "plugin", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := plugin.ReadFile(name)
		// A plugin's name gives its commands their focus: prefix. Here the folder does.
		name = strings.Replace(strings.TrimPrefix(name, "plugin/"), "commands/", "commands/focus/", 1)
		files = append(files, shippedFile{filepath.Join(agent.ClaudeDir(), name), content})
		return err
	})
	return files, err
}

// edited reports whether something other than a copy from ccmux is at the file's path.
func (f shippedFile) edited(known installed) (bool, error) {
	content, err := os.ReadFile(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return digestOf(content) != digestOf(f.content) && digestOf(content) != known[f.path], err
}

// Install adds or updates the skill, the commands and the hooks in the user's
// Claude Code folder, and lists the files. It overwrites nothing of the user's.
func Install() (paths []string, err error) {
	command, err := agent.HookCommand("claude")
	if err != nil {
		return nil, err
	}
	files, err := shipped()
	if err != nil {
		return nil, err
	}
	hooks, settings := events(), hookFile()
	for i := range hooks {
		hooks[i].Command = command
	}
	err = installedFile().Update(func(known *installed) error {
		if *known == nil {
			*known = installed{}
		}
		for _, f := range files {
			if edited, err := f.edited(*known); err != nil {
				return err
			} else if edited {
				return fmt.Errorf("%s is not ccmux's, or has been edited; move it away and install again", text.Tilde(f.path))
			}
		}
		if _, err := os.Lstat(settings.Path); err != nil {
			(*known)[settings.Path] = digestOf([]byte("{}\n")) // what is left once the hooks are gone
		}
		if _, err := settings.Set(hooks); err != nil {
			return err
		}
		for _, f := range files {
			if err := store.WriteFile(f.path, f.content); err != nil {
				return err
			}
			(*known)[f.path], paths = digestOf(f.content), append(paths, f.path)
		}
		return nil
	})
	return append(paths, settings.Path), err
}

// Uninstall takes back what Install added, and lists the files that it changed, and those it kept for the user's edits.
func Uninstall() (changed, kept []string, err error) {
	files, err := shipped()
	if err != nil {
		return nil, nil, err
	}
	settings := hookFile()
	err = installedFile().Update(func(known *installed) error {
		if had, err := settings.Set(nil); err != nil {
			return err
		} else if had {
			changed = append(changed, settings.Path)
		}
		if left, err := os.ReadFile(settings.Path); err == nil && digestOf(left) == (*known)[settings.Path] {
			files = append(files, shippedFile{path: settings.Path})
			changed = nil
		}
		for _, f := range files {
			if edited, err := f.edited(*known); err != nil {
				return err
			} else if edited {
				kept = append(kept, f.path)
			} else if err := os.Remove(f.path); err == nil {
				changed = append(changed, f.path)
				removeEmptyFolders(filepath.Dir(f.path))
			} else if !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			delete(*known, f.path)
		}
		delete(*known, settings.Path)
		return nil
	})
	return changed, kept, err
}

// removeEmptyFolders uses rmdir, which leaves a symlink to a folder alone.
func removeEmptyFolders(dir string) {
	for dir != filepath.Clean(agent.ClaudeDir()) && syscall.Rmdir(dir) == nil {
		dir = filepath.Dir(dir)
	}
}
