package worktree

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"ccmux/internal/git"
	"ccmux/internal/store"
)

// Lay puts the snapshot into a fresh checkout of Head. It fails rather than
// overwrite a file that git does not track there.
func (s Snapshot) Lay(c git.Checkout) error {
	root, err := os.OpenRoot(c.Path)
	if err != nil {
		return err
	}
	defer root.Close()
	var group errgroup.Group
	group.Go(func() error { return s.layIndex(c) })
	group.Go(func() error { return s.layFiles(c, root) })
	if err := group.Wait(); err != nil {
		return err
	}
	return cmp.Or(s.layFlags(c), s.layShape(root))
}

// layStaged leaves the index with the time it had. Git distrusts every file as
// new as the index, which here is all of them, and would read each before it
// wrote a later one. Postdating the index spares that; dating it back keeps the distrust.
func (s Snapshot) layStaged(c git.Checkout) error {
	index := filepath.Join(c.GitDir, "index")
	info, err := os.Stat(index)
	if err != nil {
		return err
	}
	return cmp.Or(
		os.Chtimes(index, time.Time{}, info.ModTime().Add(time.Hour)),
		// Without -i, git checks flagged entries against files that are being replaced meanwhile.
		c.Git().Run("read-tree", "--reset", "-i", s.index),
		os.Chtimes(index, time.Time{}, info.ModTime()))
}

func (s Snapshot) layIndex(c git.Checkout) error {
	if err := s.layStaged(c); err != nil {
		return err
	}
	intents := s.marked(markIntent)
	if len(intents) == 0 {
		return nil
	}
	// Only git add can make such an entry, and the real file may be gone, so it is shown stand-ins.
	dir, err := os.MkdirTemp("", "ccmux-intent")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	for _, m := range intents {
		path := filepath.Join(dir, m.path)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, m.perm)); err != nil {
			return err
		}
	}
	return git.In(dir).Env("GIT_DIR="+c.GitDir, "GIT_WORK_TREE="+dir).
		Run("-c", "core.fsmonitor=false", "add", "--intent-to-add", "--force", "--sparse", "--ignore-removal", ".")
}

func (s Snapshot) layFlags(c git.Checkout) error {
	flagged := map[string][]string{
		"--assume-unchanged": markPaths(s.marked(markAssumed)),
		"--skip-worktree":    markPaths(s.marked(markSkipped)),
	}
	// A sparse checkout would hide changes that fall outside its patterns.
	if _, err := os.Stat(filepath.Join(c.GitDir, "info", "sparse-checkout")); err == nil {
		for _, m := range s.changes() {
			if m.inIndex {
				flagged["--no-skip-worktree"] = append(flagged["--no-skip-worktree"], m.path)
			}
		}
	}
	for _, flag := range []string{"--no-skip-worktree", "--assume-unchanged", "--skip-worktree"} {
		if paths := flagged[flag]; len(paths) > 0 {
			if err := c.Git().InputFields(paths).Run("update-index", flag, "-z", "--stdin"); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s Snapshot) layFiles(c git.Checkout, root *os.Root) error {
	for _, m := range s.changes() {
		if !m.inHead {
			continue
		}
		if err := store.UnlessMissing(root.Remove(m.path)); err != nil {
			return err
		}
		for dir := filepath.Dir(m.path); m.kind == markGone && dir != "." && root.Remove(dir) == nil; {
			dir = filepath.Dir(dir)
		}
	}
	files := s.marked(markFile, markLink)
	return eachBlob(c.Git(), files, func(m mark, content io.Reader) error {
		err := layFile(root, m, content)
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
		if diskAt(c.Path).matches(m) {
			return nil
		}
		return fmt.Errorf("%s is in the way in %s", m.path, c.Path)
	})
}

func layFile(root *os.Root, m mark, content io.Reader) error {
	if err := root.MkdirAll(filepath.Dir(m.path), 0o777); err != nil {
		return err
	}
	if m.kind == markLink {
		target, err := io.ReadAll(content)
		if err != nil {
			return err
		}
		return root.Symlink(string(target), m.path)
	}
	file, err := root.OpenFile(m.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Chmod(m.perm), file.Close())
}

// layShape comes last, and children before parents, since a directory may be read-only.
func (s Snapshot) layShape(root *os.Root) error {
	for _, m := range s.marked(markDir) {
		if err := root.MkdirAll(m.path, 0o777); err != nil && !errors.Is(err, fs.ErrExist) && diskAt(root.Name()).isDir(filepath.Dir(m.path)) {
			return err
		}
	}
	there := diskAt(root.Name())
	for _, m := range slices.Backward(s.marked(markPerm)) {
		// A chmod that changes nothing would still make git read the file again.
		info, err := os.Lstat(filepath.Join(there.top, m.path))
		if err == nil && info.Mode()&fs.ModeSymlink == 0 && permOf(info) != m.perm && there.isDir(filepath.Dir(m.path)) {
			if err := root.Chmod(m.path, m.perm); err != nil {
				return err
			}
		}
	}
	return nil
}

// eachBlob streams the marks' content through one git process.
func eachBlob(run git.Runner, marks []mark, use func(mark, io.Reader) error) error {
	if len(marks) == 0 {
		return nil
	}
	var ids strings.Builder
	for _, m := range marks {
		ids.WriteString(m.blob + "\n")
	}
	from, to := io.Pipe()
	defer from.Close()
	go func() { to.CloseWithError(run.Input(ids.String()).Into(to).Run("cat-file", "--batch", "--buffer")) }()
	stream := bufio.NewReader(from)
	for _, m := range marks {
		var size int64
		header, err := stream.ReadString('\n')
		if err == nil {
			_, err = fmt.Sscanf(header, m.blob+" blob %d", &size)
		}
		if err != nil {
			return fmt.Errorf("read the saved copy of %s: %w", m.path, err)
		}
		content := &io.LimitedReader{R: stream, N: size}
		if err := use(m, content); err != nil {
			return err
		}
		if _, err := stream.Discard(int(content.N) + 1); err != nil {
			return fmt.Errorf("read the saved copy of %s: %w", m.path, err)
		}
	}
	return nil
}
