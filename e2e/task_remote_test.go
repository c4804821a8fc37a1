package e2e

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ccmux/internal/proc"
	"ccmux/internal/testenv"
)

// remoteWorld has its agent only on the far side.
func remoteWorld(t *testing.T) (w *testenv.World, repo string, sshd *testenv.SSHD) {
	t.Parallel()
	w = testenv.New(t)
	repo = w.Repo("shop")
	w.Commit(repo, ".gitignore", ".env\nnode_modules/\n")
	w.Origin(repo)
	return w, repo, w.SSHD(func(far *testenv.World) {
		far.ScriptedAgent("claude")
		far.Setenv("SSH_AUTH_SOCK", far.Path("forwarded"))
	})
}

func TestRemoteTaskOutlivesItsLink(t *testing.T) {
	w, repo, sshd := remoteWorld(t)
	far := sshd.Far
	w.Configure(`providers.ssh.host = "devbox"`)
	w.Git(repo, "switch", "-qc", "develop")
	unpushed := w.Commit(repo, "local.txt", "only here\n")

	task := startTask(w, repo, "fix/it's-$(x)", "--remote", "--current", "--yolo")
	launch := far.WaitForLaunches("claude", 1)[0]
	if task.Host != "devbox" || task.Path != far.Home+"/ccmux/shop/fix-it-s-x" || launch.Dir != task.Path ||
		!slices.Equal(launch.Args, []string{"--session-id", task.Conversation, "--dangerously-skip-permissions"}) {
		t.Fatalf("got %+v, started with %q in %s", task, launch.Args, launch.Dir)
	}
	if got := far.Git(task.Path, "log", "-1", "--format=%H%d"); got != unpushed+" (HEAD -> "+task.Name+")" {
		t.Errorf("the clone is at %s", got)
	}
	w.Has(w.Tmux("show-environment", "-t", "="+task.TmuxSession), "CF_WORKTREE_PATH=remote:devbox", "CF_REMOTE_PROVIDER=ssh",
		"CF_REMOTE_HOST=devbox", "CF_REMOTE_NAME=fix-it-s-x", "CF_REMOTE_WORK_DIR="+task.Path, "CF_YOLO_MODE=true")
	screen := task.screen(w)
	screen.WaitFor("scripted agent")
	task.say(w, "before")
	if target, _ := os.Readlink(task.Path + "/.git/ccmux-ssh"); target != far.Path("forwarded") || !slices.Contains(launch.Env, "SSH_AUTH_SOCK="+task.Path+"/.git/ccmux-ssh") {
		t.Errorf("the agent cannot reach a forwarded ssh agent: the link leads to %q", target)
	}

	sshd.Cut()
	t.Log(screen.WaitFor("no link to devbox", "Next try in 2s"))
	wantTaskRefusal(w, repo, "cannot be reached", "done", task.Name, "--force")
	wantTaskRefusal(w, repo, "cannot be reached", "resume", task.Name)
	sshd.Mend()
	screen.WaitGone("no link")
	screen.WaitFor("ECHO: before")

	w.KillServer()
	if !listTasks(w)[0].Orphaned {
		t.Error("with no pane here, it should be orphaned")
	}
	w.Ccmux(w.Home, "task", "resume", task.Name, "--detach")
	screen.WaitFor("ECHO: before")
	task.say(w, "after")
	if launches := far.WaitForLaunches("claude", 1); len(launches) != 1 {
		t.Fatalf("the agent was started again: %+v", launches)
	}

	// The host restarts, and later the agent ends by itself.
	far.KillServer()
	screen.WaitFor("has ended")
	screen.Press("Enter")
	far.WaitForLaunches("claude", 2)
	screen.WaitFor("scripted agent")
	screen.Enter("/exit")
	testenv.Eventually(t, "the agent to end", func() bool { return far.Tmux("list-panes", "-a", "-F", "#{@ccmux-agent}") == "" })
	w.Ccmux(repo, "task", "resume", task.Name, "--detach")
	for _, again := range far.WaitForLaunches("claude", 3)[1:] {
		if !slices.Equal(again.Args, []string{"--resume", task.Conversation, "--dangerously-skip-permissions"}) {
			t.Errorf("it came back with %q", again.Args)
		}
	}

	far.Commit(task.Path, "work.txt", "work\n")
	wantTaskRefusal(w, repo, "1 unpushed commit", "done", task.Name, "--force")
	far.Git(task.Path, "push", "-q")
	screen.WaitFor("scripted agent")
	task.say(w, "@stubborn")
	w.Ccmux(repo, "task", "done", task.Name, "--force")
	if wantTasks(w); testenv.Exists(far.Home+"/ccmux") || hasTmuxSession(w, task.TmuxSession) || far.Try(far.Home, "tmux", "has-session").Code == 0 {
		t.Error("the clone or a tmux session is still there")
	}
	if agent, alive := proc.Find(far.WaitForLaunches("claude", 3)[2].PID); alive && agent.Alive() {
		t.Error("an agent that ignores signals was left running")
	}
}

func TestRemoteTaskIsKeptWhileItHoldsWork(t *testing.T) {
	w, repo, sshd := remoteWorld(t)
	far := sshd.Far
	far.Write(far.Home+"/ccmux/shop/spike/theirs.txt", "someone's\n")
	clone := startTask(w, repo, "spike", "--host", "devbox").Path
	far.WaitForLaunches("claude", 1)
	for _, c := range []struct{ make, refusal, clear string }{
		{"git config status.showUntrackedFiles no; touch new", "uncommitted work (new)", "rm new"},
		{"git update-index --assume-unchanged .gitignore; echo x >>.gitignore", "(.gitignore)", "git update-index --no-assume-unchanged .gitignore"},
		{"git stash -q", "stashed work", "git stash drop -q"},
		{"git switch -qc side; git commit -qm x --allow-empty; git switch -q spike", "1 unpushed commit", "git branch -D side"},
		{"git worktree add -q --detach ~/apart; touch ~/apart/new", "apart/new", "git worktree remove -f ~/apart"},
		{"git init -q node_modules/lib; git -C node_modules/lib commit -qm x --allow-empty", "1 unpushed commit", "rm -rf node_modules/lib/.git; touch node_modules/lib/x"},
		{"mv .git/ccmux-task mark", "not this task's clone", "mv mark .git/ccmux-task"},
		{"touch .env", "ignored .env could not be brought back", "true"},
	} {
		far.Run(clone, "sh", "-ec", c.make)
		wantTaskRefusal(w, repo, c.refusal, "done", "spike", "--force")
		far.Run(clone, "sh", "-ec", c.clear)
	}
	if far.Try(far.Home, "tmux", "has-session").Code != 0 {
		t.Error("a refusal stopped the agent")
	}
	far.Commit(clone, "work.txt", "work\n")
	w.Git(repo, "fetch", "-q", "devbox:"+clone, "spike:spike")
	w.Has(confirmTask(w, repo, "done spike"), "deletes ignored .env FOR GOOD", "Ended spike")
	if testenv.Exists(clone) || far.Read(far.Home+"/ccmux/shop/spike/theirs.txt") == "" {
		t.Error("the wrong directory was deleted")
	}
}

func TestNoTokenReachesTheHost(t *testing.T) {
	w, repo, sshd := remoteWorld(t)
	w.Setenv("GH_TOKEN", "made-up-secret")
	w.Configure(`agents.claude.interactiveArgs = ["--settings", "made-up-secret"]`)
	w.Git(repo, "remote", "set-url", "origin", "https://me:made-up-secret@git.invalid/shop.git") // a protocol that neither world allows

	started := w.Try(repo, "ccmux", "task", "start", "private", "--host", "devbox", "--detach")
	w.Has(started.Stderr, "devbox cannot fetch origin")
	clone := sshd.Far.WaitForLaunches("claude", 1)[0].Dir
	// grep would fail on a temporary file that the host's ccmux renames meanwhile.
	w.Must(filepath.WalkDir(sshd.Far.Home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.Contains(w.Read(path), "made-up-secret") {
			t.Errorf("the token is in %s", path)
		}
		return err
	}))
	if !testenv.Exists(clone + "/.gitignore") {
		t.Error("the files are not there")
	}
	sshd.Cut()
	wantTaskRefusal(w, repo, "`ssh devbox` logs in", "start", "second", "--host", "devbox")
	wantTaskRefusal(w, repo, "is not a host", "start", "second", "--host=-v")
	w.Ccmux(repo, "task", "done", "private", "--forget", "--force")
	if wantTasks(w); !testenv.Exists(clone) {
		t.Error("--forget deleted the clone")
	}
}

func TestRemoteAgentsAreShownAndCounted(t *testing.T) {
	w, repo, sshd := remoteWorld(t)
	task := startTask(w, repo, "far-away", "--host", "devbox")
	task.screen(w).WaitFor("scripted agent")
	task.screen(w).Enter("@bash make deploy")
	w.Session("desk", repo)
	screen := w.Attach("desk", 80, 24)
	wantStatus := func(want string) {
		t.Helper()
		testenv.Eventually(t, "the status "+want, func() bool { return w.Ccmux(w.Home, "status") == want })
	}
	wantStatus("■ 1 waiting")
	if got := listTasks(w)[0].State; got != "waiting" {
		t.Errorf("it is listed as %s", got)
	}
	screen.Enter("ccmux switch --next")
	screen.WaitFor("[far-away]")
	w.Tmux("switch-client", "-t", "=desk:")

	sshd.Stall()
	wantStatus("? 1 unknown")
	w.Tmux("kill-session", "-t", "=far-away:") // from here on the picker has to ask the host itself
	screen.Enter("ccmux")
	screen.WaitForLine("unknown", "far-away", "@devbox")
	sshd.Mend()
	screen.WaitForLine("waiting", "far-away", "@devbox", "make deploy")
	screen.WaitForLine("Sessions 1", "1 waiting")
	sshd.Cut()
	screen.WaitForLine("unknown", "far-away", "cannot be reached")
	sshd.Far.KillServer()
	sshd.Mend()
	screen.WaitForLine("no agent", "far-away")
	wantStatus("")
	w.Must(os.Remove(sshd.Far.BinDir + "/ccmux"))
	screen.WaitForLine("unknown", "far-away", "ccmux is not installed there")
	screen.Press("1")
	screen.WaitFor("[far-away]")
}

func TestRemoteAgentsNotifyAndAreDoneUntilSeen(t *testing.T) {
	w, repo, _ := remoteWorld(t)
	w.Configure(fmt.Sprintf(`notify.command = 'echo "$CCMUX_NOTIFY_TITLE" >>%s'`, w.Path("told")))
	task := startTask(w, repo, "far-away", "--host", "devbox")
	task.screen(w).WaitFor("scripted agent")
	told := ""
	for _, step := range [][2]string{{"@bash make deploy", "is waiting"}, {"y", "has finished"}} {
		task.screen(w).Enter(step[0])
		told += "claude in far-away " + step[1] + "\n"
		testenv.Eventually(t, told, func() bool { return w.Read(w.Path("told")) == told })
	}
	if got := w.Ccmux(repo, "status"); got != "✓ 1 done" {
		t.Errorf("the status is %q", got)
	}
	w.Attach("far-away", 80, 24)
	testenv.Eventually(t, "the flag to clear", func() bool {
		return w.Format("=far-away:", "#{@ccmux-unseen}") == "" && w.Ccmux(repo, "status") == "○ 1 idle"
	})
}

func TestRemoteTaskIsNotSetUpTwice(t *testing.T) {
	w, repo, sshd := remoteWorld(t)
	far := sshd.Far
	w.Commit(repo, "local.txt", "only here\n")
	far.Git(far.Home, "config", "--global", "receive.maxInputSize", "1")
	wantTaskRefusal(w, repo, "send the first commit", "start", "slow", "--current", "--host", "devbox")
	chooser := w.Terminal(80, 24, repo)
	chooser.Enter("ccmux task resume --detach")
	chooser.WaitForLine("slow", "not set up yet")

	far.Git(far.Home, "config", "--global", "--unset", "receive.maxInputSize")
	clone := startTask(w, repo, "slow").Path
	work := far.Commit(clone, "work.txt", "work\n")
	chooser.Press("Enter")
	chooser.WaitFor("already running")
	if got := far.Git(clone, "rev-parse", "HEAD"); got != work {
		t.Errorf("the branch went from %s to %s", work, got)
	}
}

func TestRemoteTasksThatShareADirectoryKeepTheirOwnConversations(t *testing.T) {
	w, repo, sshd := remoteWorld(t)
	var first listedTask
	for i, step := range [][2]string{{"a/task", "--session-id"}, {"a.task", "--session-id"}, {"a/task", "--resume"}} {
		task := startTask(w, repo, step[0], "--host", "devbox")
		first = cmp.Or(first, task)
		if got := sshd.Far.WaitForLaunches("claude", i+1)[i].Args; task.Path != first.Path || !slices.Equal(got, []string{step[1], task.Conversation}) {
			t.Fatalf("%+v was started with %q", task, got)
		}
		task.screen(w).WaitFor("scripted agent")
		task.say(w, "hello "+fmt.Sprint(i))
		w.Ccmux(repo, "task", "done", task.Name, "--force")
	}
}

func TestRemoteTaskFromAPullRequest(t *testing.T) {
	w, _, sshd := remoteWorld(t)
	repo := w.Repo("blog")
	hub := w.GitHub().Origin(repo, "acme/blog")
	pr := hub.Propose(testenv.PR{Number: 7, Head: "dark-mode", Title: "Add a dark mode"}, map[string]string{"dark.css": "x"})
	w.Ccmux(repo, "task", "start", "--from-pr", "7", "--host", "devbox", "--detach")
	launch := sshd.Far.WaitForLaunches("claude", 1)[0]
	w.Has(strings.Join(launch.Args, " "), "Add a dark mode")
	w.Has(sshd.Far.Git(launch.Dir, "log", "-1", "--format=%H%d"), pr.OID, "HEAD -> dark-mode")
	w.Has(w.Try(repo, "ccmux", "task", "gc", "--all").Stderr, "dark-mode runs on devbox, and its PR #7 is open", "`ccmux task done dark-mode`")
	wantTasks(w, "dark-mode")
}

// exeDev follows exe.dev's reference: a lobby with no shell, a destination that is not the
// machine's name, and a first connection that the lobby answers in the machine's place.
const exeDev = `cd %s
[ ! -e down ] || exit 255
case "$*" in
"exe.dev new --name="*" --json")
	name=${3#--name=}
	[ "$name" != over-quota ] || { echo "too many VMs" >&2; exit 1; }
	touch "vms/$name" booting
	[ "$name" != blackout ] || { touch down; exit 255; }
	[ "$name" != ccmux-42 ] || { echo "connection lost" >&2; exit 255; }
	echo '{"vm_name":"'$name'","ssh_dest":"vm+'$name'@vm.exe.xyz","ssh_port":22}' ;;
"exe.dev ls --json")
	echo '{"vms":['"$(ls vms | sed 's/.*/{"vm_name":"&","status":"running","ssh_dest":"vm+&@vm.exe.xyz"}/' | paste -sd,)"']}' ;;
"exe.dev rm "*) rm "vms/$3" ;;
*" vm+"*"@vm.exe.xyz"*)
	if rm booting 2>/dev/null; then echo "Welcome to exe.dev"; else %s; fi ;;
*) exit 255 ;;
esac`

func TestExeDevProvider(t *testing.T) {
	w, repo, sshd := remoteWorld(t)
	w.Write(w.Path("exe/vms/spike"), "")
	w.Script("ssh", fmt.Sprintf(exeDev, w.Path("exe"), sshd.Client))

	wantTaskRefusal(w, repo, "too many VMs", "start", "over-quota", "--remote=exedev")
	task := startTask(w, repo, "spike", "--remote=exedev")
	if wantTasks(w, "spike"); task.Host != "vm+spike-2@vm.exe.xyz" || task.Path != sshd.Far.Home+"/src/shop" {
		t.Fatalf("got %+v", task)
	}
	task.screen(w).WaitFor("scripted agent")
	w.Has(confirmTask(w, repo, "done spike"), "destroys the machine spike-2 at exedev")
	if got := w.Run(w.Path("exe/vms"), "ls"); got != "spike" {
		t.Errorf("the machines left are %q", got)
	}

	// This one is made, but the answer is lost.
	wantTaskRefusal(w, repo, "`ccmux task resume 42` tries again", "start", "42", "--remote=exedev")
	w.Ccmux(repo, "task", "resume", "42", "--detach")
	sshd.Far.WaitForLaunches("claude", 2)
	w.Must(os.Rename(task.Path, task.Path+"-moved"))
	wantTaskRefusal(w, repo, "may have been moved", "done", "42", "--force")
	sshd.Cut()
	wantTaskRefusal(w, repo, "cannot be checked", "done", "42", "--force")
	w.Must(os.Remove(w.Path("exe/vms/ccmux-42")))
	wantTaskRefusal(w, repo, "cannot be checked", "done", "42", "--force")
	w.Has(confirmTask(w, repo, "done 42"), "no longer lists the machine")

	// Of this one nobody can tell whether it was made.
	wantTaskRefusal(w, repo, "tries again", "start", "blackout", "--remote=exedev")
	wantTaskRefusal(w, repo, "never reported the machine blackout", "done", "blackout", "--force")
}

func TestWorkspacesProvider(t *testing.T) {
	w, repo, sshd := remoteWorld(t)
	w.Script("workspaces", `echo "$*" >>`+w.Path("calls"))
	w.Configure(`task.provider = "workspaces"`)
	task := startTask(w, repo, "big-build", "--remote")
	if args := sshd.Far.WaitForLaunches("claude", 1)[0].Args; task.Host != "workspace-big-build" || len(args) != 2 {
		t.Errorf("got %+v, started with %q", task, args)
	}
	w.Ccmux(repo, "task", "done", "big-build", "--force")
	if got := w.Read(w.Path("calls")); got != "create big-build -R shop -y\ndelete big-build\n" {
		t.Errorf("the calls were:\n%s", got)
	}
}
