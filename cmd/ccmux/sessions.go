package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"ccmux/agent/session"
	"ccmux/internal/config"
	"ccmux/internal/text"
)

const refHelp = `REF is a session id, a %pane, a conversation id or its prefix, a worktree or
branch name, or "self".`

// takeSessions loads the settings and lists the sessions, reporting what went wrong on the way.
func takeSessions() (config.Config, session.Snapshot, error) { return takeSessionsBy(session.Take) }

func takeSessionsBy(take func(config.Config) (session.Snapshot, error)) (config.Config, session.Snapshot, error) {
	cfg, err := settings()
	if err != nil {
		return cfg, session.Snapshot{}, err
	}
	snapshot, err := take(cfg)
	for _, warning := range snapshot.Warnings {
		notef("%s", warning)
	}
	return cfg, snapshot, err
}

// resolveSession finds the running session that a REF names.
func resolveSession(ref string) (session.Session, error) {
	cfg, snapshot, err := takeSessions()
	if err != nil {
		return session.Session{}, err
	}
	s, err := snapshot.Only(namedRepo()).Resolve(ref, caller())
	if errors.Is(err, session.ErrNoMatch) { // it may have been spawned a moment ago
		ctx, cancel := context.WithTimeout(context.Background(), session.LaunchPatience)
		defer cancel()
		s, err = session.Await(ctx, cfg, namedRepo(), ref, caller())
	}
	return s, err
}

// awaitSessions is resolveSession for a command that will wait however long a new worktree's set-up takes.
func awaitSessions(ctx context.Context, refs []string) (config.Config, []session.Session, error) {
	cfg, err := settings()
	sessions := make([]session.Session, len(refs))
	for i := 0; i < len(refs) && err == nil; i++ {
		sessions[i], err = session.Await(ctx, cfg, namedRepo(), refs[i], caller())
	}
	return cfg, sessions, err
}

// completeRefs offers each session by its name where that is unique, and else by its id.
func completeRefs(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	_, snapshot, _ := takeSessions()
	var refs []cobra.Completion
	for _, s := range snapshot.Sessions {
		ref := s.ID
		if named, err := snapshot.Resolve(s.Name(), caller()); err == nil && named.ID == s.ID {
			ref = text.Line(s.Name())
		}
		refs = append(refs, cobra.CompletionWithDesc(ref, s.String()+", "+s.Word()))
	}
	return refs, cobra.ShellCompDirectiveNoFileComp
}

var completeRef = firstArgument(completeRefs)
