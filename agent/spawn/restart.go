package spawn

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"ccmux/agent/session"
	"ccmux/internal/proc"
	"ccmux/internal/store"
	"ccmux/tmuxctl"
)

// CanRestart says why a session cannot be restarted on its conversation, or nothing if it can.
func CanRestart(s session.Session) error {
	switch {
	case !s.Agent.CanResume():
		return fmt.Errorf("ccmux does not know how %s resumes; set agents.%[1]s.resumeCommand if it can", s.Agent.Name)
	case s.Conversation == "":
		return errUnknownConversation(s)
	}
	return CanStartOver(s)
}

// Restart stops a session's agent and starts it again on the same conversation,
// with the environment that it had. It takes over the pane, unless something
// else runs there: then it opens one beside it.
func Restart(s session.Session) (Result, error) {
	if err := CanRestart(s); err != nil {
		return Result{}, err
	}
	return replace(s, continuing(s.Agent, s.Cwd, s.Conversation, s.Flags))
}

func replace(s session.Session, request Request) (Result, error) {
	defer store.RideOut()()
	environ := s.Processes[0].Environ()
	if !slices.ContainsFunc(environ, func(variable string) bool { return strings.HasPrefix(variable, "HOME=") }) {
		environ = os.Environ() // it has ended, or written a title over its own
	}
	p, err := prepareIn(withClaudeDir(environ, s.ClaudeDir), request)
	if err != nil {
		return Result{}, err
	}
	table, err := proc.List()
	if err != nil {
		return Result{}, err
	}
	release, err := tmuxctl.KeepOpen(s.Pane.ID)
	if err != nil {
		return Result{}, err
	}
	defer release()
	if err := session.StopInPlace(s); err != nil {
		return Result{}, err
	}
	if err := p.open(func(program tmuxctl.Program) (string, error) { return reopen(s, table, program) }); err != nil {
		return Result{}, fmt.Errorf("%w; %s has stopped, and `%s` goes on from there", err, s, resumeCommand(s.Agent.Name, s.Cwd, s.Conversation))
	}
	return p.result, nil
}

func reopen(s session.Session, before proc.Table, program tmuxctl.Program) (string, error) {
	root, _ := before.Get(s.Pane.PID)
	if holdsOnly(s, root, before) || root.Foreground && endsSoon(root) {
		return s.Pane.ID, tmuxctl.Respawn(s.Pane.ID, program)
	}
	site, err := tmuxctl.Place{Target: s.Pane.ID, Split: tmuxctl.Beside}.Find()
	if err != nil {
		return "", err
	}
	return at(site)(program)
}

// holdsOnly reports whether the pane's program is a shell or launcher whose one job was the session, or a script around it.
func holdsOnly(s session.Session, root proc.Process, table proc.Table) bool {
	jobs := table.Children(root.PID)
	return s.Foreground && !root.Foreground && len(jobs) == 1 && endsSoon(jobs[0])
}

// endsSoon is true of the agent itself, and of a script that only waited for it.
func endsSoon(p proc.Process) bool { return proc.EndWithin(time.Second, p) }

// CanStartOver says why a session's agent cannot be replaced by a fresh one, or nothing if it can.
func CanStartOver(s session.Session) error {
	if s.Parked {
		return fmt.Errorf("%s has handed its conversation to a background job, which a restart would not reach", s)
	}
	return nil
}

// StartOver is Restart on a new conversation, which begins with the prompt. The old one can still be resumed.
func StartOver(s session.Session, prompt string) (Result, error) {
	if err := CanStartOver(s); err != nil {
		return Result{}, err
	}
	return replace(s, Request{Agent: s.Agent.Name, Dir: s.Cwd, Args: s.Flags, Prompt: prompt})
}
