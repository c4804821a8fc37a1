package task

import (
	"context"
	"slices"
	"strings"
	"time"

	"ccmux/internal/github"
	"ccmux/worktree"
)

const (
	upstream      = "upstream"
	fetchDeadline = 20 * time.Second
)

// nameBranch gives a fork's branch its owner's prefix, which the task's own name goes without.
func (s *starter) nameBranch() {
	s.task.Branch = s.task.Name
	if !slices.Contains(s.remotes, upstream) {
		return
	}
	if prefix := s.prefix(); prefix != "" {
		s.task.Name = strings.TrimPrefix(s.task.Name, prefix+"/")
		s.task.Branch = prefix + "/" + s.task.Name
	}
}

func (s *starter) prefix() string {
	if prefix := s.cfg.Task.BranchPrefix; prefix != "" {
		return strings.TrimSuffix(prefix, "/")
	}
	project, err := github.Resolve(s.task.Repo)
	if err != nil {
		s.notef("the branch gets no prefix, since this fork is not on GitHub; task.branchPrefix gives it one")
		return ""
	}
	account, err := github.Viewer(context.Background(), project.Base.Host)
	if err == nil {
		return account.Login
	}
	if at := slices.IndexFunc(project.Remotes, func(r github.Remote) bool { return r.Name == "origin" }); at >= 0 {
		s.notef("your GitHub login is not known (%s), so the branch is named after origin's owner; task.branchPrefix sets it", github.KindOf(err))
		return project.Remotes[at].Repo.Owner
	}
	s.notef("your GitHub login is not known (%s), so the branch gets no prefix; task.branchPrefix gives it one", github.KindOf(err))
	return ""
}

// trunkRemote is the source of truth: a fork's upstream, else origin, else none.
func (s *starter) trunkRemote() string {
	for _, remote := range []string{upstream, "origin"} {
		if slices.Contains(s.remotes, remote) {
			return remote
		}
	}
	return ""
}

// chooseBase fetches, and settles what the branch is cut from. It waits for the network, so no lock is held.
func (s *starter) chooseBase() error {
	s.spec.Name, s.spec.Base = s.task.Branch, s.From
	if err := worktree.CheckName(s.spec.Name); err != nil {
		return err
	}
	remote := s.trunkRemote()
	if remote == "" || s.From == "HEAD" || s.From != "" && s.resolve("refs/heads/"+s.From) != "" {
		return nil
	}
	s.Progress("Fetching " + remote)
	if err := s.task.Repo.FetchRemote(remote, fetchDeadline); err != nil {
		s.notef("%s could not be fetched, so the base may be out of date: %v", remote, err)
	}
	if remote != upstream {
		return nil
	}
	names := []string{s.From}
	if s.From == "" {
		// A branch that exists, here or on a remote, is taken up where it stands.
		if choice, err := worktree.Choose(s.spec); err != nil || !choice.NewBranch || choice.Tracks {
			return err
		}
		standard, err := worktree.DefaultBranch(s.task.Repo)
		if err != nil {
			return err
		}
		names = []string{"HEAD", standard.Name, "main", "master", "trunk"}
	}
	for _, name := range names {
		if ref := s.resolve("refs/remotes/" + upstream + "/" + name); ref != "" {
			s.spec.Base = ref
			break
		}
	}
	return nil
}

// resolve gives the ref that a full name stands for, or "" if there is none.
func (s *starter) resolve(ref string) string {
	full, _ := s.task.Repo.Git().Output("rev-parse", "--verify", "--quiet", "--symbolic-full-name", ref)
	return full
}

// baseName is a base as a branch's plain name, whichever copy of it was used.
func (s *starter) baseName(ref string) string {
	for _, remote := range s.remotes {
		if name, ok := strings.CutPrefix(ref, "refs/remotes/"+remote+"/"); ok {
			return name
		}
	}
	return worktree.ShortRef(ref)
}

// baseOf is what a chosen branch will be compared with.
func (s *starter) baseOf(choice worktree.Choice) (string, error) {
	switch {
	case s.source != nil && s.source.Base != "":
		return s.source.Base, nil
	case choice.Existing != nil:
		return s.baseName(choice.Existing.Base), nil
	case choice.Base == "HEAD":
		return choice.Commit, nil
	case choice.NewBranch && !choice.Tracks:
		return s.baseName(choice.Base), nil
	}
	standard, err := worktree.DefaultBranch(s.task.Repo)
	return standard.Name, err
}
