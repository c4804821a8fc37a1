package worktree

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"ccmux/internal/store"
)

// A shape is what git does not see in a checkout: empty directories, permissions, and files that it passed over.
type shape struct {
	marks  []mark
	unseen []string

	top              string
	outside, tracked map[string]bool
	emptyDirs        bool
	allPerms         bool
}

// newShape takes what it needs from the draft, so that it can be walked while the draft is stored.
func (s *draft) newShape() *shape {
	found := &shape{
		top: s.checkout.Path, emptyDirs: !s.options.TrackedOnly, tracked: make(map[string]bool, len(s.entries)),
		outside: pathSet(slices.Concat(s.listing.ignored, s.listing.nested, s.left, markPaths(s.marked(markFile, markLink)))),
	}
	for _, entry := range s.entries {
		if found.tracked[entry.path] = true; entry.mode == gitlinkMode {
			found.outside[entry.path] = true
		}
	}
	// Git made this file under the user's umask. Under any but 022, the usual modes do not come back by themselves.
	head, err := os.Stat(filepath.Join(s.checkout.GitDir, "HEAD"))
	found.allPerms = err != nil || unusual(head.Mode())
	return found
}

// walk reads the folder that prefix names, with its final slash. It marks parents before their children.
func (s *shape) walk(prefix string) error {
	children, err := statChildren(s.top + "/" + prefix)
	if err != nil {
		return store.UnlessMissing(err)
	}
	if len(children) == 0 && prefix != "" && s.emptyDirs {
		s.marks = append(s.marks, mark{kind: markDir, path: filepath.Clean(prefix)})
	}
	for _, child := range children {
		path, mode := prefix+child.Name(), child.Mode()
		switch {
		case s.outside[path], child.Name() == ".git", mode.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0:
			continue
		case !mode.IsDir() && !s.tracked[path]:
			s.unseen = append(s.unseen, path)
		case mode.Type() != fs.ModeSymlink && (s.allPerms || unusual(mode)):
			s.marks = append(s.marks, mark{kind: markPerm, path: path, perm: permOf(child)})
		}
		if mode.IsDir() {
			if err := s.walk(path + "/"); err != nil {
				return err
			}
		}
	}
	return nil
}

// statChildren looks each name up in the open folder, at half the cost of doing so by its whole path.
func statChildren(folder string) ([]fs.FileInfo, error) {
	dir, err := os.Open(folder)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.Readdir(-1)
}

func unusual(mode fs.FileMode) bool {
	return mode != 0o644 && mode != 0o755 && mode != fs.ModeDir|0o755
}
