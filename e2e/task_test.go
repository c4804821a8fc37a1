package e2e

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"ccmux/agent"
	"ccmux/internal/testenv"
)

type listedTask struct {
	Name, Repo, Branch, Base, Path, TmuxSession, Conversation, Host, State string
	Orphaned                                                               bool
}

func taskWorld(t *testing.T) (w *testenv.World, repo string) {
	t.Parallel()
	w = testenv.New(t)
	w.ScriptedAgent("claude")
	return w, w.Repo("shop")
}

func listTasks(w *testenv.World, args ...string) (tasks []listedTask) {
	w.T.Helper()
	w.Must(json.Unmarshal([]byte(w.Ccmux(w.Home, append([]string{"task", "list", "--json"}, args...)...)), &tasks))
	return tasks
}

func wantTasks(w *testenv.World, want ...string) {
	w.T.Helper()
	var names []string
	for _, task := range listTasks(w) {
		names = append(names, task.Name)
	}
	if !slices.Equal(names, want) {
		w.T.Fatalf("the tasks are %q, want %q", names, want)
	}
}

// startTask returns once a local task's agent is ready for a prompt.
func startTask(w *testenv.World, dir, name string, flags ...string) listedTask {
	w.T.Helper()
	w.Ccmux(dir, append([]string{"task", "start", name, "--detach"}, flags...)...)
	return awaitTask(w, dir, name)
}

func awaitTask(w *testenv.World, dir, name string) (found listedTask) {
	w.T.Helper()
	testenv.Eventually(w.T, "the task "+name+" to be ready", func() bool {
		for _, found = range listTasks(w, "--repo", dir) {
			if found.Name == name && slices.Contains([]string{"idle", "done", "remote"}, found.State) {
				return true
			}
		}
		return false
	})
	return found
}

func (l listedTask) screen(w *testenv.World) *testenv.Screen {
	return w.Pane("=" + l.TmuxSession + ":")
}

func (l listedTask) say(w *testenv.World, prompt string) {
	w.T.Helper()
	l.screen(w).Enter(prompt)
	l.screen(w).WaitFor("ECHO: " + prompt)
}

func wantTaskRefusal(w *testenv.World, dir, why string, args ...string) {
	w.T.Helper()
	if got := w.Try(dir, "ccmux", append([]string{"task"}, args...)...); got.Code == 0 || !strings.Contains(got.Stderr, why) {
		w.T.Fatalf("task %q: got %+v, want a refusal with %q", args, got, why)
	}
}

// confirmTask runs a task command in a terminal, agrees, and returns the screen.
func confirmTask(w *testenv.World, dir, command string) string {
	w.T.Helper()
	screen := w.Terminal(120, 30, dir)
	screen.Enter("ccmux task " + command + "; echo exit $?")
	screen.WaitFor("Proceed? [y/N]")
	screen.Enter("y")
	return screen.WaitFor("exit 0")
}

func hasTmuxSession(w *testenv.World, name string) bool {
	return w.Try(w.Home, "tmux", "has-session", "-t", "="+name+":").Code == 0
}

func TestTaskKeepsItsHistoryThroughTheLossOfTmux(t *testing.T) {
	t.Parallel()
	w := testenv.New(t)
	repo := w.Repo("shop")
	model := w.RealClaude(repo)
	task := startTask(w, repo, "issue-42")
	tell := func(prompt string) testenv.Request {
		w.Ccmux(repo, "send", "issue-42", prompt)
		task.screen(w).WaitFor("ECHO: " + prompt)
		testenv.Eventually(t, "the reply to be saved", func() bool { return strings.Contains(w.Try(repo, "ccmux", "last", "issue-42").Stdout, prompt) })
		return model.WaitFor(prompt)
	}
	loseAndResume := func() {
		w.KillServer()
		if !listTasks(w)[0].Orphaned {
			t.Fatal("the task is not listed as orphaned")
		}
		w.Ccmux(w.Home, "task", "resume", "issue-42", "--detach")
		awaitTask(w, repo, "issue-42")
	}
	if got := tell("the password is pelican").Conversation; got != uuid.NewSHA1(uuid.NameSpaceDNS, []byte("shop/issue-42")).String() {
		t.Errorf("the conversation is %s", got)
	}
	loseAndResume()
	w.Has(tell("what was it").Messages, "ECHO: the password is pelican")
	w.Has(w.Tmux("show-environment", "-t", "=issue-42"), "CF_WORKTREE_PATH="+task.Path)

	submitToClaude(task.screen(w), "/clear")
	testenv.Eventually(t, "a new conversation", func() bool { return listTasks(w)[0].Conversation != task.Conversation })
	tell("now it is walrus")
	w.Run(task.Path, "claude", "-p", "--", "a script's question")
	loseAndResume()
	if history := tell("and now").Messages; !strings.Contains(history, "walrus") || strings.Contains(history, "pelican") {
		t.Errorf("it did not resume the conversation from after /clear:\n%.2000s", history)
	}
}

func TestTaskStart(t *testing.T) {
	w, repo := taskWorld(t)
	main := w.Git(repo, "rev-parse", "HEAD")
	w.Git(repo, "switch", "-qc", "develop")
	develop := w.Commit(repo, "d.txt", "d\n")
	w.Configure("worktree.setup = ['touch set-up']")
	w.Setenv("CF_YOLO_MODE", "true") // as inside another task

	task := startTask(w, repo, "team/v1.2")
	want := listedTask{Name: "team/v1.2", Repo: repo, Branch: "team/v1.2", Base: "main", Path: repo + "/.claude/worktrees/team/v1.2",
		TmuxSession: "team--v1--2", Conversation: uuid.NewSHA1(uuid.NameSpaceDNS, []byte("shop/team/v1.2")).String(), State: "idle"}
	if task != want || w.Git(task.Path, "rev-parse", "HEAD") != main || !testenv.Exists(task.Path+"/set-up") {
		t.Errorf("got %+v, want %+v, on main and set up", task, want)
	}
	launch := w.WaitForLaunches("claude", 1)[0]
	for _, env := range []string{strings.Join(launch.Env, "\n"), w.Tmux("show-environment", "-t", "=team--v1--2")} {
		w.Has(env, "CF_WORKTREE_PATH="+want.Path, "CF_BRANCH_NAME=team/v1.2", "CF_GIT_ROOT="+repo, "CF_SESSION_ID="+want.Conversation, "CF_BASE_BRANCH=main")
		if strings.Contains(env, "CF_YOLO_MODE") || len(launch.Args) != 2 {
			t.Errorf("it was not started with --yolo, yet has %q and:\n%s", launch.Args, env)
		}
	}
	w.Has(w.Ccmux(task.Path, "task", "start", "team/v1.2", "--detach"), "already running")

	for name, flag := range map[string]string{"current": "--current", "from": "--from=develop"} {
		if got := startTask(w, repo, name, flag); got.Base != "develop" || w.Git(got.Path, "rev-parse", "HEAD") != develop {
			t.Errorf("%s gave %+v", flag, got)
		}
	}
	auto := []string{w.Ccmux(repo, "task", "start", "--detach"), w.Ccmux(repo, "task", "start", "--detach")}
	if named := regexp.MustCompile(`^Started shop-\d{8}-\d{6}`); !named.MatchString(auto[0]) || !named.MatchString(auto[1]) {
		t.Errorf("two unnamed tasks gave %q", auto)
	}

	wantTaskRefusal(w, repo, "`ccmux task here`", "start", "develop")
	wantTaskRefusal(w, repo, "try two-words", "start", "two words")
	wantTaskRefusal(w, repo, "is not a branch", "start", "x", "--from", "nowhere")
	wantTaskRefusal(w, repo, "name is empty", "start", "")
	wantTaskRefusal(w, repo, "--host HOST", "start", "x", "--remote")
	wantTaskRefusal(w, repo, "exedev, ssh, workspaces", "start", "x", "--remote=cloud")
	wantTaskRefusal(w, repo, "write --remote=exedev", "start", "--remote", "exedev")
	wantTaskRefusal(w, repo, "no task is called", "resume", "x")
	if tasks := listTasks(w); len(tasks) != 5 {
		t.Errorf("a refusal left something behind: %+v", tasks)
	}
	w.Has(w.Ccmux(w.Home, "__complete", "task", "done", ""), "current\t", "team/v1.2\t")
	w.Has(w.Ccmux(repo, "__complete", "task", "start", "--from", ""), "develop\n", "main\n")

	records, _ := filepath.Glob(w.Home + "/.local/state/ccmux/tasks/*.json")
	for _, record := range records {
		w.Write(record, "{")
	}
	wantTaskRefusal(w, repo, "is damaged", "start", "current")
}

func TestNamesakeTasksStayApart(t *testing.T) {
	w, repo := taskWorld(t)
	other := w.Repo("work/shop")
	w.Session("mine", repo)
	w.Session("a--b", w.Home)
	first, dotted, second := startTask(w, repo, "a/b"), startTask(w, repo, "a.b"), startTask(w, other, "a/b")
	if got := []string{first.TmuxSession, dotted.TmuxSession, second.TmuxSession}; !slices.Equal(got, []string{"a--b-2", "a--b-3", "a--b-4"}) || first.Conversation == second.Conversation {
		t.Fatalf("got %q, and the conversations %s and %s", got, first.Conversation, second.Conversation)
	}
	wantTaskRefusal(w, w.Home, "--repo", "resume", "a/b")

	// The id stays the first repository's after its task has ended.
	first.say(w, "hello")
	w.Ccmux(repo, "task", "done", "a/b", "--force")
	w.Ccmux(other, "task", "done", "a/b", "--force")
	if again := startTask(w, other, "a/b"); again.Conversation != second.Conversation {
		t.Errorf("the second repository's conversation became %s", again.Conversation)
	}
	w.Has(w.Ccmux(repo, "task", "start", "a/b", "--detach"), "earlier conversation")

	// After a restart, someone else has the name of its tmux session.
	w.KillServer()
	w.Session(dotted.TmuxSession, w.Home)
	w.Ccmux(repo, "task", "resume", "a.b", "--detach")
	w.Tmux("rename-session", "-t", "="+awaitTask(w, repo, "a.b").TmuxSession+":", "renamed")
	w.Ccmux(repo, "task", "done", "a.b", "--force")
	if got := w.Tmux("list-sessions", "-F", "#{session_name}"); got != dotted.TmuxSession {
		t.Errorf("the tmux sessions left are %q", got)
	}
}

func TestTaskInAFork(t *testing.T) {
	w, repo := taskWorld(t)
	github := w.GitHub()
	github.Origin(repo, "someone/shop")
	upstream := github.Repo("acme/shop")
	w.Git(repo, "remote", "add", "upstream", upstream.URL)
	ahead := w.Commit(repo, "news.txt", "news\n")
	w.Git(repo, "push", "-q", upstream.Dir, "main")
	w.Git(repo, "reset", "-q", "--hard", "HEAD^")

	task := startTask(w, repo, "issue-42")
	if task.Branch != "me/issue-42" || task.TmuxSession != "me--issue-42" || task.Base != "main" || w.Git(task.Path, "rev-parse", "HEAD") != ahead {
		t.Errorf("got %+v", task)
	}
	w.Has(w.Ccmux(repo, "task", "start", "me/issue-42", "--detach"), "already running")
	github.Fail(testenv.Unauthorized)
	w.Ccmux(repo, "config", "set", "task.branchPrefix", "kim/")
	w.Has(w.Ccmux(repo, "task", "start", "kim/typed", "--detach"), "Started typed", "kim--typed")
	w.Has(confirmTask(w, repo, "done issue-42"), "deletes branch me/issue-42")
	if testenv.Exists(filepath.Dir(task.Path)) {
		t.Error("the empty parent folder is still there")
	}
}

func TestTaskFromAPullRequest(t *testing.T) {
	w, repo := taskWorld(t)
	hub := w.GitHub().Origin(repo, "acme/shop")
	hub.Propose(testenv.PR{Number: 7, Head: "dark-mode", Title: "Add a dark mode"}, map[string]string{"dark.css": "x"})
	hub.Propose(testenv.PR{Number: 8, Head: "login"}, map[string]string{"login.js": "x"})
	const linked = "11111111-1111-4111-8111-111111111111"
	w.Write(filepath.Join(w.Home, ".claude/projects", agent.ProjectFolder(repo), linked+".jsonl"),
		`{"type":"pr-link","prNumber":8,"prUrl":"https://github.com/acme/shop/pull/8","prRepository":"acme/shop"}`+"\n")

	w.Ccmux(repo, "task", "start", "--from-pr", "7", "--detach")
	w.Has(strings.Join(w.WaitForLaunches("claude", 1)[0].Args, " "), "--session-id", "Add a dark mode")
	if task := awaitTask(w, repo, "dark-mode"); task.Base != "main" || !testenv.Exists(task.Path+"/dark.css") {
		t.Errorf("got %+v", task)
	}
	w.Has(w.Ccmux(repo, "task", "start", "--from-pr", "7", "--detach"), "already running")
	startTask(w, repo, "mine", "--from-pr", "8")
	if got := w.WaitForLaunches("claude", 2)[1].Args; !slices.Equal(got, []string{"--resume", linked}) {
		t.Errorf("the linked conversation was not resumed: %q", got)
	}
}

func TestWorkspaceTasksLeaveTheirFolderAlone(t *testing.T) {
	w, _ := taskWorld(t)
	dir := w.Path("scratch")
	w.Write(dir+"/notes.txt", "keep\n")
	one, two := startTask(w, dir, "v1.2:hotfix"), startTask(w, dir, "two")
	w.Has(w.Tmux("show-environment", "-t", "=v1--2--hotfix"), "CF_WORKSPACE_MODE=1", "CF_WORKTREE_PATH="+dir)
	one.say(w, "first")
	two.say(w, "second")
	w.KillServer()
	w.Ccmux(w.Home, "task", "resume", one.Name, "--detach")
	if got := w.WaitForLaunches("claude", 3)[2].Args; !slices.Equal(got, []string{"--resume", one.Conversation}) {
		t.Errorf("it took up another's conversation: %q", got)
	}
	wantTaskRefusal(w, dir, "not in a git repository", "start", "x", "--current")
	wantTaskRefusal(w, dir, "confirmation", "done", "two")
	w.Has(confirmTask(w, dir, "done "+one.Name), "leaves "+dir+" as it is", "Ended")
	w.Ccmux(dir, "task", "done", "two", "--force")
	if wantTasks(w); w.Read(dir+"/notes.txt") != "keep\n" || hasTmuxSession(w, one.TmuxSession) {
		t.Error("the folder was touched, or the tmux session is still there")
	}
}

func TestTaskHere(t *testing.T) {
	w, repo := taskWorld(t)
	w.Git(repo, "switch", "-qc", "feature-x")
	id := uuid.NewSHA1(uuid.NameSpaceDNS, []byte("shop/feature-x")).String()
	screen := w.Terminal(80, 24, repo)
	for i, flag := range []string{"--session-id", "--resume"} {
		screen.Enter("ccmux task here -- --model opus; echo " + flag + " exit $?")
		if got := w.WaitForLaunches("claude", i+1)[i]; !slices.Equal(got.Args, []string{flag, id, "--model", "opus"}) || got.Dir != repo {
			t.Errorf("got %q in %s", got.Args, got.Dir)
		}
		screen.Enter("hello " + flag)
		screen.WaitFor("ECHO: hello " + flag)
		screen.Enter("/exit")
		screen.WaitFor(flag + " exit 0")
	}
	wantTasks(w)
	w.Git(repo, "switch", "-q", "--detach")
	wantTaskRefusal(w, repo, "no branch is checked out", "here")
}

func TestOrphanedTasksInThePickers(t *testing.T) {
	w, repo := taskWorld(t)
	lost := startTask(w, repo, "lost", "--yolo")
	lost.say(w, "hello")
	startTask(w, repo, "other")
	w.WaitForLaunches("claude", 2) // it is idle a moment before it logs its start
	w.KillServer()

	screen := w.Terminal(80, 24, w.Home)
	screen.Enter("ccmux task resume")
	t.Log(screen.WaitForLine("orphaned", "other"))
	screen.Press("Down", "Enter")
	screen.WaitFor("scripted agent", "[other]")

	w.Tmux("new-window", "-t", "=other:", "ccmux")
	t.Log(screen.WaitForLine("orphaned", "lost"))
	screen.Press("G", "x")
	screen.WaitFor("Enter resumes this task")
	screen.Press("Enter")
	screen.WaitFor("scripted agent", "[lost]")
	if got := w.WaitForLaunches("claude", 4)[3].Args; !slices.Equal(got, []string{"--resume", lost.Conversation, "--dangerously-skip-permissions"}) {
		t.Errorf("it came back with %q", got)
	}
}
