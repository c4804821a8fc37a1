package git_test

import (
	"testing"

	"ccmux/internal/git"
	"ccmux/internal/testenv"
)

// Git writes these folders' names into .git, gitdir and its config, which Locate reads for itself.
func FuzzLocateReadsWhatGitWrote(f *testing.F) {
	testenv.SeedFileNames(f)
	f.Fuzz(func(t *testing.T, fuzzed string) {
		w, name := testenv.New(t), testenv.FileName(fuzzed)
		main, linked, gitDir := w.Path(name+"main"), w.Path(name+"linked"), w.Path(name+"store")
		w.Git(w.Root, "init", "--quiet", "--separate-git-dir", gitDir, main)
		w.Git(main, "config", "core.worktree", main) // as in a submodule
		w.Git(main, "commit", "--quiet", "--allow-empty", "-m", "first")
		w.Git(main, "worktree", "add", "--quiet", "-b", "side", linked)
		for dir, branch := range map[string]string{main: "main", linked: "side"} {
			got, err := git.Locate(dir)
			if err != nil || got.Path != dir || got.Repo != (git.Repo{CommonDir: gitDir, Main: main}) || got.Branch() != branch {
				t.Errorf("%q is in %q: %v", dir, got, err)
			}
		}
	})
}
