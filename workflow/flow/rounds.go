package flow

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/workflow/land"
)

// Next ends a leaf's round with a commit and opens the one after it. The commit is
// made before it returns, so no later edit can be part of it. A message, if given,
// is final. From a sealed node it only opens a round.
func (f Flow) Next(id, message string) (next *Node, err error) {
	err = f.change(func(g *Graph) error {
		n, err := g.Get(id)
		if err != nil {
			return err
		}
		if !n.Leaf() {
			next, err = f.follow(g, n)
			return err
		}
		before := n.End()
		if err := f.commit(g, n, message); err != nil {
			return err
		}
		f.seal(g, n)
		next = carryOn(g, n, &Node{Parents: []string{n.ID}, Base: n.End()})
		if plain := n.Plain != "" && n.Plain == n.End(); plain || n.End() != before {
			f.start(n, plain)
		}
		n.Plain = ""
		return nil
	})
	return next, err
}

// Sibling opens a round beside a node: from the commit that it began on, in a worktree of its own.
func (f Flow) Sibling(id string) (sibling *Node, err error) {
	err = f.change(func(g *Graph) error {
		n, err := g.Get(id)
		if err != nil {
			return err
		}
		if len(n.Inputs) > 0 {
			return fmt.Errorf("%s has not finished its merge, so there is no commit to start beside it from", n.ID)
		}
		sibling, err = f.grow(g, n, &Node{Parents: n.Parents, Base: n.Base})
		return err
	})
	return sibling, err
}

// Fork opens a round after a sealed node, in a worktree at its commit, whose agent starts with a copy of its conversation.
func (f Flow) Fork(id string) (fork *Node, err error) {
	err = f.change(func(g *Graph) error {
		n, err := g.Get(id)
		if err != nil {
			return err
		}
		if _, err := f.forkSource(n); err != nil {
			return err
		}
		fork, err = f.grow(g, n, &Node{Parents: []string{n.ID}, Base: n.End(), Title: titleFrom("fork of " + n.Name()), Agent: n.Agent, ForkOf: n.Conversation})
		return err
	})
	return fork, err
}

// commit brings a leaf's work into git. A refusal stays on the node.
func (f Flow) commit(g *Graph, n *Node, message string) error {
	if n.Job.Running() && len(n.Inputs) > 0 {
		return errJobRuns(n)
	}
	c, err := f.house(g, n)
	if err != nil {
		return err
	}
	if err := land.Idle(f.Config, n.Path); err != nil {
		return fmt.Errorf("%s was not committed: %w", n.ID, err)
	}
	if len(n.Inputs) > 0 {
		if err := f.takeOver(n, c); err != nil {
			return err
		}
	}
	var plain string
	made, err := land.CommitAll(c, f.Watch, func(files []string) string {
		plain = f.plainMessage(files)
		return cmp.Or(message, plain)
	})
	if n.Problem = ""; err != nil {
		n.Problem = err.Error()
		return fmt.Errorf("%s was not committed, and its files are untouched: %w", n.ID, err)
	}
	if err := f.record(n, c); err != nil || !made || message != "" {
		return err
	}
	// A hook, or somebody beside it, may have written a message or made a commit of their own.
	if last, _ := land.Message(c.Git(), n.End()); strings.Contains(last, plain) {
		n.Plain = n.End()
	}
	return nil
}

// plainMessage is made of file names alone: a prompt may hold what should never be pushed.
func (f Flow) plainMessage(files []string) string {
	verb := "Update "
	if strings.Contains(strings.ToLower(f.Config.Prompts.Commit.MessageStyle), "conventional") {
		verb = "chore: update "
	}
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = text.Line(path.Base(file))
	}
	if subject := verb + text.Some(names, 2); len(subject) <= 72 {
		return subject
	}
	return verb + text.Count(len(files), "file")
}

// record makes a node end in its checkout's commit, whoever made that.
func (f Flow) record(n *Node, c git.Checkout) error {
	head, err := c.HeadCommit()
	if err != nil || head == n.End() || head == "" {
		return err
	}
	if n.Base != "" && !c.Git().Contains(head, n.Base) {
		n.Note = "Its branch was switched or rewritten during the round, so its size is counted from where the two part."
		n.Base, _ = c.Git().MergeBase(head, n.Base)
	}
	if n.Commit, n.Size = "", (Size{}); head != n.Base {
		n.Commit = head
		n.Size, err = measure(c.Git(), n.Base, head)
	}
	return errors.Join(err, f.keep(head))
}

func (f Flow) seal(g *Graph, n *Node) {
	f.gather(g, n, true)
	if n.Sealed = time.Now(); n.Title == "" && n.Commit != "" {
		message, _ := land.Message(f.Here.Repo.Git(), n.Commit)
		n.Title = titleFrom(message)
	}
}

// measure compares a commit, or nothing, with another or else with the files on disk.
func measure(run git.Runner, from string, to ...string) (size Size, err error) {
	if from, err = run.OrEmptyTree(from); err != nil {
		return size, err
	}
	lines, err := run.Lines(slices.Concat([]string{"diff", "--numstat", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty", from}, to, []string{"--"})...)
	for _, line := range lines {
		fields := strings.SplitN(line+"\t", "\t", 3)
		added, _ := strconv.Atoi(fields[0]) // a binary file has a dash
		deleted, _ := strconv.Atoi(fields[1])
		size = Size{size.Files + 1, size.Added + added, size.Deleted + deleted}
	}
	return size, err
}
