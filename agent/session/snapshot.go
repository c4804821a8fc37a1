package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccmux/agent"
	"ccmux/internal/git"
	"ccmux/internal/proc"
	"ccmux/internal/text"
	"ccmux/tmuxctl"
	"ccmux/worktree"
)

// Snapshot is the sessions of one moment.
type Snapshot struct {
	// Sessions are grouped by repository. Groups and rows that are waiting
	// come first; the rest keep their places as states change.
	Sessions []Session
	// Panes holds every pane, with or without an agent.
	Panes []tmuxctl.Pane
	// Processes holds the tmux server and whatever has a terminal.
	Processes proc.Table
	// Warnings says what went wrong without spoiling the list.
	Warnings []string
}

// arranged sorts keys, since a Session is too large to be moved about.
func arranged(sessions []*Session) []Session {
	type key struct {
		*Session
		heading, group string
	}
	keys, waitingGroups := make([]key, len(sessions)), map[string]bool{}
	for i, s := range sessions {
		keys[i] = key{s, strings.ToLower(s.Group()), s.GroupKey()}
		if s.State == agent.Waiting {
			waitingGroups[keys[i].group] = true
		}
	}
	slices.SortStableFunc(keys, func(a, b key) int {
		if a.group == b.group {
			return cmp.Or(trueFirst(a.State == agent.Waiting, b.State == agent.Waiting), cmp.Compare(a.Processes[0].Start, b.Processes[0].Start))
		}
		return cmp.Or(trueFirst(waitingGroups[a.group], waitingGroups[b.group]), cmp.Compare(a.heading, b.heading), cmp.Compare(a.group, b.group))
	})
	sorted := slices.Grow([]Session(nil), len(keys))
	for _, key := range keys {
		sorted = append(sorted, *key.Session)
	}
	return sorted
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func (s Snapshot) where(holds func(Session) bool) []Session {
	var found []Session
	for _, session := range s.Sessions {
		if holds(session) {
			found = append(found, session)
		}
	}
	return found
}

// Get finds a session by its id.
func (s Snapshot) Get(id string) (Session, bool) {
	return first(s.where(func(session Session) bool { return session.ID == id }))
}

// InPane finds a pane's session: of several, the one in the foreground.
func (s Snapshot) InPane(pane string) (Session, bool) {
	found := s.where(func(session Session) bool { return session.Pane.ID == pane })
	slices.SortStableFunc(found, func(a, b Session) int { return trueFirst(a.Foreground, b.Foreground) })
	return first(found)
}

func first(sessions []Session) (Session, bool) {
	if len(sessions) == 0 {
		return Session{}, false
	}
	return sessions[0], true
}

// In lists the sessions at work in the checkout whose top folder is dir,
// without those of a worktree nested in it. A session outside any repository
// counts if it lies under dir. dir must have its symlinks resolved.
func (s Snapshot) In(dir string) []Session {
	return slices.DeleteFunc(s.Under(dir), func(session Session) bool {
		// A submodule or nested repository is part of the tree; a linked worktree is a place of its own.
		linked := session.Checkout.GitDir != session.Checkout.Repo.CommonDir
		return linked && !text.Within(dir, session.Checkout.Path)
	})
}

// Of lists the sessions in any worktree of a repository.
func (s Snapshot) Of(repo git.Repo) []Session {
	return s.where(func(session Session) bool { return session.Checkout.Repo.CommonDir == repo.CommonDir })
}

// Under lists every session whose directory is dir or lies beneath it.
func (s Snapshot) Under(dir string) []Session {
	var found []Session
	for i := range s.Sessions { // asked for every worktree, so it copies only what it finds
		if text.Within(s.Sessions[i].Cwd, dir) {
			found = append(found, s.Sessions[i])
		}
	}
	return found
}

// PaneCwd is the directory that a pane is at: that of its session, else of the
// program in its foreground. It is empty for a pane that is dead or gone.
func (s Snapshot) PaneCwd(pane string) string {
	if session, ok := s.InPane(pane); ok && session.Foreground {
		return session.Cwd
	}
	at := slices.IndexFunc(s.Panes, func(p tmuxctl.Pane) bool { return p.ID == pane && !p.Dead })
	if at < 0 {
		return ""
	}
	root, _ := s.Processes.Get(s.Panes[at].PID)
	for _, p := range append([]proc.Process{root}, s.Processes.Descendants(s.Panes[at].PID)...) {
		if cwd, err := p.Cwd(); err == nil && p.Foreground {
			return cwd
		}
	}
	cwd, _ := root.Cwd()
	return cwd
}

// Repos lists the repositories that have a session, once each.
func (s Snapshot) Repos() []git.Repo {
	var repos []git.Repo
	for _, session := range s.Sessions {
		repos = append(repos, session.Checkout.Repo)
	}
	return git.Distinct(repos)
}

// Scope lists the repositories that ccmux looks after: the current one, which
// may be zero, then those with a session, then those it has made a worktree in.
func (s Snapshot) Scope(current git.Repo) ([]git.Repo, error) {
	known, err := worktree.KnownRepos()
	return git.Distinct(slices.Concat([]git.Repo{current}, s.Repos(), known)), err
}

// NeedingAttention lists the waiting sessions, longest wait first, and then the done ones.
func (s Snapshot) NeedingAttention() []Session {
	found := s.where(func(session Session) bool { return session.State == agent.Waiting || session.Done })
	slices.SortStableFunc(found, func(a, b Session) int {
		return cmp.Or(cmp.Compare(a.Urgency(), b.Urgency()), a.Since.Compare(b.Since))
	})
	return found
}

// Next is the session to go to from a pane. From one that needs attention it
// is the following one, so that repeated jumps make the round.
func (s Snapshot) Next(pane string) (Session, bool) {
	queue := s.NeedingAttention()
	if len(queue) == 0 {
		return Session{}, false
	}
	here := slices.IndexFunc(queue, func(session Session) bool { return session.Pane.ID == pane && session.State == agent.Waiting })
	return queue[(here+1)%len(queue)], true
}

// Tally is how many sessions show one state.
type Tally struct {
	Word, Glyph string
	Count       int
}

// String gives "■ 2 waiting".
func (t Tally) String() string { return fmt.Sprintf("%s %d %s", t.Glyph, t.Count, t.Word) }

// Tallies counts the sessions in each state that has any, the most urgent first.
func (s Snapshot) Tallies() []Tally {
	tallies := make([]Tally, len(looks))
	for _, session := range s.Sessions {
		at := session.Urgency()
		tallies[at] = Tally{Word: looks[at].word, Glyph: looks[at].glyph, Count: tallies[at].Count + 1}
	}
	return slices.DeleteFunc(tallies, func(t Tally) bool { return t.Count == 0 })
}
