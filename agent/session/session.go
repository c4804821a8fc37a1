// Package session joins panes, processes and the agents' own files into
// sessions, and watches, prompts and stops them. Nothing about a state is
// stored: each snapshot is a function of the evidence of its moment.
package session

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"ccmux/agent"
	"ccmux/internal/git"
	"ccmux/internal/proc"
	"ccmux/internal/text"
	"ccmux/tmuxctl"
	"ccmux/worktree"
)

// Session is one running agent in a pane.
type Session struct {
	// ID lasts as long as the process, across changes of conversation.
	ID    string
	Agent agent.Agent
	State agent.State
	// Done marks an idle session whose result nobody has looked at.
	Done bool
	// WaitingFor is what a waiting session asks, such as "Bash: npm test", where that is known.
	WaitingFor string
	// Since is when the state began, or zero where that is not known.
	Since time.Time

	Pane tmuxctl.Pane
	PID  int
	// Processes are the agent's own, outermost wrapper first, without the tools that it runs.
	Processes []proc.Process
	// Flags are those of its command line that a restart gives it again.
	Flags []string
	// Foreground means that keys sent to the pane reach the agent.
	Foreground bool
	// Parked means that the pane's client has handed its conversation to a background job.
	Parked bool
	// BackgroundShell means that its turn is over but a command that it started still runs.
	BackgroundShell bool

	Cwd string
	// Checkout is zero outside a repository.
	Checkout git.Checkout
	Branch   string

	Conversation string
	// Transcript is empty until the conversation has its first prompt.
	Transcript string
	Prompt     string
	// ClaudeDir is the folder that holds its state file and transcripts.
	ClaudeDir string

	// reported is set when the state is the agent's own word, and not read off its screen.
	reported bool
	// began is when a client first wrote its state, which is after any start-up dialog.
	began  time.Time
	tail   agent.Tail
	marker agent.Marker
}

// Name is what a row calls the session: its linked worktree, else its branch, else its folder.
func (s Session) Name() string {
	return cmp.Or(s.Worktree(), s.Branch, filepath.Base(text.Tilde(s.Cwd)))
}

// Worktree is the name of the linked worktree that it is in, if any.
func (s Session) Worktree() string {
	if s.Checkout.Path == s.Checkout.Repo.Main || s.Checkout.Path == "" {
		return ""
	}
	return worktree.NameOf(s.Checkout.Path, s.Branch)
}

// Group is the heading that it is listed under: its repository, or else its folder.
func (s Session) Group() string {
	if s.Checkout.Repo.CommonDir == "" {
		return text.Tilde(s.Cwd)
	}
	return s.Checkout.Repo.Name()
}

// GroupKey tells apart groups that share a heading.
func (s Session) GroupKey() string { return cmp.Or(s.Checkout.Repo.CommonDir, s.Cwd) }

// String names the session in a message: "claude in rate-limit (%3)".
func (s Session) String() string {
	return s.Agent.Name + " in " + text.Line(s.Name()) + " (" + s.Pane.ID + ")"
}

// Detail is the row's text: what it waits for, or else the last prompt.
func (s Session) Detail() string { return cmp.Or(s.WaitingFor, s.Prompt) }

// Word is the state as it is shown, with "done" in place of "idle" until the result is looked at.
func (s Session) Word() string {
	if s.Done {
		return "done"
	}
	return string(s.State)
}

// Glyph goes before Word.
func (s Session) Glyph() string { return looks[s.Urgency()].glyph }

// Urgency orders sessions by how much they need the user, from 0 for waiting.
func (s Session) Urgency() int {
	if at := slices.IndexFunc(looks[:], func(l look) bool { return l.word == s.Word() }); at >= 0 {
		return at
	}
	return len(looks) - 1
}

type look struct{ word, glyph string }

var looks = [...]look{{"waiting", "■"}, {"done", "✓"}, {"working", "◐"}, {"idle", "○"}, {"unknown", "?"}}

// Busy reports whether stopping it could cut work short. An unknown state counts.
func (s Session) Busy() bool { return s.State != agent.Idle }

// HasKeyboard is Foreground as of now, which a snapshot can be a second behind.
func (s Session) HasKeyboard() bool {
	now, _ := proc.Find(s.PID)
	return s.Foreground && s.Alive() && now.Foreground && !now.Suspended
}

// Alive reports whether the agent's process still runs.
func (s Session) Alive() bool { return slices.ContainsFunc(s.Processes, proc.Process.Alive) }
