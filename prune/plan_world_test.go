package prune

import (
	"fmt"
	"strings"
	"testing"

	"ccmux/agent/session"
	"ccmux/internal/config"
	"ccmux/internal/testenv"
	"ccmux/worktree"
)

// planWorld is a repository to classify, on GitHub if hub is set.
type planWorld struct {
	*testenv.World
	main    string
	github  *testenv.GitHub
	hub     *testenv.GitHubRepo
	endIdle bool
}

func newPlanWorld(t testing.TB) *planWorld {
	w := testenv.New(t).Enter()
	return &planWorld{World: w, main: w.Repo("shop")}
}

func newGitHubPlanWorld(t testing.TB) *planWorld {
	w := newPlanWorld(t)
	w.github = w.GitHub()
	w.hub = w.github.Origin(w.main, "acme/shop")
	return w
}

// work adds a worktree with two commits of its own.
func (w *planWorld) work(branch string) string {
	dir := w.Worktree(w.main, branch)
	file := strings.ReplaceAll(branch, "/", "-") + ".txt"
	w.Commit(dir, file, "one\n")
	w.Commit(dir, file, "one\ntwo\n")
	return dir
}

func (w *planWorld) merge(branch string) {
	w.Git(w.main, "merge", "-q", "--no-ff", "-m", "Merge", "refs/heads/"+branch)
}

func (w *planWorld) squash(branch string) {
	w.Git(w.main, "merge", "-q", "--squash", "refs/heads/"+branch)
	w.Git(w.main, "commit", "-q", "-m", "Squash")
}

func (w *planWorld) advance() { w.Commit(w.main, "log.txt", w.Git(w.main, "rev-parse", "HEAD")) }

// pr publishes a branch as it stands, and lets it track its copy.
func (w *planWorld) pr(dir string, number int, state string) {
	branch := w.Git(dir, "branch", "--show-current")
	w.hub.PushPR(dir, testenv.PR{Number: number, Head: branch, State: state})
	w.Git(dir, "push", "-q", "-u", "origin", "refs/heads/"+branch)
}

func (w *planWorld) request() Request {
	w.T.Helper()
	checkout := w.Checkout(w.main)
	cfg, err := config.Load(checkout.Repo)
	w.Must(err)
	sessions, err := session.Take(cfg)
	w.Must(err)
	return Request{Repo: checkout.Repo, Config: cfg, Sessions: sessions, EndIdle: w.endIdle}
}

func (w *planWorld) listed(name string) worktree.Worktree {
	w.T.Helper()
	all, err := worktree.List(w.request().Repo)
	w.Must(err)
	wt, found := worktree.Find(all, name)
	if !found {
		w.T.Fatalf("no worktree %s", name)
	}
	return wt
}

// expect takes pairs of a worktree's name and how its verdict starts:
// "goes: REASON", "goes, branch stays: REASON" or "stays: WHY". It must name them all.
func (w *planWorld) expect(pairs ...string) Proposal {
	w.T.Helper()
	proposal, err := Plan(w.request())
	w.Must(err)
	got := map[string]string{}
	for _, c := range proposal.Candidates {
		got[c.Worktree.Name] = fmt.Sprintf("goes%s: %s", map[bool]string{false: ", branch stays"}[c.DeleteBranch], c.Reason)
	}
	for _, s := range proposal.Skipped {
		got[s.Worktree.Name] = "stays: " + s.Why
	}
	if len(got) != len(pairs)/2 {
		w.T.Errorf("want %d worktrees, got %q", len(pairs)/2, got)
	}
	for i := 0; i < len(pairs); i += 2 {
		if !strings.HasPrefix(got[pairs[i]], pairs[i+1]) {
			w.T.Errorf("%s: got %q, want %q (notes: %q)", pairs[i], got[pairs[i]], pairs[i+1], proposal.Notes)
		}
	}
	return proposal
}
