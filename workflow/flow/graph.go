// Package flow keeps a repository's graph of rounds of work. A node is a
// conversation and the commit that it ends in.
package flow

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"ccmux/internal/text"
	"ccmux/worktree"
)

// Node is one round of work. Until it is sealed it is a leaf: it has its worktree to itself.
type Node struct {
	ID      string   `json:"id"`
	Parents []string `json:"parents,omitempty"`
	Title   string   `json:"title,omitempty"`
	// Summary is the message that the commit job wrote, where the commit could not take it.
	Summary string    `json:"summary,omitempty"`
	Began   time.Time `json:"began"`
	Sealed  time.Time `json:"sealed,omitzero"`

	Path   string `json:"path,omitempty"`
	Branch string `json:"branch,omitempty"`
	// Own is the branch of the worktree that was made for this very node, if one was.
	Own string `json:"own,omitempty"`
	// Bare means that the worktree's set-up has yet to run.
	Bare bool `json:"bare,omitempty"`
	// made is the worktree that this process made for it, which goes again if the node cannot be stored.
	made *worktree.Created

	// Base is the commit that the round starts from. Commit is empty for a round that has made none.
	Base   string `json:"base,omitempty"`
	Commit string `json:"commit,omitempty"`
	Size   Size   `json:"size,omitzero"`
	// Plain is a commit of the round that has the plain message, and has yet to be given to a job.
	Plain string `json:"plain,omitempty"`
	// Inputs are the commits that it has still to merge.
	Inputs []Input `json:"inputs,omitempty"`

	Agent        string `json:"agent,omitempty"`
	Conversation string `json:"conversation,omitempty"`
	// Others are the round's other conversations, such as the one before a /clear.
	Others []string `json:"others,omitempty"`
	// ForkOf is the conversation that its own begins as a copy of.
	ForkOf string `json:"forkOf,omitempty"`
	Pane   string `json:"pane,omitempty"`

	// Problem is why it could not be committed or merged.
	Problem string `json:"problem,omitempty"`
	// Note is anything else that the user should know of it.
	Note    string `json:"note,omitempty"`
	Job     Job    `json:"job,omitzero"`
	Dropped *Drop  `json:"dropped,omitempty"`
}

// Input is a commit to merge, and the words for it in the merge's message.
type Input struct {
	Commit string `json:"commit"`
	Name   string `json:"name"`
}

// Leaf reports whether the round is still open.
func (n *Node) Leaf() bool { return n.Sealed.IsZero() && n.Dropped == nil }

// End is the commit that the round has come to.
func (n *Node) End() string { return cmp.Or(n.Commit, n.Base) }

// Name is its title, or what stands in for one.
func (n *Node) Name() string {
	switch {
	case n.Title != "":
		return n.Title
	case n.Leaf():
		return "new round"
	}
	return "empty round"
}

func (n *Node) conversations() []string {
	if n.Conversation == "" {
		return n.Others
	}
	return append(slices.Clone(n.Others), n.Conversation)
}

// Size is how much a round changed.
type Size struct {
	Files   int `json:"files"`
	Added   int `json:"added"`
	Deleted int `json:"deleted"`
}

// String gives "+12 -3", and nothing where no file changed.
func (s Size) String() string {
	if s.Files == 0 {
		return ""
	}
	return fmt.Sprintf("+%d -%d", s.Added, s.Deleted)
}

// Graph holds every node there has been, oldest first, so a parent comes before its children and no id is used twice.
type Graph struct {
	Nodes []*Node `json:"nodes"`
}

// Shown leaves out the nodes that were dropped.
func (g Graph) Shown() []*Node {
	return slices.DeleteFunc(slices.Clone(g.Nodes), func(n *Node) bool { return n.Dropped != nil })
}

func (g Graph) at(id string) *Node {
	number, err := strconv.Atoi(strings.TrimPrefix(id, "n"))
	if err != nil || number < 1 || number > len(g.Nodes) {
		return nil
	}
	return g.Nodes[number-1]
}

func (g *Graph) nextID() string { return "n" + strconv.Itoa(len(g.Nodes)+1) }

func (g *Graph) add(n *Node) *Node {
	n.ID, n.Began = g.nextID(), time.Now()
	g.Nodes = append(g.Nodes, n)
	return n
}

func (g Graph) check() error {
	for i, n := range g.Nodes {
		earlier := Graph{Nodes: g.Nodes[:i]}
		if n == nil || g.at(n.ID) != n || slices.ContainsFunc(n.Parents, func(id string) bool { return earlier.at(id) == nil }) {
			return fmt.Errorf("node %d is out of place", i+1)
		}
	}
	return nil
}

// Get finds a node by its id.
func (g Graph) Get(id string) (*Node, error) {
	switch n := g.at(strings.ToLower(id)); {
	case n == nil:
		return nil, fmt.Errorf("there is no node %q; `ccmux flow show` lists them", id)
	case n.Dropped != nil:
		return nil, fmt.Errorf("%s was dropped; `ccmux flow undo %[1]s` brings it back", n.ID)
	default:
		return n, nil
	}
}

func (g Graph) leaf(id string) (*Node, error) {
	n, err := g.Get(id)
	if err == nil && !n.Leaf() {
		return nil, fmt.Errorf("%s is sealed, and this is for a leaf", n.ID)
	}
	return n, err
}

func (g Graph) leafIn(path string) *Node {
	for _, n := range g.Nodes {
		if n.Leaf() && n.Path == path && path != "" {
			return n
		}
	}
	return nil
}

func (g Graph) leaves() []*Node {
	return slices.DeleteFunc(slices.Clone(g.Nodes), func(n *Node) bool { return !n.Leaf() })
}

func (g Graph) hasChild(id string) bool {
	return slices.ContainsFunc(g.Nodes, func(n *Node) bool { return n.Dropped == nil && slices.Contains(n.Parents, id) })
}

func ids(nodes []*Node) []string {
	names := make([]string, len(nodes))
	for i, n := range nodes {
		names[i] = n.ID
	}
	return names
}

func titleFrom(words string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(words), "\n")
	return text.Clip(text.Line(first), 120)
}
