package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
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
		return nil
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
	p, _ := findProvider(s.cfg, t.Remote.Provider)
	// A name that is taken is someone's machine, which must never be mistaken for the task's.
	theirs, err := p.machines(*t)
	if err != nil {
		return err
	}
	tasks, _ := All()
	t.Remote.Machine = firstFree(machineName(t.Name), func(name string) bool {
		_, listed := theirs[name]
		return listed || t.Remote.Made && slices.ContainsFunc(tasks, func(other Task) bool { return other.Remote.Machine == name })
	})
	t.Remote.Start, t.ClaudeConfigDir = choice.Commit, ""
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
	unlock, err := store.TryLock(t.record().Path + ".lock")
	if err != nil || unlock == nil {
		return Opened{}, cmp.Or(err, fmt.Errorf("another ccmux is busy with %s; try again when it has finished", t.Name))
	}
	defer unlock()
	opened := Opened{New: !t.Remote.Ready}
	if opened.New {
		opened.Notes, err = t.provision(cfg, fresh, progress)
	}
	if err == nil {
		opened.Running, err = t.wake(cfg)
	}
	switch {
	case err != nil && fresh && !t.Remote.Made && t.Path == "":
		return opened, errors.Join(t.withAdvice(err), t.drop()) // nothing was made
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

func (t *Task) provision(cfg config.Config, fresh bool, progress func(string)) (notes []string, err error) {
	p, err := findProvider(cfg, t.Remote.Provider)
	if err != nil {
		return nil, err
	}
	if t.Remote.Host == "" {
		progress(fmt.Sprintf("Making the machine %s with %s", t.Remote.Machine, p.name))
		if err := t.makeMachine(p, fresh); err != nil {
			return nil, err
		}
	}
	progress("Cloning on " + t.Remote.Host)
	if err := t.reserve(p); err != nil {
		return nil, err
	}
	return t.clone()
}

func (t *Task) makeMachine(p provider, fresh bool) (err error) {
	var listed map[string]string
	if !fresh { // an earlier try may have got as far as making it
		if listed, err = p.machines(*t); err != nil {
			return err
		}
	}
	var created []byte
	if _, exists := listed[t.Remote.Machine]; !exists {
		if created, err = p.run(*t, p.Create, createDeadline); err != nil {
			t.Remote.Made = !fresh // a first refusal leaves no task behind
			return err
		}
	}
	if t.Remote.Host, err = p.hostOf(*t, created); err != nil {
		return err
	}
	return t.save()
}

// reserve finds the clone a directory that holds nothing of anyone else's.
func (t *Task) reserve(p provider) error {
	wanted := cmp.Or(t.Path, strings.TrimPrefix(t.fill(cmp.Or(p.Dir, "src/{repo}")), "~/"))
	for began, pause := time.Now(), 250*time.Millisecond; ; pause = min(2*pause, 5*time.Second) {
		lines, err := t.run(askDeadline, reserveScript, "wanted", wanted, "made", fmt.Sprint(t.Remote.Made))
		switch {
		case err == nil && len(lines) == 1:
			t.Path = lines[0]
			return t.save()
		case err == nil:
			return fmt.Errorf("%s named no directory for the clone: %.200q", t.Remote.Host, lines)
		case !t.Remote.Made || !errors.Is(err, ssh.ErrUnreachable) || time.Since(began) > bootDeadline:
			return err
		}
		time.Sleep(pause)
	}
}

// clone has the host fetch what it can with its own credentials, and sends it the rest from here.
func (t *Task) clone() (notes []string, err error) {
	setting := func(key string) string {
		value, _ := t.Repo.Git().Output("config", "--get", key) // one that is not set is left alone there
		return value
	}
	unfetched, err := t.run(cloneDeadline, fetchScript,
		"origin", withoutSecret(setting("remote.origin.url")), "upstream", withoutSecret(setting("remote.upstream.url")),
		"name", setting("user.name"), "email", setting("user.email"))
	if err != nil {
		return nil, err
	}
	for _, remote := range unfetched {
		notes = append(notes, fmt.Sprintf("%s cannot fetch %s, so its commits were sent from here; it needs a login of its own to push", t.Remote.Host, remote))
	}
	err = t.Repo.Git().Env(t.host().GitEnv()...).Deadline(cloneDeadline).Run(
		"push", "--quiet", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no",
		"--", t.Remote.Host+":"+t.Path, "+"+t.Remote.Start+":refs/ccmux/start")
	if err != nil {
		return notes, fmt.Errorf("send the first commit to %s: %w", t.Remote.Host, err)
	}
	if _, err := t.run(cloneDeadline, checkoutScript, "branch", t.Branch); err != nil {
		return notes, err
	}
	t.Remote.Ready = true
	return notes, t.save()
}

// withoutSecret drops a token or a password from a remote's URL. An ssh URL keeps its user.
func withoutSecret(address string) string {
	if !strings.Contains(address, "://") {
		return address
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	if parsed.User != nil && strings.Contains(parsed.Scheme, "ssh") {
		parsed.User = url.User(parsed.User.Username())
	} else {
		parsed.User = nil
	}
	parsed.RawQuery = ""
	return parsed.String()
}
