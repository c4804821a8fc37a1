package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"ccmux/internal/testenv"
)

// storedWorld is the home folder of someone who used the first release, and has just updated.
type storedWorld struct {
	*testenv.World
	repo, cart string
	fill       *strings.Replacer
}

func newStoredWorld(t *testing.T) storedWorld {
	t.Parallel()
	w := storedWorld{World: testenv.New(t)}
	w.repo = w.Home + "/shop"
	w.cart = w.repo + "/.claude/worktrees/cart"
	// How a file's name is derived is part of its format, so it is spelled out here.
	digest := func(s string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(s)))[:16] }
	w.fill = strings.NewReplacer("{root}", w.Root, "{cart}", digest(w.repo+"/.git\x00cart"), "{far}", digest(w.repo+"/.git\x00far"),
		"{socket}", digest(w.Path(fmt.Sprint("tmux-", os.Getuid()), "default")))
	files := txtar.Parse([]byte(w.fill.Replace(w.Read("testdata/stored/format1.txtar")))).Files
	history := files[len(files)-1]
	w.Write(w.Path(history.Name), string(history.Data))
	w.Git(w.Home, "init", "--quiet", w.repo)
	w.Run(w.repo, "sh", "-c", "git fast-import --quiet <"+w.Path(history.Name))
	w.Git(w.repo, "reset", "--quiet", "--hard")
	w.Git(w.repo, "worktree", "add", "--quiet", w.cart, "cart")
	for _, file := range files[:len(files)-1] {
		if filepath.Base(file.Name) == "ccmux-task" { // an archive ends every file in a newline
			file.Data = file.Data[:len(file.Data)-1]
		}
		w.Write(filepath.Join(w.Home, file.Name), string(file.Data))
	}
	w.ScriptedAgent("claude")
	w.Script("ssh", "exit 255")
	w.Session("work", w.Home)
	return w
}

func (w storedWorld) says(dir, args string, parts ...string) {
	w.T.Helper()
	result := w.Try(dir, "ccmux", strings.Fields(args)...)
	if result.Code != 0 || strings.Contains(result.Stderr, w.Home) {
		w.T.Fatalf("%s: %+v", args, result)
	}
	w.Has(result.Stdout, parts...)
}

func TestFirstReleasesSettingsTasksAndPlansOpenWhole(t *testing.T) {
	w := newStoredWorld(t)
	for key, value := range map[string]string{"worktree.undoDays": "36500", "worktree.disposable": "build", "providers.ssh.host": "devbox",
		"agents.claude.model": "opus", "worktree.branchPrefix": "round/", "tests.commands": "true"} {
		w.says(w.repo, "config get "+key, value)
	}
	w.says(w.repo, "trust", "Already trusted")
	w.says(w.Home, "worktree list", "main", "cart")
	if refused := w.Try(w.repo, "ccmux", "spawn", "--detach", "--worktree", "pr-7"); !strings.Contains(refused.Stderr, "#7 comes from a fork") {
		t.Errorf("a fork's branch was forgotten: %+v", refused)
	}

	const conversation = "c869b534-ad54-5cd0-a817-0289e2fc280d"
	tasks := listTasks(w.World)
	for i := range tasks {
		tasks[i].State, tasks[i].Orphaned = "", false // neither is stored
	}
	if want := []listedTask{
		{Name: "cart", Repo: w.repo, Branch: "cart", Base: "main", Path: w.cart, TmuxSession: "cart", Conversation: conversation},
		{Name: "far", Repo: w.repo, Branch: "far", Base: "main", Path: "/home/me/ccmux/shop/ccmux-far", TmuxSession: "far", Conversation: "11c3fc1a-ca37-5ad6-a43c-b0fa960ed162", Host: "devbox"},
	}; !slices.Equal(tasks, want) {
		t.Errorf("the tasks are\n%+v, want\n%+v", tasks, want)
	}
	w.says(w.repo, "resurrect --dry-run", "Would bring back", "cart")
	w.says(w.repo, "task resume cart --detach")
	w.Has(strings.Join(w.WaitForLaunches("claude", 1)[0].Args, " "), conversation, "--dangerously-skip-permissions")

	w.Write(w.cart+"/route.txt", "")
	w.Write(w.cart+"/docs.txt", "")
	w.says(w.cart, "focus status", "Ship the export endpoint", "Task 2: Document it", "CHANGES", "docs.txt is a stub")
	w.Write(w.Path("event"), fmt.Sprintf(`{"hook_event_name":"UserPromptSubmit","session_id":"new","cwd":%q}`, w.cart))
	w.Has(w.Run(w.cart, "sh", "-c", "ccmux hook claude <"+w.Path("event")), "the docs are a stub")
	w.says(w.repo, "focus uninstall")
	if settings := w.Home + "/.claude/settings.json"; testenv.Exists(settings) {
		t.Errorf("the settings that focus install made are left: %s", w.Read(settings))
	}
}

func TestEverySettingOfTheFirstReleaseIsStillRead(t *testing.T) {
	t.Parallel()
	w := testenv.New(t)
	const later = "fromALaterRelease = 1\n"
	settings := w.Read("testdata/stored/settings1.toml")
	w.Configure(later + settings)
	w.Ccmux(w.Home, "config", "set", "--global", "defaultAgent", "codex")
	shown := w.Try(w.Home, "ccmux", "config", "show-effective")
	if strings.Count(shown.Stdout, "config.toml\n") != strings.Count(settings, " = ") || strings.Count(shown.Stderr, "\n") != 1 || !strings.Contains(shown.Stderr, "fromALaterRelease") {
		t.Errorf("got %+v", shown)
	}
	w.Has(w.Read(w.Home+"/.config/ccmux/config.toml"), later)
}

func TestFirstReleasesGraphAndRemovedWorktreesOpenWhole(t *testing.T) {
	w := newStoredWorld(t)
	w.says(w.repo, "worktree restore", "old", "flow-n3", "1 staged, 1 modified, 2 untracked")
	w.says(w.repo, "worktree restore old")
	old := w.Home + "/shop-trees/old"
	link, _ := os.Readlink(old + "/link")
	got := []string{w.Git(old, "log", "-1", "--format=%s%d"), w.Git(old, "status", "--porcelain", "--ignored"), w.Git(old, "show", ":cart.go"), w.Read(old + "/cart.go"),
		w.Read(old + "/.env"), link, w.Run(old, "sh", "-c", "./run.sh && ls -d empty"), w.Git(old, "config", "branch.old.description")}
	if want := []string{"Change old.go (HEAD -> old)", "MM cart.go\n?? link\n?? run.sh\n!! .env", "staged", "staged\nunstaged\n",
		"KEY=made-up\n", "cart.go", "empty", "the old cart"}; !slices.Equal(got, want) {
		t.Errorf("the worktree came back as\n%q, want\n%q", got, want)
	}

	graph := flowWorld{w.World, w.repo}
	graph.flow("undo")
	var nodes []string
	for _, n := range graph.nodes() {
		nodes = append(nodes, fmt.Sprint(n.ID, n.Parents, n.Branch, " ", n.Leaf, n.Size, strings.TrimPrefix(n.Path, w.repo)))
	}
	if want := []string{"n1[]main false {1 1}", "n2[n1]main true {0 0}", "n3[n1]round/n3 true {0 0}/.claude/worktrees/flow-n3"}; !slices.Equal(nodes, want) {
		t.Errorf("the graph is\n%q, want\n%q", nodes, want)
	}
	w.says(w.repo, "flow show n1", "add the cart", w.Git(w.repo, "rev-parse", "--short", "main^1"), "No job ran")
}

func TestNewerOrDamagedStateIsNamedAndLeftAlone(t *testing.T) {
	w := newStoredWorld(t)
	const own, repos = ".local/state/ccmux/", "shop/.git/ccmux/"
	w.Pane(w.Window("work", w.repo, "env", "claude")).WaitFor("scripted agent")
	for file, commands := range map[string][]string{
		own + "tasks/{cart}.json":                        {"task list", "task start cart --detach"},
		own + "seen/{socket}.json":                       {"show", "resurrect"},
		own + "repos.json":                               {"spawn --detach --worktree new"},
		own + "focus-install.json":                       {"focus install", "focus uninstall"},
		repos + "trust.json":                             {"trust", "trust --revoke"},
		repos + "forks.json":                             {"spawn --detach --worktree new"},
		repos + "flow/graph.json":                        {"flow show", "flow init", "flow sibling n2"},
		repos + "move.json":                              {"worktree list", "spawn --detach --worktree new --with-changes"},
		repos + "undo/4952661997-hdjeesk/record.json":    {"worktree restore old"},
		repos + "undo/4952661997-hdjeesk.pending":        {"worktree list", "worktree restore old"},
		"shop/.git/worktrees/cart/ccmux/focus/plan.json": {"focus status", "focus check", "focus archive"},
	} {
		path := filepath.Join(w.Home, w.fill.Replace(file))
		was := w.Read(path)
		for why, content := range map[string]string{"newer ccmux": `{"version":2,"data":"of another shape"}`, "damaged": was[:len(was)/2]} {
			w.Write(path, content)
			for _, args := range commands {
				result := w.Try(w.cart, "ccmux", strings.Fields(args)...)
				if !strings.Contains(result.Stderr, filepath.Base(path)) || !strings.Contains(result.Stderr, why) || !testenv.Exists(path) || w.Read(path) != content {
					t.Errorf("%s, with %s %s: %+v, and it holds %q", args, why, file, result, w.Read(path))
				}
			}
		}
		if w.Write(path, was); was == "" {
			w.Must(os.Remove(path))
		}
	}
}
