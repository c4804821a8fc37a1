package panels

import (
	"context"
	"slices"
	"strings"

	"ccmux/panels/ui"
	"ccmux/workflow/flow"
)

func (v *flowView) Keys() []ui.Key {
	fork := v.onNode(ui.Key{Keys: "F", Footer: "fork", Menu: "Fork", Help: "Fork a sealed node's conversation into a worktree at its commit"}, whyNoFork, v.fork)
	review := v.onNode(ui.Key{Keys: "d", Footer: "diff", Menu: "Review the change", Help: "Review the round's change in git's pager"}, whyNoChange, v.review)
	if v.reader != nil {
		return append([]ui.Key{{Keys: "esc enter", Footer: "back", Help: "Go back to the graph", Do: func() { v.reader = nil }}, fork, review}, v.reader.keys()...)
	}
	enter := v.onNode(ui.Key{Keys: "enter", Footer: "open", Menu: "Open", Help: "Start or resume a leaf's agent; on a sealed node, show its commit and conversation"}, nil, v.open)
	stop := v.onNode(ui.Key{Keys: "s", Footer: "stop job", Menu: "Stop the job", Help: "Stop the node's job, or a commit that waits for a hook"}, whyNoJob, v.stop)
	if v.changing {
		enter.Why, enter.Do = nil, func() { v.thenEnter = true }
	}
	if v.stopCommit != nil {
		stop.Why, stop.Do = nil, v.stopCommit
	}
	return slices.Concat([]ui.Key{
		enter,
		v.onNode(ui.Key{Keys: "tab", Footer: "next", Menu: "Next round", Help: "Commit the round and open the next"}, nil, v.next),
		v.onNode(ui.Key{Keys: "backtab", Shown: "shift-tab", Footer: "sibling", Menu: "Sibling", Help: "Open a round beside this one, in a worktree of its own"}, nil, v.sibling),
		v.onNode(ui.Key{Keys: "space", Footer: "select", Menu: "Select", Help: "Select the node for a merge, or deselect it"}, nil, v.toggle),
		v.onNode(ui.Key{Keys: "m", Footer: "merge", Menu: "Merge the selected", Help: "Commit the selected nodes and merge them into a new one"}, v.whyNoMerge, v.merge),
		fork,
		v.onNode(ui.Key{Keys: "L", Footer: "log", Menu: "Job log", Help: "Show the log of the node's job"}, whyNoLog, v.readLog),
		v.onNode(ui.Key{Keys: "x", Footer: "drop", Menu: "Drop", Help: "Drop a leaf, after a confirmation"}, whyNoDrop, v.drop),
		v.onNode(ui.Key{Keys: "u", Help: "Bring back the node that was dropped last"}, nil, v.undo),
		stop,
		review,
		v.onNode(ui.Key{Keys: "y", Menu: "Copy the commit", Help: "Copy the id of the node's commit"}, whyNoCommit, func(s flow.State) { v.host.Copy(s.Commit, "the commit") }),
	}, v.List.Keys())
}

// onNode completes a key that acts on the node under the cursor. why, which may be nil, can rule a node out.
func (v *flowView) onNode(key ui.Key, why func(flow.State) string, do func(flow.State)) ui.Key {
	key.Why = func() string {
		switch row, ok := v.Current(); {
		case !ok:
			return "No node is selected."
		case v.changing:
			return "Wait for the change that is under way."
		case why != nil:
			return why(*row.Value)
		}
		return ""
	}
	key.Do = func() {
		row, _ := v.Current()
		do(*row.Value)
	}
	return key
}

func unless(holds bool, why string) string {
	if holds {
		return ""
	}
	return why
}

func whyNoFork(s flow.State) string {
	return unless(!s.Leaf() && s.Conversation != "", "A fork starts from a sealed node that had a conversation.")
}

func whyNoChange(s flow.State) string {
	return unless(s.Leaf() || s.Commit != "", s.ID+" changed nothing.")
}

func whyNoCommit(s flow.State) string { return unless(s.Commit != "", s.ID+" has no commit.") }

func whyNoDrop(s flow.State) string { return unless(s.Leaf(), "Only a leaf can be dropped.") }

func whyNoJob(s flow.State) string { return unless(s.Job.Running(), s.ID+" has no job running.") }

func whyNoLog(s flow.State) string {
	return unless(s.Job.Running() || len(s.Job.Outcome) > 0, s.ID+" has had no job.")
}

func (v *flowView) whyNoMerge(flow.State) string {
	return unless(len(v.selected) > 1, "Select two or more nodes with space first.")
}

func (v *flowView) toggle(s flow.State) {
	if at := slices.Index(v.selected, s.ID); at >= 0 {
		v.selected = slices.Delete(v.selected, at, at+1)
	} else {
		v.selected = append(v.selected, s.ID)
	}
	v.SetRows(v.rows())
}

// change alters the graph, and then shows it as it has become, with the cursor on the node that alter gives, if any. then may be nil.
func (v *flowView) change(doing string, alter func(flow.Flow) (*flow.Node, error), then func(*flow.Node)) {
	var node *flow.Node
	f, repo := v.flow, v.flow.Here.Repo
	v.changing, v.thenEnter = true, false
	v.host.Change(doing, func(progress func(string)) (err error) {
		f.Watch.Slow = func(waitsFor string) { progress(doing + " (s stops it): waiting for " + waitsFor) }
		node, err = alter(f)
		return err
	}, func(err error) {
		if v.changing, v.stopCommit = false, nil; repo == v.flow.Here.Repo {
			v.reread()
		}
		if v.host.Fail(err) {
			return
		}
		if node != nil {
			v.SetFilter("")
			v.reader = nil
			v.Select(node.ID)
		}
		if then != nil {
			then(node)
		}
		if v.thenEnter && node != nil && !v.changing { // a fork has begun to enter its node already
			v.enter(node.ID)
		}
	})
}

// commit is a change that s can stop.
func (v *flowView) commit(doing string, alter func(flow.Flow) (*flow.Node, error), then func(*flow.Node)) {
	ctx, stop := context.WithCancel(context.Background())
	v.stopCommit = stop
	v.change(doing, func(f flow.Flow) (*flow.Node, error) {
		defer stop()
		f.Watch.Stop = ctx
		return alter(f)
	}, then)
}

func (v *flowView) next(s flow.State) {
	v.commit("Committing "+s.ID, func(f flow.Flow) (*flow.Node, error) { return f.Next(s.ID, "") }, nil)
}

func (v *flowView) sibling(s flow.State) {
	v.change("Making a worktree", func(f flow.Flow) (*flow.Node, error) { return f.Sibling(s.ID) }, nil)
}

func (v *flowView) fork(s flow.State) {
	v.change("Forking "+s.ID, func(f flow.Flow) (*flow.Node, error) { return f.Fork(s.ID) }, func(n *flow.Node) { v.enter(n.ID) })
}

func (v *flowView) merge(flow.State) {
	var chosen []string
	for _, s := range v.states { // the oldest is the merge's first parent
		if slices.Contains(v.selected, s.ID) {
			chosen = append(chosen, s.ID)
		}
	}
	v.commit("Merging "+strings.Join(chosen, ", "), func(f flow.Flow) (*flow.Node, error) { return f.Merge(chosen) }, func(*flow.Node) {
		v.selected = nil
		v.SetRows(v.rows())
	})
}

func (v *flowView) stop(s flow.State) {
	v.change("Stopping the job", func(f flow.Flow) (*flow.Node, error) { return nil, f.Stop(s.ID) }, nil)
}

func (v *flowView) drop(s flow.State) {
	var dropping flow.Dropping
	var warnings []string
	v.change("Checking what would go", func(f flow.Flow) (_ *flow.Node, err error) {
		dropping, err = f.PlanDrop(s.ID)
		return nil, err
	}, func(*flow.Node) {
		v.host.Confirm("Drop "+s.ID+"?", ui.Plain.Lines(strings.Join(dropping.Lines(), "\n")), "drop", func() {
			v.change("Dropping "+s.ID, func(f flow.Flow) (_ *flow.Node, err error) {
				warnings, err = f.Drop(dropping)
				return nil, err
			}, func(*flow.Node) { v.report("Dropped "+s.ID+". u brings it back.", warnings) })
		})
	})
}

func (v *flowView) undo(flow.State) {
	var warnings []string
	v.change("Bringing it back", func(f flow.Flow) (back *flow.Node, err error) {
		back, warnings, err = f.Undo("")
		return back, err
	}, func(n *flow.Node) { v.report(n.ID+" is back.", warnings) })
}

func (v *flowView) report(outcome string, warnings []string) {
	if len(warnings) > 0 {
		v.host.Hold(outcome, strings.Join(warnings, "\n"), nil)
	} else {
		v.host.Toast("%s", outcome)
	}
}
