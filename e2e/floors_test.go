package e2e

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// floors lists the packages from the top down. Each may import only those after it.
var floors = []string{
	"cmd/ccmux",
	"picker", "panels", "panels/ui",
	"workflow/task", "workflow/flow", "workflow/land", "workflow/focus",
	"prune",
	"agent/spawn", "agent/job", "agent/session", "agent",
	"worktree",
	"tmuxctl",
	"internal/github", "internal/ssh", "internal/git", "internal/proc",
	"internal/config", "internal/store", "internal/text",
}

// imports maps each package in the binary, libraries included, to what it imports.
func imports(t *testing.T) map[string][]string {
	t.Helper()
	out, err := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "ccmux/cmd/ccmux").Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		names := strings.Fields(line)
		packages[names[0]] = names[1:]
	}
	return packages
}

func TestPackagesImportOnlyLowerFloors(t *testing.T) {
	t.Parallel()
	for path, imported := range imports(t) {
		name, ours := strings.CutPrefix(path, "ccmux/")
		if !ours {
			continue
		}
		floor := slices.Index(floors, name)
		if floor < 0 {
			t.Errorf("%s is in the binary but has no floor", name)
		}
		draws := name == "picker" || strings.HasPrefix(name, "panels")
		for _, other := range imported {
			if below, ours := strings.CutPrefix(other, "ccmux/"); ours && slices.Index(floors, below) <= floor {
				t.Errorf("%s imports %s, which is not below it", name, below)
			}
			if !draws && (strings.Contains(other, "rivo/tview") || strings.Contains(other, "gdamore/tcell")) {
				t.Errorf("%s imports %s, which only the screens may", name, other)
			}
			if name != "internal/github" && strings.Contains(other, "cli/go-gh") {
				t.Errorf("%s imports %s, which only internal/github may", name, other)
			}
		}
	}
}

// The binary runs as a hook on every tool call, so it cannot afford these.
func TestNothingSlowToStartIsLinked(t *testing.T) {
	t.Parallel()
	for path := range imports(t) {
		if path == "testing" || strings.Contains(path, "chroma") || strings.Contains(path, "go-git") {
			t.Errorf("the binary links %s", path)
		}
	}
}
