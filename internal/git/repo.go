package git

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"ccmux/internal/store"
)

// ErrNotRepo is Locate's answer for a directory that no repository holds.
var ErrNotRepo = errors.New("not in a git repository")

// ErrUnlinked is Locate's answer where a .git file leads nowhere. As in git, an enclosing checkout does not answer for it.
var ErrUnlinked = errors.New("has lost its link to its repository")

// Repo is a repository with all its worktrees. CommonDir is its identity.
// Every path has its symlinks resolved.
type Repo struct {
	CommonDir string `json:"commonDir"`
	// Main is the main checkout. A bare repository has none.
	Main string `json:"main,omitempty"`
}

// Root is the folder that a user would call the repository: its main
// checkout, the folder that holds a bare .git or .bare, or name.git itself.
func (r Repo) Root() string {
	switch {
	case r.Main != "", r.CommonDir == "":
		return r.Main
	case strings.HasPrefix(filepath.Base(r.CommonDir), "."):
		return filepath.Dir(r.CommonDir)
	default:
		return r.CommonDir
	}
}

// Name is for display. Two repositories can share one.
func (r Repo) Name() string {
	if r.CommonDir == "" {
		return ""
	}
	return strings.TrimSuffix(filepath.Base(r.Root()), ".git")
}

// Git runs commands about the repository as a whole: refs, config, worktrees.
func (r Repo) Git() Runner {
	if r.Main != "" {
		return In(r.Main)
	}
	// Naming the directory satisfies safe.bareRepository=explicit.
	return In(r.CommonDir).Env("GIT_DIR=" + r.CommonDir)
}

// StatePath names a file in ccmux's own folder for this repository.
func (r Repo) StatePath(parts ...string) string {
	return filepath.Join(r.CommonDir, "ccmux", filepath.Join(parts...))
}

// Lock is held by every change to the repository, and keeps the process alive
// if its popup closes meanwhile. It is not re-entrant.
func (r Repo) Lock() (unlock func(), err error) {
	return store.LockChange(r.StatePath("lock"), store.Lock)
}

// TryLock is Lock without the wait: unlock is nil when a change is under way.
func (r Repo) TryLock() (unlock func(), err error) {
	return store.LockChange(r.StatePath("lock"), store.TryLock)
}

// Checkout is one working tree of a repository.
type Checkout struct {
	Repo Repo
	// Path is the tree's top folder. It is empty at the root of a bare repository.
	Path string
	// GitDir holds this tree's HEAD and index.
	GitDir string
}

// Git runs commands in the checkout.
func (c Checkout) Git() Runner {
	if c.Path == "" {
		return c.Repo.Git()
	}
	// Should the tree lose its .git file, git must fail, not answer for an enclosing checkout.
	runner := In(c.Path).Env("GIT_CEILING_DIRECTORIES=" + filepath.Dir(c.Path))
	if c.Fork() != "" {
		return runner.WithoutHooks()
	}
	return runner
}

// ForkFile lies in a worktree's git directory, so no rebase, rename or switch of branch gets rid of it.
const ForkFile = "ccmux-fork"

// Fork is the URL of the stranger's pull request that the checkout is marked as holding, or "".
func (c Checkout) Fork() string {
	if c.GitDir == "" {
		return ""
	}
	return ReadLine(filepath.Join(c.GitDir, ForkFile))
}

// Branch is the name of the branch checked out now, or "" on a detached HEAD.
func (c Checkout) Branch() string {
	if c.GitDir == "" {
		return ""
	}
	head := ReadLine(filepath.Join(c.GitDir, "HEAD"))
	if head == "ref: refs/heads/.invalid" { // refs are in a reftable
		name, _ := c.Git().Output("branch", "--show-current")
		return name
	}
	if name, ok := strings.CutPrefix(head, "ref: refs/heads/"); ok {
		return name
	}
	return ""
}

// Resolve spells a path as git records it: absolute, without symlinks.
func Resolve(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// Distinct keeps the first of each repository, in place, and drops the zero Repo.
func Distinct(repos []Repo) []Repo {
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(repos, func(repo Repo) bool {
		known := seen[repo.CommonDir]
		seen[repo.CommonDir] = true
		return known
	})
}
