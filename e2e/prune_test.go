package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

// finishedShop has a worktree of each kind: csv (merged and dirty), dark (closed), login (squashed) and search (open).
func finishedShop(t *testing.T) (w *testenv.World, repo string, github *testenv.GitHub) {
	t.Parallel()
	w = testenv.New(t)
	repo, github = w.Repo("shop"), w.GitHub()
	w.Commit(repo, ".gitignore", ".env\n")
	hub := github.Origin(repo, "acme/shop")
	for i, c := range [][2]string{{"csv", "MERGED"}, {"dark", "CLOSED"}, {"login", ""}, {"search", "OPEN"}} {
		dir := w.Worktree(repo, c[0])
		w.Commit(dir, c[0]+".txt", "work\n")
		if c[1] != "" {
			hub.PushPR(dir, testenv.PR{Number: i + 1, Head: c[0], State: c[1]})
		}
	}
	w.Git(repo, "merge", "-q", "--squash", "login")
	w.Git(repo, "commit", "-qm", "Squash")
	w.Write(repo+"-trees/csv/csv.txt", "more\n")
	w.Write(repo+"-trees/csv/.env", "KEY=made-up\n")
	return w, repo, github
}

func wantWorktreesAndBranches(w *testenv.World, repo, worktrees, branches string) {
	w.T.Helper()
	entries, err := os.ReadDir(repo + "-trees")
	w.Must(err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if got := strings.Join(names, " "); got != worktrees {
		w.T.Errorf("worktrees: got %q, want %q", got, worktrees)
	}
	if got := strings.Join(strings.Fields(w.Git(repo, "branch", "--format=%(refname:short)")), " "); got != branches {
		w.T.Errorf("branches: got %q, want %q", got, branches)
	}
}

func TestPruneDialogue(t *testing.T) {
	w, repo, _ := finishedShop(t)
	screen := w.Terminal(80, 24, repo)
	run := func(round int, answers ...string) {
		screen.Enter(fmt.Sprintf("clear; ccmux worktree prune; echo round %d exit $?", round))
		for i := 0; i < len(answers); i += 2 {
			screen.WaitUntil(answers[i], func(s string) bool { return strings.HasSuffix(strings.TrimSpace(s), answers[i]) })
			screen.Enter(answers[i+1])
		}
		t.Log(screen.WaitFor(fmt.Sprintf("round %d exit 0", round)))
	}
	const which, dirty, proceed = "Prune which? (1,3-4, a for all, empty to cancel)", "Remove it anyway? [y/N]", "Proceed? [y/N]"

	run(1, which, "")
	screen.WaitForLine("1", "csv", "PR merged #1", "1 modified", "ignored: .env")
	screen.WaitForLine("2", "dark", "PR closed #2", "branch is kept")
	screen.WaitForLine("search", "PR #4 is open")
	run(2, which, "a", dirty, "y", proceed, "")
	wantWorktreesAndBranches(w, repo, "csv dark login search", "csv dark login main search")

	run(3, which, "9", "1 to 3\n"+which, "1-3", dirty, "", proceed, "y")
	wantWorktreesAndBranches(w, repo, "csv search", "csv dark main search")

	run(4, which, "1", dirty, "y", proceed, "y")
	screen.WaitFor("deletes ignored .env")
	wantWorktreesAndBranches(w, repo, "search", "dark main search")
	run(5)
	screen.WaitFor("Nothing to prune.")
}

func TestPruneEndsAnIdleAgentWhenAsked(t *testing.T) {
	w, repo, _ := finishedShop(t)
	w.ScriptedAgent("claude")
	w.Session("home", repo)
	pane := w.Session("work", repo+"-trees/csv", "claude", "--", "hello")
	testenv.Eventually(t, "an idle agent to hold csv back", func() bool {
		return strings.Contains(w.Ccmux(repo, "worktree", "prune", "--dry-run"), "claude is idle in it; --end-idle offers it")
	})
	screen := w.Terminal(80, 24, repo)
	screen.Enter("ccmux worktree prune --end-idle")
	screen.WaitFor("ends idle claude", "Prune which?")
	screen.Enter("1")
	screen.WaitFor("anyway?")
	screen.Enter("y")
	screen.WaitFor("closes pane "+pane, "Proceed?")
	screen.Enter("y")
	t.Log(screen.WaitFor("Removed csv"))
	if sessions := w.Tmux("list-sessions", "-F", "#{session_name}"); sessions != "home" {
		t.Errorf("tmux sessions left: %q", sessions)
	}
}

func TestPruneWithoutATerminalOnlyLooks(t *testing.T) {
	w, repo, github := finishedShop(t)
	type candidate struct {
		Path, Branch, Reason string
		Dirty, DeletesBranch bool
		Ignored              []string
	}
	type skipped struct{ Path, Branch, Why string }
	type plan struct {
		Candidates []candidate
		Skipped    []skipped
	}
	var got plan
	w.Must(json.Unmarshal([]byte(w.Ccmux(w.Home, "worktree", "prune", "--dry-run", "--json", "--repo", repo)), &got))
	want := plan{[]candidate{
		{repo + "-trees/csv", "csv", "PR merged", true, true, []string{".env"}},
		{repo + "-trees/dark", "dark", "PR closed", false, false, []string{}},
		{repo + "-trees/login", "login", "squashed", false, true, []string{}},
	}, []skipped{{repo + "-trees/search", "search", "PR #4 is open"}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
	for _, c := range []struct {
		dir, flags, says string
		code             int
	}{
		{repo, "--dry-run", "deletes ignored .env", 0},
		{repo, "", "run it in a terminal", 1},
		{repo, "--json", "--json goes with --dry-run", 2},
		{repo, "--yes", "unknown flag", 2},
		{w.Home, "--dry-run", "--repo DIR", 1},
	} {
		result := w.Try(c.dir, "ccmux", strings.Fields("worktree prune "+c.flags)...)
		if result.Code != c.code || !strings.Contains(result.Stdout+result.Stderr, c.says) {
			t.Errorf("%q: %+v", c.flags, result)
		}
	}
	wantWorktreesAndBranches(w, repo, "csv dark login search", "csv dark login main search")

	github.Fail(testenv.BadGateway)
	if out := w.Ccmux(repo, "worktree", "prune"); strings.Count(out, "HTTP 502") != 1 || !strings.Contains(out, "Nothing to prune.") {
		t.Errorf("an outage should be named once:\n%s", out)
	}
}

func TestPruneCoversEveryRepositoryWithASessionUnlessOneIsNamed(t *testing.T) {
	w, repo, _ := finishedShop(t)
	blog := w.Repo("blog")
	w.Worktree(blog, "draft")
	w.ScriptedAgent("claude")
	w.Session("blog", blog, "claude", "--", "hello")
	testenv.Eventually(t, "both repositories", func() bool {
		out := w.Ccmux(repo, "worktree", "prune", "--dry-run")
		return strings.Contains(out, "blog: draft") && strings.Contains(out, "shop: login")
	})
	if out := w.Ccmux(blog, "worktree", "prune", "--dry-run", "--repo", repo); strings.Contains(out, "draft") {
		t.Errorf("--repo did not limit it:\n%s", out)
	}
}

func TestPruneStateDropsMissingDirectories(t *testing.T) {
	w, repo, _ := finishedShop(t)
	file, gone, unmounted := filepath.Join(w.Home, ".claude.json"), w.Path("gone"), w.Path("disk/project")
	before := fmt.Sprintf(`{"projects": {%q: {}, %q: {}, %q: {}}}`, repo, gone, unmounted)
	w.Write(file, before)
	if out := w.Ccmux(repo, "worktree", "prune", "--state", "--dry-run"); !strings.Contains(out, "Would drop 1 missing directory") {
		t.Errorf("dry run:\n%s", out)
	}
	var plan struct{ State []string }
	w.Must(json.Unmarshal([]byte(w.Ccmux(repo, "worktree", "prune", "--state", "--dry-run", "--json")), &plan))
	screen := w.Terminal(80, 24, repo)
	screen.Enter("ccmux worktree prune --state; echo exit $?")
	screen.WaitFor("Prune which?")
	screen.Enter("")
	screen.WaitFor("Still drop missing directories")
	screen.Enter("")
	screen.WaitFor("exit 0")
	if w.Read(file) != before || !reflect.DeepEqual(plan.State, []string{gone}) {
		t.Fatalf("after looking and cancelling: %v, %s", plan, w.Read(file))
	}

	out, after := w.Ccmux(w.Home, "worktree", "prune", "--state"), w.Read(file)
	if !strings.Contains(out, gone) || !strings.Contains(out, "ccmux-backup") {
		t.Errorf("it does not name the path and the backup:\n%s", out)
	}
	if strings.Contains(after, gone) || !strings.Contains(after, repo) || !strings.Contains(after, unmounted) {
		t.Errorf("left %s", after)
	}
}
