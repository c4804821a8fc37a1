package worktree

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccmux/internal/git"
	"ccmux/internal/store"
	"ccmux/internal/text"
)

func checkMovable(c git.Checkout) error {
	if c.Path == "" {
		return errors.New("a bare repository has no changes to move; run this in one of its worktrees")
	}
	if operation := c.InProgress(); operation != "" {
		return fmt.Errorf("a %s is in progress in %s; finish or abort it first", operation, text.Tilde(c.Path))
	}
	if lock := filepath.Join(c.GitDir, "index.lock"); store.Exists(lock) {
		return fmt.Errorf("%s exists; wait for the git command that made it, or remove it if none is running", text.Tilde(lock))
	}
	return nil
}

func (s *draft) checkMovable(untracked Untracked) error {
	for _, c := range s.listing.tracked {
		isSubmodule := slices.Contains([]string{c.headMode, c.indexMode, c.diskMode}, gitlinkMode)
		if isSubmodule && (c.staged != '.' || c.unstaged != 'M' || c.submodule[1] == 'C') {
			return fmt.Errorf("the submodule %s was added, removed or put on another commit, which cannot be moved; commit or undo that first", c.path)
		}
	}
	if len(s.changes()) == 0 {
		return s.errNothingToMove(untracked)
	}
	staying := slices.Concat(s.listing.ignored, s.listing.nested, s.left)
	if untracked == UntrackedCopy {
		staying = append(staying, s.listing.untracked...)
	}
	if stays, returns := s.collision(staying); stays != "" {
		advice := "rename it, or commit the removal, first"
		if untracked != UntrackedMove && slices.Contains(s.listing.untracked, stays) {
			advice = "move untracked files too, or rename it first"
		}
		return fmt.Errorf("%s would stay behind, where the committed %s has to come back; %s", stays, returns, advice)
	}
	return nil
}

func (s *draft) errNothingToMove(untracked Untracked) error {
	where := text.Tilde(s.checkout.Path)
	switch stuck := s.ownRepositories(); {
	case untracked == UntrackedLeave && len(s.left) > 0:
		return fmt.Errorf("nothing to move: %s has only untracked files, and those were to be left", where)
	case len(stuck) > 0:
		return fmt.Errorf("nothing to move: the only changes in %s are in repositories of their own (%s)", where, text.Some(stuck, 3))
	}
	return fmt.Errorf("nothing to move: %s has no uncommitted changes", where)
}

// collision finds something that stays in the source at, under or above a path that Head needs back.
func (s *draft) collision(staying []string) (stays, returns string) {
	returning, stayingSet := map[string]bool{}, pathSet(staying)
	for _, m := range s.changes() {
		if !m.inHead {
			continue
		}
		returning[m.path] = true
		for dir := filepath.Dir(m.path); dir != "."; dir = filepath.Dir(dir) {
			if stayingSet[dir] && (!s.disk.isDir(dir) || store.Exists(filepath.Join(s.checkout.Path, m.path))) {
				return dir, m.path
			}
		}
	}
	for _, path := range staying {
		for at := path; at != "."; at = filepath.Dir(at) {
			if returning[at] {
				return path, at
			}
		}
	}
	return "", ""
}

// checkUnchanged is the last look at the source before it is cleared.
func (s *draft) checkUnchanged() error {
	if err := cmp.Or(s.checkHead(s.checkout), s.checkStaged()); err != nil {
		return err
	}
	now := diskAt(s.checkout.Path)
	for _, m := range s.changes() {
		if (m.kind != markGone || m.inIndex) && !now.matches(m) {
			return fmt.Errorf("%s was written to during the move", m.path)
		}
	}
	return checkMovable(s.checkout)
}

// checkStaged asks git only if the index has been rewritten, which a mere git status does.
func (s *draft) checkStaged() error {
	if now, err := os.ReadFile(filepath.Join(s.checkout.GitDir, "index")); err == nil && bytes.Equal(now, s.indexFile) {
		return nil
	}
	entries, err := listIndex(s.checkout.Git())
	if err == nil && !slices.Equal(entries, s.entries) {
		return errors.New("something was staged during the move")
	}
	return err
}

// checkHead asks git only if the branch's own file, which outranks packed-refs, does not settle it.
func (s Snapshot) checkHead(c git.Checkout) error {
	branch, attached := strings.CutPrefix(git.ReadLine(filepath.Join(c.GitDir, "HEAD")), "ref: "+heads)
	if attached && git.ReadLine(filepath.Join(c.Repo.CommonDir, heads, branch)) == s.Head {
		return nil
	}
	head, err := c.Git().Output("rev-parse", "--verify", "HEAD")
	if err == nil && head != s.Head {
		return fmt.Errorf("%s went to another commit during the move", text.Tilde(c.Path))
	}
	return err
}

// ownRepositories lists the nested repositories and the submodules with changes inside.
func (s *draft) ownRepositories() []string {
	var paths []string
	for _, path := range s.listing.nested {
		if inner, _ := git.Locate(filepath.Join(s.checkout.Path, path)); inner.Repo.CommonDir != s.checkout.Repo.CommonDir {
			paths = append(paths, path)
		}
	}
	for _, c := range s.listing.tracked {
		if c.diskMode == gitlinkMode {
			paths = append(paths, c.path)
		}
	}
	return paths
}
