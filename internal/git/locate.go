package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"ccmux/internal/store"
	"ccmux/internal/text"
)

// Locate finds the checkout that holds dir. It reads git's files rather than
// running git, since a session list asks it for every row, every second.
func Locate(dir string) (Checkout, error) { return NewLocator().Locate(dir) }

// Locator is Locate for many directories at one moment: it reads once what they have in common.
type Locator struct{ resolved, mains map[string]string }

// NewLocator returns a Locator that has read nothing.
func NewLocator() Locator { return Locator{map[string]string{"/": "/"}, map[string]string{}} }

func (l Locator) resolve(absolute string) (string, error) {
	if path, ok := l.resolved[absolute]; ok {
		return path, nil
	}
	parent, err := l.resolve(filepath.Dir(absolute))
	if err != nil {
		return "", err
	}
	path := filepath.Join(parent, filepath.Base(absolute))
	info, err := os.Lstat(path)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		path, err = filepath.EvalSymlinks(path)
	}
	if err == nil {
		l.resolved[absolute] = path
	}
	return path, err
}

// Locate finds the checkout that holds dir.
func (l Locator) Locate(dir string) (Checkout, error) {
	start, err := filepath.Abs(dir)
	if err == nil {
		start, err = l.resolve(start)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return Checkout{}, fmt.Errorf("%s: %w", dir, fs.ErrNotExist)
	} else if err != nil {
		return Checkout{}, err
	}
	for at := start; ; at = filepath.Dir(at) {
		if gitDir := l.gitDirOf(at); gitDir != "" {
			return l.checkoutAt(at, gitDir), nil
		}
		if gitDir, linked := strings.CutPrefix(ReadLine(filepath.Join(at, ".git")), "gitdir: "); linked && gitDir != "" {
			return Checkout{}, fmt.Errorf("%s %w; if the repository was moved, run `git worktree repair %s` in it", text.Tilde(at), ErrUnlinked, text.Quote(at))
		}
		if isGitDir(at) {
			return l.checkoutAt("", at), nil
		}
		if at == filepath.Dir(at) {
			return Checkout{}, fmt.Errorf("%s is %w", dir, ErrNotRepo)
		}
	}
}

func (l Locator) gitDirOf(top string) string {
	dotGit := filepath.Join(top, ".git")
	if target, ok := strings.CutPrefix(ReadLine(dotGit), "gitdir: "); ok {
		dotGit = relativeTo(top, target)
	}
	if !isGitDir(dotGit) {
		return ""
	}
	resolved, _ := l.resolve(dotGit)
	return resolved
}

func isGitDir(dir string) bool {
	return exists(dir, "HEAD") && (exists(dir, "commondir") || exists(dir, "objects") && exists(dir, "refs"))
}

func (l Locator) checkoutAt(top, gitDir string) Checkout {
	if common := ReadLine(filepath.Join(gitDir, "commondir")); common != "" {
		common = relativeTo(gitDir, common)
		if resolved, err := l.resolve(common); err == nil {
			common = resolved
		}
		if _, known := l.mains[common]; !known {
			l.mains[common] = mainOf(common, "")
		}
		return Checkout{Repo: Repo{CommonDir: common, Main: l.mains[common]}, Path: top, GitDir: gitDir}
	}
	main := mainOf(gitDir, top)
	return Checkout{Repo: Repo{CommonDir: gitDir, Main: main}, Path: main, GitDir: gitDir}
}

// mainOf finds the main checkout. foundAt is the folder whose .git led to
// commonDir, if any: git keeps no way back from a --separate-git-dir.
func mainOf(commonDir, foundAt string) string {
	bare, workTree := coreLayout(commonDir)
	switch {
	case bare:
		return ""
	case foundAt != "":
		return foundAt
	case workTree != "":
		return relativeTo(commonDir, workTree)
	case filepath.Base(commonDir) == ".git":
		return filepath.Dir(commonDir)
	}
	return ""
}

// coreLayout reads core.bare and core.worktree as git itself writes them.
func coreLayout(commonDir string) (bare bool, workTree string) {
	for _, name := range []string{"config", "config.worktree"} {
		raw, _ := os.ReadFile(filepath.Join(commonDir, name))
		inCore := false
		for line := range strings.Lines(string(raw)) {
			key, value, _ := strings.Cut(line, "=")
			key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
			switch {
			case strings.HasPrefix(key, "["):
				inCore = key == "[core]"
			case inCore && key == "bare":
				bare = strings.EqualFold(value, "true")
			case inCore && key == "worktree":
				workTree = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", `\t`, "\t", `\b`, "\b", `"`, "").Replace(value)
			}
		}
	}
	return bare, workTree
}

func relativeTo(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// ReadLine reads one of git's one-line files; a missing one is empty.
func ReadLine(path string) string {
	raw, _ := store.ReadSmall(path)
	return strings.TrimRight(string(raw), "\r\n")
}

func exists(dir, name string) bool { return store.Exists(filepath.Join(dir, name)) }
