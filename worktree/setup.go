package worktree

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccmux/internal/git"
	"ccmux/internal/store"
	"ccmux/internal/text"
)

// SetupSource is the checkout whose ignored files a new worktree is given: the
// main one, or in a bare repository the default branch's, or else the one that asks.
func SetupSource(from git.Checkout) git.Checkout {
	if repo := from.Repo; repo.Main != "" {
		return git.Checkout{Repo: repo, Path: repo.Main, GitDir: repo.CommonDir}
	}
	worktrees, standard, _ := ListWithDefault(from.Repo)
	if w, ok := Find(worktrees, standard.Name); ok && !w.Prunable {
		return w.Checkout
	}
	return from
}

// Furnish links the named folders of source into a new worktree, and copies the
// ignored files that .worktreeinclude asks for. It replaces nothing, and goes on
// past what fails. A fork's tree gets nothing. The caller holds the repository's lock.
func Furnish(dest, source git.Checkout, links []string) error {
	if source.Path == "" || source.Path == dest.Path || FromFork(dest) {
		return nil
	}
	// Through a Root, no symlink in the new tree can lead a write out of it.
	root, err := os.OpenRoot(dest.Path)
	if err != nil {
		return err
	}
	defer root.Close()
	var failures []error
	var linked []string
	for _, dir := range links {
		rel := filepath.Clean(dir)
		if made, err := linkFolder(root, source, rel); err != nil {
			failures = append(failures, fmt.Errorf("%s was not linked: %w", dir, err))
		} else if made {
			linked = append(linked, rel)
		}
	}
	files, err := includedFiles(source, linked)
	if err != nil {
		failures = append(failures, fmt.Errorf(".worktreeinclude was not followed: %w", err))
	}
	for _, rel := range files {
		if err := copyIncluded(root, source.Path, rel); err != nil {
			failures = append(failures, fmt.Errorf("%s was not copied: %w", rel, err))
		}
	}
	return errors.Join(failures...)
}

func linkFolder(root *os.Root, source git.Checkout, rel string) (made bool, err error) {
	if !filepath.IsLocal(rel) || rel == "." {
		return false, errors.New("symlinkDirectories takes paths inside the repository")
	}
	target := filepath.Join(source.Path, rel)
	if !store.Exists(target) || store.Exists(filepath.Join(root.Name(), rel)) {
		return false, nil
	}
	if err := errors.Join(excludeLink(source, rel), root.MkdirAll(filepath.Dir(rel), 0o777)); err != nil {
		return false, err
	}
	return true, root.Symlink(target, rel)
}

// IsSetupLink reports whether a path in a checkout is a link to the same path
// in another checkout of the repository, as set-up makes them here and in Claude Code.
func IsSetupLink(checkout git.Checkout, rel string) bool {
	target, err := os.Readlink(filepath.Join(checkout.Path, rel))
	top, samePlace := strings.CutSuffix(target, "/"+rel)
	if err != nil || !samePlace || !filepath.IsAbs(top) {
		return false
	}
	source, err := git.Locate(top)
	return err == nil && source.Repo.CommonDir == checkout.Repo.CommonDir && source.Path != checkout.Path && source.Path == resolveExisting(top)
}

// includedFiles lists the files that match .worktreeinclude and are also ignored.
func includedFiles(source git.Checkout, linked []string) ([]string, error) {
	content, err := text.ReadFile(filepath.Join(source.Path, ".worktreeinclude"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var patterns []string
	for line := range strings.SplitSeq(content, "\n") {
		if !strings.HasSuffix(line, `\ `) {
			line = strings.TrimRight(line, " \t")
		}
		if line != "" && line[0] != '#' {
			patterns = append(patterns, "--exclude="+line)
		}
	}
	if len(patterns) == 0 {
		return nil, nil
	}
	args := slices.Concat([]string{"ls-files", "-z", "--others", "--ignored"}, patterns, []string{"--"})
	for _, rel := range linked {
		args = append(args, ":(exclude,literal)"+rel)
	}
	matching, err := source.Git().Raw(args...)
	if err != nil || matching == "" {
		return nil, err
	}
	files, err := source.Git().Input(matching).Fields("check-ignore", "-z", "--stdin")
	if git.SaidNo(err) {
		return nil, nil
	}
	return files, err
}

// CopyMissing copies those of the named files that source has and dest lacks, and says which they were.
func CopyMissing(dest, source git.Checkout, names ...string) (copied []string, err error) {
	root, err := os.OpenRoot(dest.Path)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	for _, name := range names {
		if info, err := os.Lstat(filepath.Join(source.Path, name)); err != nil || !info.Mode().IsRegular() || store.Exists(filepath.Join(dest.Path, name)) {
			continue
		}
		if err := copyIncluded(root, source.Path, name); err != nil {
			return copied, err
		}
		copied = append(copied, name)
	}
	return copied, nil
}

func copyIncluded(root *os.Root, sourceDir, rel string) error {
	from := filepath.Join(sourceDir, rel)
	info, err := os.Lstat(from)
	if err != nil || !info.Mode().IsRegular() || store.Exists(filepath.Join(root.Name(), rel)) {
		return err
	}
	if err := root.MkdirAll(filepath.Dir(rel), 0o777); err != nil {
		return err
	}
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := root.OpenFile(rel, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Chmod(info.Mode().Perm()), out.Close())
}
