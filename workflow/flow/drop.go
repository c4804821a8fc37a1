package flow

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"ccmux/agent/session"
	"ccmux/internal/text"
	"ccmux/prune"
	"ccmux/worktree"
)

// Drop is what it takes to bring a dropped node back.
type Drop struct {
	At time.Time `json:"at"`
	// Record is the undo record of its worktree, if that went too.
	Record string `json:"record,omitempty"`
}

// Dropping is a drop that waits for the user's word.
type Dropping struct {
	Node Node
	// removal holds its worktree, if that is its own.
	removal []prune.Inspection
	// commits counts those of its round that would go with its branch.
	commits int
	// paused means that its own worktree stays, because the gate could not bring its merge back.
	paused bool
}

// Lines names everything that would go.
func (d Dropping) Lines() []string {
	lines := []string{fmt.Sprintf("%s, %s, leaves the graph.", d.Node.ID, d.Node.Name())}
	switch {
	case d.paused:
		return append(lines, "Its merge stays paused in "+text.Tilde(d.Node.Path)+". No file or commit is touched.")
	case len(d.removal) == 0:
		return append(lines, "No file or commit is touched.")
	case d.commits > 0:
		lines = append(lines, "Its branch has "+text.Count(d.commits, "commit")+" from this round.")
	}
	return append(lines, prune.Confirmation(d.removal)...)
}

func droppable(g Graph, id string) (*Node, error) {
	n, err := g.leaf(id)
	switch {
	case err != nil:
		return nil, err
	case n.Job.Running():
		return nil, errJobRuns(n)
	case len(g.Shown()) == 1:
		return nil, fmt.Errorf("%s is the only node; `ccmux flow init --force` begins the graph again", n.ID)
	}
	return n, nil
}

// PlanDrop says what dropping a leaf would take with it, and changes nothing.
func (f Flow) PlanDrop(id string) (Dropping, error) {
	g, err := f.Load()
	if err != nil {
		return Dropping{}, err
	}
	n, err := droppable(g, id)
	if err != nil {
		return Dropping{}, err
	}
	d := Dropping{Node: *n}
	all, err := worktree.List(f.Here.Repo)
	at := slices.IndexFunc(all, func(w worktree.Worktree) bool { return w.Path == n.Path && !w.Main && !w.Prunable })
	if err != nil || n.Own == "" || at < 0 {
		return d, err
	}
	if d.paused = len(n.Inputs) > 0 && all[at].InProgress() == "merge"; d.paused {
		return d, nil
	}
	snapshot, err := session.Take(f.Config)
	if err != nil {
		return d, err
	}
	// A branch that the user switched the worktree to is theirs.
	ours := all[at].Branch == n.Own
	if ours {
		made, _ := all[at].Git().Lines("rev-list", "--first-parent", all[at].Head, "^"+n.Base, "--")
		d.commits = len(made)
	}
	in, err := prune.Inspect(f.Config, prune.Removal{Worktree: all[at], Reason: "dropped from the flow graph", DeleteBranch: ours, AllowDirty: true, Stop: snapshot.In(n.Path)})
	if err == nil && in.Refusal() != "" {
		err = fmt.Errorf("%s cannot be dropped, since its worktree must stay: %s", n.ID, in.Refusal())
	}
	d.removal = []prune.Inspection{in}
	return d, err
}

// Drop takes a leaf out of the graph. A parent that is left with no child becomes a leaf again.
func (f Flow) Drop(d Dropping) (warnings []string, err error) {
	if err := f.change(func(g *Graph) error { _, err := droppable(*g, d.Node.ID); return err }); err != nil {
		return nil, err
	}
	drop := &Drop{At: time.Now()}
	for _, outcome := range prune.Apply(d.removal, nil) {
		if outcome.Err != nil {
			return nil, fmt.Errorf("%s was not dropped: %w", d.Node.ID, outcome.Err)
		}
		drop.Record, warnings = outcome.Record.ID, outcome.Warnings
	}
	return warnings, f.change(func(g *Graph) error {
		n, err := droppable(*g, d.Node.ID)
		if err != nil {
			return err
		}
		n.Dropped = drop
		for _, id := range n.Parents {
			if parent := g.at(id); !g.hasChild(id) && g.leafIn(parent.Path) == nil {
				parent.Sealed = time.Time{}
			}
		}
		return nil
	})
}

// Undo brings a dropped node back: the one named, or else the last.
func (f Flow) Undo(id string) (back *Node, warnings []string, err error) {
	g, err := f.Load()
	if err != nil {
		return nil, nil, err
	}
	if back, err = g.dropped(id); err != nil {
		return nil, nil, err
	}
	if warnings, err = f.restore(back); err != nil {
		return nil, nil, err
	}
	err = f.change(func(g *Graph) error {
		if back, err = g.dropped(back.ID); err != nil {
			return err
		}
		for _, id := range back.Parents {
			if parent := g.at(id); parent.Leaf() {
				f.seal(g, parent)
				if parent.Path != back.Path && f.wentOn(parent) {
					carryOn(g, parent, &Node{Parents: []string{id}, Base: parent.End()})
				}
			}
		}
		if g.leafIn(back.Path) != nil {
			back.Path, back.Branch, back.Own = "", "", ""
		}
		back.Dropped = nil
		return nil
	})
	return back, warnings, err
}

// wentOn reports whether a node's worktree may hold work that came after its commit.
func (f Flow) wentOn(n *Node) bool {
	if _, there := f.checkoutAt(n.Path); !there {
		return false
	}
	size, err := f.Progress(&Node{Path: n.Path, Base: n.End()})
	return err != nil || size.Files > 0
}

func (g Graph) dropped(id string) (found *Node, err error) {
	for _, n := range g.Nodes {
		if n.Dropped != nil && (n == g.at(id) || id == "" && (found == nil || n.Dropped.At.After(found.Dropped.At))) {
			found = n
		}
	}
	if found == nil && id == "" {
		return nil, errors.New("no node has been dropped")
	} else if found == nil {
		return nil, fmt.Errorf("%q is not a node that was dropped", id)
	}
	for _, id := range found.Parents {
		if _, err := g.Get(id); err != nil {
			return nil, fmt.Errorf("%s needs its parent first: %w", found.ID, err)
		}
	}
	return found, nil
}

func (f Flow) restore(n *Node) (warnings []string, err error) {
	if _, there := f.checkoutAt(n.Path); there || n.Dropped.Record == "" {
		return nil, nil
	}
	records, err := prune.Records(f.Here.Repo)
	record, found := prune.FindRecord(records, n.Dropped.Record)
	if !found {
		return []string{"Its worktree, " + text.Tilde(n.Path) + ", can no longer be restored."}, err
	}
	restored, err := prune.Restore(record, "", nil)
	return restored.Warnings, err
}
