package flow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/worktree"
)

// Status is one word or two for where a node stands.
type Status string

// The statuses. A leaf whose agent runs shows that agent's state instead of Open.
const (
	StatusOpen  Status = "open"
	Sealed      Status = "sealed"
	Missing     Status = "missing"
	Rejected    Status = "not committed"
	Conflict    Status = "conflict"
	Merging     Status = "merging"
	Wording     Status = "wording"
	Testing     Status = "testing"
	JobFailed   Status = "job failed"
	TestsFailed Status = "tests failed"
)

// State is a node with what is true of it at this moment.
type State struct {
	Node
	Status Status
}

// States reads the present from git's files and a snapshot. It runs no process.
func (f Flow) States(g Graph, snapshot session.Snapshot) []State {
	shown := g.Shown()
	states := make([]State, len(shown))
	for i, n := range shown {
		states[i] = f.StateOf(n, snapshot)
	}
	return states
}

// StateOf is States for one node.
func (f Flow) StateOf(n *Node, snapshot session.Snapshot) State {
	state, there := State{Node: *n}, true
	if n.Leaf() {
		c, found := f.checkoutAt(n.Path)
		if there = found; found {
			state.Branch = c.Branch()
		}
	}
	s, running := n.SessionIn(snapshot)
	switch job := n.Job; {
	case job.Running() && len(n.Inputs) > 0:
		state.Status = Merging
	case job.Running() && job.Reword:
		state.Status = Wording
	case job.Running():
		state.Status = Testing
	case !there:
		state.Status = Missing
	case running && (s.State == agent.Working || s.State == agent.Waiting):
		state.Status = Status(s.Word())
	case len(n.Inputs) > 0:
		state.Status = Conflict
	case n.Problem != "":
		state.Status = Rejected
	case job.Trouble != "":
		state.Status = job.Trouble
	case running:
		state.Status = Status(s.Word())
	case n.Leaf():
		state.Status = StatusOpen
	default:
		state.Status = Sealed
	}
	return state
}

// Standing says in a sentence or two what has just become of a node.
func (n *Node) Standing() string {
	said := fmt.Sprintf("%s ends in %.7s (%s).", n.ID, n.Commit, cmp.Or(n.Size.String(), "no file changed"))
	switch {
	case len(n.Inputs) > 0 && n.Job.Running():
		return n.Problem + " An agent is trying to resolve it."
	case len(n.Inputs) > 0:
		return n.Problem
	case n.Commit == "":
		return n.ID + " needed no commit."
	case n.Job.Running() && n.Job.Reword:
		return said + " An agent is writing its message."
	case n.Job.Running():
		return said + " Its checks are running."
	}
	return said
}

// Remarks is all that a node has to say of how it went, the most pressing first.
func (s State) Remarks() []string {
	var remarks []string
	switch s.Status {
	case Missing:
		remarks = []string{"Its worktree has gone. Entering it takes the main checkout, if its work has landed there, or else a new worktree."}
		if err := s.unlinked(); err != nil {
			remarks = []string{err.Error()}
		}
	case Conflict:
		remarks = []string{s.Problem, "Enter it, or work in its worktree; `git add` each file, and the next round concludes the merge."}
	case Rejected:
		remarks = []string{"Its files are untouched: " + s.Problem}
	default:
		remarks = []string{s.Problem}
	}
	return slices.DeleteFunc(slices.Concat(remarks, s.Job.Outcome, []string{s.Note}), func(remark string) bool { return remark == "" })
}

// Progress is what a leaf has changed since its round began, committed or not.
func (f Flow) Progress(n *Node) (Size, error) {
	c, there := f.checkoutAt(n.Path)
	if !there {
		return Size{}, fmt.Errorf("%s is missing", text.Tilde(n.Path))
	}
	diff, err := worktree.UncommittedDiff(c)
	if err != nil {
		diff.Close()
		return Size{}, err
	}
	defer diff.Close()
	return measure(diff.Git, n.Base)
}

// Review is the git command that shows a round's commits, or a leaf's work so far. Close it, even after an error.
func (f Flow) Review(n *Node) (worktree.Diff, error) {
	if c, there := f.checkoutAt(n.Path); there && n.Leaf() {
		from := n.Base
		if from == n.Commit && from != "" { // a merge is part of what its node did
			from += "^"
		}
		return worktree.DiffSince(c, from)
	}
	return worktree.Diff{Git: f.Here.Repo.Git(), Args: n.logArgs("--patch")}, nil
}

// Commits describes the commits of a round, with the files that each changed.
func (f Flow) Commits(n *Node) (string, error) {
	return f.Here.Repo.Git().Output(n.logArgs("--no-color", "--no-show-signature", "--stat-width=72", "--max-count=100")...)
}

func (n *Node) logArgs(options ...string) []string {
	args := slices.Concat([]string{"log", "--first-parent", "--stat"}, options, []string{n.End()})
	if n.Base == n.End() {
		args = append(args, "-1")
	} else if n.Base != "" {
		args = append(args, "^"+n.Base)
	}
	return append(args, "--")
}

// Current is the leaf that a command means when it names none.
func (f Flow) Current(g Graph) (*Node, error) {
	leaves := g.leaves()
	if n := g.leafIn(f.Here.Path); n != nil {
		return n, nil
	} else if len(leaves) == 1 && f.Here.Path == f.Here.Repo.Main {
		return leaves[0], nil
	}
	return nil, fmt.Errorf("no leaf is in this worktree; name a node (the leaves are %s)", text.Some(ids(leaves), 8))
}

// Find gives the node with this id, or else the one whose round made this commit.
func (f Flow) Find(g Graph, ref string) (*Node, error) {
	run := f.Here.Git()
	if g.at(strings.ToLower(ref)) != nil {
		return g.Get(ref)
	}
	commit, err := run.Lookup(ref + "^{commit}")
	if err != nil || commit == "" {
		return nil, fmt.Errorf("%q is neither a node nor a commit; `ccmux flow show` lists the nodes", ref)
	}
	shown := g.Shown()
	if at := slices.IndexFunc(shown, func(n *Node) bool { return n.Commit == commit }); at >= 0 {
		return shown[at], nil
	}
	kept, err := run.Lines("for-each-ref", "--contains", commit, "--format=%(objectname)", keptRefs)
	if err != nil {
		return nil, err
	}
	holds := map[string]bool{}
	for _, tip := range kept {
		holds[tip] = true
	}
	for _, n := range shown {
		c, there := git.Checkout{}, false
		if n.Leaf() {
			c, there = f.checkoutAt(n.Path)
		}
		inherited := holds[n.Base]
		if len(n.Parents) > 1 { // a merge's base moves up to its result, which is its own work
			inherited = slices.ContainsFunc(n.Parents, func(id string) bool { return holds[g.at(id).End()] })
		}
		if !inherited && (holds[n.End()] || there && c.Git().Contains("HEAD", commit)) {
			return n, nil
		}
	}
	return nil, fmt.Errorf("%.7s was not made in any round of the graph", commit)
}
