package e2e

import (
	"os"
	"strings"
	"testing"

	"ccmux/internal/proc"
	"ccmux/internal/testenv"
)

// awaitVacant waits for the agents in a directory, which outlive their tmux server by a moment.
func awaitVacant(w *testenv.World, dir string) {
	w.T.Helper()
	testenv.Eventually(w.T, "the programs in "+dir+" to end", func() bool {
		inside, err := proc.Under(dir)
		w.Must(err)
		return len(inside) == 0
	})
}

func TestTaskDoneEndsABusyTaskAndCanBeUndone(t *testing.T) {
	w, repo := taskWorld(t)
	task := startTask(w, repo, "busy")
	w.Commit(task.Path, "work.txt", "committed\n")
	w.Write(task.Path+"/draft.txt", "not committed\n")
	task.screen(w).Enter("@hold on")
	task.screen(w).WaitFor("Working")
	w.Window("busy", task.Path, "sleep", "600")
	before := w.Fingerprint(task.Path)

	wantTaskRefusal(w, repo, "confirmation", "done", "busy")
	wantTaskRefusal(w, repo, "not in a task", "done")
	w.Has(confirmTask(w, repo, "done busy"), "keeps branch busy", "1 untracked", "(claude, working)", "(sleep)")
	if wantTasks(w); testenv.Exists(task.Path) || hasTmuxSession(w, "busy") {
		t.Fatal("the worktree or the tmux session is still there")
	}
	w.Ccmux(repo, "worktree", "restore", "busy")
	if wantTasks(w, "busy"); w.Fingerprint(task.Path) != before {
		t.Error("it did not come back as it was")
	}

	// From a shell in its own tmux session, with nobody asked.
	w.Has(w.Ccmux(repo, "task", "resume", "busy", "--detach"), "Resumed")
	awaitTask(w, repo, "busy")
	w.Pane(w.Window("busy", w.Home)).Enter("ccmux task done --force")
	testenv.Eventually(t, "the task and its branch to go", func() bool { return len(listTasks(w)) == 0 && w.Git(repo, "branch", "--list", "busy") == "" })
}

func TestTaskDoneTakesOnlyWhatIsTheTasks(t *testing.T) {
	w, repo := taskWorld(t)
	task := startTask(w, repo, "host")
	w.Ccmux(task.Path, "spawn", "--worktree", "guest", "--target", "=host:", "--detach")
	w.WaitForLaunches("claude", 2)

	w.Git(repo, "worktree", "lock", "--reason", "claude session host", task.Path)
	wantTaskRefusal(w, repo, "claude session host", "done", "host", "--force")
	w.Git(repo, "worktree", "unlock", task.Path)
	stranger := w.Session("stranger", task.Path, "sleep", "600")
	testenv.Eventually(t, "sleep to start", func() bool { return w.Format(stranger, "#{pane_current_command}") == "sleep" })
	wantTaskRefusal(w, repo, "sleep (pid", "done", "host", "--force")
	w.Tmux("kill-pane", "-t", stranger)

	w.Git(task.Path, "switch", "-qc", "release")
	testenv.Eventually(t, "the task to end", func() bool { return w.Try(repo, "ccmux", "task", "done", "host", "--force").Code == 0 })
	w.Has(w.Git(repo, "branch"), "release")
	w.Has(w.Ccmux(repo, "show"), "guest")

	missing := startTask(w, repo, "missing")
	w.KillServer()
	awaitVacant(w, missing.Path)
	w.Must(os.RemoveAll(missing.Path))
	wantTaskRefusal(w, repo, "is missing from", "resume", "missing")
	w.Ccmux(repo, "task", "done", "missing", "--force")
	pruned := startTask(w, repo, "pruned")
	w.Git(repo, "worktree", "remove", pruned.Path)
	w.Git(repo, "worktree", "add", "-q", "--detach", w.Path("elsewhere/pruned"))
	wantTasks(w)
}

func TestATaskIsItsWorktreeAndNotItsPath(t *testing.T) {
	w, repo := taskWorld(t)
	moved, pruned := startTask(w, repo, "a/fix"), startTask(w, repo, "b/fix", "--yolo")
	w.KillServer()
	w.Git(repo, "worktree", "move", moved.Path, w.Path("elsewhere"))
	if got := listTasks(w); len(got) != 2 || got[0].Path != w.Path("elsewhere") {
		t.Fatalf("it did not follow the move: %+v", got)
	}
	for _, name := range []string{"a/fix", "b/fix"} {
		testenv.Eventually(t, name+" to end", func() bool { return w.Try(repo, "ccmux", "task", "done", name, "--force").Code == 0 })
	}
	// git's entry for it was fix1, and is now fix.
	w.Ccmux(repo, "worktree", "restore", "b/fix")
	w.Has(w.Ccmux(repo, "task", "done", "b/fix", "--force"), "Removed b/fix")
	w.Ccmux(repo, "worktree", "restore", "b/fix")

	w.Git(repo, "worktree", "remove", pruned.Path)
	w.Git(repo, "worktree", "add", "-q", pruned.Path, "b/fix")
	wantTasks(w)

	startTask(w, repo, "stranded")
	w.KillServer()
	w.Must(os.Rename(repo, repo+"-renamed"))
	if got := listTasks(w); len(got) == 0 || got[len(got)-1].State != "missing" {
		t.Fatalf("with its repository gone, got %+v", got)
	}
	w.Has(w.Ccmux(w.Home, "task", "done", "stranded", "--force"), "Ended stranded")
}

func TestATaskKeepsItsClaudeAccount(t *testing.T) {
	w, repo := taskWorld(t)
	task := startTask(w, repo, "mine")
	task.say(w, "hello")
	w.KillServer()
	w.Run(repo, "env", "CLAUDE_CONFIG_DIR="+w.Path("work-account"), "ccmux", "task", "resume", "mine", "--detach")
	if got := w.WaitForLaunches("claude", 2)[1]; got.Args[0] != "--resume" || strings.Contains(strings.Join(got.Env, "\n"), "work-account") {
		t.Errorf("it came back with %q and %q", got.Args, got.Env)
	}
}

func TestAResurrectedTaskIsStillOne(t *testing.T) {
	w, repo := taskWorld(t)
	startTask(w, repo, "back").say(w, "hello")
	w.KillServer()
	w.Ccmux(repo, "resurrect")
	awaitTask(w, repo, "back")
	w.Has(w.Ccmux(repo, "task", "resume", "back", "--detach"), "already running")
	w.Has(w.Tmux("show-environment", "-t", "=back"), "CF_BRANCH_NAME=back")
}

func TestTaskGC(t *testing.T) {
	w, repo := taskWorld(t)
	w.Configure(`worktree.dir = "~/.worktrees/{repo}/{name}"`)
	dirs := map[string]string{"plain": w.Worktree(repo, "plain")}
	for _, name := range []string{"dirty", "merged", "open"} {
		dirs[name] = startTask(w, repo, name).Path
	}
	for name, dir := range dirs {
		if w.Commit(dir, name+".txt", "work\n"); name != "open" {
			w.Git(repo, "merge", "-q", "--no-ff", "-m", "Merge", name)
		}
	}
	w.Write(dirs["dirty"]+"/draft.txt", "draft\n")
	w.Has(w.Ccmux(repo, "task", "gc", "--all"), "Nothing to prune") // their agents still run
	wantTaskRefusal(w, dirs["open"], "name merged or open", "done", "--force", "--pane", w.Format("=merged:", "#{pane_id}"))
	w.KillServer()
	awaitVacant(w, dirs["open"])
	testenv.Eventually(t, "two tasks to be offered", func() bool { return strings.Count(w.Ccmux(repo, "task", "gc", "--dry-run"), "deletes branch") == 2 })
	wantTaskRefusal(w, repo, "confirmation", "gc")
	w.Has(w.Ccmux(w.Home, "task", "gc", "--all"), "Removed merged and its branch", "uncommitted work")
	if wantTasks(w, "dirty", "open"); !testenv.Exists(dirs["plain"]) {
		t.Error("a worktree that is no task was removed")
	}
	w.Ccmux(repo, "worktree", "restore", "merged")
	for _, name := range []string{"dirty", "merged", "open"} {
		w.Ccmux(repo, "task", "done", name, "--force")
	}
	if left, err := os.ReadDir(w.Home + "/.worktrees"); err != nil || len(left) > 0 {
		t.Errorf("~/.worktrees should be there and empty: %v, %v", left, err)
	}
}

// A server is in this state for a moment after the last task in it is done.
func TestTasksAreListedUnderAServerWithNoSession(t *testing.T) {
	w, repo := taskWorld(t)
	startTask(w, repo, "last")
	w.Tmux("set-option", "-s", "exit-empty", "off", ";", "kill-session", "-t", "=last:")
	if tasks := listTasks(w); len(tasks) != 1 || !tasks[0].Orphaned {
		t.Errorf("got %+v", tasks)
	}
}
