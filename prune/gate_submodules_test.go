package prune

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestF8CleanSubmoduleGoesAndComesBack(t *testing.T) {
	w := newGateWorld(t)
	lib := w.addSubmodule()
	w.Write(filepath.Join(lib, ".env"), "mine")
	w.wantRoundTrip()
	w.Same("the submodule's status", w.Git(lib, "status", "--porcelain", "--ignored"), "!! .env")
}

func TestF8P10SubmoduleWorkBlocks(t *testing.T) {
	for name, c := range map[string]struct {
		work func(w gateWorld, lib string)
		why  string
	}{
		"edit": {func(w gateWorld, lib string) { w.Write(lib+"/README.md", "edited") }, "lib has uncommitted work"},
		"hidden edit": {func(w gateWorld, lib string) {
			w.Git(lib, "update-index", "--assume-unchanged", "README.md")
			w.Write(lib+"/README.md", "edited")
		}, "1 hidden edit"},
		"recorded but unpushed": {func(w gateWorld, lib string) {
			w.Git(lib, "switch", "-q", "--detach")
			w.Commit(lib, "new", "work")
			w.Git(w.dir, "commit", "-qam", "Bump")
		}, "lib has 1 commit that no remote has"},
		"only a tag reaches it": {func(w gateWorld, lib string) {
			w.Git(lib, "switch", "-q", "--detach")
			w.Commit(lib, "new", "work")
			w.Git(lib, "tag", "mine")
			w.Git(w.dir, "submodule", "update", "-q")
		}, "lib has 1 commit that no remote has"},
		"its reflog has expired": {func(w gateWorld, lib string) {
			w.Git(lib, "switch", "-q", "--detach")
			w.Commit(lib, "new", "work")
			w.Git(w.dir, "commit", "-qam", "Bump")
			w.Git(lib, "reflog", "expire", "--expire=now", "--all")
		}, "lib has 1 commit that no remote has"},
		"stash": {func(w gateWorld, lib string) {
			w.Write(lib+"/README.md", "edited")
			w.Git(lib, "stash", "-q")
		}, "that no remote has"},
		"unpushed, then deinitialised": {func(w gateWorld, lib string) {
			w.Commit(lib, "new", "work")
			w.Git(w.dir, "submodule", "deinit", "-f", "lib")
		}, "lib has 1 commit that no remote has"},
		"files in one not checked out": {func(w gateWorld, lib string) {
			w.Git(w.dir, "submodule", "deinit", "-f", "lib")
			w.Write(lib+"/notes", "work")
		}, "files that git cannot see"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newGateWorld(t)
			c.work(w, w.addSubmodule())
			w.wantBlocked(c.why)
		})
	}
}

func TestSubmodulePinnedOffItsRemotesBranchesIsNoWork(t *testing.T) {
	for name, ref := range map[string]string{"an old release": "refs/tags/v1", "a pull request": "refs/pull/1/head"} {
		t.Run(name, func(t *testing.T) {
			w := newGateWorld(t)
			upstream := w.Repo("lib")
			w.Git(upstream, "switch", "-q", "--detach")
			pin := w.Commit(upstream, "old", "theirs")
			w.Git(upstream, "update-ref", ref, pin)
			w.Git(upstream, "switch", "-q", "main")
			w.Git(w.dir, "submodule", "add", "-q", "file://"+upstream, "lib")
			w.Git(w.dir, "update-index", "--cacheinfo", "160000,"+pin+",lib")
			w.Git(w.dir, "commit", "-qm", "Add lib")
			w.Git(w.dir, "submodule", "update", "-q")
			w.Same("the refusal", w.glance().Refusal(), "")
			w.Same("what goes", strings.Join(w.glance().consequences(), "\n"), "keeps branch fix")
			w.wantRoundTrip()
		})
	}
}

func TestCommitThatASubmoduleUpdateLeftBehindIsNamedAndComesBack(t *testing.T) {
	w := newGateWorld(t)
	lib := w.addSubmodule()
	w.Git(lib, "switch", "-q", "--detach")
	left := w.Commit(lib, "new", "work")
	w.Git(w.dir, "submodule", "update", "-q")
	w.Has(strings.Join(w.glance().consequences(), "\n"), "1 commit left on no branch in a submodule")
	record := w.remove(w.forced()).Record
	copied, err := Restore(record, "copy", nil)
	w.Must(err)
	w.Same("the copy's submodule", w.Git(copied.Path+"/lib", "rev-parse", "--show-toplevel"), copied.Path+"/lib")
	w.restore(record)
	w.Same("the commit", w.Git(lib, "show", left+":new"), "work")
	w.Same("the status", w.Git(w.dir, "status", "--porcelain"), "")
}
