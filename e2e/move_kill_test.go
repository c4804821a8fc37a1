package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

func (w *moveWorld) moveWithGit(script string) (result testenv.Result, calls int) {
	calls = withScriptBeforeGit(w.World, script, "spawn --worktree fix --with-changes --detach", func(command string) {
		result = w.Try(w.source, "sh", "-c", command)
	})
	return result, calls
}

func (w *moveWorld) killMoveAt(verb string) {
	w.T.Helper()
	if result, _ := w.moveWithGit(`case "$*" in *"` + verb + `"*) kill -9 $ccmux; exit 1; esac`); result.Code != -1 {
		w.T.Fatalf("the move was not killed: %+v", result)
	}
}

func beforeEachGitCallOfAMove(t *testing.T, test func(w *moveWorld, n int)) {
	result, calls := newMoveWorld(t).moveWithGit("")
	forEachCall(t, result, calls, func(t *testing.T, n int) { test(newMoveWorld(t), n) })
}

func TestM18MoveKilledBeforeEachGitCallLosesNothingAndIsRecovered(t *testing.T) {
	t.Parallel()
	beforeEachGitCallOfAMove(t, func(w *moveWorld, n int) {
		if result, _ := w.moveWithGit(killAtCall(n)); result.Code == 0 {
			w.T.Fatalf("the move was not killed: %+v", result)
		}
		if !w.holds(w.source, w.work) && !w.holds(w.dest, w.work) {
			w.T.Fatal("neither checkout holds the whole of the work")
		}
		begun := testenv.Exists(w.dest)
		report := nextCommandReports(w.World, w.source)
		if begun && !strings.Contains(report, "was interrupted") {
			w.T.Errorf("the next command said %q", report)
		}
		if !strings.Contains(report, "is now finished") {
			if again := w.move(); again.Code != 0 {
				w.T.Fatalf("after %q the move failed: %+v", report, again)
			}
		}
		w.wantMoved()
		if left := w.Git(w.source, "for-each-ref", "refs/ccmux", "refs/stash"); left != "" {
			w.T.Errorf("a backup was left: %s", left)
		}
	})
}

func TestDiskThatFillsBeforeEachGitCallOfAMoveLosesNothing(t *testing.T) {
	t.Parallel()
	fill := fillDiskAtCall(t)
	beforeEachGitCallOfAMove(t, func(w *moveWorld, n int) {
		result, _ := w.moveWithGit(fill(n))
		whole := func() bool { return w.holds(w.source, w.work) || w.holds(w.dest, w.work) }
		if result.Code != 1 || !whole() {
			w.T.Fatalf("want a failure, and the work whole in one checkout: %+v", result)
		}
		report := nextCommandReports(w.World, w.source)
		if left := w.Git(w.source, "for-each-ref", "refs/ccmux"); !whole() || left != "" {
			w.T.Fatalf("the work is not whole, or %q is left, after %+v and %q", left, result, report)
		}
		if testenv.Exists(w.dest) {
			w.wantMoved()
		}
	})
}

func TestMoveWhoseJournalCannotBeWrittenChangesNothing(t *testing.T) {
	t.Parallel()
	w := newMoveWorld(t)
	result, _ := w.moveWithGit(fmt.Sprintf(`case "$*" in *fast-import*) %s --pid $ccmux --fsize=0; esac`, testenv.Need(t, "prlimit")))
	w.wantRefusal(result, 1, "move.json")
	if left := w.Git(w.source, "for-each-ref", "refs/ccmux", "refs/stash"); left != "" {
		t.Errorf("a backup was left: %s", left)
	}
}

func TestMoveRidesOutTheClosingOfItsPopup(t *testing.T) {
	t.Parallel()
	w := newMoveWorld(t)
	w.moveWithGit(`case "$*" in *cat-file*) kill -TERM $ccmux; kill -HUP $ccmux; esac`)
	w.wantMoved()
}

func TestM1WriteBeforeEachGitCallOfAMoveSurvives(t *testing.T) {
	t.Parallel()
	beforeEachGitCallOfAMove(t, func(w *moveWorld, n int) {
		result, _ := w.moveWithGit(fmt.Sprintf(`[ $n != %d ] || echo late >> %s/e`, n, w.source))
		both := w.Read(filepath.Join(w.source, "e")) + w.Read(filepath.Join(w.dest, "e"))
		if !strings.Contains(both, "staged\nunstaged\n") || !strings.Contains(both, "late") {
			w.T.Errorf("the two copies hold only %q after %+v", both, result)
		}
	})
}

func TestRecoveryOfAMoveTakesAHalfWrittenCopyForNoWork(t *testing.T) {
	t.Parallel()
	w := newMoveWorld(t)
	w.killMoveAt("cat-file")
	w.Write(filepath.Join(w.dest, "e"), "staged\nunst")
	if said := w.Try(w.source, "ccmux", "worktree", "prune", "--dry-run").Stderr; !strings.Contains(said, "A move of changes was interrupted") || !testenv.Exists(w.dest) {
		t.Errorf("a dry run settled it, or said only %q", said)
	}
	if report := nextCommandReports(w.World, w.source); testenv.Exists(w.dest) || !w.holds(w.source, w.work) {
		t.Errorf("it was not undone: %s", report)
	}
}

func TestRecoveryOfAMoveKeepsWorkDoneSince(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ killAt, since, report string }{
		"in a half-made worktree":  {"cat-file", "echo since > .claude/worktrees/fix/since", "The worktree was kept"},
		"in the source":            {"--force-remove", "echo since >> e", "e has been edited since"},
		"a commit in the source":   {"--force-remove", "git commit -qm since", "went to another commit"},
		"the copy was thrown away": {"checkout-index", "git -C .claude/worktrees/fix reset -q --hard", "git stash apply --index"},
		"the source was reset":     {"worktree add", "git reset -q --hard", "git stash apply --index"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newMoveWorld(t)
			w.killMoveAt(c.killAt)
			w.Run(w.source, "sh", "-c", c.since)
			source, dest := w.Fingerprint(w.source), ""
			if testenv.Exists(w.dest) {
				dest = w.Fingerprint(w.dest)
			}
			report := nextCommandReports(w.World, w.source)
			if !strings.Contains(report, c.report) || !w.holds(w.source, source) || dest != "" && !w.holds(w.dest, dest) {
				t.Errorf("a checkout changed, or the report lacks %q: %s", c.report, report)
			}
			if strings.Contains(report, "git stash apply") && w.Git(w.source, "show", "stash@{0}:e") != "staged\nunstaged" {
				t.Error("the stash lacks the work")
			}
		})
	}
}
