package land

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ccmux/internal/git"
	"ccmux/internal/store"
	"ccmux/internal/text"
)

// CommitAll commits everything that is not ignored, through the user's hooks and
// signing, and reports whether there was anything. If the commit is refused, the
// index is as it was.
//
// It is git commit --all that locks and updates the index, so a git command that runs
// beside a slow hook is turned away, and the index follows the commit even if ccmux is killed.
func CommitAll(c git.Checkout, watch Watch, message func(files []string) string) (made bool, err error) {
	if paused := c.InProgress(); paused != "" {
		return false, fmt.Errorf("a %s is paused in %s; finish or abort that first", paused, text.Tilde(c.Path))
	}
	if err := refuseUnmerged(c); err != nil {
		return false, err
	}
	lock := filepath.Join(c.GitDir, "index.lock")
	if store.Exists(lock) {
		return false, fmt.Errorf("another git command holds %s; try again, or delete the file if none is running", text.Tilde(lock))
	}
	untracked, err := c.Git().Fields("ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return false, err
	}
	if untracked = slices.DeleteFunc(untracked, func(path string) bool { return !isWork(c, path) }); len(untracked) > 0 {
		listed := c.Git().InputFields(untracked)
		if err := listed.Run("update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
			return false, err
		}
		defer func() {
			if !made {
				err = errors.Join(err, listed.Run("update-index", "--force-remove", "-z", "--stdin"))
			}
		}()
	}
	files, err := toCommit(c)
	if err != nil || len(files) == 0 {
		return false, err
	}
	before, err := c.HeadCommit()
	if err != nil {
		return false, err
	}
	run, done := watch.start(c, "pre-commit")
	defer done()
	if err = commit(run, message(files), "--all"); err != nil {
		// It may have been stopped in the post-commit hook.
		now, _ := c.HeadCommit()
		if left, unknown := toCommit(c); now == before || len(left) > 0 || unknown != nil {
			return false, err
		}
	}
	return true, nil
}

// toCommit lists what git commit --all would take.
func toCommit(c git.Checkout) (files []string, err error) {
	entries, err := c.Git().Fields("-c", "status.renames=false", "commit", "--all", "--dry-run", "--porcelain", "--no-branch", "-z", "--untracked-files=no")
	if git.SaidNo(err) {
		return nil, nil
	}
	for _, entry := range entries {
		if len(entry) > 3 && entry[0] != ' ' {
			files = append(files, entry[3:])
		}
	}
	return files, err
}

func commit(run git.Runner, message string, options ...string) error {
	return refused(run.Input(message).Run(append([]string{"commit", "--quiet", "--cleanup=whitespace", "--file=-"}, options...)...))
}

// refused words the failure of a commit, which is a hook's or a signer's doing and may come with no word from either.
func refused(err error) error {
	if failed, ok := errors.AsType[*git.Error](err); ok {
		return fmt.Errorf("git or one of its hooks refused the commit: %s", text.Clip(cmp.Or(failed.Stderr, "it gave no reason"), 4000))
	}
	return err
}

func refuseUnmerged(c git.Checkout) error {
	files, err := Unmerged(c)
	if len(files) > 0 {
		return fmt.Errorf("still in conflict: %s; resolve and `git add` each", text.Some(files, 5))
	}
	return err
}

// Conclude commits the merge that is paused in a checkout, once git shows no conflict in it.
func Conclude(c git.Checkout, watch Watch) error {
	if err := refuseUnmerged(c); err != nil {
		return err
	}
	if files, err := marked(c, "--cached"); err != nil {
		return err
	} else if len(files) > 0 {
		return errMarkers(files)
	}
	run, done := watch.start(c, "pre-commit")
	defer done()
	return refused(run.Run("commit", "--quiet", "--no-edit", "--cleanup=strip"))
}

func errMarkers(files []string) error {
	return fmt.Errorf("conflict markers are left in %s; take them out and `git add` each", text.Some(files, 5))
}

// marked lists the files, on disk or where git grep is told to look, in which the paused merge has left markers.
func marked(c git.Checkout, where ...string) ([]string, error) {
	return markersAdded(c, where, []string{"HEAD", "MERGE_HEAD"})
}

// markersAdded allows for files, such as a test's data, that held markers on either side already.
func markersAdded(c git.Checkout, where, sides []string) ([]string, error) {
	now, err := countMarkers(c, where...)
	if err != nil || len(now) == 0 {
		return nil, err
	}
	for _, side := range sides {
		had, err := countMarkers(c, side)
		if err != nil {
			return nil, err
		}
		maps.DeleteFunc(now, func(file string, markers int) bool { return markers <= had[file] })
	}
	return slices.Sorted(maps.Keys(now)), nil
}

func countMarkers(c git.Checkout, where ...string) (map[string]int, error) {
	out, err := c.Git().Raw(slices.Concat([]string{"grep", "--no-color", "-I", "-z", "--count", "-E", "-e", `^(<{7,}|>{7,}) `}, where, []string{"--"})...)
	counts := map[string]int{}
	for out != "" {
		var name, number string
		name, out, _ = strings.Cut(out, "\x00")
		number, out, _ = strings.Cut(out, "\n")
		if len(where) > 0 { // a file in a commit is named after it
			name = strings.TrimPrefix(name, where[0]+":")
		}
		counts[name], _ = strconv.Atoi(number)
	}
	if git.SaidNo(err) {
		err = nil
	}
	return counts, err
}
