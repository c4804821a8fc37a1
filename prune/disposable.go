package prune

import (
	"path"

	"ccmux/internal/config"
)

// IsDisposable reports whether an ignored entry, as git status names it, is or
// lies in a folder of worktree.disposable. It is for a checkout that cannot be inspected from here.
func IsDisposable(cfg config.Config, entry string) bool {
	for folder := path.Dir(entry); folder != "." && folder != "/"; folder = path.Dir(folder) {
		if disposables(cfg.Worktree.Disposable).match(folder) {
			return true
		}
	}
	return false
}
