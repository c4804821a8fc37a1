package e2e

import (
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"ccmux/internal/proc"
	"ccmux/internal/testenv"
)

// diskWorld is a repository with a plan, where ccmux can be given less room than it needs.
type diskWorld struct {
	*testenv.World
	repo, prlimit string
}

func newDiskWorld(t *testing.T) diskWorld {
	t.Parallel()
	w := diskWorld{World: testenv.New(t), prlimit: testenv.Need(t, "prlimit")}
	w.repo = w.Repo("shop")
	w.ScriptedAgent("claude")
	w.Session("work", w.repo)
	// Git has room, so that ccmux gets as far as its own writes.
	w.Script("git", "ulimit -S -f unlimited; exec "+testenv.Need(t, "git")+` "$@"`)
	return w
}

// limited is a command line for ccmux, under which no file can grow beyond a size.
func (w diskWorld) limited(room int, args string) string {
	return fmt.Sprintf("%s --fsize=%d:unlimited ccmux %s", w.prlimit, room, args)
}

func (w diskWorld) withRoom(room int, args string) testenv.Result {
	return w.Try(w.repo, "sh", "-c", w.limited(room, args))
}

// files maps what is in the home and temporary folders to its content, without locks and git's own bookkeeping.
func (w diskWorld) files() map[string]string {
	files, skipped := map[string]string{}, regexp.MustCompile(`lock$|/\.git/(objects/|logs/|index|COMMIT_EDITMSG|ORIG_HEAD|packed-refs)|/seen/.*json$|/nudge/`)
	for _, top := range []string{w.Home, w.Path("tmp")} {
		w.Must(filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !skipped.MatchString(path) {
				files[path] = w.Read(path)
			}
			return nil
		}))
	}
	return files
}

// squeeze gives a command more and more room, so that it fails within each of its
// writes in turn, and then succeeds. A failure may change only the files that match
// whole, and must leave each of those as the success does.
func (w diskWorld) squeeze(args, whole string) {
	w.T.Helper()
	before, early := w.files(), map[string]string{}
	for room := 0; ; room += room/3 + 20 {
		result := w.withRoom(room, args)
		if result.Code == 0 && room > 0 {
			break
		} else if result.Code != 1 || !strings.Contains(result.Stderr, "file too large") || room > 1<<16 {
			w.T.Fatalf("%s, with room for %d bytes: %+v", args, room, result)
		}
		now := w.files()
		paths := maps.Clone(now)
		maps.Copy(paths, before)
		for path := range paths {
			was, existed := before[path]
			if is, exists := now[path]; is == was && exists == existed {
				continue
			}
			if first, seen := early[path]; whole == "" || !regexp.MustCompile(whole).MatchString(path) || seen && first != now[path] {
				w.T.Fatalf("%s, with room for %d bytes, said %s and left in %s: %q", args, room, result.Stderr, path, now[path])
			}
			early[path] = now[path]
		}
	}
	for path, content := range early {
		if w.Read(path) != content {
			w.T.Errorf("%s left half of %s: %q", args, path, content)
		}
	}
}

func TestFullDiskLeavesSettingsWhole(t *testing.T) {
	w := newDiskWorld(t)
	w.Configure("# mine\n[agents.claude]\nmodel = \"opus\"\n")
	w.squeeze("config set --global agents.claude.model sonnet", "")
	w.squeeze("config set terminal.multitab true", "")
	for _, command := range []string{"make", "make check"} {
		w.Write(w.repo+"/.ccmux.toml", fmt.Sprintf("[tests]\ncommands = [%q]\n", command))
		w.squeeze("trust", "")
	}
	w.Has(w.Ccmux(w.repo, "config", "show-effective"), "sonnet", "make check")

	const mine = "{\n  \"model\": \"opus\",\n  \"env\": {\"EDITOR\": \"an editor with a rather long name\"}\n}\n"
	w.Write(w.Home+"/.claude/settings.json", mine)
	w.squeeze("setup --agent claude", "")
	w.squeeze("focus install", `/settings\.json$|\.md$`)
	w.squeeze("setup --agent claude --uninstall", "")
	w.squeeze("focus uninstall", `/settings\.json$|\.md$`)
	if left, _ := filepath.Glob(w.Home + "/.claude/*/focus"); w.Read(w.Home+"/.claude/settings.json") != mine || len(left) > 0 {
		t.Errorf("left %q, and the settings %s", left, w.Read(w.Home+"/.claude/settings.json"))
	}
}

const whatAWorktreeNeeds = `/repos\.json$|/info/exclude$`

func TestFullDiskStartsNoHalfOfAnAgent(t *testing.T) {
	w := newDiskWorld(t)
	w.Ccmux(w.Repo("other"), "spawn", "--detach", "--worktree", "first")
	w.WaitForLaunches("claude", 1)
	testenv.Eventually(t, "it to settle", func() bool { return strings.Contains(w.Ccmux(w.repo, "show"), "idle") })
	w.squeeze("spawn --detach --worktree cart --prompt hello", whatAWorktreeNeeds)
	w.WaitForLaunches("claude", 2)
	w.Has(w.Ccmux(w.Home, "worktree", "list"), "first", "cart")
}

func TestFullDiskStartsNoHalfOfATask(t *testing.T) {
	w := newDiskWorld(t)
	w.Configure("[worktree]\nsetup = [\"touch set-up\"]\n")
	w.squeeze("task start cart --detach", whatAWorktreeNeeds)
	if task := awaitTask(w.World, w.repo, "cart"); !testenv.Exists(task.Path + "/set-up") {
		t.Error("the retry skipped the set-up")
	}
}

func TestFullDiskLeavesTheFlowGraphWhole(t *testing.T) {
	d := newDiskWorld(t)
	w := flowWorld{d.World, d.repo}
	d.squeeze("flow init", `/refs/ccmux/`)
	w.Write(w.repo+"/cart.go", "package cart\n")
	d.squeeze("flow next n1 -m 'add the cart'", `/refs/|\.log$`)
	w.node("n1")
	d.squeeze("flow sibling n2", whatAWorktreeNeeds)
	d.squeeze("flow init --force", `/refs/ccmux/`)
}

func TestFullDiskLeavesFocusRecordWhole(t *testing.T) {
	w := newDiskWorld(t)
	w.Write(w.repo+"/.focus/plan.md", exportPlan)
	w.Write(w.repo+"/route.txt", "")
	w.Write(w.repo+"/docs.txt", "")
	w.Script("claude", "ulimit -S -f unlimited; cat >/dev/null; "+fmt.Sprintf(`printf '%%s\n' '{"type":"result","result":%q}'`, allMet))
	exclude := w.repo + "/.git/info/exclude"
	w.Write(exclude, "*.log\n")
	if result := w.withRoom(len("*.log\n/.focus"), "focus handoff"); result.Code != 1 || w.Read(exclude) != "*.log\n" {
		t.Errorf("%+v left half a pattern: %q", result, w.Read(exclude))
	}
	w.squeeze("focus check", `/info/exclude$`)
	w.squeeze("focus evaluate", `/evaluating$`)
	w.squeeze("focus handoff --note first", "")
	w.squeeze("focus handoff --note second", "")
	w.squeeze("focus archive", "")
}

func TestLookingWorksOnAFullDisk(t *testing.T) {
	w := newDiskWorld(t)
	origin := w.GitHub().Origin(w.repo, "acme/shop")
	w.FlowGraph(w.repo, 2)
	graph := w.repo + "/.git/ccmux/flow/graph.json"
	w.Write(graph, strings.Replace(w.Read(graph), `"job":{`, `"job":{"runner":{"pid":1,"start":987654321},`, 1)) // a job that was killed
	cart := startTask(w.World, w.repo, "cart")
	w.WaitForLaunches("claude", 1)
	w.Commit(cart.Path, "cart.go", "package cart\n")
	origin.PushPR(cart.Path, testenv.PR{Number: 7, Head: "cart"})
	w.Write(w.repo+"/.focus/plan.md", exportPlan)
	record := (&fleet{World: w.World}).record
	// The task's launcher has room, and would keep the record of sessions. Agents started by hand have none.
	launcher, _ := strconv.Atoi(w.Format("="+cart.TmuxSession+":", "#{pane_pid}"))
	w.KillServer()
	testenv.Eventually(t, "the launcher to end", func() bool { _, alive := proc.Find(launcher); return !alive })
	w.Session("work", w.repo, "env", "claude")
	w.Window("work", cart.Path, "env", "claude")
	w.WaitForLaunches("claude", 3) // that is the last file that each writes
	w.Script("git", "exec "+testenv.Need(t, "git")+` "$@"`)
	before, seen := w.files(), record()

	for args, says := range map[string]string{
		"show": "cart", "show --json": "idle", "status": "2", "task list": "cart", "worktree list": "cart", "worktree prune --dry-run": "", "worktree restore": "",
		"flow show": "n1", "focus status": "export endpoint", "config show-effective": "worktree.dir", "resurrect --dry-run": "Would bring back", "setup --status": "laude",
	} {
		if result := w.withRoom(0, args); result.Code != 0 || !strings.Contains(result.Stdout, says) {
			t.Errorf("%s: %+v", args, result)
		}
	}
	w.Has(w.withRoom(0, "show").Stderr, "seen", "file too large")
	for event, says := range map[string]string{"UserPromptSubmit": "export endpoint", "Stop": "Task 2"} {
		w.Write(w.Path("event"), fmt.Sprintf(`{"hook_event_name":%q,"session_id":"one","cwd":%q}`, event, w.repo))
		if result := w.withRoom(0, "hook claude <"+w.Path("event")); result.Code != 0 || !strings.Contains(result.Stdout, says) {
			t.Errorf("the hook at %s: %+v", event, result)
		}
	}
	picker := w.Pane(w.Window("work", w.repo, "sh", "-c", w.limited(0, "picker")))
	picker.WaitFor("cart", "#7")
	for path, content := range w.files() {
		if content != before[path] || strings.Contains(path, ".cache") {
			t.Errorf("%s now holds %q", path, content)
		}
	}
	if record() != seen {
		t.Errorf("the record of sessions became %s", record())
	}
}
