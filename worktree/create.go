package worktree

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"ccmux/internal/git"
	"ccmux/internal/proc"
	"ccmux/internal/store"
	"ccmux/internal/text"
)

// Created is a worktree that Create made or opened.
type Created struct {
	Worktree
	Choice Choice
	// madeFrom is the outermost folder that did not exist before.
	madeFrom string
	// fork is the URL of the stranger's pull request whose commits it holds.
	fork string
	// linked means that git's config ties its branch to a pull request or an issue.
	linked bool
}

// New reports whether this run made the worktree.
func (c Created) New() bool { return c.Choice.Existing == nil && c.Path != "" }

// Create makes the worktree that a Spec asks for, or opens the one that has its
// name. It does no set-up, and leaves nothing behind if it fails. The caller
// holds the repository's lock.
func Create(spec Spec) (Created, error) {
	choice, err := Choose(spec)
	if err != nil {
		return Created{}, err
	}
	return createChosen(spec, choice)
}

func createChosen(spec Spec, choice Choice) (Created, error) {
	if choice.Existing != nil {
		return Created{Worktree: *choice.Existing, Choice: choice}, nil
	}
	repo := spec.From.Repo
	fork, err := vetChoice(repo, choice)
	if err != nil {
		return Created{}, err
	}
	made := Created{Choice: choice, fork: fork, Worktree: Worktree{
		Checkout: git.Checkout{Repo: repo, Path: choice.Path},
		Name:     choice.Name, Branch: choice.Branch, Head: choice.Commit, Changed: time.Now(),
	}}
	for dir := choice.Path; !store.Exists(dir); dir = filepath.Dir(dir) {
		made.madeFrom = dir
	}
	recorded := make(chan error, 1)
	go func() { recorded <- errors.Join(Remember(repo), ExcludeFolder(repo, spec.Dir, choice.Path)) }()
	if err := errors.Join(made.add(), <-recorded); err != nil {
		return Created{}, errors.Join(fmt.Errorf("make the worktree %s: %w", choice.Name, err), made.Rollback())
	}
	return made, nil
}

func (c *Created) add() error {
	args := []string{"worktree", "add", "--quiet"}
	if !proc.Crowded() { // a worker on each core is quicker, but takes a third more work in all
		args = append([]string{"-c", "checkout.workers=0"}, args...)
	}
	runner := c.Repo.Git()
	if c.fork != "" {
		runner = runner.WithoutHooks()
	}
	switch choice := c.Choice; {
	case choice.Tracks:
		args = append(args, "--track", "-b", choice.Branch, choice.Path, choice.Base)
	case choice.NewBranch: // were it to track its base, a push could land there
		args = append(args, "--no-track", "-b", choice.Branch, choice.Path, choice.Commit)
	default:
		args = append(args, choice.Path, choice.Branch)
	}
	if err := runner.Run(args...); err != nil {
		return err
	}
	checkout, err := git.Locate(c.Path)
	if err != nil {
		return err
	}
	c.GitDir = checkout.GitDir
	if err := markFork(c.Checkout, c.fork); err != nil {
		return err
	}
	if !c.Choice.offDefault {
		return nil
	}
	return os.WriteFile(filepath.Join(c.GitDir, baseFile), []byte(c.Choice.Base+"\n"), 0o644)
}

// Rollback takes away what Create made, with whatever has been put in it since,
// and nothing that was there before. The caller still holds the lock.
func (c Created) Rollback() error {
	if !c.New() {
		return nil
	}
	// git can fail having made all, some or none of it.
	if _, registered := readEntries(c.Repo)[c.Path]; registered {
		if err := c.Repo.Git().Run("worktree", "remove", "--force", "--force", c.Path); err != nil {
			return fmt.Errorf("%s is left behind: %w", text.Tilde(c.Path), err)
		}
	}
	for dir := c.Path; text.Within(dir, c.madeFrom); dir = filepath.Dir(dir) {
		_ = os.Remove(dir) // only an empty folder goes
	}
	if !c.Choice.NewBranch {
		return nil
	}
	worktrees, known, err := survey(c.Repo)
	if _, inUse := Find(worktrees, c.Branch); err != nil || inUse || known[c.Ref()].commit != c.Choice.Commit {
		return err
	}
	if err := c.Repo.Git().Run("update-ref", "-d", c.Ref(), c.Choice.Commit); err != nil {
		return fmt.Errorf("the branch %s is left behind: %w", c.Branch, err)
	}
	if c.linked {
		return unlink(c.Repo, c.Branch)
	}
	if known[c.Ref()].upstream == "" {
		return nil
	}
	return c.Repo.Git().Run("config", "--remove-section", "branch."+c.Branch)
}

func knownFile() store.File[[]git.Repo] {
	return store.File[[]git.Repo]{Path: filepath.Join(store.UserDir(), "repos.json"), Version: 1}
}

// KnownRepos lists the repositories that ccmux has made a worktree in, and that are there now.
func KnownRepos() ([]git.Repo, error) {
	recorded, err := knownFile().Load()
	var repos []git.Repo
	for _, repo := range recorded {
		if at, err := git.Locate(repo.Root()); err == nil && at.Repo.CommonDir == repo.CommonDir && !slices.Contains(repos, at.Repo) {
			repos = append(repos, at.Repo)
		}
	}
	return repos, err
}

// Remember adds a repository to KnownRepos.
func Remember(repo git.Repo) error {
	if repos, err := knownFile().Load(); err != nil || slices.Contains(repos, repo) {
		return err
	}
	return knownFile().Update(func(repos *[]git.Repo) error {
		*repos = append(slices.DeleteFunc(*repos, func(r git.Repo) bool { return r.CommonDir == repo.CommonDir }), repo)
		return nil
	})
}
