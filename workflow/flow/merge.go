package flow

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/workflow/land"
)

// Merge commits each of the nodes that is a leaf, and merges them all into a new
// leaf in a worktree of its own. A conflict is no error: it goes to a job, or
// stays in the new node.
func (f Flow) Merge(chosen []string) (merged *Node, err error) {
	err = f.change(func(g *Graph) error {
		nodes, err := pick(*g, chosen)
		if err != nil {
			return err
		}
		var inputs []Input
		for _, n := range nodes {
			if n.Leaf() {
				if err := f.commit(g, n, ""); err != nil {
					return fmt.Errorf("nothing was merged: %w", err)
				}
			}
			if n.End() == "" {
				return fmt.Errorf("%s has no commit to merge", n.ID)
			}
			inputs = append(inputs, Input{Commit: n.End(), Name: strings.TrimSpace(n.ID + " " + n.Branch)})
		}
		merged, err = f.grow(g, nodes[0], &Node{Parents: ids(nodes), Title: "merge " + strings.Join(ids(nodes), " + "), Base: inputs[0].Commit, Inputs: inputs[1:]})
		if err != nil {
			return err
		}
		for _, n := range slices.DeleteFunc(nodes, func(n *Node) bool { return !n.Leaf() }) {
			if f.seal(g, n); !f.Config.Merge.SealMergedInputs {
				carryOn(g, n, &Node{Parents: []string{n.ID}, Base: n.End()})
			}
		}
		c, err := f.house(g, merged)
		if err == nil {
			f.proceed(merged, c)
		}
		return err
	})
	return merged, err
}

func pick(g Graph, chosen []string) ([]*Node, error) {
	var nodes []*Node
	for _, id := range chosen {
		n, err := g.Get(id)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(nodes, n) {
			nodes = append(nodes, n)
		}
	}
	if len(nodes) < 2 {
		return nil, errors.New("a merge needs two different nodes, or more")
	}
	return nodes, nil
}

// proceed merges as far as git can, and leaves to a job a conflict or the checks of the result.
func (f Flow) proceed(n *Node, c git.Checkout) {
	if conflicted := f.advance(n, c); conflicted || n.Problem == "" && n.Commit != "" {
		f.start(n, false)
	}
}

// advance merges the node's inputs in turn until one stops it, and reports whether that was with a conflict.
func (f Flow) advance(n *Node, c git.Checkout) (conflicted bool) {
	n.Problem = ""
	for ; len(n.Inputs) > 0; n.Inputs = n.Inputs[1:] {
		input := n.Inputs[0]
		files, err := land.Merge(c, f.Watch, input.Commit, "Merge "+input.Name)
		if err != nil {
			n.Problem = err.Error()
			return false
		} else if len(files) > 0 {
			n.Problem = fmt.Sprintf("Merging %s stopped on a conflict in %s.", input.Name, text.Some(files, 5))
			return true
		}
	}
	f.finishMerge(n, c)
	return false
}

// finishMerge makes the result the commit that the node's own round starts from.
func (f Flow) finishMerge(n *Node, c git.Checkout) {
	if n.Inputs, n.Problem = nil, ""; f.record(n, c) != nil {
		n.Note = "Its merge could not be measured."
	}
	n.Base = n.End()
}

// takeOver goes on with a merge whose conflict the user has seen to.
func (f Flow) takeOver(n *Node, c git.Checkout) error {
	if c.InProgress() == "merge" {
		if err := land.Conclude(c, f.Watch); err != nil {
			n.Problem = err.Error()
			return fmt.Errorf("the merge in %s is not finished: %w", n.ID, err)
		}
	}
	if !n.mergedIn(c) { // the next conflict may go to an agent, which must find nothing uncommitted to spoil
		if _, err := land.CommitAll(c, f.Watch, f.plainMessage); err != nil {
			n.Problem = err.Error()
			return fmt.Errorf("the merge in %s is not finished: %w", n.ID, err)
		}
	}
	if f.proceed(n, c); len(n.Inputs) > 0 {
		return fmt.Errorf("the merge in %s is not finished: %s", n.ID, n.Problem)
	}
	return nil
}

// mergedByHand reports whether a node's checkout holds all that it had still to merge.
func (f Flow) mergedByHand(n *Node) (git.Checkout, bool) {
	if len(n.Inputs) == 0 || !n.Leaf() || n.Job.Running() {
		return git.Checkout{}, false
	}
	c, there := f.checkoutAt(n.Path)
	return c, there && c.InProgress() == "" && n.mergedIn(c)
}

func (n *Node) mergedIn(c git.Checkout) bool {
	return !slices.ContainsFunc(n.Inputs, func(in Input) bool { return !c.Git().Contains("HEAD", in.Commit) })
}
