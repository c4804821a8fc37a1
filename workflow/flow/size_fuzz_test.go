package flow

import (
	"path/filepath"
	"testing"

	"ccmux/internal/git"
	"ccmux/internal/testenv"
)

func FuzzSizeCountsAFileOfAnyName(f *testing.F) {
	testenv.SeedFileNames(f)
	f.Fuzz(func(t *testing.T, fuzzed string) {
		w := testenv.New(t).Enter()
		repo := w.Repo("shop")
		w.Write(filepath.Join(repo, testenv.FileName(fuzzed)), "one\ntwo\n")
		w.Git(repo, "add", ".")
		if got, err := measure(git.In(repo), "HEAD"); err != nil || got != (Size{Files: 1, Added: 2}) {
			t.Fatalf("got %#v: %v", got, err)
		}
	})
}
