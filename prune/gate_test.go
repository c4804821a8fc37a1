package prune

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

func TestRemovalTakesDirectoryBranchEntryAndProject(t *testing.T) {
	w := newGateWorld(t)
	projects := filepath.Join(w.Home, ".claude.json")
	w.Write(projects, fmt.Sprintf(`{"projects":{%q:{},%q:{}}}`, w.dir, w.main))
	w.Same("the outcome", w.remove(w.forced()).String(), "Removed fix and its branch")
	if w.hasBranch("fix") || strings.Contains(w.Git(w.main, "worktree", "list"), "fix") || strings.Contains(w.Read(projects), w.dir) {
		t.Errorf("something of it is left; projects: %s", w.Read(projects))
	}
	w.Has(w.Read(projects), w.main)
	w.Same("main's status", w.Git(w.main, "status", "--porcelain"), "")
}

func TestF1MainCheckoutIsNeverRemoved(t *testing.T) {
	w := newGateWorld(t)
	w.dir = w.main
	w.wantBlocked("main checkout")
	disguised := w.forced()
	disguised.Worktree.Main = false
	w.wantKept(Inspection{Removal: disguised}, "main checkout")
}

func TestF2DirtyTreeAndDetachedCommitsAreKept(t *testing.T) {
	w := newGateWorld(t)
	w.Write(w.file("fix.txt"), "edited")
	w.wantKept(w.glance(), "1 modified")
	w.Git(w.dir, "switch", "-q", "--detach")
	w.Git(w.dir, "commit", "-qam", "Edit")
	w.wantKept(w.glance(), "1 commit on no branch")
	w.wantRoundTrip()
}

func TestF3P7ConfigCannotHideWork(t *testing.T) {
	w := newGateWorld(t)
	lib := w.addSubmodule()
	w.Git(w.main, "config", "status.showUntrackedFiles", "no")
	w.Git(w.main, "config", "submodule.lib.ignore", "all")
	w.Write(w.file("new.txt"), "work")
	w.wantKept(w.glance(), "1 untracked")
	w.Write(filepath.Join(lib, "new.txt"), "work")
	w.wantBlocked("the submodule lib has uncommitted work (1 untracked)")
}

func TestF3FailedStatusIsNotClean(t *testing.T) {
	w := newGateWorld(t)
	w.Write(filepath.Join(w.listed().GitDir, "index"), "damaged beyond any reading")
	w.wantBlocked("its state is unknown")
}

func TestF4P17IgnoredDataIsNamedByFolder(t *testing.T) {
	w := newGateWorld(t)
	w.Configure("worktree.undoIgnoredMB = 1")
	w.Write(w.file(".env"), "TOKEN=made-up")
	w.Write(w.file("data/a/db"), strings.Repeat("x", 2<<20))
	w.Write(w.file("node_modules/left/pad.js"), "")
	w.Write(w.file(".venv/.gitignore"), "*\n")
	w.Write(w.file(".venv/bin/python"), "")
	in := w.glance()
	in.Reason, in.DeleteBranch = "PR merged #7", true
	w.Same("the confirmation", strings.Join(Confirmation([]Inspection{in}), "\n"), `Remove ~/shop-trees/fix (PR merged #7)
  deletes branch fix
  deletes ignored data/ FOR GOOD: 2.0 MB, too big for undo
  deletes ignored .env
  deletes disposable, with no undo: .venv/, node_modules/
`+"`ccmux worktree restore` undoes this for 14 days.")

	in.Unattended = true
	w.wantKept(in, "ignored data/ would be too big")
	restored := w.restore(w.remove(w.forced()).Record)
	w.Same(".env", w.Read(w.file(".env")), "TOKEN=made-up")
	w.Same("the warnings", strings.Join(restored.Warnings, "\n"), "not in the record: data/, .venv/, node_modules/")
}

func TestDisposableNameOnASourceFolderOrInsideDataIsKept(t *testing.T) {
	w := newGateWorld(t)
	w.Commit(w.dir, "venv/create.py", "source")
	w.Write(w.file("venv/.env"), "mine")
	w.Write(w.file("data/venv/labels.csv"), "mine")
	w.wantRoundTrip()
}

func TestF5P12LockHoldsEvenWhenForced(t *testing.T) {
	w := newGateWorld(t)
	confirmed := w.inspect(w.forced())
	w.Git(w.main, "worktree", "lock", "--reason", "claude session", w.dir)
	w.wantKept(confirmed, "locked (claude session)")
	w.Must(Unpin(w.listed()))
	w.Must(Pin(w.listed()))
	w.wantBlocked("it is pinned")
	w.Must(Unpin(w.listed()))
	w.remove(w.forced())
}

func TestF6P13AbsentSiblingKeepsItsEntry(t *testing.T) {
	w := newGateWorld(t)
	other := w.Worktree(w.main, "other")
	w.Write(filepath.Join(other, "staged.txt"), "work")
	w.Git(other, "add", ".")
	w.Must(os.Rename(other, other+".unmounted"))
	w.Must(os.Mkdir(other, 0o755)) // the mount point
	w.remove(w.forced())
	w.Must(os.Remove(other))
	w.Must(os.Rename(other+".unmounted", other))
	w.Same("the sibling's status", w.Git(other, "status", "--porcelain"), "A  staged.txt")
}

func TestP13MissingDirectoryNeedsItsOwnOptIn(t *testing.T) {
	w := newGateWorld(t)
	w.Write(w.file("staged.txt"), "work")
	w.Git(w.dir, "add", ".")
	before := w.state()
	w.Must(os.RemoveAll(w.dir))
	r := w.forced()
	w.wantKept(w.inspect(r), "directory is missing")
	r.AllowMissing = true
	record := w.remove(r).Record
	w.collectGarbage()
	w.restore(record)
	w.Same("the restored worktree", w.state(), before)
}

func TestF7P9NestedRepositoryBlocks(t *testing.T) {
	for _, place := range []string{"data/clone", "untracked/clone", "node_modules/forked", "tracked"} {
		t.Run(place, func(t *testing.T) {
			w := newGateWorld(t)
			w.Commit(w.dir, "tracked/file", "text")
			w.Git(w.dir, "init", "-q", place)
			w.wantBlocked(place + " is a repository of its own")
			if strings.HasSuffix(place, "clone") {
				w.Has(w.glance().Refusal(), "repository of its own")
			}
		})
	}
	t.Run("worktree", func(t *testing.T) {
		w := newGateWorld(t)
		w.Git(w.main, "worktree", "add", "-q", w.file(".claude/worktrees/n"))
		w.wantBlocked("worktrees/n is inside it")
	})
}

func TestBindMountInsideBlocks(t *testing.T) {
	w := newGateWorld(t)
	inspector, err := NewInspector(w.sessions())
	w.Must(err)
	refusal := func(point string) string {
		inspector.mounts = mountPoints("29 1 8:1 / / rw - ext4 /dev/sda1 rw\n61 29 8:1 /srv/sets " + point + " rw shared:1 - ext4 /dev/sda1 rw\n")
		return inspector.Inspect(w.settings(), nil, w.forced()).Refusal()
	}
	w.Same("with one beside it", refusal(w.dir+"-two/data"), "")
	w.Same("with one inside", refusal(w.dir+`/data/big\040sets`), "a file system is mounted on data/big sets; unmount it first")
}

func TestF11P16SetupLinkIsNotWorkAndIsNotFollowed(t *testing.T) {
	w := newGateWorld(t)
	for _, name := range []string{"node_modules", "cache.log"} { // one untracked, one ignored
		w.Write(filepath.Join(w.main, name, "shared"), "main's")
		w.Must(os.Symlink(filepath.Join(w.main, name), w.file(name)))
	}
	w.Same("the refusal", w.glance().Refusal(), "")
	w.wantRoundTrip()
	w.Same("the link's target", w.Read(filepath.Join(w.main, "node_modules/shared")), "main's")
	w.Must(os.Symlink(w.Home, w.file("elsewhere")))
	w.wantKept(w.glance(), "1 untracked")
}

func TestP5BranchIsDeletedByShaWithItsConfig(t *testing.T) {
	w := newGateWorld(t)
	w.Origin(w.main)
	w.Git(w.dir, "branch", "-q", "--set-upstream-to", "origin/main") // git branch -d would refuse
	w.Git(w.main, "config", "branch.fix.2.description", "another branch's")
	w.Git(w.main, "tag", "fix")
	record := w.remove(w.forced()).Record
	if config := w.Git(w.main, "config", "--local", "--list"); w.hasBranch("fix") || strings.Contains(config, "branch.fix.merge") || !strings.Contains(config, "branch.fix.2.") {
		t.Errorf("the branch or the wrong config is left:\n%s", config)
	}
	w.restore(record)
	w.Same("the upstream", w.listed().Upstream, "refs/remotes/origin/main")
}

func TestP5BranchThatMovesOrIsInUseIsKept(t *testing.T) {
	for why, act := range map[string]func(w gateWorld){
		"it has moved":      func(w gateWorld) { w.Git(w.main, "update-ref", "refs/heads/fix", "main") },
		"is checked out in": func(w gateWorld) { w.Git(w.main, "switch", "-q", "--ignore-other-worktrees", "fix") },
	} {
		t.Run(why, func(t *testing.T) {
			w := newGateWorld(t)
			o := w.during("deleting", w.forced(), func() { act(w) })
			w.Has(strings.Join(o.Lines(), "\n"), "branch fix is kept", why)
			if !w.hasBranch("fix") {
				t.Error("the branch went")
			}
		})
	}
}

func TestP8HiddenEditsAreWork(t *testing.T) {
	for _, flag := range []string{"--assume-unchanged", "--skip-worktree"} {
		t.Run(flag, func(t *testing.T) {
			w := newGateWorld(t)
			w.Git(w.dir, "update-index", flag, "fix.txt")
			w.Same("the refusal", w.glance().Refusal(), "")
			w.Write(w.file("fix.txt"), "hidden")
			w.wantKept(w.glance(), "1 hidden edit")
			w.wantRoundTrip()
		})
	}
}

func TestP11PausedRebaseBlocks(t *testing.T) {
	w := newGateWorld(t)
	w.Git(w.dir, "-c", "sequence.editor=echo break >", "rebase", "-qi", "main")
	w.wantBlocked("a rebase is in progress")
}

func TestUnresolvedConflictBlocksBeforeAnythingIsStopped(t *testing.T) {
	w := newGateWorld(t)
	w.Write(w.file("fix.txt"), "stashed")
	w.Git(w.dir, "stash", "-q")
	w.Commit(w.dir, "fix.txt", "committed")
	w.Try(w.dir, "git", "stash", "pop")
	w.Has(w.glance().Refusal(), "unresolved conflicts")
	w.wantBlocked("unresolved conflicts, which undo could not bring back")
}

func TestP15WorktreeWithoutItsGitFileIsNotTakenForMain(t *testing.T) {
	w := newGateWorld(t)
	w.dir = filepath.Join(w.main, ".claude/worktrees/inner")
	w.Git(w.main, "worktree", "add", "-q", w.dir)
	w.Write(w.file("work.txt"), "work")
	w.Must(os.Remove(w.file(".git")))
	w.wantBlocked(".git file is missing")
}

func TestBranchThatIsTheDefaultIsNeverDeleted(t *testing.T) {
	w := newGateWorld(t)
	w.Git(w.main, "switch", "-qc", "elsewhere")
	w.Git(w.dir, "switch", "-q", "main")
	w.Has(strings.Join(Apply([]Inspection{w.inspect(w.forced())}, nil)[0].Lines(), "\n"), "it is the default branch")
	if !w.hasBranch("main") {
		t.Error("main went")
	}
}

func TestRecheckRefusesWhatAppearedSinceTheConfirmation(t *testing.T) {
	for why, change := range map[string]func(w gateWorld){
		"1 untracked":    func(w gateWorld) { w.Write(w.file("new"), "work") },
		"HEAD has moved": func(w gateWorld) { w.Commit(w.dir, "new", "work") },
		"grown too big":  func(w gateWorld) { w.Write(w.file("data/db"), strings.Repeat("x", 2<<20)) },
	} {
		t.Run(why, func(t *testing.T) {
			w := newGateWorld(t)
			w.Configure("worktree.undoIgnoredMB = 1")
			confirmed := w.glance()
			change(w)
			w.wantKept(confirmed, why)
		})
	}
}

func TestWriteDuringRecordingPutsTheWorktreeBack(t *testing.T) {
	w := newGateWorld(t)
	o := w.during("recording for undo", w.forced(), func() { w.Write(w.file("late.log"), "late") })
	w.Has(o.String(), "Kept fix: something changed it")
	w.Same("the late file", w.Read(w.file("late.log")), "late")
	if len(w.records()) > 0 || len(w.trash()) > 0 || len(Recover(w.repo, nil)) > 0 {
		t.Error("it left a record, trash or a journal")
	}
}

func TestNothingIsRemovedWithoutARecord(t *testing.T) {
	w := newGateWorld(t)
	w.Git(w.main, "update-ref", "refs/ccmux/undo", "HEAD") // no ref can go beneath it
	o := Apply([]Inspection{w.inspect(w.forced())}, nil)[0]
	w.Has(o.String(), "Kept fix: cannot make its undo record")
	w.Same("its file", w.Read(w.file("fix.txt")), "fixed\n")
}

func TestFileThatReappearsAtTheOldPathSurvives(t *testing.T) {
	w := newGateWorld(t)
	o := w.during("deleting", w.forced(), func() { w.Write(w.file("autosave"), "newer") })
	w.Same("the outcome", strings.Join(o.Lines(), "\n"), "Removed fix and its branch")
	w.Same("the new file", w.Read(w.file("autosave")), "newer")
}

func TestEmptyParentsGoAndNotesGoAndComeBack(t *testing.T) {
	w := newGateWorld(t)
	w.dir = w.Worktree(w.main, "team/ann/task")
	note := w.repo.StatePath("tasks", "task.json")
	w.Write(note, "the task")
	r := w.forced()
	r.EmptyParentsBelow, r.Notes = w.Home, []Note{{Path: note, Data: []byte("the task")}}
	record := w.remove(r).Record
	if testenv.Exists(w.main+"-trees/team") || testenv.Exists(note) || !testenv.Exists(w.main+"-trees/fix") {
		t.Error("the wrong things went")
	}
	w.restore(record)
	w.Same("the note", w.Read(note), "the task")
}

func TestDeletionReportsProgress(t *testing.T) {
	w := newGateWorld(t)
	for i := range 96 {
		w.Write(w.file(fmt.Sprint("node_modules/", i)), "")
	}
	var lines []string
	Apply([]Inspection{w.glance()}, func(p Progress) { lines = append(lines, p.String()) })
	if want := []string{"fix: checking", "fix: recording for undo", "fix: deleting, 1% of 100 files"}; !slices.Equal(lines[:3], want) {
		t.Errorf("got %q, want %q first", lines, want)
	}
}

func TestInspectionRunsTwoGitProcesses(t *testing.T) {
	w := newGateWorld(t)
	w.Write(w.file(".env"), "")
	wt, cfg := w.listed(), w.settings()
	inspector, err := NewInspector(w.sessions())
	w.Must(err)
	w.Script("git", fmt.Sprintf(`echo >>%s; exec %s "$@"`, w.Path("calls"), testenv.Need(t, "git")))
	w.Same("the refusal", inspector.Inspect(cfg, nil, Removal{Worktree: wt}).Refusal(), "")
	w.Same("the calls", w.Read(w.Path("calls")), "\n\n")
}
