package prune

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccmux/internal/git"
	"ccmux/internal/text"
)

func (in reading) readSubmodule(name, recorded string) error {
	top := filepath.Join(in.Worktree.Path, name)
	if files, _ := os.ReadDir(top); len(files) == 0 {
		return nil
	}
	sub, err := git.Locate(top)
	if err != nil || sub.Path != top {
		in.block("%s holds files that git cannot see, since that submodule is not checked out; move them out first", name)
		return nil
	}
	if !text.Within(sub.GitDir, in.Worktree.GitDir) {
		in.blockOnRepository(name)
		return nil
	}
	in.submodules = append(in.submodules, name)
	var work Work
	if err := in.readCheckout(sub, name+"/", &work); err != nil {
		return err
	}
	switch head, err := sub.Git().Output("rev-parse", "HEAD"); {
	case err != nil:
		return err
	case work.Dirty():
		in.block("the submodule %s has uncommitted work (%s)", name, work.Summary())
	case head != recorded:
		in.block("the submodule %s is not on the commit recorded for it; commit that, or run `git submodule update`", name)
	case sub.InProgress() != "":
		in.block("a %s is in progress in the submodule %s", sub.InProgress(), name)
	}
	return nil
}

// readSubmoduleRepos checks the submodules' repositories, checked out or not. They go with git's entry for the worktree.
func (in *Inspection) readSubmoduleRepos() error {
	modules := filepath.Join(in.Worktree.GitDir, "modules")
	return walk(modules, ".", func(name string, entry fs.DirEntry) error {
		dir := filepath.Join(modules, name)
		switch isRepo := func(dir string) bool { return !absent(dir+"/HEAD") && !absent(dir+"/objects") }; {
		case !entry.IsDir():
			return nil
		case entry.Name() != "modules" && isRepo(filepath.Dir(dir)):
			return fs.SkipDir
		case !isRepo(dir):
			return nil
		}
		if others, _ := os.ReadDir(filepath.Join(dir, "worktrees")); len(others) > 0 {
			in.block("the submodule %s has worktrees of its own", name)
		}
		// Its own work tree may be missing, and git would fail to enter it.
		return in.readSubmoduleCommits(name, git.In(dir).Env("GIT_DIR=.", "GIT_WORK_TREE=."))
	})
}

// readSubmoduleCommits blocks on unpushed work. Not all that is on no remote branch is such:
// a clone brings tags from old branches, and fetches a pinned commit by its id. For those,
// and for commits that only a reflog still reaches, the repository goes into the undo record.
func (in *Inspection) readSubmoduleCommits(name string, run git.Runner) error {
	offRemotes := func(tips ...string) ([]string, error) {
		return run.Lines(slices.Concat([]string{"rev-list"}, tips, []string{"--not", "--remotes"})...)
	}
	all, err := offRemotes("--all", "--reflog")
	if err != nil || len(all) == 0 {
		return err
	}
	reached, reachedErr := offRemotes("--all")
	named, namedErr := offRemotes("--exclude=refs/tags/*", "--glob=refs/*")
	log, logErr := run.Lines("log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "HEAD", "--")
	if err := cmp.Or(reachedErr, namedErr, logErr); err != nil {
		return err
	}
	made, sinceClone := map[string]bool{}, false
	for _, entry := range log { // the oldest is last
		commit, action, _ := strings.Cut(entry, " ")
		verb, _, _ := strings.Cut(action, ":")
		made[commit] = made[commit] || !slices.Contains([]string{"clone", "checkout", "reset"}, verb)
		sinceClone = verb == "clone"
	}
	fetched := func(commit string) bool { return sinceClone && !made[commit] }
	if work := distinct(append(slices.DeleteFunc(reached, fetched), named...)); len(work) > 0 {
		in.block("the submodule %s has %s that no remote has; push or drop them", name, text.Count(len(work), "commit"))
	}
	in.keepsSubmodules = true
	in.abandoned += len(slices.DeleteFunc(all, fetched))
	return nil
}
