// Package worktree lists, creates and sets up a repository's worktrees, and
// moves uncommitted work between them.
package worktree

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"ccmux/internal/git"
	"ccmux/internal/store"
)

// Worktree is one checkout of a repository, as its refs describe it.
type Worktree struct {
	git.Checkout
	// Name is its folder's name. The main checkout goes by its branch.
	Name string
	// Branch is a short name, and empty on a detached HEAD.
	Branch string
	// Head is empty on a branch with no commit yet.
	Head       string
	Main       bool
	Detached   bool
	Locked     bool
	LockReason string
	// Prunable means that its folder, or the .git file in it, is missing.
	Prunable bool

	// Upstream is the full ref that the branch tracks. Gone means that there is no such ref.
	Upstream string
	Gone     bool
	// Base is the full ref of the branch that it was cut from, where ccmux cut
	// it and that branch lives on, and else of the default branch. It can be empty.
	Base     string
	BaseHead string
	// Ahead and Behind are against Upstream, or else Base. They mean nothing
	// until Counted, which against a base takes CountAgainstBases.
	Ahead, Behind int
	Counted       bool

	// Changed is when it was made, or last committed to or switched.
	Changed time.Time
}

// Ref is the full name of its branch, or "" on a detached HEAD.
func (w Worktree) Ref() string {
	if w.Branch == "" {
		return ""
	}
	return heads + w.Branch
}

// NameOf is what a linked worktree is called: its folder or, where a slash in its branch has nested that, the branch.
func NameOf(path, branch string) string {
	if branch != "" && strings.HasSuffix(path, "/"+branch) {
		return branch
	}
	return filepath.Base(path)
}

// List gives a repository's worktrees, the main checkout first and the rest by
// name. It runs two git processes, side by side.
func List(repo git.Repo) ([]Worktree, error) {
	worktrees, _, err := survey(repo)
	return worktrees, err
}

// ListWithDefault is List and DefaultBranch for the price of the first.
func ListWithDefault(repo git.Repo) ([]Worktree, Default, error) {
	worktrees, known, err := survey(repo)
	return worktrees, known.defaultBranch(repo), err
}

// Find picks the worktree that has a branch of this name, or else is called by it.
func Find(worktrees []Worktree, name string) (Worktree, bool) {
	at := slices.IndexFunc(worktrees, func(w Worktree) bool { return w.Branch == name })
	if at < 0 {
		at = slices.IndexFunc(worktrees, func(w Worktree) bool { return w.Name == name })
	}
	if at < 0 || name == "" {
		return Worktree{}, false
	}
	return worktrees[at], true
}

// survey also reads the refs that match the patterns.
func survey(repo git.Repo, patterns ...string) ([]Worktree, refs, error) {
	var fields []string
	var listing errgroup.Group
	listing.Go(func() (err error) {
		fields, err = repo.Git().Fields("worktree", "list", "--porcelain", "-z")
		return err
	})
	entries := readEntries(repo)
	for _, entry := range entries {
		if strings.HasPrefix(entry.base, remotes) {
			patterns = append(patterns, entry.base)
		}
	}
	known, err := readRefs(repo, patterns...)
	if err = cmp.Or(listing.Wait(), err); err != nil {
		return nil, nil, err
	}
	worktrees := parseList(repo, fields)
	fallback := known.defaultBranch(repo).Ref
	for i := range worktrees {
		worktrees[i].describe(entries[worktrees[i].Path], known, fallback)
	}
	linked := worktrees
	if len(linked) > 0 && linked[0].Main {
		linked = linked[1:]
	}
	slices.SortStableFunc(linked, func(a, b Worktree) int { return strings.Compare(a.Name, b.Name) })
	return worktrees, known, nil
}

func parseList(repo git.Repo, fields []string) []Worktree {
	var worktrees []Worktree
	for _, field := range fields {
		key, value, _ := strings.Cut(field, " ")
		if key == "worktree" {
			worktrees = append(worktrees, Worktree{Checkout: git.Checkout{Repo: repo, Path: value}, Main: len(worktrees) == 0})
		} else if len(worktrees) > 0 {
			worktrees[len(worktrees)-1].set(key, value)
		}
	}
	if len(worktrees) == 0 {
		return nil
	}
	// git's first entry is the repository itself, which may have no files checked out.
	if repo.Main == "" {
		return worktrees[1:]
	}
	worktrees[0].Path, worktrees[0].GitDir = repo.Main, repo.CommonDir
	return worktrees
}

func (w *Worktree) set(key, value string) {
	switch key {
	case "HEAD":
		if strings.Trim(value, "0") != "" {
			w.Head = value
		}
	case "branch":
		w.Branch = strings.TrimPrefix(value, heads)
	case "detached":
		w.Detached = true
	case "locked":
		w.Locked, w.LockReason = true, value
	case "prunable":
		w.Prunable = true
	}
}

func (w *Worktree) describe(own entry, known refs, defaultRef string) {
	if !w.Main {
		w.GitDir = own.gitDir
		// git does not call a locked worktree prunable, however missing it is.
		w.Prunable = w.Prunable || w.Locked && !store.Exists(filepath.Join(w.Path, ".git"))
		if resolved, err := filepath.EvalSymlinks(w.Path); err == nil {
			w.Path = resolved
		}
	}
	if w.Name = NameOf(w.Path, w.Branch); w.Main && w.Branch != "" {
		w.Name = w.Branch
	}
	branch := known[w.Ref()]
	w.Upstream, w.Gone = branch.upstream, branch.gone
	if w.Base = own.base; known[w.Base].commit == "" {
		w.Base = defaultRef
	}
	w.BaseHead = known[w.Base].commit
	if w.Upstream != "" && !w.Gone {
		w.Ahead, w.Behind, w.Counted = branch.ahead, branch.behind, true
	} else {
		w.Counted = w.Head != "" && w.Head == w.BaseHead
	}
	w.Changed = branch.committed
	if head, err := os.Stat(filepath.Join(w.GitDir, "HEAD")); err == nil && head.ModTime().After(w.Changed) {
		w.Changed = head.ModTime()
	}
}

// baseFile lies in a worktree's git directory, so it outlives a rename of the branch and goes with the worktree.
const baseFile = "ccmux-base"

// entry is what the repository keeps about a linked worktree, even one whose folder is missing.
type entry struct{ gitDir, base string }

// readEntries maps each linked worktree's path to its entry.
func readEntries(repo git.Repo) map[string]entry {
	parent := filepath.Join(repo.CommonDir, "worktrees")
	dirs, _ := os.ReadDir(parent)
	entries := make(map[string]entry, len(dirs))
	for _, dir := range dirs {
		gitDir := filepath.Join(parent, dir.Name())
		dotGit := git.ReadLine(filepath.Join(gitDir, "gitdir"))
		if !filepath.IsAbs(dotGit) {
			dotGit = filepath.Join(gitDir, dotGit)
		}
		entries[filepath.Dir(dotGit)] = entry{gitDir: gitDir, base: git.ReadLine(filepath.Join(gitDir, baseFile))}
	}
	return entries
}

// CutFrom is what ccmux made a worktree's branch from, or empty if it did not make it.
func CutFrom(c git.Checkout) string { return git.ReadLine(filepath.Join(c.GitDir, baseFile)) }
