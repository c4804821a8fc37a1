package flow

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/agent/spawn"
)

func (f Flow) agentOf(n *Node) (agent.Agent, error) { return agent.Lookup(f.Config, n.Agent) }

// Transcript is the file of a node's conversation, or "" if there is none.
func (n *Node) Transcript() string {
	return agent.FindTranscript(agent.ClaudeDir(), n.Path, n.Conversation)
}

// SessionIn finds the agent that is running a leaf's conversation.
func (n *Node) SessionIn(snapshot session.Snapshot) (session.Session, bool) {
	for _, s := range snapshot.Sessions {
		// Pane ids are used again after tmux restarts, so the pane alone proves nothing.
		inItsPane := s.Pane.ID == n.Pane && s.Checkout.Path == n.Path && s.Agent.Name == n.Agent
		if n.Leaf() && (inItsPane || s.Conversation != "" && slices.Contains(n.conversations(), s.Conversation)) {
			return s, true
		}
	}
	return session.Session{}, false
}

// settingUp reports whether the leaf's pane has yet to start its agent.
func (n *Node) settingUp(snapshot session.Snapshot) bool {
	return slices.ContainsFunc(snapshot.Launching().In(n.Path), func(s session.Session) bool { return s.Pane.ID == n.Pane && snapshot.SettingUp(s.Pane) })
}

// gather follows a leaf's conversation across /clear. At the end of the round it
// also takes in those that were started by hand in its worktree, whose edits are in its commit too.
func (f Flow) gather(g *Graph, n *Node, ending bool) {
	taken := map[string]bool{}
	for _, other := range g.Nodes {
		for _, id := range other.conversations() {
			taken[id] = true
		}
	}
	spoken := n.Transcript() != ""
	for _, found := range agent.ConversationsIn(agent.ClaudeDir(), n.Path, n.Began) {
		switch {
		case taken[found.ID]:
		case found.Cleared && n.Conversation != "", ending && !spoken:
			if spoken {
				n.Others = append(n.Others, n.Conversation)
			}
			n.Conversation, n.Agent, spoken = found.ID, cmp.Or(n.Agent, "claude"), true
		case ending:
			n.Others = append(n.Others, found.ID)
		}
	}
	if a, _ := f.agentOf(n); !a.KeepsClaudeFiles() {
		snapshot, _ := session.Take(f.Config) // only a running one says which conversation it holds
		if s, running := n.SessionIn(snapshot); running {
			n.Conversation = cmp.Or(s.Conversation, n.Conversation)
		}
	} else if ending && !spoken {
		n.Conversation = ""
	}
	n.Title = cmp.Or(n.Title, n.FirstPrompt())
}

// Transcripts lists the files of all a node's conversations, with the one that it ended in last.
func (n *Node) Transcripts() []string {
	var files []string
	for _, id := range n.conversations() {
		if file := agent.FindTranscript(agent.ClaudeDir(), n.Path, id); file != "" {
			files = append(files, file)
		}
	}
	return files
}

// FirstPrompt is what a leaf goes by until it has a title.
func (n *Node) FirstPrompt() string {
	if files := n.Transcripts(); len(files) > 0 {
		return titleFrom(agent.ReadOpening(files[0]).Prompt)
	}
	return ""
}

func (f Flow) forkSource(n *Node) (session.Session, error) {
	a, err := f.agentOf(n)
	source := session.Session{Agent: a, Conversation: n.Conversation, Transcript: n.Transcript(), ClaudeDir: agent.ClaudeDir()}
	switch {
	case err != nil:
		return source, err
	case n.Leaf():
		return source, fmt.Errorf("%s is still open; a fork starts from a sealed node", n.ID)
	case n.Conversation == "":
		return source, fmt.Errorf("%s had no conversation to fork; a next node from it starts a new one", n.ID)
	case a.KeepsClaudeFiles() && source.Transcript == "":
		return source, fmt.Errorf("the conversation of %s is no longer stored; a next node from it starts a new one", n.ID)
	}
	return source, spawn.CanFork(source)
}

// Entry is a leaf's agent, ready to be started.
type Entry struct {
	Node Node
	// Running is the pane that holds it already, if one does.
	Running string
	// Elsewhere means that it is in another worktree than the caller.
	Elsewhere bool

	flow    Flow
	request spawn.Request
}

// Enter prepares to start a leaf's conversation, or to resume it.
func (f Flow) Enter(id string) (e Entry, err error) {
	err = f.change(func(g *Graph) error {
		n, err := g.leaf(id)
		if err != nil {
			return err
		}
		if n.Job.Running() && len(n.Inputs) > 0 {
			return errJobRuns(n)
		}
		if _, err := f.house(g, n); err != nil {
			return err
		}
		f.gather(g, n, false)
		e = Entry{flow: f, Elsewhere: n.Path != f.Here.Path}
		snapshot, err := session.Take(f.Config)
		if s, running := n.SessionIn(snapshot); running {
			e.Running = s.Pane.ID
		} else if n.settingUp(snapshot) {
			e.Running = n.Pane
		} else if err == nil {
			e.request, err = f.request(g, n)
		}
		e.Node = *n
		return err
	})
	return e, err
}

func (f Flow) request(g *Graph, n *Node) (request spawn.Request, err error) {
	a, err := f.agentOf(n)
	if err != nil {
		return request, err
	}
	n.Agent = a.Name
	request = spawn.Request{Agent: a.Name, Dir: n.Path, Config: &f.Config, SetUp: n.Bare}
	if f.options.Yolo {
		if request.Args, err = a.Yolo(); err != nil {
			return request, err
		}
	}
	begun := n.Conversation != ""
	if a.KeepsClaudeFiles() {
		n.Conversation = cmp.Or(n.Conversation, uuid.NewString())
		request.Conversation, begun = n.Conversation, n.Transcript() != ""
	} else if a.CanResume() {
		request.Resume = n.Conversation
	}
	if n.ForkOf != "" && !begun {
		source, err := f.forkSource(&Node{ID: n.Parents[0], Sealed: n.Began, Agent: n.Agent, Conversation: n.ForkOf, Path: g.at(n.Parents[0]).Path})
		request.Fork = &source
		return request, err
	}
	return request, nil
}

// InPlace reports whether the settings have the agent take over the caller's terminal.
func (e Entry) InPlace() bool {
	return e.Running == "" && !e.flow.Config.Terminal.Multitab && e.Follows()
}

// Follows reports whether the settings have the user go with the agent.
func (e Entry) Follows() bool { return !e.Elsewhere || e.flow.Config.Worktree.EnterLeafAutoSwitch }

// Warns reports whether the settings have the user asked first.
func (e Entry) Warns() bool {
	return e.Elsewhere && e.Follows() && e.flow.Config.Worktree.WarnBeforeSwitch
}

// Quarantine is how long to let the agent's last output and the user's last keys drain.
func (e Entry) Quarantine() time.Duration {
	a, _ := e.flow.agentOf(&e.Node)
	return time.Duration(a.TerminalQuarantineMs) * time.Millisecond
}

// Open starts the agent in a new window of the tmux session that a pane is in.
func (e Entry) Open(beside string) (spawn.Result, error) {
	if e.Running != "" {
		return spawn.Result{Agent: e.Node.Agent, Pane: e.Running, Cwd: e.Node.Path, Branch: e.Node.Branch, Running: true}, nil
	}
	e.request.Place.Target = beside
	result, err := spawn.Start(e.request)
	if err != nil {
		return result, err
	}
	return result, e.entered(result.Pane)
}

// RunHere runs the agent on the caller's terminal, until it ends.
func (e Entry) RunHere() error {
	result, err := spawn.RunHere(e.request)
	if result.Cwd == "" { // it never started
		return err
	}
	return cmp.Or(err, e.entered(""))
}

func (e Entry) entered(pane string) error {
	return e.flow.change(func(g *Graph) error {
		if n := g.at(e.Node.ID); n != nil && n.Leaf() {
			n.Pane, n.Bare = pane, false
			e.flow.gather(g, n, false)
		}
		return nil
	})
}
