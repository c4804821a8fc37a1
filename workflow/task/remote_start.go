package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"ccmux/agent/spawn"
	"ccmux/internal/config"
	"ccmux/internal/github"
	"ccmux/internal/ssh"
	"ccmux/internal/store"
	"ccmux/internal/text"
	"ccmux/worktree"
)

const (
	// A new machine's name and its sshd lag behind its making.
	bootDeadline  = 3 * time.Minute
	cloneDeadline = 30 * time.Minute
	askDeadline   = 2 * time.Minute
)

func (t Task) host() ssh.Host { return ssh.Host{Dest: t.Remote.Host, Args: t.Remote.SSHArgs} }

// run runs one of the scripts on the task's host, with these pairs of names and values as its variables.
func (t Task) run(deadline time.Duration, script string, pairs ...string) ([]string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()
	var head strings.Builder
	for pair := range slices.Chunk(append(pairs, "id", t.ID(), "dir", t.Path, "session", t.remoteSession()), 2) {
		fmt.Fprintf(&head, "%s=%s\n", pair[0], text.Quote(pair[1]))
	}
	return t.host().Run(ctx, head.String()+commonScript+script)
}

// remoteSession is the name of its tmux session on the host, which others may share.
func (t Task) remoteSession() string { return t.Remote.Machine + "-" + t.ID()[:8] }

func (s *starter) chooseProvider() error {
	name := s.Provider
	if s.Host != "" {
		name = cmp.Or(name, "ssh")
	}
	p, err := findProvider(s.cfg, name)
	if err != nil {
		return err
	}
	s.task.Remote = Remote{Provider: p.name, SSHArgs: p.SSHArgs, Made: len(p.Create) > 0}
	switch {
	case s.task.Remote.Made && s.Host != "":
		return fmt.Errorf("%s makes a machine of its own; leave out --host", p.name)
	case s.task.Remote.Made && (len(p.Remove) == 0 || p.Host == "" && (p.HostField == "" || p.NameField == "")):
		return fmt.Errorf("providers.%s has create, so it also needs remove, and either host or both hostField and nameField", p.name)
	case s.task.Remote.Made:
		s.machines, err = p.machines(s.task)
		return err
	case s.Host == "" && p.Host == "":
		return fmt.Errorf("name a host with --host HOST, or once with `ccmux config set --global providers.%s.host HOST`; --remote=PROVIDER makes a machine instead", p.name)
	}
	s.task.Remote.Host = cmp.Or(s.Host, p.Host)
	return ssh.CheckDest(s.task.Remote.Host)
}

// recordRemote settles the task before anything is made for it, so that no machine can be lost track of.
func (s *starter) recordRemote() error {
	t := &s.task
	choice, err := s.chooseRemoteStart()
	if err != nil {
		return err
	}
	if t.Base, err = s.baseOf(choice); err != nil {
		return err
	}
	tasks, _ := All()
	t.Remote.Machine = firstFree(machineName(t.Name), func(name string) bool {
		_, listed := s.machines[name]
		return listed || t.Remote.Made && slices.ContainsFunc(tasks, func(other Task) bool { return other.Remote.Machine == name })
	})
	t.Remote.Start, t.ClaudeDir = choice.Commit, ""
	t.Conversation = t.ownConversation(tasks, nil)
	return t.save()
}

func (s *starter) chooseRemoteStart() (worktree.Choice, error) {
	if s.source == nil {
		choice, err := worktree.Choose(s.spec)
		if err == nil && !choice.NewBranch {
			s.notef("the branch %s is here already, so the task starts from its last commit", s.task.Branch)
		}
		return choice, err
	}
	project, err := github.Resolve(s.task.Repo)
	if err = cmp.Or(err, s.source.Unreached, worktree.CheckName(s.task.Branch)); err != nil {
		return worktree.Choice{}, err
	}
	if project.IsForeign(s.source.PR) {
		return worktree.Choice{}, fmt.Errorf("%s comes from someone else's fork, whose files ccmux cannot vet on another machine; leave out --remote", s.source)
	}
	if len(s.agent.PromptArgs) > 0 {
		s.task.Remote.Prompt = spawn.SeededPrompt(*s.source, "")
	}
	return worktree.Choice{Commit: s.source.HeadOID}, nil
}

// openRemote takes whichever steps are still to take: the machine, the clone, the agent, the pane that shows it.
func (t Task) openRemote(cfg config.Config, fresh bool, progress func(string)) (Opened, error) {
	unlock, err := store.TryLock(t.hostLock())
	if err != nil || unlock == nil {
		return Opened{}, cmp.Or(err, fmt.Errorf("another ccmux is busy with %s; try again when it has finished", t.Name))
	}
	defer unlock()
	// Setting it up a second time would put its branch back on the first commit.
	if t, err = t.reload(); err != nil {
		return Opened{}, err
	}
	opened := Opened{New: !t.Remote.Ready}
	if opened.New {
		opened.Notes, err = t.provision(cfg, fresh, progress)
	}
	if err == nil {
		opened.Running, err = t.wake(cfg)
	}
	switch {
	case err != nil && fresh && t.Path == "" && (!t.Remote.Made || errors.Is(err, errNotMade)):
		return opened, errors.Join(t.withAdvice(err), t.drop()) // there is nothing to keep track of
	case err != nil:
		return opened, fmt.Errorf("%w; `%s` tries again, and `%s` ends the task", t.withAdvice(err), t.command("resume"), t.command("done"))
	}
	opened.Task, opened.Pane, err = t.openLink(cfg)
	return opened, err
}

func (t Task) withAdvice(err error) error {
	if errors.Is(err, ssh.ErrUnreachable) {
		return fmt.Errorf("%w; check that `ssh %s` logs in without a question", err, t.Remote.Host)
	}
	return err
}
