package flow_test

import (
	"reflect"
	"testing"

	"ccmux/internal/testenv"
	"ccmux/workflow/flow"
)

func TestLatestIsTheEndOfTheGraph(t *testing.T) {
	t.Parallel()
	w := testenv.New(t)
	repo := w.Repo("shop")
	here := w.Checkout(repo)
	f := flow.Flow{Here: here}
	w.FlowGraph(repo, 20)
	if _, ok := f.Latest(); ok {
		t.Error("a small graph was read in part")
	}

	w.FlowGraph(repo, 1000)
	whole, err := f.Read()
	w.Must(err)
	latest, ok := f.Latest()
	if n := len(latest.Nodes); !ok || n < 50 || n > 200 || !reflect.DeepEqual(latest.Nodes, whole.Nodes[1000-n:]) {
		t.Errorf("got %d nodes (%v), which are not the last screenful", n, ok)
	}

	f.Here = w.Checkout(w.Worktree(repo, "other"))
	if _, ok := f.Latest(); ok {
		t.Error("the cursor would start on a node that is not the caller's")
	}
}
