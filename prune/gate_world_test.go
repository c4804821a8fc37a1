package prune

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/testenv"
	"ccmux/worktree"
)

// gateWorld is a repository with one worktree, fix, that has a commit of its own.
type gateWorld struct {
	*testenv.World
	repo      git.Repo
	main, dir string
}

func newGateWorld(t *testing.T) gateWorld {
	w := gateWorld{World: testenv.New(t).Enter()}
	w.main = w.Repo("shop")
	w.Commit(w.main, ".gitignore", ".env\n*.log\ndata/\nnode_modules/\n.claude/\n.focus/plan.md\n")
	w.dir = w.Worktree(w.main, "fix")
	w.Commit(w.dir, "fix.txt", "fixed\n")
	w.repo = w.Checkout(w.main).Repo
	return w
}

func (w gateWorld) file(name string) string { return filepath.Join(w.dir, name) }

func (w gateWorld) settings() config.Config {
	cfg, err := config.Load(w.repo)
	w.Must(err)
	return cfg
}

func (w gateWorld) listed() worktree.Worktree {
	w.T.Helper()
	all, err := worktree.List(w.repo)
	w.Must(err)
	at := slices.IndexFunc(all, func(wt worktree.Worktree) bool { return wt.Path == w.dir })
	if at < 0 {
		w.T.Fatalf("git does not list %s", w.dir)
	}
	return all[at]
}

// forced allows all that a caller can allow.
func (w gateWorld) forced() Removal {
	return Removal{Worktree: w.listed(), DeleteBranch: true, AllowDirty: true, StopBusy: true}
}

func (w gateWorld) inspect(r Removal) Inspection {
	w.T.Helper()
	in, err := Inspect(w.settings(), r)
	w.Must(err)
	return in
}

// glance inspects as a list does.
func (w gateWorld) glance() Inspection {
	all, err := worktree.List(w.repo)
	w.Must(err)
	inspector, err := NewInspector(w.sessions())
	w.Must(err)
	return inspector.Inspect(w.settings(), all, Removal{Worktree: w.listed()})
}

func (w gateWorld) sessions() session.Snapshot {
	snapshot, err := session.Take(w.settings())
	w.Must(err)
	return snapshot
}

// agentIn waits for the only session to be in a state.
func (w gateWorld) agentIn(state agent.State) []session.Session {
	var sessions []session.Session
	testenv.Eventually(w.T, "the agent to be "+string(state), func() bool {
		sessions = w.sessions().Sessions
		return len(sessions) == 1 && sessions[0].State == state
	})
	return sessions
}

func (w gateWorld) remove(r Removal) Outcome {
	w.T.Helper()
	o := Apply([]Inspection{w.inspect(r)}, nil)[0]
	if o.Err != nil || len(o.Warnings) > 0 || testenv.Exists(w.dir) || len(w.trash()) > 0 {
		w.T.Fatalf("not cleanly removed: %q, trash %q", o.Lines(), w.trash())
	}
	return o
}

func (w gateWorld) trash() []string {
	found, _ := filepath.Glob(filepath.Join(filepath.Dir(w.dir), ".ccmux-trash-*"))
	return found
}

// wantKept applies an inspection and finds that it was refused and left no trace.
func (w gateWorld) wantKept(in Inspection, why string) {
	w.T.Helper()
	o := Apply([]Inspection{in}, nil)[0]
	if o.Err == nil || !strings.Contains(o.Err.Error(), why) {
		w.T.Fatalf("got %q, want a refusal that says %q", o, why)
	}
	w.listed()
	if records := w.records(); len(records) > 0 || len(w.trash()) > 0 || w.Git(w.main, "for-each-ref", "refs/ccmux") != "" {
		w.T.Fatalf("a refusal left records %v or trash %q", records, w.trash())
	}
}

// wantBlocked finds that even a forced removal is refused and changes nothing.
func (w gateWorld) wantBlocked(why string) {
	w.T.Helper()
	files := func() string { return w.Run(w.Root, "find", w.dir, "-name", ".git", "-prune", "-o", "-print") }
	before := files()
	w.wantKept(Inspection{Removal: w.forced()}, why)
	w.Same("the files", files(), before)
}

func (w gateWorld) records() []Record {
	records, err := Records(w.repo)
	w.Must(err)
	return records
}

func (w gateWorld) collectGarbage() {
	w.Git(w.main, "reflog", "expire", "--expire=now", "--all")
	w.Git(w.main, "gc", "-q", "--prune=now")
}

func (w gateWorld) restore(record Record) Restored {
	w.T.Helper()
	restored, err := Restore(record, "", nil)
	w.Must(err)
	return restored
}

func (w gateWorld) state() string {
	return w.Git(w.dir, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD") + "\n" + w.Fingerprint(w.dir)
}

// wantRoundTrip removes, collects garbage, restores, and finds everything as it was.
func (w gateWorld) wantRoundTrip() {
	w.T.Helper()
	before := w.state()
	record := w.remove(w.forced()).Record
	w.collectGarbage()
	w.restore(record)
	w.Same("the restored worktree", w.state(), before)
}

func (w gateWorld) hasBranch(name string) bool {
	return w.Git(w.main, "for-each-ref", "refs/heads/"+name) != ""
}

// addSubmodule commits a submodule called lib in the worktree.
func (w gateWorld) addSubmodule() string {
	lib := w.Repo("lib")
	w.Commit(lib, ".gitignore", ".env\n")
	w.Git(w.dir, "submodule", "add", "-q", lib, "lib")
	w.Git(w.dir, "commit", "-q", "-m", "Add lib")
	return w.file("lib")
}

// during removes the worktree and calls act once, at the first report of a step.
func (w gateWorld) during(step string, r Removal, act func()) Outcome {
	return Apply([]Inspection{w.inspect(r)}, func(p Progress) {
		if p.Step == step {
			step = ""
			act()
		}
	})[0]
}
