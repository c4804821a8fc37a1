package worktree

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"ccmux/internal/testenv"
)

func wantState(w *testenv.World, dir, want string) {
	w.T.Helper()
	if got := w.Fingerprint(dir); got != want {
		w.T.Fatalf("%s holds\n%s\n\nwant\n%s", dir, got, want)
	}
}

// roundTrip lays a snapshot of source into a new worktree, by way of its commit alone.
func roundTrip(w *testenv.World, source, branch string, between func()) {
	w.T.Helper()
	before := w.Fingerprint(source)
	c := w.Checkout(source)
	taken, err := TakeSnapshot(c, SnapshotOptions{Hidden: true, Ref: "refs/kept/" + branch})
	w.Must(err)
	wantState(w, source, before)
	between()
	loaded, err := LoadSnapshot(c.Repo, taken.Commit)
	w.Must(err)
	fresh := w.Worktree(c.Repo.Main, branch)
	w.Must(loaded.Lay(w.Checkout(fresh)))
	wantState(w, fresh, before)
}

func TestSnapshotOfRandomStatesLaysBackIdentical(t *testing.T) {
	w := testenv.New(t).Enter()
	repo := w.RandomRepo("shop")
	for seed := range uint64(30) {
		t.Log("seed", seed)
		w.Git(repo, "config", "core.autocrlf", []string{"false", "input"}[seed%2])
		source := w.Worktree(repo, fmt.Sprint("source", seed))
		w.RandomState(source, seed)
		roundTrip(w, source, fmt.Sprint("fresh", seed), func() {})
	}
}

func TestSnapshotOutlivesItsWorktreeAndGarbageCollection(t *testing.T) {
	w := testenv.New(t).Enter()
	repo := w.RandomRepo("shop")
	source := w.Worktree(repo, "source")
	w.RandomState(source, 7)
	roundTrip(w, source, "fresh", func() {
		w.Git(repo, "worktree", "remove", "-f", source)
		w.Git(repo, "gc", "-q", "--prune=now")
	})
	if refs := w.Git(repo, "for-each-ref", "refs/ccmux"); refs != "" {
		t.Errorf("stray refs: %s", refs)
	}
}

func TestSnapshotHoldsEditsHiddenByIndexFlags(t *testing.T) {
	w := testenv.New(t).Enter()
	repo := w.RandomRepo("shop")
	w.Git(repo, "update-index", "--assume-unchanged", "e", "a/d")
	w.Git(repo, "update-index", "--skip-worktree", "src/main.go", "with space")
	w.Write(filepath.Join(repo, "e"), "hidden")
	w.Write(filepath.Join(repo, "src/main.go"), "hidden too")
	w.Must(os.Remove(filepath.Join(repo, "with space")))
	roundTrip(w, repo, "fresh", func() {})
}

func TestSnapshotKeepsBytesThatAFilterWouldChange(t *testing.T) {
	w := testenv.New(t).Enter()
	repo := w.Repo("shop")
	w.Git(repo, "config", "filter.lossy.clean", "tr a-z A-Z")
	w.Commit(repo, ".gitattributes", "*.txt filter=lossy\n")
	w.Write(filepath.Join(repo, "staged.txt"), "lower")
	w.Write(filepath.Join(repo, "untracked.txt"), "lower")
	w.Git(repo, "add", "staged.txt")
	roundTrip(w, repo, "fresh", func() {})
}

func TestSnapshotInASHA256RepositoryWithASplitIndex(t *testing.T) {
	w := testenv.New(t).Enter()
	w.Setenv("GIT_DEFAULT_HASH", "sha256")
	repo := w.RandomRepo("shop")
	w.Git(repo, "config", "core.splitIndex", "true")
	w.RandomState(repo, 3)
	roundTrip(w, repo, "fresh", func() {})
}

func TestIndexIsLaidWhateverHasBecomeOfAFlaggedFile(t *testing.T) {
	w := testenv.New(t).Enter()
	repo := w.RandomRepo("shop")
	w.Write(filepath.Join(repo, "e"), "staged")
	w.Git(repo, "add", "e")
	taken, err := TakeSnapshot(w.Checkout(repo), SnapshotOptions{})
	w.Must(err)
	fresh := w.Worktree(repo, "fresh")
	w.Git(fresh, "update-index", "--assume-unchanged", "e") // as core.ignoreStat does
	w.Write(filepath.Join(fresh, "e"), "staged")            // the files are laid at the same time
	w.Must(taken.layIndex(w.Checkout(fresh)))
	if got := w.Git(fresh, "show", ":e"); got != "staged" {
		t.Errorf("the index holds %q", got)
	}
}

func TestM19SameSizeEditInTheNewCheckoutStaysVisible(t *testing.T) {
	w := testenv.New(t).Enter()
	repo := w.RandomRepo("shop")
	w.Git(repo, "config", "core.trustCtime", "false")
	c, file, then := w.Checkout(repo), filepath.Join(repo, "e"), time.Now().Add(-time.Minute)
	taken, err := TakeSnapshot(c, SnapshotOptions{})
	w.Must(err)
	w.Must(os.Chtimes(file, then, then))
	w.Git(repo, "update-index", "--refresh")
	w.Write(file, "COMMITTED e\n")
	w.Must(errors.Join(os.Chtimes(file, then, then), os.Chtimes(filepath.Join(c.GitDir, "index"), then, then)))
	w.Must(taken.Lay(c))
	if got := w.Git(repo, "status", "--porcelain"); got != " M e" {
		t.Errorf("status is %q", got)
	}
}
