package testenv

import (
	"path/filepath"

	"ccmux/internal/git"
)

// Git runs git, which must succeed.
func (w *World) Git(dir string, args ...string) string {
	w.T.Helper()
	return w.Run(dir, "git", args...)
}

// Checkout is the one that holds dir.
func (w *World) Checkout(dir string) git.Checkout {
	w.T.Helper()
	c, err := git.Locate(dir)
	w.Must(err)
	return c
}

// Repo makes a repository in the home directory, with one commit on main.
func (w *World) Repo(name string) string {
	w.T.Helper()
	dir := filepath.Join(w.Home, name)
	w.Git(w.Home, "init", "-q", dir)
	w.Commit(dir, "README.md", "# "+name+"\n")
	return dir
}

// Origin gives a repository a bare remote named origin that holds its main, and returns the remote's path.
func (w *World) Origin(repo string) string {
	w.T.Helper()
	origin := w.Path("remotes", repo[len(w.Root):]+".git")
	w.Git(w.Root, "init", "-q", "--bare", origin)
	w.Git(repo, "remote", "add", "origin", origin)
	w.Git(repo, "push", "-q", "-u", "origin", "main")
	return origin
}

// Commit writes one file, commits it and returns the commit's id.
func (w *World) Commit(dir, file, content string) string {
	w.T.Helper()
	w.Write(filepath.Join(dir, file), content)
	w.Git(dir, "add", "--", file)
	w.Git(dir, "commit", "-q", "-m", "Change "+file)
	return w.Git(dir, "rev-parse", "HEAD")
}

// Worktree adds a worktree on a new branch with plain git, beside the repository, and returns its path.
func (w *World) Worktree(repo, branch string) string {
	w.T.Helper()
	dir := filepath.Join(repo+"-trees", branch)
	w.Git(repo, "worktree", "add", "-q", "--no-track", "-b", branch, dir)
	return dir
}
