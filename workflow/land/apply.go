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
	} else if err = l.recheckHolder(); err == nil {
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
		return l.checkRebased()
	}
	if files, _ := Unmerged(l.source.Checkout); len(files) > 0 {
		err = fmt.Errorf("one of its commits conflicts with %s in %s, and nothing was changed; merge or squash it instead", l.base, text.Some(files, 5))
	}
	if l.source.InProgress() == "" {
		return err
	}
	return errors.Join(err, run.Run("rebase", "--abort"))
}

// checkRebased takes back a rebase that lost something: git leaves out merge commits, and with them any edit that was made in one.
func (l *landing) checkRebased() error {
	run := l.source.Git()
	head, err := l.source.HeadCommit()
	if err != nil {
		return err
	}
	files, err := changed(run, l.tree, head)
	if err != nil || len(files) == 0 {
		l.source.Head = head
		return err
	}
	if merges, err := run.Lines("rev-list", "--merges", l.start+".."+l.source.Head); err != nil || len(merges) == 0 {
		return errors.Join(err, fmt.Errorf("rebased, it differs from a merge in %s, so %s is as it was; look at the branch, and try again", text.Some(files, 5), l.base))
	}
	if err := run.Run("reset", "--quiet", "--keep", l.source.Head); err != nil {
		return fmt.Errorf("the rebase lost changes to %s, and could not be taken back to %.7s: %w", text.Some(files, 5), l.source.Head, err)
	}
	return fmt.Errorf("a rebase would lose what its merge commits did to %s, and nothing was changed; merge or squash it instead", text.Some(files, 5))
}

// recheckHolder makes sure that the base's checkout is still as it was found, which after a rebase is a while ago.
func (l *landing) recheckHolder() error {
	head, err := l.holder.HeadCommit()
	if err == nil && (head != l.was || l.holder.Branch() != l.base || l.holder.InProgress() != "") {
		return fmt.Errorf("%s changed meanwhile; try again", text.Tilde(l.holder.Path))
	}
	return err
}

// landIn works in a clean checkout of the base, with git's own commands, so that hooks and signing apply.
func (l *landing) landIn(c git.Checkout, subjects []string) (tip string, err error) {
	run := l.gitIn(c)
	before, err := c.HeadCommit()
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
		return c.HeadCommit()
	}
	if undoErr := l.takeBack(c, before); undoErr != nil {
		return "", fmt.Errorf("%w\n%s could not be put back, so look at `git status` there: %w", err, text.Tilde(c.Path), undoErr)
	}
	return "", err
}

func (l *landing) gitIn(c git.Checkout) git.Runner {
	if l.fork {
		return c.Git().WithoutHooks()
	}
	return c.Git()
}

// takeBack undoes a merge that was refused. A reset would also throw away whatever
// somebody staged while the hooks ran; this touches only the merge's own paths, or fails.
func (l *landing) takeBack(c git.Checkout, before string) error {
	run := l.gitIn(c)
	now, err := c.HeadCommit()
	if err != nil {
		return err
	}
	if now != l.start { // somebody else has committed, and that stays
		before = now
	}
	if files, _ := Unmerged(c); len(files) > 0 { // the user's merge options made a conflict, so no hook has run
		err = run.Run("reset", "--quiet", "--merge")
	} else {
		_ = run.Run("update-index", "-q", "--refresh")
		err = run.Run("read-tree", "-m", "-u", l.tree, now)
	}
	if err != nil {
		return err
	}
	_ = os.Remove(filepath.Join(c.GitDir, "SQUASH_MSG"))
	if err := run.Run("merge", "--quit"); err != nil || before == now {
		return err
	}
	if err := run.Run("read-tree", "-m", "-u", now, before); err != nil {
		return err
	}
	return run.Run("update-ref", "-m", "ccmux: the merge was refused", "HEAD", before, now)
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
