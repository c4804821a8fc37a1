package worktree

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

// These targets put the fuzzer's bytes where users put theirs, in names, and read what real git then prints.

func FuzzListKeepsAnyName(f *testing.F) {
	testenv.SeedFileNames(f)
	f.Add("gone,ahead")
	f.Fuzz(func(t *testing.T, fuzzed string) {
		w, name := testenv.New(t).Enter(), testenv.FileName(fuzzed)
		repo, path, branch := w.Repo("shop"), w.Path(name), "b"+name
		if w.Try(repo, "git", "check-ref-format", heads+branch).Code != 0 {
			branch = "plain"
		}
		w.Git(repo, "worktree", "add", "--quiet", "--lock", "--reason", name+".", "--track", "-b", branch, path, "main")
		head := w.Commit(path, "file", "ahead\n")
		checkout := w.Checkout(path)
		all, err := List(checkout.Repo)
		if err != nil || len(all) != 2 {
			t.Fatalf("got %+v, %v", all, err)
		}
		got := all[1]
		if got.Checkout != checkout || got.Branch != branch || got.Head != head || got.LockReason != name+"." || got.Prunable || got.Gone || got.Ahead != 1 || got.Upstream != heads+"main" {
			t.Fatalf("got %#v", got)
		}
	})
}

func FuzzChangesKeepAnyName(f *testing.F) {
	testenv.SeedFileNames(f)
	f.Fuzz(func(t *testing.T, fuzzed string) {
		w, name := testenv.New(t).Enter(), testenv.FileName(fuzzed)
		repo := w.Repo("shop")
		edited, renamed, untracked := name+"1", name+"2", name+"3"
		w.Write(filepath.Join(repo, edited), "one\n")
		w.Write(filepath.Join(repo, name), "two\n")
		w.Git(repo, "add", ".")
		w.Git(repo, "commit", "--quiet", "-m", "two files")
		w.Git(repo, "mv", "--", name, renamed)
		w.Write(filepath.Join(repo, edited), "edited\n")
		w.Write(filepath.Join(repo, untracked), "three\n")
		c := w.Checkout(repo)

		if got, err := Status(c); err != nil || got.String() != "1 staged, 1 modified, 1 untracked" {
			t.Errorf("the status is %q: %v", got, err)
		}
		if got, _, err := ChangedFiles(c, Uncommitted); err != nil || !slices.Equal(got, []string{edited, renamed, untracked}) {
			t.Errorf("the changed files are %q: %v", got, err)
		}
		if got, err := listIndex(c.Git()); err != nil || !slices.ContainsFunc(got, func(e indexEntry) bool { return e.path == renamed && e.mode == "100644" }) {
			t.Errorf("the index is %+v: %v", got, err)
		}
		if got, err := readTree(c.Repo, "HEAD"); err != nil || got[name].mode != "100644" {
			t.Errorf("the tree is %+v: %v", got, err)
		}
		taken, err := TakeSnapshot(c, SnapshotOptions{Hidden: true})
		w.Must(err)
		loaded, err := LoadSnapshot(c.Repo, taken.Commit)
		paths := slices.Sorted(slices.Values(markPaths(loaded.changes())))
		if err != nil || !slices.Equal(loaded.marks, taken.marks) || !slices.Equal(paths, []string{name, edited, renamed, untracked}) {
			t.Errorf("the snapshot holds %q: %v", strings.Join(paths, "|"), err)
		}
	})
}
