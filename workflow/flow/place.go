package flow

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccmux/agent/spawn"
	"ccmux/internal/git"
	"ccmux/prune"
	"ccmux/worktree"
)

// checkoutAt finds the repository's checkout whose top is path, if it is still there.
func (f Flow) checkoutAt(path string) (git.Checkout, bool) {
	if path == "" {
		return git.Checkout{}, false
	}
	c, err := git.Locate(path)
	return c, err == nil && c.Path == path && c.Repo.CommonDir == f.Here.Repo.CommonDir
}

// grow adds a leaf, which branches off at from, in a new worktree at its Base.
func (f Flow) grow(g *Graph, from, n *Node) (*Node, error) {
	if n.Base == "" {
		return nil, fmt.Errorf("that round began before %s had a commit, so no worktree can start there; branch from a later node", f.Here.Repo.Name())
	}
	n.ID = g.nextID()
	if err := f.cut(n, n.Base, f.trunk(g, from)); err != nil {
		return nil, err
	}
	return g.add(n), nil
}

// trunk is the branch that work cut from a node should land on: the one that its line last had in the checkout where the graph began.
func (f Flow) trunk(g *Graph, n *Node) string {
	for n.Path != g.Nodes[0].Path {
		if len(n.Parents) == 0 {
			n = g.Nodes[0]
		} else {
			n = g.at(n.Parents[0])
		}
	}
	if c, there := f.checkoutAt(n.Path); there && n.Leaf() {
		return c.Branch()
	}
	return n.Branch
}

func (f Flow) cut(n *Node, commit, trunk string) error {
	return f.create(n, worktree.Spec{Name: "flow-" + n.ID, Branch: f.Config.Worktree.BranchPrefix + n.ID, Base: commit, Onto: trunk, Derived: true})
}

func (f Flow) create(n *Node, spec worktree.Spec) error {
	spec.From, spec.Dir = f.Here, f.Config.Worktree.Dir
	if _, there := f.checkoutAt(f.Here.Path); !there { // it may be the one that was just dropped
		spec.From = git.Checkout{Repo: f.Here.Repo}
	}
	made, err := worktree.Create(spec)
	if err != nil {
		return err
	}
	n.Path, n.Branch, n.Own, n.Bare, n.made = made.Path, made.Branch, made.Branch, true, &made
	// Before it is given a secret, or a merge runs a hook in it.
	if _, err := f.builtOnFork(n); err != nil {
		return errors.Join(err, made.Rollback())
	}
	n.Note = strings.TrimSpace(n.Note + "\n" + strings.Join(spawn.Furnish(f.Config, made.Checkout, spec.From), "\n"))
	return nil
}

// house gives a leaf's checkout. One that was moved is followed. For one that has
// gone, the leaf takes the main checkout if its work is there, or else a new worktree.
func (f Flow) house(g *Graph, n *Node) (git.Checkout, error) {
	if _, there := f.checkoutAt(n.Path); !there {
		if err := n.unlinked(); err != nil {
			return git.Checkout{}, err
		}
		if err := f.rehouse(g, n); err != nil {
			return git.Checkout{}, fmt.Errorf("the worktree of %s has gone, and no other could be made: %w", n.ID, err)
		}
	}
	c, err := git.Locate(n.Path)
	n.Branch = c.Branch()
	return c, err
}

// unlinked tells a worktree that has gone from one whose files are all there, as after the repository was moved.
func (n *Node) unlinked() error {
	if _, err := git.Locate(n.Path); n.Path != "" && errors.Is(err, git.ErrUnlinked) {
		return err
	}
	return nil
}

func (f Flow) rehouse(g *Graph, n *Node) error {
	all, err := worktree.List(f.Here.Repo)
	if err != nil {
		return err
	}
	tip, _ := f.Here.Repo.BranchTip(n.Branch)
	known := n.End() // a squash lands the later commits without the main checkout containing them
	if tip == "" {
		if err := f.recallRemoval(n); err != nil {
			return err
		}
	}
	for _, w := range all {
		holdsBranch := tip != "" && w.Branch == n.Branch
		switch free := !w.Prunable && g.leafIn(w.Path) == nil; {
		case free && holdsBranch:
			n.Path, n.Own = w.Path, ""
			return nil
		case holdsBranch:
			return f.cut(n, tip, f.trunk(g, n))
		case free && tip == "" && w.Main && w.Git().Contains(w.Head, known):
			n.Path, n.Own, n.Base = w.Path, "", w.Head
			return f.keep(w.Head)
		}
	}
	if tip != "" && n.Own == n.Branch {
		return f.create(n, worktree.Spec{Name: "flow-" + n.ID, Branch: n.Branch})
	}
	return f.cut(n, cmp.Or(tip, n.End()), f.trunk(g, n))
}

// recallRemoval gives a leaf the commits that it had when its worktree and branch were
// removed, as by a merge or prune. The graph itself learns of commits only as a round ends.
func (f Flow) recallRemoval(n *Node) (err error) {
	records, _ := prune.Records(f.Here.Repo) // a damaged one does not hide the rest
	at := slices.IndexFunc(records, func(r prune.Record) bool { return r.Path == n.Path && r.Removed.After(n.Began) })
	if at < 0 {
		return nil
	}
	run, removed := f.Here.Repo.Git(), records[at]
	if removed.Work != "" {
		n.Note = fmt.Sprintf("Its first worktree was removed with uncommitted work (%s); `%s --as NAME` brings that back.", removed.Work, removed.Command())
	}
	if len(n.Inputs) > 0 || removed.Head == n.End() || !run.Contains(removed.Head, n.End()) {
		return nil
	}
	n.Commit = removed.Head
	n.Size, err = measure(run, n.Base, n.Commit)
	return errors.Join(err, f.keep(n.Commit))
}

// follow adds a leaf after a sealed node: in that node's worktree if no leaf has
// it and it still holds the node's commit, and otherwise in a new one.
func (f Flow) follow(g *Graph, parent *Node) (*Node, error) {
	child := &Node{Parents: []string{parent.ID}, Base: parent.End()}
	c, there := f.checkoutAt(parent.Path)
	if !there || g.leafIn(parent.Path) != nil {
		return f.grow(g, parent, child)
	}
	head, err := c.HeadCommit()
	if err != nil {
		return nil, err
	}
	if head != child.Base && !c.Git().Contains(head, child.Base) {
		return f.grow(g, parent, child)
	}
	child.Base = head
	return carryOn(g, parent, child), f.keep(head)
}

func carryOn(g *Graph, parent, child *Node) *Node {
	child.Path, child.Branch, child.Bare = parent.Path, parent.Branch, parent.Bare
	return g.add(child)
}
