package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"ccmux/agent"
	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/github"
	"ccmux/internal/store"
	"ccmux/internal/text"
	"ccmux/worktree"
)

// Request asks for a task. Without a Name it gets one from its project and the time.
type Request struct {
	Dir  string
	Name string
	// From is the revision to start at, such as HEAD, in place of the default branch. PR takes the place of both.
	From string
	PR   github.Ref
	Yolo bool

	// Remote runs it on a machine from Provider, or else from the default one. Host replaces that provider's own.
	Remote         bool
	Provider, Host string

	// Progress is told of each step that can take long.
	Progress func(string)
}

// starter is a Request on its way to a task.
type starter struct {
	Request
	cfg     config.Config
	agent   agent.Agent
	remotes []string
	spec    worktree.Spec
	source  *worktree.Source
	// machines are those that the provider has already. None must ever be mistaken for the task's.
	machines map[string]string
	task     Task
	notes    []string
}

func (s *starter) notef(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}

// Start makes a task or, if it is there already, resumes it. It moves nobody's
// focus. As from spawn.Start, its error may be a *worktree.UntrustedError.
func Start(request Request) (Opened, error) {
	defer store.RideOut()()
	s := &starter{Request: request}
	opened, err := s.start()
	opened.Notes = append(s.notes, opened.Notes...)
	return opened, err
}

func (s *starter) start() (Opened, error) {
	if err := s.locate(); err != nil {
		return Opened{}, err
	}
	if t, found := s.existing(); found {
		return s.again(t)
	}
	if err := s.prepare(); err != nil {
		return Opened{}, err
	}
	unlock, err := lockNames()
	if err != nil {
		return Opened{}, err
	}
	t, found := s.existing() // its full name is known only now, and another ccmux may have come first
	var opened Opened
	switch {
	case found:
	case s.Remote:
		err = s.recordRemote()
	default:
		opened, t, err = s.startLocal()
		found = t.Name != ""
	}
	unlock()
	switch {
	case err == nil && found:
		return s.again(t)
	case err == nil && s.Remote:
		return s.task.openRemote(s.cfg, true, s.Progress)
	}
	return opened, err
}

func (s *starter) locate() error {
	dir, err := git.Resolve(s.Dir)
	if err != nil {
		return fmt.Errorf("the task's directory cannot be used: %w", err)
	}
	checkout, err := git.Locate(dir)
	s.task = Task{Name: s.Name, Repo: checkout.Repo, Yolo: s.Yolo, Started: time.Now(), ClaudeDir: agent.ClaudeDir()}
	if errors.Is(err, git.ErrNotRepo) {
		if s.From != "" || s.PR.Number != 0 || s.Remote {
			return fmt.Errorf("%s is %w, so a task there has no branch and cannot be remote; change to a repository, or leave out the flag", text.Tilde(dir), git.ErrNotRepo)
		}
		s.task.Path = dir
	} else if err != nil {
		return err
	}
	if err := Follow(checkout.Repo); err != nil {
		return err
	}
	if s.cfg, err = config.Load(checkout.Repo); err != nil {
		return err
	}
	s.spec = worktree.Spec{From: checkout, Dir: s.cfg.Worktree.Dir}
	s.agent, err = agent.Lookup(s.cfg, "")
	s.task.Agent = s.agent.Name
	return err
}

// prepare refuses what it can, and does all that waits for the network.
func (s *starter) prepare() (err error) {
	if _, err := s.task.record().Load(); err != nil { // a damaged one may be all that names a machine
		return err
	}
	if err := s.checkMeans(); err != nil {
		return err
	}
	if s.Name == "" && s.PR.Number == 0 {
		s.task.Name = autoName(s.task.Project(), s.Remote)
	}
	if s.task.IsWorkspace() {
		return checkWorkspaceName(s.task.Name)
	}
	if s.remotes, err = s.task.Repo.Git().Lines("remote"); err != nil {
		return err
	}
	if s.PR.Number == 0 {
		s.nameBranch()
		return s.chooseBase()
	}
	source, err := worktree.FindSource(context.Background(), s.task.Repo, s.PR, true)
	s.source, s.spec.Name = &source, s.Name
	if err == nil && s.Remote {
		s.task.Name, s.task.Branch = cmp.Or(s.Name, source.Head), source.Head
	}
	return err
}

func (s *starter) checkMeans() error {
	if _, err := s.task.yoloArgs(s.agent); err != nil {
		return err
	}
	if s.Remote {
		return s.chooseProvider()
	}
	_, err := s.agent.Path()
	return err
}

// existing finds the task that the request names. A name that ccmux made up is numbered instead.
func (s *starter) existing() (Task, bool) {
	tasks, _ := All() // a damaged record is for a list to report
	named := func(name string) int {
		return slices.IndexFunc(tasks, func(t Task) bool {
			return t.Root() == s.task.Root() && name != "" && (t.Name == name || t.Branch == name)
		})
	}
	if s.Name == "" && s.PR.Number == 0 {
		number := firstFree(s.task.Name, func(name string) bool { return named(name) >= 0 })[len(s.task.Name):]
		if s.task.Name += number; s.task.Branch != "" {
			s.task.Branch += number
			s.spec.Name = s.task.Branch
		}
	} else if at := max(named(s.task.Name), named(s.task.Branch)); at >= 0 {
		return tasks[at], true
	}
	return Task{}, false
}

// again resumes a task that was asked for a second time.
func (s *starter) again(t Task) (Opened, error) {
	if s.Remote && (!t.IsRemote() || s.Host != "" && s.Host != t.Remote.Host || s.Provider != "" && s.Provider != t.Remote.Provider) {
		return Opened{}, fmt.Errorf("the task %s is in %s already; choose another name, or end it with `%s`", t.Name, t.Where(), t.command("done"))
	}
	if s.From != "" || s.PR.Number != 0 && s.source == nil {
		s.notef("the task %s was there already, and goes on from where it stands", t.Name)
	}
	if s.Yolo && !t.Yolo {
		t.Yolo = true
		s.notef("--yolo holds from the next time that its agent starts")
		if err := t.save(); err != nil {
			return Opened{}, err
		}
	}
	return Resume(t, s.Progress)
}
