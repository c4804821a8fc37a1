package task

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/agent/spawn"
	"ccmux/worktree"
)

// startLocal gives, in place of a new task, the one that turns out to hold the worktree already.
func (s *starter) startLocal() (opened Opened, holder Task, failed error) {
	// The sessions are listed while git checks the files out.
	take := sync.OnceValues(func() (session.Snapshot, error) { return session.Take(s.cfg) })
	var taking sync.WaitGroup
	taking.Go(func() { _, _ = take() })
	defer taking.Wait()
	tasks, _ := All()
	request := spawn.Request{Dir: s.task.Path}
	if !s.task.IsWorkspace() {
		made, err := s.makeWorktree()
		if err != nil {
			return Opened{}, Task{}, err
		}
		if at := slices.IndexFunc(tasks, func(t Task) bool { return !t.IsRemote() && t.Path == made.Path }); at >= 0 && !made.New() {
			return Opened{}, tasks[at], nil
		}
		defer func() {
			if failed != nil && opened.Pane == "" {
				failed = errors.Join(failed, s.takeBack(made))
			}
		}()
		if !made.New() {
			s.notef("the worktree %s was there already; it is now the task's, and goes when the task is done", made.Name)
		}
		s.task.Name = firstFree(s.task.Name, func(name string) bool {
			return slices.ContainsFunc(tasks, func(t Task) bool { return t.Repo == made.Repo && t.Name == name && t.Path != made.Path })
		})
		if err := s.task.markWorktree(); err != nil {
			return Opened{}, Task{}, err
		}
		// Handed on, so that spawn sets it up as it does any new worktree.
		request = spawn.Request{Dir: s.Dir, Worktree: &spawn.Worktree{Make: func(worktree.Spec) (worktree.Created, error) { return made, nil }}}
	}
	snapshot, err := take()
	if err != nil {
		return Opened{}, Task{}, err
	}
	s.task.Conversation = s.task.ownConversation(tasks, snapshot.Sessions)
	if s.source != nil {
		request.Prompt = s.followSource(snapshot)
	}
	request.Conversation = s.task.Conversation
	opened, err = s.task.In(snapshot).open(s.agent, request)
	opened.New = true
	return opened, Task{}, err
}

// takeBack follows a start that opened no pane. It leaves no new worktree without its record, and no record without its worktree.
func (s *starter) takeBack(made worktree.Created) error {
	if stored, _ := s.task.record().Load(); stored.Started.Equal(s.task.Started) {
		if absent(made.Path) {
			return s.task.drop()
		}
		return nil
	}
	unlock, err := s.task.Repo.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	return made.Rollback()
}

func (s *starter) makeWorktree() (made worktree.Created, err error) {
	unlock, err := s.task.Repo.Lock()
	if err != nil {
		return made, err
	}
	defer unlock()
	var notes []string
	if s.source != nil {
		made, notes, err = s.source.Open(s.spec)
	} else {
		made, err = worktree.Create(s.spec)
	}
	switch s.notes = append(s.notes, notes...); {
	case err != nil:
		return made, err
	case made.Main:
		return made, fmt.Errorf("%s is checked out in the main checkout, which cannot be a task; `ccmux task here` starts its conversation there", made.Branch)
	case !made.Choice.NewBranch && s.From != "":
		s.notef("%s was there already, so it does not start from %s", made.Name, s.From)
	}
	s.task.Name = cmp.Or(s.task.Name, made.Branch, made.Name)
	s.task.Branch, s.task.Path, s.task.GitDir = made.Branch, made.Path, made.GitDir
	s.task.Base, err = s.baseOf(made.Choice)
	return made, err
}

// followSource takes up the conversation that opened the pull request, or else gives a prompt that tells a new one about it.
func (s *starter) followSource(snapshot session.Snapshot) (prompt string) {
	if s.source.Unreached != nil || len(s.task.In(snapshot).Agents) > 0 {
		return ""
	}
	if s.agent.KeepsClaudeFiles() {
		s.task.Conversation = cmp.Or(s.task.linkedConversation(s.source.URL), s.task.Conversation)
	}
	if len(s.agent.PromptArgs) == 0 || agent.FindTranscript(s.task.claudeDir(), s.task.Path, s.task.Conversation) != "" {
		return ""
	}
	return spawn.SeededPrompt(*s.source, "")
}
