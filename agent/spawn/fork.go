package spawn

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/tmuxctl"
)

// CanFork says why a session cannot be forked, or nothing if it can.
func CanFork(s session.Session) error {
	switch {
	case !s.Agent.CanFork():
		return fmt.Errorf("ccmux does not know how %s forks; set agents.%[1]s.forkCommand if it can", s.Agent.Name)
	case s.Conversation == "":
		return errUnknownConversation(s)
	case s.Agent.KeepsClaudeFiles() && s.Transcript == "":
		return fmt.Errorf("%s has nothing to fork yet; give it a prompt first", s)
	}
	return nil
}

func errUnknownConversation(s session.Session) error {
	if s.Agent.KeepsClaudeFiles() {
		return fmt.Errorf("%s has not said which conversation it holds; let it finish starting, and answer any dialog", s)
	}
	return fmt.Errorf("ccmux cannot tell which conversation %s holds; the hooks of `ccmux setup` report it from its first prompt on", s)
}

// Source finds what a REF would fork: a running session, or else the stored
// conversation of that id, which has no pane. name is its agent, if not the default one.
func Source(cfg config.Config, name, ref string, caller tmuxctl.Caller) (session.Session, error) {
	snapshot, err := session.Take(cfg)
	if err != nil {
		return session.Session{}, err
	}
	s, missing := snapshot.Resolve(ref, caller)
	if !errors.Is(missing, session.ErrNoMatch) {
		return s, missing
	}
	s.ClaudeDir = agent.ClaudeDir()
	if s.Transcript = agent.FindTranscript(s.ClaudeDir, "", strings.ToLower(ref)); s.Transcript == "" {
		return s, missing
	}
	if s.Agent, err = agent.Lookup(cfg, name); err == nil && !s.Agent.KeepsClaudeFiles() {
		s.Agent, err = agent.Lookup(cfg, "claude")
	}
	s.Conversation = strings.TrimSuffix(filepath.Base(s.Transcript), ".jsonl")
	if s.Cwd = agent.LastDirectory(s.Transcript); s.Cwd != "" {
		s.Checkout, _ = git.Locate(s.Cwd)
		s.Branch = s.Checkout.Branch()
	}
	return s, err
}

// directoryOf is where a stored conversation was last at work, or "" if that is unknown or gone.
func directoryOf(conversation string) string {
	dir := agent.LastDirectory(agent.FindTranscript(agent.ClaudeDir(), "", conversation))
	if _, err := os.Stat(dir); err != nil {
		return ""
	}
	return dir
}
