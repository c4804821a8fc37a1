package prune

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"ccmux/internal/git"
	"ccmux/internal/testenv"
	"ccmux/worktree"
)

func TestPlanP4F14FreshBranchIsNotMerged(t *testing.T) {
	w := newPlanWorld(t)
	w.Worktree(w.main, "fresh")
	pulled, rebased, undone := w.Worktree(w.main, "pulled"), w.Worktree(w.main, "rebased"), w.work("undone")
	w.Git(undone, "reset", "-q", "--hard", "main")
	none := []string{"fresh", "stays: no work", "pulled", "stays: no work", "rebased", "stays: no work", "undone", "stays: no work"}
	w.expect(none...)
	w.advance()
	w.Git(pulled, "merge", "-q", "main")
	w.Git(rebased, "rebase", "-q", "main")
	w.advance()
	w.expect(none...)
}

func TestPlanP4FreshBranchStaysFreshWhenMainsLineIsRewritten(t *testing.T) {
	w := newPlanWorld(t)
	feature := w.work("feature")
	w.advance()
	w.Worktree(w.main, "fresh")
	w.Git(feature, "merge", "-q", "-m", "Catch up", "main")
	w.Git(w.main, "merge", "-q", "feature")
	w.advance()
	w.expect("fresh", "stays: no work", "feature", "goes: merged locally")
}

func TestPlanP4FastForwardedBranchCountsOnceTheBaseMovesOn(t *testing.T) {
	w := newPlanWorld(t)
	w.work("fix")
	w.Git(w.main, "merge", "-q", "fix")
	w.expect("fix", "stays: it sits on the tip of main")
	w.advance()
	w.expect("fix", "goes: merged locally")
	w.Must(os.RemoveAll(filepath.Join(w.main, ".git/logs")))
	w.expect("fix", "stays: no work")
}

func TestPlanP5AncestryDecidesAndNotUpstreamOrHEAD(t *testing.T) {
	w := newPlanWorld(t)
	origin := w.Origin(w.main)
	w.work("remotely")
	w.Git(w.work("pushed"), "push", "-q", "-u", "origin", "pushed")
	w.work("in-head")
	w.Git(w.main, "switch", "-q", "-c", "elsewhere")
	w.merge("remotely")
	w.Git(w.main, "push", "-q", origin, "HEAD:main")
	w.merge("in-head")
	w.expect("remotely", "goes: merged locally", "pushed", "stays: not merged into main", "in-head", "stays: not merged into main")
}

func TestPlanP6GoneUpstreamIsNoProofOfAMerge(t *testing.T) {
	w := newPlanWorld(t)
	origin := w.Origin(w.main)
	unpushed := w.work("unpushed")
	w.Git(unpushed, "push", "-q", "-u", "origin", "unpushed")
	w.Commit(unpushed, "late.txt", "late\n")
	w.Git(origin, "branch", "-D", "unpushed")
	w.work("never")
	w.Worktree(w.main, "fresh")
	for _, branch := range []string{"never", "fresh"} {
		w.Git(w.main, "config", "branch."+branch+".remote", "origin")
		w.Git(w.main, "config", "branch."+branch+".merge", "refs/heads/"+branch)
	}
	w.expect("unpushed", "goes, branch stays: upstream gone", "never", "goes, branch stays: upstream gone", "fresh", "stays: no work")

	w.Must(os.Rename(origin, origin+".away"))
	w.merge("never")
	proposal := w.expect("unpushed", "stays: its upstream looks gone, but origin could not be fetched", "never", "goes: merged locally", "fresh", "stays: no work")
	if len(proposal.Notes) != 1 || !strings.Contains(proposal.Notes[0], "may be stale") {
		t.Errorf("notes: %q", proposal.Notes)
	}
}

func TestPlanP11F2DetachedOrRebasingIsNeverOffered(t *testing.T) {
	w := newPlanWorld(t)
	detached, rebasing, bisecting := w.work("detached"), w.work("rebasing"), w.work("bisecting")
	for _, branch := range []string{"detached", "rebasing", "bisecting"} {
		w.merge(branch)
	}
	w.Git(detached, "switch", "-q", "--detach")
	w.Commit(detached, "only-here.txt", "work\n")
	w.Git(rebasing, "-c", "sequence.editor=echo break >", "rebase", "-q", "-i", "HEAD~1")
	w.Git(bisecting, "bisect", "start")
	w.expect("detached", "stays: its HEAD is detached", "rebasing", "stays: a rebase is in progress", "bisecting", "stays: a bisect is in progress")
}

func TestPlanP12LockedIsNeverOffered(t *testing.T) {
	w := newPlanWorld(t)
	w.Git(w.main, "worktree", "lock", "--reason", "on a USB disk", w.work("fix"))
	w.merge("fix")
	if why := w.expect("fix", "stays: it is locked").Skipped[0].Why; !strings.Contains(why, "on a USB disk") {
		t.Errorf("the lock's reason is missing from %q", why)
	}
}

func TestPlanP15LostGitFileOrFolderIsNeverOffered(t *testing.T) {
	w := newPlanWorld(t)
	inner := filepath.Join(w.main, "trees/inner")
	w.Git(w.main, "worktree", "add", "-q", "-b", "inner", inner)
	w.Commit(inner, "inner.txt", "work\n")
	away := w.work("away")
	w.merge("inner")
	w.merge("away")
	w.Must(os.Remove(filepath.Join(inner, ".git")))
	w.Must(os.Rename(away, away+".unmounted"))
	w.expect("inner", "stays: its .git file is missing", "away", "stays: its directory is missing")
}

func TestPlanF2F3DirtyIsSeenWhateverTheConfigHides(t *testing.T) {
	w := newPlanWorld(t)
	w.Git(w.main, "config", "status.showUntrackedFiles", "no")
	w.Write(filepath.Join(w.work("fix"), "notes.txt"), "mine\n")
	broken := w.work("broken")
	w.merge("fix")
	w.merge("broken")
	w.Write(filepath.Join(w.Git(broken, "rev-parse", "--absolute-git-dir"), "index"), "not an index at all, but long enough to be read as one")
	c := w.expect("fix", "goes: merged locally", "broken", "stays: merged locally, but its state is unknown").Candidates[0]
	if !c.Dirty() || c.AllowDirty || c.Refusal() == "" {
		t.Errorf("a dirty candidate would pass the gate as it is: %+v", c)
	}
}

func TestPlanG6F17NamesakeRefsDoNotWin(t *testing.T) {
	w := newPlanWorld(t)
	w.Origin(w.main)
	w.work("done")
	w.merge("done")
	w.Git(w.main, "tag", "f", "done")
	w.work("f")
	w.Git(w.main, "branch", "origin/main", "refs/heads/f")
	w.Git(w.main, "tag", "main", "refs/heads/f")
	w.Write(filepath.Join(w.main, "refs/heads/done"), "a file named like the ref\n")
	w.expect("f", "stays: not merged into main", "done", "goes: merged locally")
}

func TestPlanG5FetchTouchesOnlyTrackingRefs(t *testing.T) {
	w := newPlanWorld(t)
	origin := w.Origin(w.main)
	w.Git(w.work("fix"), "push", "-q", "-u", "origin", "fix")
	w.Git(origin, "branch", "-m", "fix", "other")
	w.Git(origin, "tag", "theirs", "main")
	w.Git(w.main, "tag", "mine")
	w.Git(w.main, "branch", "mirror/mine")
	w.Git(w.main, "config", "fetch.prune", "true")
	w.Git(w.main, "config", "fetch.pruneTags", "true")
	w.Git(w.main, "config", "--add", "remote.origin.fetch", "+refs/heads/*:refs/heads/mirror/*")
	w.Git(w.main, "config", "--add", "remote.origin.fetch", "+refs/tags/*:refs/tags/*")
	before := w.Git(w.main, "for-each-ref", "refs/heads", "refs/tags")
	w.expect("fix", "goes, branch stays: upstream gone")
	if after := w.Git(w.main, "for-each-ref", "refs/heads", "refs/tags"); after != before {
		t.Errorf("local refs changed from\n%s\nto\n%s", before, after)
	}
}

func TestPlanG5SingleBranchCloneIsNotWidened(t *testing.T) {
	w := newPlanWorld(t)
	w.Git(w.Origin(w.main), "branch", "other", "main")
	w.Git(w.main, "remote", "set-branches", "origin", "main")
	w.work("fix")
	w.expect("fix", "stays: not merged")
	if refs := w.Git(w.main, "for-each-ref", "refs/remotes/origin/other"); refs != "" {
		t.Errorf("fetched %s", refs)
	}
}

func TestPlanG11DefaultBranchWithoutOriginHEAD(t *testing.T) {
	w := newPlanWorld(t)
	w.work("fix")
	w.merge("fix")
	w.Git(w.main, "branch", "-m", "main", "trunk")
	w.Git(w.main, "switch", "-q", "-c", "elsewhere", "trunk~")
	w.expect("fix", "goes: merged locally")
}

func TestPlanG11F20BareLayouts(t *testing.T) {
	for _, layout := range []string{"proj/.bare", "proj/.git", "proj.git"} {
		t.Run(layout, func(t *testing.T) {
			w := newPlanWorld(t)
			origin, bare := w.main, w.Path(layout)
			w.Git(w.Root, "clone", "-q", "--bare", origin, bare)
			w.main = bare
			w.Git(bare, "worktree", "add", "-q", w.Path("trees/main"), "main")
			for _, name := range []string{"a-first", "fresh"} {
				w.Git(bare, "worktree", "add", "-q", "-b", name, w.Path("trees", name))
			}
			w.Commit(w.Path("trees/a-first"), "a.txt", "a\n")
			w.Git(origin, "pull", "-q", "--no-ff", "--no-rebase", "--no-edit", bare, "a-first")
			w.expect("a-first", "goes: merged locally", "fresh", "stays: no work", "main", "stays: it holds the default branch")
		})
	}
}

func TestPlanP20F15SquashIsProvedFromGitAlone(t *testing.T) {
	w := newPlanWorld(t)
	for _, branch := range []string{"plain", "edited", "picked"} {
		w.work(branch)
	}
	caughtUp, binary := w.work("caught-up"), w.work("binary")
	w.Commit(binary, "a.bin", "\x00\x01")
	w.advance()
	w.Git(caughtUp, "merge", "-q", "-m", "Catch up", "main")
	for _, branch := range []string{"plain", "edited", "caught-up", "binary"} {
		w.squash(branch)
	}
	w.Git(w.main, "cherry-pick", "picked~", "picked")
	for _, file := range []string{"edited.txt", "caught-up.txt", "binary.txt"} {
		w.Commit(w.main, file, "rewritten\n")
	}
	objects := w.Git(w.main, "count-objects")
	w.expect("plain", "goes: squashed", "edited", "goes: squashed", "picked", "goes: squashed", "caught-up", "goes: squashed", "binary", "goes: squashed")
	if now := w.Git(w.main, "count-objects"); now != objects {
		t.Errorf("the proof left objects behind: %s, then %s", objects, now)
	}
}

func TestPlanP20NearMissesAreNotSquashes(t *testing.T) {
	w := newPlanWorld(t)
	w.Commit(w.main, ".gitattributes", "driven.txt merge=ours\n")
	w.Commit(w.main, "driven.txt", "start\n")
	w.Git(w.main, "config", "merge.ours.driver", "true")
	w.Worktree(w.main, "old")
	indented, binary, mode, zero := w.work("indented"), w.work("binary"), w.work("mode"), w.work("net-zero")
	w.work("reverted")
	w.work("driven")
	w.Commit(w.Worktree(w.main, "older"), "older.txt", "x\n")
	w.Commit(binary, "a.bin", "\x00\x01")
	for _, branch := range []string{"indented", "binary", "mode", "reverted"} {
		w.squash(branch)
	}
	w.Git(w.main, "revert", "--no-edit", "HEAD")
	w.work("again") // the same patch as one that main had before this branch began
	w.squash("again")
	w.Git(w.main, "revert", "--no-edit", "HEAD")
	w.Git(w.listed("again").Path, "reset", "-q", "--hard", "main")
	w.Commit(w.listed("again").Path, "again.txt", "one\ntwo\n")
	w.Commit(w.main, "driven.txt", "main's\n")
	w.Commit(indented, "indented.txt", "one\n  two\n")
	w.Commit(binary, "a.bin", "\x00\x02")
	w.Must(os.Chmod(filepath.Join(mode, "mode.txt"), 0o755))
	w.Git(mode, "commit", "-qam", "Make it executable")
	w.Git(zero, "rm", "-q", "net-zero.txt")
	w.Git(zero, "commit", "-qm", "Take it back")
	want := []string{"old", "stays: no work"}
	for _, name := range []string{"indented", "binary", "mode", "net-zero", "reverted", "driven", "again", "older"} {
		want = append(want, name, "stays: not merged")
	}
	if notes := w.expect(want...).Notes; len(notes) > 0 {
		t.Errorf("notes: %q", notes)
	}
}

func TestPlanCopesWithAnUnrelatedHistory(t *testing.T) {
	w := newPlanWorld(t)
	pages := w.Worktree(w.main, "pages")
	w.Git(pages, "switch", "-q", "--orphan", "site")
	w.expect("pages", "stays: its branch has no commit yet")
	w.Commit(pages, "index.html", "hello\n")
	w.work("fix")
	w.squash("fix")
	w.expect("pages", "stays: not merged", "fix", "goes: squashed")
}

func TestPlanTakesTheCallersListAndStatus(t *testing.T) {
	w := newPlanWorld(t)
	for _, branch := range []string{"task", "other", "unfinished"} {
		w.work(branch)
	}
	w.merge("task")
	w.merge("other")
	var asked atomic.Int32
	r := w.request()
	r.Worktrees = []worktree.Worktree{w.listed("task"), w.listed("other"), w.listed("unfinished")}
	r.Only = func(wt worktree.Worktree) bool { return wt.Name != "other" }
	r.Status = func(git.Checkout) (worktree.Changes, error) { asked.Add(1); return worktree.Changes{Modified: 3}, nil }
	p, err := Plan(r)
	w.Must(err)
	if len(p.Candidates) != 1 || len(p.Skipped) != 1 || p.Candidates[0].Summary() != "3 modified" || asked.Load() != 1 {
		t.Errorf("%d status calls gave %+v", asked.Load(), p)
	}
}

func TestPlanRunsNoGitProcessPerBranch(t *testing.T) {
	w := newPlanWorld(t)
	w.Origin(w.main)
	log := w.Path("calls")
	w.Script("git", fmt.Sprintf("echo >>%s; exec %s \"$@\"", log, testenv.Need(t, "git")))
	var calls []int
	for round := range 2 {
		for i := range 1 + 4*round {
			branch := fmt.Sprintf("b%d%d", round, i)
			w.work(branch)
			w.Commit(w.main, branch+".txt", "another change to the same file\n")
		}
		w.Write(log, "")
		_, err := Plan(w.request())
		w.Must(err)
		calls = append(calls, len(w.Read(log)))
	}
	if calls[0] != calls[1] {
		t.Errorf("git ran %d times for one branch and %d times for six", calls[0], calls[1])
	}
}

func TestContainedInItsBase(t *testing.T) {
	w := newPlanWorld(t)
	w.Worktree(w.main, "fresh")
	for _, branch := range []string{"merged", "squashed", "unmerged", "forwarded"} {
		w.work(branch)
	}
	before := w.listed("forwarded")
	w.Git(w.main, "merge", "-q", "forwarded")
	if got, err := Contained(before); !got || err != nil {
		t.Errorf("on its base's new tip: %v, %v", got, err)
	}
	w.merge("merged")
	w.squash("squashed")
	for name, want := range map[string]bool{"fresh": true, "merged": true, "squashed": true, "unmerged": false, "main": false} {
		if got, err := Contained(w.listed(name)); got != want || err != nil {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
	stacked := w.listed("merged")
	stacked.Base = "refs/heads/unmerged"
	if got, err := Contained(stacked); got || err != nil {
		t.Errorf("in main but not in its own base: %v, %v", got, err)
	}
}
