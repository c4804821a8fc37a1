package worktree

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"ccmux/internal/git"
	"ccmux/internal/store"
	"ccmux/internal/text"
)

// clearFrom takes the snapshot's changes out of the checkout they came from.
// It removes a file only on seeing that it still has the saved bytes, overwrites
// none, and can be run again if it is cut short. newer is what it therefore left.
func (s Snapshot) clearFrom(c git.Checkout, untracked Untracked) (newer []string, err error) {
	if err := s.unstage(c); err != nil {
		return nil, err
	}
	var removed, returning []string
	now := diskAt(c.Path)
	for _, m := range s.marked(markFile, markLink) {
		switch path := filepath.Join(c.Path, m.path); {
		case untracked == UntrackedCopy && !m.inIndex:
		case now.matches(m):
			if err := os.Remove(path); err != nil {
				return nil, err
			}
			removed = append(removed, m.path)
		case store.Exists(path):
			newer = append(newer, m.path)
		default: // by a run that was cut short
			removed = append(removed, m.path)
		}
	}
	for _, m := range s.changes() {
		if path := filepath.Join(c.Path, m.path); m.inHead {
			removeEmptyTree(path)
			if !store.Exists(path) {
				returning = append(returning, m.path)
			}
		}
	}
	err = checkOut(c, returning)
	removeEmptiedDirs(c.Path, removed)
	s.keepPrivate(c, returning)
	return newer, err
}

// keepPrivate closes the committed version of a file to whoever could not read the moved one.
func (s Snapshot) keepPrivate(c git.Checkout, returned []string) {
	back, now := pathSet(returned), diskAt(c.Path)
	for _, m := range s.marked(markFile) {
		var closed fs.FileMode
		for _, class := range []fs.FileMode{0o070, 0o007} {
			if m.perm&class == 0 {
				closed |= class
			}
		}
		if there, _ := now.describe(m); back[m.path] && there.perm&closed != 0 {
			_ = os.Chmod(filepath.Join(c.Path, m.path), there.perm&^closed) // some file systems keep no permissions
		}
	}
}

func checkOut(c git.Checkout, missing []string) error {
	if len(missing) == 0 {
		return nil
	}
	err := c.Git().InputFields(missing).Run("checkout-index", "--index", "--ignore-skip-worktree-bits", "-z", "--stdin")
	if err == nil {
		return nil
	}
	// On a full disk git leaves empty files, which a second run would take for edits.
	for _, name := range missing {
		if info, err := os.Lstat(filepath.Join(c.Path, name)); err == nil && info.Size() == 0 {
			_ = os.Remove(filepath.Join(c.Path, name))
		}
	}
	return err
}

// unstage merges rather than resets, so whatever is staged or committed in this instant survives.
func (s Snapshot) unstage(c git.Checkout) error {
	if intents := markPaths(s.marked(markIntent)); len(intents) > 0 {
		if err := c.Git().InputFields(intents).Run("update-index", "--force-remove", "-z", "--stdin"); err != nil {
			return err
		}
	}
	if err := c.Git().Run("read-tree", "-m", "-i", s.index, "HEAD"); err != nil {
		return err
	}
	return s.checkHead(c)
}

func removeEmptyTree(path string) {
	if info, err := os.Lstat(path); err != nil || !info.IsDir() {
		return
	}
	children, _ := os.ReadDir(path)
	for _, child := range children {
		removeEmptyTree(filepath.Join(path, child.Name()))
	}
	_ = os.Remove(path)
}

// removeEmptiedDirs spares the directory that the user is in, as git does.
func removeEmptiedDirs(top string, removed []string) {
	here, _ := git.Resolve(".")
	now := diskAt(top)
	for _, path := range removed {
		for dir := filepath.Dir(path); dir != "." && now.isDir(dir); dir = filepath.Dir(dir) {
			if full := filepath.Join(top, dir); full == here || os.Remove(full) != nil {
				break
			}
		}
	}
}

// leftBehind words what the user might not expect to find in the source.
func (s *draft) leftBehind(newer []string) []string {
	var notes []string
	note := func(format string, paths []string) {
		if len(paths) > 0 {
			notes = append(notes, fmt.Sprintf(format, text.Tilde(s.checkout.Path), text.Some(paths, 5)))
		}
	}
	note("Written to during the move, so the newer version is still in %s: %s", newer)
	note("Still in %s, being repositories of their own: %s", s.ownRepositories())
	note("No longer ignored in %s, since a .gitignore moved; take care not to commit: %s", s.exposed())
	return notes
}

// exposed lists what only the moved changes were ignoring.
func (s *draft) exposed() []string {
	if !slices.ContainsFunc(s.changes(), func(m mark) bool { return filepath.Base(m.path) == ".gitignore" }) {
		return nil
	}
	after, err := listChanges(s.checkout.Git())
	if err != nil {
		return []string{fmt.Sprintf("unknown (%v)", err)}
	}
	wasIgnored := pathSet(s.listing.ignored)
	var exposed []string
	for _, path := range slices.Concat(after.untracked, after.nested) {
		for at := path; at != "."; at = filepath.Dir(at) {
			if wasIgnored[at] {
				exposed = append(exposed, at)
			}
		}
	}
	return slices.Compact(exposed)
}
