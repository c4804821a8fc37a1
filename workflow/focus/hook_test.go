package focus

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ccmux/agent"
	"ccmux/internal/git"
	"ccmux/internal/testenv"
)

// talk sends one conversation's events to each of the hooks, and returns all that they print.
type talk struct {
	*testenv.World
	dir, id string
	hooks   []string
	sent    int
}

func talkIn(w *testenv.World, c git.Checkout, id string) *talk {
	return &talk{World: w, dir: c.Path, id: id, hooks: []string{"claude"}}
}

func (k *talk) send(event agent.Event) string {
	k.T.Helper()
	k.sent++
	event.Cwd, event.Conversation, event.PromptID = k.dir, k.id, fmt.Sprint(k.sent)
	var out strings.Builder
	slices.Reverse(k.hooks)
	for _, hook := range k.hooks {
		k.Must(Hook(event, []string{"ccmux", "hook", hook}, &out))
	}
	if out.Len() > 0 && !json.Valid([]byte(out.String())) {
		k.T.Fatalf("not one JSON answer: %s", &out)
	}
	return out.String()
}

func (k *talk) prompt() string { return k.send(agent.Event{Name: "UserPromptSubmit"}) }
func (k *talk) stop() string   { return k.send(agent.Event{Name: "Stop"}) }
func (k *talk) call() string   { return k.send(agent.Event{Name: "PostToolUse", Tool: "Edit"}) }
func (k *talk) start(source string) {
	k.send(agent.Event{Name: "SessionStart", Source: source})
}

func says(t *testing.T, said string, budget int, texts ...string) {
	t.Helper()
	if len(said) > budget {
		t.Errorf("%d bytes, over the budget of %d: %s", len(said), budget, said)
	}
	for _, want := range texts {
		if !strings.Contains(said, want) {
			t.Errorf("want %q in: %s", want, said)
		}
	}
}

func TestInjectionsKeepTheirBudgetsOnHugeFiles(t *testing.T) {
	w, c := planned(t)
	long := strings.Repeat("very 長い ", 200) + "\n"
	w.Write(pathIn(c, PlanFile), strings.ReplaceAll(manyTasks(400), `"`, ""))
	w.Write(pathIn(c, memoryFile), "## Principles\n- first principle\n"+strings.Repeat("- "+long, 1000)+"## Open items\n- [x] closed\n- [ ] first open\n"+strings.Repeat("- [ ] "+long, 1000))
	w.Write(pathIn(c, journalFile(c)), strings.Repeat(long, 1000)+"```\nnewest entry\n")
	_, err := Handoff{Next: "go on " + long, Notes: slices.Repeat([]string{long}, 5)}.Write(c)
	w.Must(err)
	k := talkIn(w, c, "one")
	k.hooks = append(k.hooks, "plugin")

	says(t, k.prompt(), 3500, "go on", "first principle", "first open", "newest entry", "0/400 tasks done, now Task 1", " more")
	says(t, k.prompt(), 200, "0/400")
	for call := 1; call <= 45; call++ {
		says(t, k.send(agent.Event{Name: "PostToolUse", Tool: "Read"})+k.send(agent.Event{Name: "PostToolUse", Tool: "Bash", Subagent: "a"}), 0)
		said := k.call()
		says(t, said, 800)
		if strings.Contains(said, "Focus goal") != (call%5 == 0) || strings.Contains(said, "/focus:handoff") != (call == 40) {
			t.Errorf("call %d got %q", call, said)
		}
	}
	says(t, k.stop(), 1000, `"decision":"block"`, "Task 5", "395 more", "approved")
	for _, source := range []string{"compact", "clear"} {
		k.start(source)
		says(t, k.prompt(), 3500, "first principle", "first open", "newest entry")
		says(t, k.prompt(), 200)
	}
	k.start("compact")
	says(t, k.call(), 3500, "first principle")
	says(t, k.prompt(), 200)
	if testenv.Exists(pathIn(c, "ran")) {
		t.Error("a hook ran a Verify command")
	}
}

func TestTheStopCheckNeverLoops(t *testing.T) {
	w, c := planned(t)
	k := talkIn(w, c, "one")
	says(t, k.stop(), 1000, "1 of 2 tasks not done", "Task 2")
	k.call()
	says(t, k.send(agent.Event{Name: "Stop", Continued: true}), 0)
	w.Write(pathIn(c, PlanFile), swap("[ ]", "[x]"))
	says(t, k.stop(), 1000, "ccmux focus evaluate")
	k.prompt()
	says(t, k.stop(), 0)
	passNow(w, c)
	k.call()
	says(t, k.stop(), 0)
	w.Write(pathIn(c, "late.go"), "")
	k.call()
	says(t, k.stop(), 1000, "STALE")
}

func TestAHandoffGoesOnceToAFreshConversation(t *testing.T) {
	w, c := planned(t)
	writer := talkIn(w, c, "writer")
	writer.call()
	_, err := Handoff{Next: "rename the\n## handler", Notes: []string{"gzip broke"}}.Write(c)
	w.Must(err)
	says(t, writer.stop(), 0)
	_, err = Handoff{}.Write(c) // as the picker does
	w.Must(err)
	fork := talkIn(w, c, "fork")
	fork.start("fork")
	old := writer.prompt() + fork.prompt()
	writer.start("compact")
	old += writer.prompt()
	says(t, talkIn(w, c, "fresh").prompt(), 3500, "Exact next action:** rename the ## handler", "gzip broke")
	if old += talkIn(w, c, "later").prompt(); strings.Contains(old, "rename") {
		t.Errorf("another conversation got the handoff: %s", old)
	}
	if status := w.Git(c.Path, "status", "--porcelain"); status != "" {
		t.Errorf("left uncommitted: %s", status)
	}
	_, err = Handoff{}.Write(c)
	w.Must(err)
	says(t, talkIn(w, c, "next").prompt(), 3500, "Carry out Task 2")
}

func TestHooksAreSilentWhereFocusIsNotWanted(t *testing.T) {
	w, c := planned(t)
	nested := filepath.Join(c.Path, ".claude/worktrees/inner")
	w.Git(c.Path, "worktree", "add", "-q", nested)
	for _, dir := range []string{c.Repo.Main, nested, w.Home, w.Path("gone")} {
		k := talkIn(w, git.Checkout{Path: dir}, "one")
		says(t, k.prompt()+k.call()+k.stop(), 0)
	}
	command, err := agent.HookCommand("claude")
	w.Must(err)
	_, err = agent.HookFile{Path: hookFile().Path}.Set([]agent.Hook{{Event: "Stop", Command: command}})
	w.Must(err)
	w.Must(os.Mkdir(pathIn(c, "api"), 0o755))
	k := talkIn(w, git.Checkout{Path: pathIn(c, "api")}, "one")
	says(t, k.prompt(), 0)
	_, err = Install()
	w.Must(err)
	says(t, k.prompt(), 3500, "Ship the export endpoint")
}

func TestThePluginHearsTheSameEvents(t *testing.T) {
	t.Parallel()
	var file struct {
		Hooks map[string][]struct{ Matcher string }
	}
	raw, _ := os.ReadFile("plugin/hooks/hooks.json")
	if err := json.Unmarshal(raw, &file); err != nil || len(file.Hooks) != len(events()) {
		t.Fatalf("%v: %+v", err, file)
	}
	for _, hook := range events() {
		if groups := file.Hooks[hook.Event]; len(groups) != 1 || groups[0].Matcher != hook.Matcher {
			t.Errorf("%s: %+v", hook.Event, groups)
		}
	}
}

func TestTheSkillsSamplePlanIsReady(t *testing.T) {
	t.Parallel()
	skill, _ := plugin.ReadFile("plugin/skills/focus/SKILL.md")
	_, sample, _ := strings.Cut(string(skill), "```markdown\n")
	sample, _, _ = strings.Cut(sample, "```")
	if err := ParsePlan(sample).Err(); err != nil {
		t.Error(err)
	}
}
