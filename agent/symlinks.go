package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"ccmux/internal/text"
)

// SymlinkDirectories gathers worktree.symlinkDirectories from Claude Code's
// settings: the user's, and those of the checkout at top, which may be empty.
func SymlinkDirectories(top string) ([]string, error) {
	paths := []string{filepath.Join(ClaudeDir(), "settings.json")}
	if top != "" {
		paths = append(paths, filepath.Join(top, ".claude", "settings.json"), filepath.Join(top, ".claude", "settings.local.json"))
	}
	var dirs []string
	var failures []error
	for _, path := range paths {
		var settings struct {
			Worktree struct{ SymlinkDirectories []string }
		}
		content, err := text.ReadFile(path)
		if err == nil && strings.TrimSpace(content) != "" {
			err = json.Unmarshal([]byte(content), &settings)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			failures = append(failures, fmt.Errorf("worktree.symlinkDirectories was not read from %s: %w", text.Tilde(path), err))
		}
		dirs = append(dirs, settings.Worktree.SymlinkDirectories...)
	}
	return dirs, errors.Join(failures...)
}
