package focus

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccmux/internal/git"
	"ccmux/internal/testenv"
)

// planned makes a worktree on the branch feat/export that holds the sample plan.
func planned(t *testing.T) (*testenv.World, git.Checkout) {
	t.Helper()
	w := testenv.New(t).Enter()
	c := w.Checkout(w.Worktree(w.Repo("shop"), "feat/export"))
	w.Write(pathIn(c, PlanFile), samplePlan)
	return w, c
}

func passNow(w *testenv.World, c git.Checkout) {
	w.T.Helper()
	plan, err := Check(c)
	w.Must(err)
	tree, err := currentTree(c)
	w.Must(err)
	w.Must(keep(c, brief{}, Evaluation{Verdict: Pass, Tree: tree, Plan: plan.digest()}, ""))
}

func TestAPassHoldsForTheFilesAndPlanThatItSaw(t *testing.T) {
	w, c := planned(t)
	expect := func(after, why string) {
		t.Helper()
		if err := MayMerge(c); (err == nil) != (why == "") || err != nil && !strings.Contains(err.Error(), why) {
			t.Errorf("after %s: got %v, want %q", after, err, why)
		}
	}
	expect("nothing", "not been evaluated")
	w.Commit(c.Path, ".gitignore", "*.log\n")
	w.Write(pathIn(c, "new.go"), "new\n")
	objects := w.Git(c.Path, "count-objects")
	passNow(w, c)
	if status := w.Git(c.Path, "status", "--porcelain"); status != "?? new.go" || w.Git(c.Path, "count-objects") != objects {
		t.Errorf("judging left its mark on the repository: %q", status)
	}
	w.Commit(c.Path, "new.go", "new\n")
	w.Commit(c.Path, memoryFile, "## Principles\n")
	w.Write(pathIn(c, "build.log"), "noise")
	w.Write(pathIn(c, PlanFile), "\ufeff"+swap("[ ]", "[x]", "\n", "\r\n"))
	expect("a commit, a tick and changes that do not count", "")

	for name, content := range map[string]string{"new.go": "old\n", "other.go": "", "sub/.focus/x": "", PlanFile: swap("'true'", "'false'")} {
		before := w.Read(pathIn(c, name))
		w.Write(pathIn(c, name), content)
		expect("a change to "+name, "stale")
		if w.Must(os.Remove(pathIn(c, name))); before != "" {
			w.Write(pathIn(c, name), before)
		}
		expect("taking back the change to "+name, "")
	}
	w.Write(pathIn(c, PlanFile), swap("Ship", "Drop"))
	expect("a new plan", "not been evaluated")
	w.Must(os.Remove(pathIn(c, PlanFile)))
	expect("dropping the plan", "")
}

func TestEditsThatGitOverlooksMakeAPassStale(t *testing.T) {
	w, c := planned(t)
	w.Git(c.Path, "clone", "-q", c.Repo.Main, "lib")
	w.Git(c.Path, "add", "lib")
	for _, flag := range []string{"assume-unchanged", "skip-worktree"} {
		w.Commit(c.Path, flag, "as committed")
		w.Git(c.Path, "update-index", "--"+flag, flag)
	}
	for _, name := range []string{"assume-unchanged", "skip-worktree", "lib/README.md"} {
		for _, content := range []string{"edited", "edited again"} {
			passNow(w, c)
			w.Must(MayMerge(c))
			if w.Write(pathIn(c, name), content); MayMerge(c) == nil {
				t.Errorf("the PASS holds with %s %s", name, content)
			}
		}
	}
}

func TestAFileThatCannotBeReadWholeSaysWhy(t *testing.T) {
	w, c := planned(t)
	w.Must(os.Rename(pathIn(c, PlanFile), pathIn(c, ".focus/PLAN.md")))
	if MayMerge(c) == nil {
		t.Error("PLAN.md was taken for no plan")
	}
	w.Write(pathIn(c, memoryFile), "## Principles\n- Tests first\n```\n## Open items\n")
	says(t, briefing(c, nil), 3500, "Tests first", "memory.md:3: a code block")
}

func TestArchiveCommitsOnlyTheRecord(t *testing.T) {
	w, c := planned(t)
	w.Write(pathIn(c, "api.go"), "route\n")
	w.Git(c.Path, "add", "api.go")
	w.Git(c.Path, "commit", "-qm", "feat: Add the export route.")
	route := w.Git(c.Path, "rev-parse", "--short", "HEAD")
	w.Commit(c.Path, "stray.go", "x")
	w.Write(pathIn(c, "staged.go"), "x")
	w.Git(c.Path, "add", "staged.go")
	w.Write(pathIn(c, memoryFile), "## Principles\n")
	passNow(w, c)

	hook := filepath.Join(c.Repo.CommonDir, "hooks", "pre-commit")
	w.WriteScript(hook, "echo not today >&2; exit 1")
	before := w.Git(c.Path, "status", "--porcelain", "-uall")
	if _, err := Archive(c); err == nil || !strings.Contains(err.Error(), "not today") || w.Git(c.Path, "status", "--porcelain", "-uall") != before || MayMerge(c) != nil || !testenv.Exists(pathIn(c, PlanFile)) {
		t.Fatalf("a refused commit gave %v and left %s", err, w.Git(c.Path, "status", "--porcelain", "-uall"))
	}
	w.Must(os.Remove(hook))

	a, err := Archive(c)
	w.Must(err)
	journal := w.Git(c.Path, "show", "HEAD:"+a.File)
	for _, want := range []string{"**Verdict:** PASS", "- Task 2: Document it (done when", "[x] Task 1: Add the route → " + route, "[ ] Task 2: Document it → no commit", "Change stray.go"} {
		if strings.Count(journal, want) != 1 {
			t.Errorf("want %q once in:\n%s", want, journal)
		}
	}
	if status := w.Git(c.Path, "status", "--porcelain"); status != "A  staged.go" || !strings.HasSuffix(a.File, "-feat-export.md") || testenv.Exists(pathIn(c, PlanFile)) || w.Read(a.Copy) != samplePlan {
		t.Errorf("archived as %+v, leaving %q", a, status)
	}
	w.Write(pathIn(c, PlanFile), samplePlan)
	if MayMerge(c) == nil {
		t.Error("an archived plan's PASS went to the next plan")
	}
}

func TestArchiveWhereFocusIsIgnoredOrThePlanCommitted(t *testing.T) {
	w, c := planned(t)
	w.Git(c.Path, "add", PlanFile)
	w.Git(c.Path, "commit", "-qm", "Add all")
	w.Commit(c.Path, ".gitignore", ".focus/\n")
	passNow(w, c)
	a, err := Archive(c)
	if left := w.Git(c.Path, "ls-tree", "-r", "HEAD", folder) + w.Git(c.Path, "status", "--porcelain"); err != nil || a.Committed || left != "" || !strings.Contains(w.Read(pathIn(c, a.File)), "PASS") {
		t.Errorf("got %+v and %v, leaving %q", a, err, left)
	}
}

func TestWorkOnTheDefaultBranchStartsAtItsFirstTask(t *testing.T) {
	w := testenv.New(t).Enter()
	c := w.Checkout(w.Repo("shop"))
	start := head(c)
	w.Git(c.Path, "commit", "--allow-empty", "-qm", "add the export route")
	w.Commit(c.Path, "b", "b")
	for _, r := range []record{{}, {Start: start}, {Start: head(c)}} {
		if base, err := baseOf(c, ParsePlan(samplePlan), r); base != start {
			t.Errorf("checked at %q: got %q and %v", r.Start, base, err)
		}
	}
}

func TestABranchsLinksLeadNowhere(t *testing.T) {
	w, c := planned(t)
	w.Write(w.Path("private/notes.md"), "## Principles\n- made-up secret\n")
	w.Write(w.Path("private/2020-01-01-main.md"), "made-up secret\n")
	w.Must(os.Symlink(w.Path("private/notes.md"), pathIn(c, memoryFile)))
	w.Must(os.Symlink(w.Path("private"), pathIn(c, journalDir)))
	w.Git(c.Path, "add", memoryFile, journalDir)
	if said := briefing(c, nil); strings.Contains(said, "secret") || !strings.Contains(said, "leads out") {
		t.Errorf("the briefing says:\n%s", said)
	}
	_, err := Archive(c)
	if entries, _ := os.ReadDir(w.Path("private")); err == nil || len(entries) != 2 {
		t.Errorf("archiving gave %v, and the other folder holds %v", err, entries)
	}
}
