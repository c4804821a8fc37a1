package prune

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"ccmux/internal/store"
)

// absent is true only when the system says so, not when it cannot tell.
func absent(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// walk visits start and everything beneath it, by names relative to top. It
// follows no symlink, and passes over what vanishes meanwhile.
func walk(top, start string, visit func(name string, entry fs.DirEntry) error) error {
	return filepath.WalkDir(filepath.Join(top, start), func(path string, entry fs.DirEntry, err error) error {
		if err == nil {
			err = visit(cmp.Or(strings.TrimPrefix(path[len(top):], "/"), "."), entry)
		}
		if errors.Is(err, fs.ErrNotExist) && absent(path) {
			return nil
		}
		return err
	})
}

// walkExcept is walk with each entry's details, and without the folders to skip.
func walkExcept(top, start string, skip []string, visit func(name string, info fs.FileInfo) error) error {
	skipped := folderSet(skip)
	return walk(top, start, func(name string, entry fs.DirEntry) error {
		if skipped[name] {
			return skipFolder(entry)
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		return visit(name, info)
	})
}

// folderSet holds those of the names that end in a slash, without it.
func folderSet(names []string) map[string]bool {
	set := map[string]bool{}
	for _, name := range names {
		if folder, ok := strings.CutSuffix(name, "/"); ok {
			set[folder] = true
		}
	}
	return set
}

func skipFolder(entry fs.DirEntry) error {
	if entry.IsDir() {
		return fs.SkipDir
	}
	return nil
}

func sameDevice(a, b fs.FileInfo) bool {
	return a.Sys().(*syscall.Stat_t).Dev == b.Sys().(*syscall.Stat_t).Dev
}

// copyEntries copies files and folders from one tree to another with their
// modes and times, in place of any file there. A folder that is there already
// stays as it is. Sockets and pipes hold no data, and are left out.
func copyEntries(from, to string, names ...string) error {
	// A root keeps a symlink in the destination from leading a write outside it.
	root, err := os.OpenRoot(to)
	if err != nil {
		return err
	}
	defer root.Close()
	made := map[string]fs.FileInfo{}
	place := func(name string, info fs.FileInfo) error {
		if !info.IsDir() {
			return copyFile(filepath.Join(from, name), root, name, info)
		}
		if there, err := root.Stat(name); err == nil && there.IsDir() {
			return nil
		}
		made[name] = info
		return root.Mkdir(name, 0o700)
	}
	for _, start := range names {
		start = filepath.Clean(start)
		for at, char := range start {
			if char != '/' {
				continue
			}
			parent, err := os.Lstat(filepath.Join(from, start[:at]))
			if err == nil {
				err = place(start[:at], parent)
			}
			if err := store.UnlessMissing(err); err != nil {
				return err
			}
		}
		if err := walkExcept(from, start, nil, place); err != nil {
			return err
		}
	}
	for name, info := range made { // only now, since a folder may be read-only
		if err := copyAttributes(root, name, info); err != nil {
			return err
		}
	}
	return nil
}

// flushCopies waits until each file under from has its namesake under to on the disk itself.
func flushCopies(from, to string) error {
	var names []string
	err := walk(from, ".", func(name string, entry fs.DirEntry) error {
		if entry.Type().IsRegular() {
			names = append(names, name)
		}
		return nil
	})
	return cmp.Or(err, store.Flush(to, names))
}

func copyFile(source string, root *os.Root, name string, info fs.FileInfo) error {
	if err := store.UnlessMissing(root.Remove(name)); err != nil {
		return err
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		target, err := os.Readlink(source)
		if err != nil {
			return err
		}
		return root.Symlink(target, name)
	}
	if !info.Mode().IsRegular() {
		return nil
	}
	in, err := os.Open(source)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close(), copyAttributes(root, name, info))
}

func copyAttributes(root *os.Root, name string, info fs.FileInfo) error {
	return errors.Join(root.Chtimes(name, info.ModTime(), info.ModTime()), root.Chmod(name, info.Mode()))
}
