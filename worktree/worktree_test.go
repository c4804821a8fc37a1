package worktree_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ccmux/internal/git"
	"ccmux/internal/testenv"
	"ccmux/worktree"
)

type project struct {
	*testenv.World
	dir string
}

func newProject(t *testing.T) project {
	w := testenv.New(t).Enter()
	return project{w, w.Repo("shop")}
}

func (p project) at(dir string) git.Checkout {
	p.T.Helper()
	checkout := p.Checkout(dir)
	return checkout
}

func (p project) list() []worktree.Worktree {
	p.T.Helper()
	repo := p.at(p.dir).Repo
	worktrees, err := worktree.List(repo)
	p.Must(err)
	p.Must(worktree.CountAgainstBases(repo, worktrees))
	return worktrees
}

func (p project) named(name string) worktree.Worktree {
	p.T.Helper()
	w, ok := worktree.Find(p.list(), name)
	if !ok {
		p.T.Fatalf("no worktree %s in %+v", name, p.list())
	}
	return w
}

func expect[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestListDescribesEveryKindOfWorktree(t *testing.T) {
	p := newProject(t)
	p.Worktree(p.dir, "feat/nested")
	p.Git(p.dir, "worktree", "lock", "--reason", "two\nlines", p.Worktree(p.dir, "pinned"))
	p.Must(os.RemoveAll(p.Worktree(p.dir, "lost")))
	p.Git(p.dir, "worktree", "add", "-q", "--detach", p.Path("a\nb"))

	var names []string
	for _, w := range p.list() {
		names = append(names, w.Name)
	}
	expect(t, "names", strings.Join(names, "|"), "main|a\nb|feat/nested|lost|pinned")
	expect(t, "main", p.named("main").Checkout, p.at(p.dir))
	expect(t, "detached", p.named("a\nb").Detached, true)
	expect(t, "lock reason", p.named("pinned").LockReason, "two\nlines")
	expect(t, "prunable", p.named("lost").Prunable, true)
	expect(t, "git directory of a lost one", p.named("lost").GitDir, filepath.Join(p.dir, ".git/worktrees/lost"))
}

func TestAheadAndBehindAreAgainstTheUpstreamUntilItIsGone(t *testing.T) {
	p := newProject(t)
	p.Origin(p.dir)
	dir := p.Worktree(p.dir, "fix")
	p.Commit(dir, "a", "1")
	p.Git(dir, "push", "-q", "-u", "origin", "fix")
	p.Commit(dir, "a", "2")
	p.Commit(p.dir, "b", "1")
	counts := func() string { w := p.named("fix"); return fmt.Sprint(w.Ahead, w.Behind, w.Gone, w.Counted) }
	expect(t, "with an upstream", counts(), "1 0 false true")
	p.Git(dir, "push", "-q", "origin", ":fix")
	expect(t, "against the base", counts(), "2 1 true true")
}

func TestOneWalkCountsAsGitDoesOnRandomHistories(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			p, random := newProject(t), rand.New(rand.NewPCG(seed, 1))
			commits := []string{p.Git(p.dir, "rev-parse", "HEAD")}
			for i := range 30 {
				args := []string{"commit-tree", "-m", fmt.Sprint(i), "HEAD^{tree}"}
				for range min(random.IntN(12)+int(seed%2), 1+random.IntN(2)) { // even seeds have several roots
					args = append(args, "-p", commits[random.IntN(len(commits))])
				}
				commits = append(commits, p.Git(p.dir, args...))
			}
			worktrees := make([]worktree.Worktree, 12)
			for i := range worktrees {
				worktrees[i] = worktree.Worktree{Head: commits[random.IntN(len(commits))], BaseHead: commits[len(commits)-1-i%3]}
			}
			p.Must(worktree.CountAgainstBases(p.at(p.dir).Repo, worktrees))
			for _, w := range worktrees {
				expect(t, w.Head, fmt.Sprintf("%d\t%d", w.Ahead, w.Behind), p.Git(p.dir, "rev-list", "--left-right", "--count", w.Head+"..."+w.BaseHead))
			}
		})
	}
}

func TestG11DefaultBranch(t *testing.T) {
	p := newProject(t)
	standard := func() worktree.Default {
		found, err := worktree.DefaultBranch(p.at(p.dir).Repo)
		p.Must(err)
		return found
	}
	p.Git(p.dir, "switch", "-q", "-c", "topic")
	expect(t, "by its usual name", standard().Ref, "refs/heads/main")
	p.Origin(p.dir)
	expect(t, "with no origin/HEAD", standard(), worktree.Default{Name: "main", Local: "refs/heads/main", Remote: "refs/remotes/origin/main", Ref: "refs/heads/main"})
	p.Commit(p.dir, "a", "1")
	p.Git(p.dir, "push", "-q", "origin", "topic:main", "topic:release/2")
	expect(t, "when the local one trails", standard().Ref, "refs/remotes/origin/main")
	p.Git(p.dir, "remote", "set-head", "origin", "release/2")
	expect(t, "by origin/HEAD", standard(), worktree.Default{Name: "release/2", Remote: "refs/remotes/origin/release/2", Ref: "refs/remotes/origin/release/2"})
	p.Git(p.dir, "remote", "remove", "origin")
	p.Git(p.dir, "branch", "-D", "main")
	expect(t, "with nothing else to go by", standard().Name, "topic")
}

func TestP7StatusCountsWhatSettingsWouldHide(t *testing.T) {
	p := newProject(t)
	p.Commit(p.dir, ".gitignore", ".env\nbuild/\n")
	p.Commit(p.dir, "old name", "content that is long enough to be followed\n")
	p.Git(p.dir, "config", "status.showUntrackedFiles", "no")
	p.Git(p.dir, "mv", "old name", "new\nname")
	for _, file := range []string{"README.md", "new\nname", "fresh", ".env", "build/a", "build/b"} {
		p.Write(filepath.Join(p.dir, file), "changed")
	}
	changes, err := worktree.StatusWithIgnored(p.at(p.dir))
	p.Must(err)
	expect(t, "counts", changes.String(), "1 staged, 2 modified, 1 untracked")
	expect(t, "ignored", strings.Join(changes.Ignored, " "), ".env build/")
}

func TestP15StatusOfAWorktreeWithoutItsGitFileIsUnknown(t *testing.T) {
	p := newProject(t)
	made := p.create(worktree.Spec{Name: "fix"})
	p.Must(os.Remove(filepath.Join(made.Path, ".git")))
	if changes, err := worktree.Status(p.named("fix").Checkout); err == nil {
		t.Errorf("got %+v, want an error", changes)
	}
}

func TestKnownReposAreThoseStillThere(t *testing.T) {
	p := newProject(t)
	other := project{p.World, p.Repo("blog")}
	p.create(worktree.Spec{Name: "a"})
	p.create(worktree.Spec{Name: "b"})
	other.create(worktree.Spec{Name: "a"})
	p.Must(os.RemoveAll(other.dir))
	repos, err := worktree.KnownRepos()
	p.Must(err)
	if want := []git.Repo{p.at(p.dir).Repo}; !slices.Equal(repos, want) {
		t.Errorf("got %v, want %v", repos, want)
	}
}
