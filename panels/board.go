// Package panels holds the views that the picker hosts beside its sessions:
// worktrees, pull requests, sources and what undo can bring back.
package panels

import (
	"context"
	"fmt"
	"slices"
	"time"

	"ccmux/agent/session"
	"ccmux/internal/git"
	"ccmux/panels/ui"
)

// Add plugs the panels into a host.
func Add(host *ui.Host) {
	b := &board{host: host, states: map[string]*repoState{}}
	host.Add(ui.WorktreesView, newWorktreesView(b))
	host.Add(ui.PRsView, newPRsView(b))
	host.Add(ui.SourcesView, newSourcesView(b))
	host.Add(ui.FlowView, newFlowView(host))
	host.Add(removedName, newRemovedView(b))
}

// board is what the panels know, shared so that moving between them reads
// nothing twice. All but statuses belongs to the UI goroutine.
type board struct {
	host     *ui.Host
	states   map[string]*repoState
	statuses statuses
	// agents holds each checkout's sessions, the most urgent first.
	agents map[string][]session.Session
	// shown ends when the panel on screen leaves it. It is nil until one has been shown.
	shown context.Context
	// version changes with anything that a row shows, other than its age.
	version  int
	scope    []*repoState
	starting bool
}

func (b *board) changed() { b.version++ }

func (b *board) onScreen() bool { return b.shown != nil && b.shown.Err() == nil }

// refresh follows the host's scope and sessions, and starts whatever reading is due.
func (b *board) refresh() {
	var scope []*repoState
	for _, repo := range b.host.Repos() {
		scope = append(scope, b.stateOf(repo))
	}
	for _, r := range b.scope {
		if !slices.Contains(scope, r) {
			r.stopFeeds()
		}
	}
	if !slices.Equal(scope, b.scope) {
		b.scope = scope
		b.changed()
	}
	b.indexAgents()
	for _, r := range b.scope {
		r.list()
		r.followGitHub()
	}
}

func (b *board) stateOf(repo git.Repo) *repoState {
	if b.states[repo.CommonDir] == nil {
		b.states[repo.CommonDir] = &repoState{board: b, repo: repo}
	}
	return b.states[repo.CommonDir]
}

func (b *board) indexAgents() {
	agents := map[string][]session.Session{}
	for _, s := range b.host.Snapshot.Sessions {
		agents[s.Checkout.Path] = append(agents[s.Checkout.Path], s)
	}
	same := len(agents) == len(b.agents)
	for path, sessions := range agents {
		slices.SortStableFunc(sessions, func(a, b session.Session) int { return a.Urgency() - b.Urgency() })
		same = same && slices.EqualFunc(sessions, b.agents[path], func(a, b session.Session) bool { return a.ID == b.ID && a.Word() == b.Word() })
	}
	if b.agents = agents; !same {
		b.changed()
	}
}

// relist reads the worktrees again without waiting for the next poll.
func (b *board) relist() {
	for _, r := range b.scope {
		r.listDue = time.Time{}
	}
	b.changed()
}

const reloadPress = "ctrl-r"

// reloadKey asks git and GitHub again.
func (b *board) reloadKey() ui.Key {
	return ui.Key{Keys: reloadPress, Help: "Ask git and GitHub again now", Do: func() {
		for _, r := range b.scope {
			r.reload()
		}
		b.relist()
		b.host.Relook()
		b.refresh()
	}}
}

// jumpInto goes to the most urgent agent in a checkout, and reports whether there is one.
func (b *board) jumpInto(path string) bool {
	if path == "" || len(b.agents[path]) == 0 {
		return false
	}
	s := b.agents[path][0]
	if b.host.Jump(s.Pane.ID); s.Done {
		b.host.Fail(session.MarkLooked(s))
		b.host.Relook()
	}
	return true
}

// agentMark is the glyph of the most urgent agent in a checkout.
func (b *board) agentMark(path string) ui.Text {
	if path == "" || len(b.agents[path]) == 0 {
		return nil
	}
	s := b.agents[path][0]
	return ui.StateTone(s.Word()).Text(s.Glyph())
}

// agentWords gives "claude waiting", and counts any others.
func (b *board) agentWords(path string) ui.Text {
	sessions := b.agents[path]
	if path == "" || len(sessions) == 0 {
		return nil
	}
	words := ui.StateTone(sessions[0].Word()).Text(sessions[0].Agent.Name + " " + sessions[0].Word())
	if len(sessions) > 1 {
		return ui.Join(" ", words, ui.Dim.Text(fmt.Sprint("+", len(sessions)-1)))
	}
	return words
}
