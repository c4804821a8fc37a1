package session

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"ccmux/internal/git"
	"ccmux/internal/proc"
	"ccmux/internal/text"
	"ccmux/tmuxctl"
)

// ErrNoMatch is behind Resolve's error for a REF that names no running session.
var ErrNoMatch = errors.New("no session matches")

// shortestPrefix keeps a mistyped name such as "a" from matching a conversation by chance.
const shortestPrefix = 4

// Resolve finds the session that a REF names: a session id, a %pane, a
// conversation id or its prefix, a worktree or branch name, or "self".
func (s Snapshot) Resolve(ref string, caller tmuxctl.Caller) (Session, error) {
	if ref == "self" {
		return s.self(caller)
	}
	if session, ok := s.Get(ref); ok {
		return session, nil
	}
	if session, ok := s.InPane(ref); ok {
		return session, nil
	}
	found := s.where(func(session Session) bool {
		return ref != "" && (session.Branch == ref || session.Name() == ref || session.Conversation == ref) ||
			len(ref) >= shortestPrefix && strings.HasPrefix(strings.ToLower(session.Conversation), strings.ToLower(ref))
	})
	switch len(found) {
	case 0:
		return Session{}, fmt.Errorf("%w %q; `ccmux show` lists those that are running", ErrNoMatch, ref)
	case 1:
		return found[0], nil
	}
	var candidates strings.Builder
	for _, session := range found {
		fmt.Fprintf(&candidates, "\n  %s  %s, %s, in %s", session.ID, session, session.Word(), text.Line(text.Tilde(session.Cwd)))
	}
	return Session{}, fmt.Errorf("%q matches %s; name one by its id or pane:%s", ref, text.Count(len(found), "session"), &candidates)
}

// Only leaves out the sessions of other repositories. The zero Repo leaves out none.
func (s Snapshot) Only(repo git.Repo) Snapshot {
	if repo.CommonDir != "" {
		s.Sessions = s.Of(repo)
	}
	return s
}

// self goes by ancestry first, since an agent may run its tools without tmux's variables.
func (s Snapshot) self(caller tmuxctl.Caller) (Session, error) {
	if session, ok := s.Above(os.Getpid()); ok {
		return session, nil
	}
	if session, ok := s.InPane(caller.Pane); ok {
		return session, nil
	}
	return Session{}, fmt.Errorf(`%w "self", since this command was not run by an agent or in its pane; `+"`ccmux show` lists the sessions", ErrNoMatch)
}

// Above finds the session whose agent is a process, or the nearest that started it.
func (s Snapshot) Above(pid int) (Session, bool) {
	for _, ancestor := range proc.Ancestors(pid) {
		for _, session := range s.Sessions {
			if slices.ContainsFunc(session.Processes, func(p proc.Process) bool { return p.PID == ancestor.PID }) {
				return session, true
			}
		}
	}
	return Session{}, false
}
