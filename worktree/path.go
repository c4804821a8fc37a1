package worktree

import (
	"fmt"
	"path/filepath"
	"strings"

	"ccmux/internal/git"
	"ccmux/internal/text"
)

// PathFor is where the worktree.dir template puts a worktree, with symlinks resolved.
func PathFor(repo git.Repo, template, name string) (string, error) {
	if !strings.Contains(template, "{name}") {
		return "", fmt.Errorf("worktree.dir is %q, which would put every worktree in one folder; add {name} to it", template)
	}
	path := strings.NewReplacer("{main}", repo.Root(), "{repo}", repo.Name(), "{name}", name).Replace(text.ExpandHome(template))
	if !filepath.IsAbs(path) {
		path = filepath.Join(repo.Root(), path)
	}
	path = resolveExisting(filepath.Clean(path))
	switch {
	case !text.Within(path, repo.CommonDir):
		return path, nil
	case repo.Root() == repo.CommonDir: // name.git has no folder but git's own
		return filepath.Join(filepath.Dir(repo.CommonDir), repo.Name()+"-worktrees", name), nil
	default:
		return "", fmt.Errorf("worktree.dir leads into git's own folder, %s; set it to somewhere else", text.Tilde(repo.CommonDir))
	}
}

// resolveExisting resolves the symlinks in as much of a path as exists.
func resolveExisting(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Join(resolveExisting(filepath.Dir(path)), filepath.Base(path))
}
