package worktree

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// markShape walks the checkout for what git does not see: empty directories, permissions, and files that it passed over.
func (s *draft) markShape(options SnapshotOptions) error {
	outside := pathSet(slices.Concat(s.listing.ignored, s.listing.nested, s.left, markPaths(s.marked(markFile, markLink))))
	tracked := make(map[string]bool, len(s.entries))
	for _, entry := range s.entries {
		if tracked[entry.path] = true; entry.mode == gitlinkMode {
			outside[entry.path] = true
		}
	}
	// Git made this file under the user's umask, so under another than 022 no mode comes back by itself.
	head, err := os.Stat(filepath.Join(s.checkout.GitDir, "HEAD"))
	allPerms := err != nil || unusual(head.Mode())
	var walk func(prefix string) error
	walk = func(prefix string) error {
		children, err := os.ReadDir(s.checkout.Path + "/" + prefix)
		if err != nil {
			return unlessMissing(err)
		}
		if len(children) == 0 && prefix != "" && !options.TrackedOnly {
			s.marks = append(s.marks, mark{kind: markDir, path: filepath.Clean(prefix)})
		}
		for _, child := range children {
			path := prefix + child.Name()
			isLink := child.Type() == fs.ModeSymlink
			switch {
			case outside[path], child.Name() == ".git", !child.IsDir() && !child.Type().IsRegular() && !isLink:
				continue
			case !child.IsDir() && !tracked[path]:
				s.Unseen = append(s.Unseen, path)
				continue
			case isLink:
				continue
			}
			if info, err := child.Info(); err == nil && (allPerms || unusual(info.Mode())) {
				s.marks = append(s.marks, mark{kind: markPerm, path: path, perm: permOf(info)})
			}
			if child.IsDir() {
				if err := walk(path + "/"); err != nil {
					return err
				}
			}
		}
		return nil
	}
	return walk("")
}

func unusual(mode fs.FileMode) bool {
	return mode != 0o644 && mode != 0o755 && mode != fs.ModeDir|0o755
}
