package worktree

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccmux/internal/git"
	"ccmux/internal/store"
	"ccmux/internal/text"
)

// ExcludeFolder keeps a worktree that lies inside the main checkout out of its status.
func ExcludeFolder(repo git.Repo, template, path string) error {
	if !text.Within(path, repo.Main) {
		return nil
	}
	sibling, err := PathFor(repo, template, "x")
	if err != nil {
		return err
	}
	if parent := filepath.Dir(sibling); text.Within(path, parent) && text.Within(filepath.Dir(parent), repo.Main) {
		rel := strings.TrimPrefix(parent, repo.Main+"/")
		if excluded(repo, anchored(rel)+"/") {
			return nil
		}
		// A folder that also holds the project's files must stay in sight.
		if tracked, err := repo.Git().Raw("--literal-pathspecs", "ls-files", "--", rel); err == nil && tracked == "" {
			path = parent
		}
	}
	return exclude(repo, anchored(strings.TrimPrefix(path, repo.Main+"/"))+"/")
}

// excludeLink keeps a set-up link from being committed: a rule such as
// node_modules/ matches only folders, and so misses it.
func excludeLink(source git.Checkout, rel string) error {
	pattern := anchored(rel)
	if excluded(source.Repo, pattern) {
		return nil
	}
	ignored, err := source.Git().Ask("check-ignore", "--quiet", "--", "./"+rel)
	if err != nil {
		return err
	}
	if ignored {
		return exclude(source.Repo, pattern)
	}
	// The rule holds in every checkout, and must not hide the real folder.
	return exclude(source.Repo, pattern, "!"+pattern+"/")
}

// anchored is the ignore pattern for exactly one path.
func anchored(rel string) string {
	return "/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `, "\n", "?").Replace(rel)
}

func excludeFile(repo git.Repo) string { return filepath.Join(repo.CommonDir, "info", "exclude") }

func excluded(repo git.Repo, pattern string) bool {
	content, _ := text.ReadFile(excludeFile(repo))
	return slices.Contains(strings.Split(content, "\n"), pattern)
}

func exclude(repo git.Repo, patterns ...string) error {
	if excluded(repo, patterns[0]) {
		return nil
	}
	path := excludeFile(repo)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	lines := strings.Join(patterns, "\n") + "\n"
	if old, _ := os.ReadFile(path); len(old) > 0 && old[len(old)-1] != '\n' {
		lines = "\n" + lines
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer file.Close()
	return store.Append(file, lines) // half a pattern would hide other files
}

// Exclude has git ignore files, named from a checkout's top, in every checkout of a repository.
func Exclude(repo git.Repo, files ...string) error {
	for _, file := range files {
		if err := exclude(repo, anchored(file)); err != nil {
			return err
		}
	}
	return nil
}
