package land

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"ccmux/internal/git"
	"ccmux/internal/text"
)

func (l *landing) land() (commits int, tip string, err error) {
	if l.empty {
		return 0, l.start, nil
	}
	if l.method == ByRebase {
		if err := l.rebase(); err != nil {
			return 0, "", err
		}
	}
	subjects, err := l.source.Git().Lines("log", "--no-show-signature", "--reverse", "--format=- %s", l.start+".."+l.source.Head, "--")
	if err != nil {
		return 0, "", err
	}
	if l.holder.Path == "" {
		tip, err = l.landAside(subjects)
	} else {
		tip, err = l.landIn(l.holder, subjects)
	}
	if err != nil && l.method == ByRebase {
		err = fmt.Errorf("%w\n%s stays rebased, and %s is as it was", err, l.source.Branch, l.base)
	}
	return len(subjects), tip, err
}

// rebase can meet a conflict in one commit that the branch as a whole does not have.
func (l *landing) rebase() (err error) {
	run := l.source.Git()
	if err = run.Run("rebase", "--quiet", "--no-autostash", "--no-autosquash", "--no-update-refs", l.start); err == nil {
		l.source.Head, err = Head(l.source.Checkout)
		return err
	}
	if files, _ := Unmerged(l.source.Checkout); len(files) > 0 {
		err = fmt.Errorf("one of its commits conflicts with %s in %s, and nothing was changed; merge or squash it instead", l.base, text.Some(files, 5))
	}
	if l.source.InProgress() == "" {
		return err
	}
	return errors.Join(err, run.Run("rebase", "--abort"))
}

// landIn works in a clean checkout of the base, with git's own commands, so that hooks and signing apply.
func (l *landing) landIn(c git.Checkout, subjects []string) (tip string, err error) {
	run := c.Git()
	before, err := Head(c)
	if err != nil {
		return "", err
	}
	if before != l.start {
		if err := merge(run, "--ff-only", l.start); err != nil {
			return "", err
		}
	}
	switch l.method {
	case ByRebase:
		err = merge(run, "--ff-only", l.source.Head)
	case BySquash:
		err = l.squash(run, subjects)
	default:
		err = merge(run, "--commit", "--no-squash", "-m", fmt.Sprintf("Merge branch '%s' into %s", l.source.Branch, l.base), l.source.Head)
	}
	if err == nil {
		return Head(c)
	}
	if now, _ := Head(c); now != l.start { // somebody else has committed, and that stays
		before = "HEAD"
	}
	// Unlike a hard reset, this keeps an edit that was made meanwhile.
	if undoErr := run.Run("reset", "--quiet", "--merge", before); undoErr != nil {
		return "", fmt.Errorf("%w\n%s could not be put back, so look at `git status` there: %w", err, text.Tilde(c.Path), undoErr)
	}
	return "", err
}

func (l *landing) squash(run git.Runner, subjects []string) (err error) {
	message := l.source.Branch + "\n\n" + strings.Join(subjects, "\n")
	if len(subjects) == 1 {
		if message, err = Message(run, l.source.Head); err != nil {
			return err
		}
	}
	if err := merge(run, "--ff", "--squash", l.source.Head); err != nil {
		return err
	}
	return commit(run, message)
}

// landAside serves a base that is checked out nowhere.
func (l *landing) landAside(subjects []string) (tip string, err error) {
	repo := l.source.Repo
	if tip = l.source.Head; l.method != ByRebase {
		dir, err := os.MkdirTemp("", "ccmux-merge")
		if err != nil {
			return "", err
		}
		path := filepath.Join(dir, "checkout")
		defer func() {
			_ = repo.Git().Run("worktree", "remove", "--force", "--force", path)
			_ = os.RemoveAll(dir)
		}()
		if err := repo.Git().Run("worktree", "add", "--quiet", "--detach", path, l.start); err != nil {
			return "", err
		}
		aside, err := git.Locate(path)
		if err != nil {
			return "", err
		}
		if tip, err = l.landIn(aside, subjects); err != nil {
			return "", err
		}
	}
	// A fetch moves a branch only forwards, and not while some worktree is rebasing it.
	return tip, repo.Git().Run("fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-auto-gc", "--recurse-submodules=no", ".", tip+":refs/heads/"+l.base)
}

// refuseOverwriting looks for files that git does not track where the trees would
// put one. Git itself writes over those that are ignored.
func refuseOverwriting(c git.Checkout, trees ...string) error {
	var taken []string
	seen := map[string]bool{".": true}
	for _, tree := range trees {
		added, err := changed(c.Git(), "--diff-filter=A", "HEAD", tree)
		if err != nil {
			return err
		}
		for _, file := range added {
			for path := file; !seen[path]; path = filepath.Dir(path) {
				seen[path] = true
				if info, err := os.Lstat(filepath.Join(c.Path, path)); err == nil && (path == file || !info.IsDir()) {
					taken = append(taken, ":(literal)"+path)
				}
			}
		}
	}
	if len(taken) == 0 {
		return nil
	}
	untracked, err := c.Git().Fields(append([]string{"ls-files", "-z", "--others", "--"}, taken...)...)
	if len(untracked) > 0 {
		return fmt.Errorf("it would overwrite %s in %s, which git does not track; move that away first", text.Some(untracked, 3), text.Tilde(c.Path))
	}
	return err
}
