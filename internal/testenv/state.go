package testenv

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// statePaths collide on purpose: some are files in one state and directories in the next.
var statePaths = []string{
	"a", "a/b", "a/b/c", "a/d", "e", "e/f", "src/main.go", "src/lib/util.go", "empty", "crlf.txt",
	"with space", "-dash", "new\nline", `"quote\`, "é*[x]", ":(top)z",
}

// RandomRepo makes a repository with files committed for RandomState to change.
func (w *World) RandomRepo(name string) string {
	w.T.Helper()
	dir := w.Repo(name)
	for _, path := range []string{"a/b/c", "a/d", "e", "src/main.go", "src/lib/util.go", "with space", "new\nline"} {
		w.Write(filepath.Join(dir, path), "committed "+path+"\n")
	}
	w.Write(filepath.Join(dir, "empty"), "")
	w.Must(os.Symlink("e", filepath.Join(dir, "-dash")))
	w.Git(dir, "add", "-A")
	w.Git(dir, "commit", "-q", "-m", "Add files")
	return dir
}

// RandomState gives a checkout of a RandomRepo uncommitted work of every kind
// that is not ignored or hidden. The same seed gives the same state.
func (w *World) RandomState(dir string, seed uint64) {
	w.T.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	for range 4 + random.IntN(20) {
		name := statePaths[random.IntN(len(statePaths))]
		path := filepath.Join(dir, name)
		// Git may refuse a step, as when the path is missing. That leaves a state too.
		git := func(args ...string) {
			w.Try(dir, "git", slices.Concat([]string{"--literal-pathspecs"}, args, []string{"--", name})...)
		}
		write := func() {
			w.makeRoom(dir, name)
			w.Write(path, strings.Repeat([]string{"text\n", "one\r\ntwo\r\n", "\x00\xff"}[random.IntN(3)], random.IntN(6)))
		}
		switch random.IntN(11) {
		case 0, 1:
			write()
		case 2, 3:
			write()
			git("add")
		case 4:
			write()
			git("add", "-N")
		case 5:
			w.makeRoom(dir, name)
		case 6:
			git("rm", "-rqf", "--cached")
		case 7:
			git("add", "-A")
		case 8:
			w.makeRoom(dir, name)
			w.Must(os.Symlink([]string{"src", "nowhere", "../e"}[random.IntN(3)], path))
		case 9:
			w.makeRoom(dir, name)
			w.Must(os.Mkdir(path, 0o755))
		case 10:
			if resolved, _ := filepath.EvalSymlinks(path); resolved == path {
				w.Must(os.Chmod(path, []fs.FileMode{0o700, 0o755, 0o750}[random.IntN(3)]))
			}
		}
	}
	w.Write(filepath.Join(dir, "notes.txt"), fmt.Sprintln("seed", seed))
	w.Must(os.Chmod(filepath.Join(dir, "notes.txt"), 0o600))
}

// makeRoom leaves nothing at name, and real directories above it.
func (w *World) makeRoom(dir, name string) {
	for part := range strings.SplitSeq(filepath.Dir(name), "/") {
		dir = filepath.Join(dir, part)
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
			_ = os.Remove(dir)
			w.Must(os.Mkdir(dir, 0o755))
		}
	}
	w.Must(os.RemoveAll(filepath.Join(dir, filepath.Base(name))))
}

// Fingerprint describes a checkout's index and every file in it, one to a
// line, so that two checkouts in the same state give the same text. It leaves
// out .git and .claude, where worktrees go.
func (w *World) Fingerprint(dir string) string {
	w.T.Helper()
	lines := []string{
		w.Git(dir, "ls-files", "--stage", "-v"),
		w.Git(dir, "diff-index", "--cached", "--name-status", "--ita-invisible-in-index", "HEAD"),
	}
	w.Must(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		name := strings.TrimPrefix(path, dir)
		switch {
		case err != nil || name == "":
			return err
		case (name == "/.git" || name == "/.claude") && entry.IsDir():
			return filepath.SkipDir
		case name == "/.git":
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			content = w.Read(path)
		}
		lines = append(lines, fmt.Sprintf("%q %s %q", name, info.Mode(), content))
		return nil
	}))
	return strings.Join(lines, "\n")
}
