package prune

import (
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestIgnoredFolderInPlaceOfATrackedLinkIsNamedAndComesBack(t *testing.T) {
	w := newGateWorld(t)
	w.Must(os.Symlink("/srv/sets", w.file("data")))
	w.Git(w.dir, "add", "data")
	w.Git(w.dir, "commit", "-qm", "Link the data")
	w.Must(os.Remove(w.file("data")))
	w.Write(w.file("data/db"), "mine")
	w.Same("the ignored", strings.Join(w.glance().IgnoredPaths(), " "), "data/")
	w.wantRoundTrip()
	w.Git(w.dir, "update-index", "--skip-worktree", "data") // now status says nothing at all
	w.wantRoundTrip()
	w.Same("the data", w.Read(w.file("data/db")), "mine")
}

func TestFileThatGitTakesForAnotherComesBack(t *testing.T) {
	w := newGateWorld(t)
	w.Git(w.main, "config", "core.ignoreCase", "true") // as in a repository copied from a Mac
	w.Write(w.file("FIX.txt"), "fixed\n")
	w.wantRoundTrip()
}

func TestEditThatAFileWatcherMissedComesBack(t *testing.T) {
	w := newGateWorld(t)
	w.WriteScript(w.Path("watcher"), `printf 'token\0'`)
	w.Git(w.main, "config", "core.fsmonitor", w.Path("watcher"))
	w.Git(w.dir, "status")
	w.Git(w.dir, "update-index", "--fsmonitor-valid", "fix.txt")
	w.Write(w.file("fix.txt"), "an edit")
	w.Same("git's own status", w.Git(w.dir, "status", "--porcelain"), "")
	w.restore(w.remove(w.forced()).Record)
	w.Same("the file", w.Read(w.file("fix.txt")), "an edit")
}

func TestModesComeBackUnderAnyUmask(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o077))
	w := newGateWorld(t)
	w.Must(os.Chmod(w.file("fix.txt"), 0o644))
	w.wantRoundTrip()
}
