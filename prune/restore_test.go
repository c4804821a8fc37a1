package prune

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ccmux/internal/testenv"
)

func TestRandomStatesAreRemovedAndRestoredIdentical(t *testing.T) {
	w := gateWorld{World: testenv.New(t).Enter()}
	w.main = w.RandomRepo("shop")
	w.Commit(w.main, ".gitignore", "*.log\ncache/\n")
	w.repo = w.Checkout(w.main).Repo
	for seed := range uint64(25) {
		t.Log("seed", seed)
		w.dir = w.Worktree(w.main, fmt.Sprint("state", seed))
		w.Commit(w.dir, "own", fmt.Sprint(seed))
		w.RandomState(w.dir, seed)
		random := rand.New(rand.NewPCG(seed, 1))
		for _, folder := range []string{".", "a", "a/b", "a/d", "e", "e/f", "src", "empty", "with space"} {
			if resolved, _ := filepath.EvalSymlinks(w.file(folder)); resolved == w.file(folder) && random.IntN(3) > 0 {
				name := w.file(folder + []string{"/x.log", "/cache/deep/x", "/new/x.log"}[random.IntN(3)])
				_ = os.MkdirAll(filepath.Dir(name), 0o750) // fails where the state has a file
				_ = os.WriteFile(name, []byte(name), 0o640)
			}
		}
		if flag := []string{"--assume-unchanged", "--skip-worktree", ""}[seed%3]; flag != "" {
			w.Git(w.dir, "update-index", flag, "README.md")
			w.Write(w.file("README.md"), "hidden")
		}
		w.wantRoundTrip()
	}
	w.Git(w.main, "fsck", "--no-dangling")
	w.Same("the refs left", w.Git(w.main, "for-each-ref", "refs/ccmux"), "")
}

func TestIgnoredFilesStayOutOfGitsObjects(t *testing.T) {
	w := newGateWorld(t)
	w.Write(w.file(".env"), "TOKEN=made-up")
	blob := w.Git(w.dir, "hash-object", ".env")
	record := w.remove(w.forced()).Record
	if w.Try(w.main, "git", "cat-file", "-e", blob).Code == 0 {
		t.Error(".env is in git's objects")
	}
	info, err := os.Stat(record.slot().path())
	w.Must(err)
	w.Same("the record's mode", info.Mode().String(), "drwx------")
}

func TestFocusPlanIsKeptWhateverTheSize(t *testing.T) {
	w := newGateWorld(t)
	w.Configure("worktree.undoIgnoredMB = 0")
	w.Write(w.file(".focus/plan.md"), "the plan")
	w.Write(w.file(".env"), "x")
	w.restore(w.remove(w.forced()).Record)
	w.Same("the plan and .env", w.Read(w.file(".focus/plan.md"))+w.Read(w.file(".env")), "the plan")
}

func TestReflogsAndOwnRefsComeBackWithTheirCommits(t *testing.T) {
	w := newGateWorld(t)
	dropped := w.Commit(w.dir, "tried", "an attempt")
	w.Git(w.dir, "reset", "-q", "--hard", "HEAD~")
	marked := w.Git(w.dir, "commit-tree", "-m", "Marked", "HEAD^{tree}")
	w.Git(w.dir, "update-ref", "refs/worktree/mark", marked)
	logs := func() string { return w.Git(w.dir, "reflog", "HEAD") + w.Git(w.dir, "reflog", "refs/heads/fix") }
	before := logs()
	record := w.remove(w.forced()).Record
	w.collectGarbage()
	w.restore(record)
	w.Same("the reflogs", logs(), before)
	w.Same("the dropped file", w.Git(w.dir, "show", dropped+":tried"), "an attempt")
	w.Same("the own ref", w.Git(w.dir, "rev-parse", "refs/worktree/mark^{commit}"), marked)
}

func TestWhatACleanFilterStripsComesBack(t *testing.T) {
	w := newGateWorld(t)
	w.Git(w.main, "config", "filter.strip.clean", "sed /^output/d")
	w.Commit(w.dir, ".gitattributes", "*.ipynb filter=strip\n*.bin filter=lfs\n")
	for _, name := range []string{"runs/clean.ipynb", "edited.ipynb", "deleted.ipynb", "model.bin"} {
		w.Commit(w.dir, name, "code\noutput of a long run\n")
	}
	w.Write(w.file("edited.ipynb"), "other code\noutput\n")
	w.Must(os.Remove(w.file("deleted.ipynb")))
	before, status := w.state(), w.Git(w.dir, "status", "--porcelain")
	record := w.remove(w.forced()).Record
	w.Same("the copies", w.Run(record.slot().path(filteredPart), "find", ".", "-type", "f"), "./runs/clean.ipynb")
	w.restore(record)
	w.Same("the restored worktree", w.state(), before)
	w.Same("its status", w.Git(w.dir, "status", "--porcelain"), status)
}

func TestSparseCheckoutComesBackSparse(t *testing.T) {
	w := newGateWorld(t)
	w.Commit(w.dir, "in/a", "a")
	w.Commit(w.dir, "out/b", "b")
	w.Git(w.dir, "sparse-checkout", "set", "in")
	w.Same("the refusal", w.glance().Refusal(), "")
	w.Write(w.file("in/a"), "edited")
	w.wantRoundTrip()
	w.Same("the patterns", w.Git(w.dir, "sparse-checkout", "list"), "in")
}

func TestBareRepositoryAndAwkwardNames(t *testing.T) {
	w := newGateWorld(t)
	w.Git(w.Home, "clone", "-q", "--bare", w.main, "bare.git")
	w.main, w.dir = filepath.Join(w.Home, "bare.git"), filepath.Join(w.Home, "a $(x);#y\né")
	w.repo = w.Checkout(w.main).Repo
	w.Git(w.main, "worktree", "add", "-q", "-b", "$(x);#y", w.dir, "fix")
	w.Write(w.file("new\nline.log"), "ignored")
	w.Write(w.file("new"), "work")
	w.wantRoundTrip()
}

func TestRestoreRunsNoCheckoutHook(t *testing.T) {
	w := newGateWorld(t)
	w.WriteScript(w.main+"/.git/hooks/post-checkout", "echo generated >.env; exit 1")
	w.wantRoundTrip()
}

func TestRestoreNeverOverwritesAnythingNewer(t *testing.T) {
	for why, newer := range map[string]func(w gateWorld){
		"fix exists":               func(w gateWorld) { w.Write(w.file("fix.txt"), "newer") },
		"is now on another commit": func(w gateWorld) { w.Git(w.main, "branch", "fix", "main") },
		"is checked out in":        func(w gateWorld) { w.Git(w.main, "switch", "-qc", "fix") },
	} {
		t.Run(why, func(t *testing.T) {
			w := newGateWorld(t)
			w.Write(w.file("notes"), "work")
			before := w.Fingerprint(w.dir)
			record := w.remove(w.forced()).Record
			newer(w)
			world := func() string { return w.Read(w.file("fix.txt")) + w.Git(w.main, "for-each-ref", "refs/heads/fix") }
			was := world()
			_, err := Restore(record, "", nil)
			w.Has(fmt.Sprint(err), why, "`ccmux worktree restore fix --as NAME`")
			copied, err := Restore(record, "old", nil)
			w.Must(err)
			w.Same("the copy's path", copied.Path, w.main+"-trees/old")
			w.Same("the copy", w.Fingerprint(copied.Path), before)
			w.Same("what was newer", world(), was)
		})
	}
}

func TestFailedRestoreLeavesNothingAndKeepsTheRecord(t *testing.T) {
	w := newGateWorld(t)
	w.Write(w.file("notes"), "work")
	record := w.remove(w.forced()).Record
	real := testenv.Need(t, "git")
	w.Script("git", `case "$*" in *read-tree*) echo "disk full" >&2; exit 1;; esac; exec `+real+` "$@"`)
	_, err := Restore(record, "", nil)
	w.Has(fmt.Sprint(err), "disk full")
	if testenv.Exists(w.dir) || w.hasBranch("fix") {
		t.Error("half a worktree is left")
	}
	w.Script("git", "exec "+real+` "$@"`)
	w.restore(record)
	w.Same("the work", w.Read(w.file("notes")), "work")
	_, err = Restore(record, "", nil)
	w.Has(fmt.Sprint(err), "restored already")
}

func TestNameMeansTheNewestRecordAndAnIDAnyOther(t *testing.T) {
	w := newGateWorld(t)
	older := w.remove(w.forced()).Record
	w.Worktree(w.main, "fix")
	newer := w.remove(w.forced()).Record
	w.Same("the commands", newer.Command()+"\n"+older.Command(), "ccmux worktree restore fix\nccmux worktree restore "+older.ID)
}

func TestRecordFollowsItsRepositoryWhenThatMoves(t *testing.T) {
	w := newGateWorld(t)
	w.dir = filepath.Join(w.main, ".claude/worktrees/inner")
	w.Git(w.main, "worktree", "add", "-q", w.dir)
	w.remove(w.forced())
	w.Must(os.Rename(w.main, w.main+"2"))
	w.repo = w.Checkout(w.main + "2").Repo
	w.Same("the path", w.restore(w.records()[0]).Path, w.main+"2/.claude/worktrees/inner")
}

func TestRecordsExpire(t *testing.T) {
	w := newGateWorld(t)
	w.Configure("worktree.undoDays = 0")
	w.wantBlocked("worktree.undoDays")
	w.Configure("")
	in := w.inspect(w.forced())
	old := stored{Record: newRecord(in)}
	old.Expires = time.Now().Add(-time.Minute)
	w.Must(old.save(in))
	fresh := w.remove(w.forced()).Record
	if days := fresh.Expires.Sub(fresh.Removed).Round(24*time.Hour) / (24 * time.Hour); days != 14 || len(w.records()) != 1 {
		t.Errorf("a record lasts %d days, and %d are offered", days, len(w.records()))
	}
	w.Same("the notices", strings.Join(Recover(w.repo, nil), "\n"), "")
	w.Same("the refs", w.Git(w.main, "for-each-ref", "--format=%(refname)", "refs/ccmux"), fresh.slot().refs()+"work")
	if testenv.Exists(old.slot().path()) {
		t.Error("the expired record's folder is left")
	}
}

func TestDamagedRecordDoesNotHideTheRest(t *testing.T) {
	w := newGateWorld(t)
	w.Write(w.remove(w.forced()).Record.slot().file().Path, "{")
	w.Worktree(w.main, "fix")
	w.remove(w.forced())
	if records, err := Records(w.repo); len(records) != 1 || !strings.Contains(fmt.Sprint(err), "is damaged") {
		t.Errorf("got %v, %v", records, err)
	}
}
