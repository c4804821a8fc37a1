package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Scripts rely on these fields and their types. More may be added.
func TestJSONKeepsItsFields(t *testing.T) {
	f := scriptedFleet(t)
	f.start("done", "--worktree=cart", "--prompt=hello")
	f.ccmux("task", "start", "issue", "--current", "--detach")
	f.Commit(f.Worktree(f.repo, "merged"), "merged.txt", "work")
	f.Git(f.repo, "merge", "-q", "--no-ff", "-m", "Merge", "merged")

	for _, shape := range []struct{ command, list, texts, numbers, flags, lists string }{
		{"show", "", "id agent state waitingFor pane cwd repo branch conversation prompt", "pid", "done", ""},
		{"spawn --detach", "", "pane cwd branch", "", "", ""},
		{"worktree list", "", "repo name path branch head", "ahead behind staged modified untracked", "main locked", "sessions"},
		{"worktree prune --dry-run", "candidates", "path branch reason", "", "dirty deletesBranch", "ignored"},
		{"worktree prune --dry-run", "skipped", "path branch why", "", "", ""},
		{"task list", "", "name repo branch base path tmuxSession conversation host", "", "orphaned", ""},
		{"flow show", "", "id title status branch path commit conversation", "", "", "parents"},
		{"focus status", "", "goal level current verdict", "done total", "", ""},
	} {
		var answer any
		f.Must(json.Unmarshal([]byte(f.Ccmux(f.Home, append(strings.Fields(shape.command), "--json", "--repo", f.repo)...)), &answer))
		if shape.list != "" {
			answer = answer.(map[string]any)[shape.list]
		}
		if rows, isList := answer.([]any); isList {
			answer = rows[len(rows)-1]
		}
		for kind, fields := range map[string]string{"string": shape.texts, "float64": shape.numbers, "bool": shape.flags, "[]interface {}": shape.lists} {
			for field := range strings.FieldsSeq(fields) {
				f.equal(shape.command+": the type of "+field, fmt.Sprintf("%T", answer.(map[string]any)[field]), kind)
			}
		}
	}
}

func TestRepoLimitsWhichSessionsACommandMeans(t *testing.T) {
	f := scriptedFleet(t)
	blog := f.Repo("blog")
	ours := f.start("done", "--prompt", "in the shop")
	f.refuses(1, "no session matches", "kill", "main", "--repo", blog)
	f.refuses(1, "no session matches", "send", "main", "hello", "--repo", blog)
	f.refuses(0, "No session needs you", "switch", "--next", "--repo", blog)

	theirs := f.start("done", "--prompt", "in the blog", "--cwd", blog)
	f.equal("reply", f.ccmux("last", "main", "--repo", blog), "ECHO: in the blog")
	f.waitRecorded(ours.ID, true)
	f.waitRecorded(theirs.ID, true)
	f.KillServer()
	f.Has(f.ccmux("resurrect", "--forget", "--repo", blog), "Forgot 1 lost session")
	f.equal("the blog's", f.ccmux("resurrect", "--repo", blog), "There is no lost session to bring back.")
	f.Has(f.ccmux("resurrect", "--dry-run", "--repo", f.repo), "Would bring back claude")
}

func TestNoColorLeavesOnlyBoldAndDim(t *testing.T) {
	f := scriptedFleet(t)
	f.start("waiting", "--prompt", "@bash ls")
	f.Configure("picker.theme = 'nord'")
	picker := f.Pane(f.Window("work", f.repo, "env", "NO_COLOR=1", "ccmux", "picker"))
	picker.WaitFor("waiting", "? help")
	styles := regexp.MustCompile(`\x1b\[([0-9;]*)m`).FindAllStringSubmatch(picker.Coloured(), -1)
	for _, style := range styles {
		for code := range strings.SplitSeq(style[1], ";") {
			if !slices.Contains(strings.Fields("0 1 2 4 22 24 39 49"), code) {
				t.Fatalf("style %s is on the screen:\n%q", code, picker.Coloured())
			}
		}
	}
}
