package land

import (
	"path/filepath"
	"slices"
	"testing"

	"ccmux/internal/git"
	"ccmux/internal/testenv"
)

func FuzzConflictKeepsAnyName(f *testing.F) {
	testenv.SeedFileNames(f)
	f.Fuzz(func(t *testing.T, fuzzed string) {
		w, name := testenv.New(t).Enter(), testenv.FileName(fuzzed)
		repo := w.Repo("shop")
		for _, side := range []string{"theirs", "ours"} {
			w.Git(repo, "switch", "--quiet", "-c", side, "main")
			w.Write(filepath.Join(repo, name), side+"\n")
			w.Git(repo, "add", ".")
			w.Git(repo, "commit", "--quiet", "-m", side)
		}
		c := w.Checkout(repo)
		want := []string{name}
		got, err := c.Git().MergeTrees([]git.Pair{{Ours: "ours", Theirs: "theirs"}, {Ours: "ours", Theirs: "main"}})
		if err != nil || got[0].Clean || !slices.Equal(got[0].Conflicts, want) || !got[1].Clean || len(got[1].Conflicts) > 0 {
			t.Errorf("the forecast is %+v: %v", got, err)
		}
		w.Try(repo, "git", "merge", "theirs")
		if got, err := Unmerged(c); err != nil || !slices.Equal(got, want) {
			t.Errorf("unmerged are %q: %v", got, err)
		}
		if got, err := uncommitted(c, "all"); err != nil || !slices.Equal(got, want) {
			t.Errorf("uncommitted are %q: %v", got, err)
		}
	})
}
