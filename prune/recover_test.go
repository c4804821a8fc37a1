package prune

import (
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"ccmux/internal/testenv"
)

// dieWhileDeleting ends a removal at its first deleted file, and returns the state it had and its trash.
func (w gateWorld) dieWhileDeleting() (before, trash string) {
	w.Write(w.file("notes"), "work")
	w.Write(w.file(".env"), "mine")
	before = w.state()
	w.Write(w.file("node_modules/a"), "")
	ended := make(chan bool)
	go func() {
		defer close(ended)
		w.during("deleting", w.forced(), runtime.Goexit)
	}()
	<-ended
	return before, w.trash()[0]
}

func (w gateWorld) notices() string { return strings.Join(Recover(w.repo, nil), "\n") }

func TestInterruptedDeletionIsFinishedOnce(t *testing.T) {
	w := newGateWorld(t)
	before, trash := w.dieWhileDeleting()
	w.Has(strings.Join(Interrupted(w.repo), "\n"), "fix was interrupted")
	if !testenv.Exists(trash) {
		t.Fatal("a dry run deleted the trash")
	}
	w.Same("the notice", w.notices(), "Finished the interrupted removal of fix. To undo: ccmux worktree restore fix")
	w.Same("the second notice", w.notices(), "")
	if testenv.Exists(trash) || w.hasBranch("fix") {
		t.Error("it was not finished")
	}
	w.restore(w.records()[0])
	w.Same("the restored worktree", w.state(), before)
}

func TestP14MoveBackAndRepairRecovers(t *testing.T) {
	w := newGateWorld(t)
	before, trash := w.dieWhileDeleting()
	w.Run(w.Home, "mv", trash, w.dir)
	w.Git(w.main, "worktree", "repair", w.dir)
	w.Has(w.notices(), "it is back in place", "ccmux worktree restore fix --as fix-")
	w.Must(os.RemoveAll(w.file("node_modules")))
	w.Same("the worktree", w.state(), before)
}

func TestTrashThatWasWorkedInIsNotDeleted(t *testing.T) {
	w := newGateWorld(t)
	_, trash := w.dieWhileDeleting()
	w.Write(trash+"/notes", "more work")
	w.Must(os.Chtimes(trash+"/notes", time.Time{}, time.Now().Add(time.Minute)))
	w.Has(w.notices(), "has been used since", "mv "+trash+" "+w.dir+" && git worktree repair "+w.dir)
	w.Same("the newer work", w.Read(trash+"/notes"), "more work")
}

func TestRemovalKilledBetweenRenameAndDecisionIsRolledBack(t *testing.T) {
	w := newGateWorld(t)
	before, _ := w.dieWhileDeleting()
	j, err := w.records()[0].slot().loadJournal()
	w.Must(err)
	w.Must(j.save(stepRecording))
	w.Has(w.notices(), "the worktree is as it was")
	w.Must(os.RemoveAll(w.file("node_modules")))
	w.Same("the worktree", w.state(), before)
}

func TestLiveRemovalIsLeftAlone(t *testing.T) {
	w := newGateWorld(t)
	notices := "not asked"
	w.Must(w.during("recording for undo", w.forced(), func() { notices = w.notices() }).Err)
	w.Same("the notices", notices, "")
}

func TestRecoverRunsNoProcessWhenAllIsWell(t *testing.T) {
	w := newGateWorld(t)
	w.remove(w.forced())
	w.Script("git", "echo ran >"+w.Path("calls"))
	w.Same("notices and calls", w.notices()+w.Read(w.Path("calls")), "")
}
