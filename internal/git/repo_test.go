package git_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"ccmux/internal/git"
	"ccmux/internal/testenv"
)

func TestLocateAgreesWithGitInEveryLayout(t *testing.T) {
	w := testenv.New(t).Enter()
	shop := w.Repo("shop")
	linked := w.Worktree(shop, "fix/it")
	w.Write(filepath.Join(linked, "deep/file"), "")
	w.Must(os.Symlink(linked, w.Path("link")))
	for _, bare := range []string{"a/.bare", "b/.git", "c.git"} {
		w.Git(w.Root, "clone", "-q", "--bare", shop, bare)
		w.Git(w.Path(bare), "worktree", "add", "-q", "-b", "x", w.Path(bare[:1]+"-tree"))
	}
	w.Write(w.Path("a/.git"), "gitdir: ./.bare\n")
	w.Git(shop, "submodule", "add", "-q", w.Repo("lib"), "lib")

	for _, c := range []struct{ from, name, root, main, path, branch string }{
		{shop, "shop", shop, shop, shop, "main"},
		{shop + "/.git/refs", "shop", shop, shop, shop, "main"},
		{w.Path("link/deep"), "shop", shop, shop, linked, "fix/it"},
		{shop + "/lib", "lib", shop + "/lib", shop + "/lib", shop + "/lib", "main"},
		{w.Path("a"), "a", w.Path("a"), "", "", "main"},
		{w.Path("a-tree"), "a", w.Path("a"), "", w.Path("a-tree"), "x"},
		{w.Path("b"), "b", w.Path("b"), "", "", "main"},
		{w.Path("b-tree"), "b", w.Path("b"), "", w.Path("b-tree"), "x"},
		{w.Path("c.git"), "c", w.Path("c.git"), "", "", "main"},
	} {
		got, err := git.Locate(c.from)
		w.Must(err)
		common := w.Git(c.from, "rev-parse", "--path-format=absolute", "--git-common-dir")
		if got.Repo != (git.Repo{CommonDir: common, Main: c.main}) || got.Repo.Name() != c.name || got.Repo.Root() != c.root || got.Path != c.path || got.Branch() != c.branch {
			t.Errorf("from %s: got %+v on %q, want %+v", c.from, got, got.Branch(), c)
		}
	}
	if _, err := git.Locate(w.Home); !errors.Is(err, git.ErrNotRepo) {
		t.Errorf("outside a repository: %v", err)
	}
}

func TestG2AnInheritedGitDirIsIgnored(t *testing.T) {
	w := testenv.New(t).Enter()
	shop, other := w.Repo("shop"), w.Repo("other")
	w.Setenv("GIT_DIR", other+"/.git")
	if got, err := git.In(shop).Output("rev-parse", "--absolute-git-dir"); got != shop+"/.git" {
		t.Errorf("git answered for %s (%v)", got, err)
	}
}

func TestG1ReadsLeaveTheIndexAlone(t *testing.T) {
	w := testenv.New(t).Enter()
	shop := w.Repo("shop")
	w.Run(shop, "touch", "-t", "202001010000", "README.md") // tempts git to refresh the index
	before := w.Read(shop + "/.git/index")
	w.Must(git.In(shop).Run("status"))
	w.Must(git.In(shop).Run("diff"))
	if w.Read(shop+"/.git/index") != before {
		t.Error("a read rewrote the index, so it took the lock that an agent needs")
	}
}
