package e2e

import (
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

func TestWorktreeMergeHonoursFocusAndOffersTheRemoval(t *testing.T) {
	t.Parallel()
	w := testenv.New(t)
	repo := w.Repo("shop")
	cart := w.Worktree(repo, "cart")
	w.Commit(cart, "cart.js", "cart\n")
	w.Write(cart+"/.focus/plan.md", "# Plan\n\n**Goal:** Add the cart\n**Level:** SMALL\n")
	for says, args := range map[string][]string{
		"has not been evaluated": {"cart"},
		"no worktree called":     {"carts"},
		"itself the base":        {},
		"do not go together":     {"cart", "--squash", "--rebase"},
	} {
		if r := w.Try(repo, "ccmux", append([]string{"worktree", "merge"}, args...)...); r.Code == 0 || !strings.Contains(r.Stderr, says) {
			t.Errorf("%v: got %+v, want %q", args, r, says)
		}
	}
	if testenv.Exists(repo+"/cart.js") || !testenv.Exists(cart+"/.focus/plan.md") {
		t.Fatal("a refusal merged the branch, or archived its plan")
	}

	user := w.Terminal(80, 24, cart)
	user.Enter("ccmux worktree merge --squash --unevaluated")
	user.WaitFor("Archived its plan", "Squashed cart into main", "Proceed? [y/N]")
	user.Enter("y")
	user.WaitFor("Removed", "directory has gone")
	if files := w.Git(repo, "ls-files"); !strings.Contains(files, "cart.js") || !strings.Contains(files, ".focus/journal/") || strings.Contains(files, "plan.md") {
		t.Errorf("main has\n%s", files)
	}
	if testenv.Exists(cart) || w.Git(repo, "branch", "--list", "cart") != "" {
		t.Error("the worktree or its branch is still there")
	}
}
