package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"ccmux/internal/git"
	"ccmux/internal/github"
	"ccmux/internal/store"
)

// Source is a pull request or an issue to work on.
type Source struct {
	github.Detail
	// Unreached is why GitHub could not be asked, where a worktree made for the
	// source stands in for its answer. Of Detail only Repo, Number and IsPR are then known.
	Unreached error

	repo    git.Repo
	project github.Project
}

// FindSource asks GitHub about a pull request or an issue, and fetches a pull
// request's commits. It waits for the network, so call it before taking the lock.
func FindSource(ctx context.Context, repo git.Repo, ref github.Ref, isPR bool) (Source, error) {
	project, err := github.Resolve(repo)
	if err != nil {
		return Source{}, err
	}
	ref.Repo = cmp.Or(ref.Repo, project.Base)
	s := Source{repo: repo, project: project}
	s.Repo, s.Number, s.IsPR = ref.Repo, ref.Number, isPR
	unlock, err := repo.Lock() // git cannot list the worktrees at every moment of another ccmux's adding one
	if err != nil {
		return s, err
	}
	worktrees, err := List(repo)
	if unlock(); err != nil {
		return s, err
	}
	_, held := NewHolders(project, worktrees).linked[s.link()]
	detail, err := github.Fetch(ctx, ref)
	if err != nil && held {
		s.Unreached = err
		return s, nil
	} else if err != nil {
		return s, err
	}
	s.Detail = detail
	if err := s.check(isPR); err != nil || held || !isPR {
		return s, err
	}
	return s, s.fetch()
}

func (s Source) check(wantedPR bool) error {
	switch p := s.project; {
	case s.IsPR && !wantedPR:
		return fmt.Errorf("#%d is a pull request, not an issue; use --pr %[1]d", s.Number)
	case !s.IsPR && wantedPR:
		return fmt.Errorf("#%d is an issue, not a pull request; use --issue %[1]d", s.Number)
	case !s.Repo.Is(p.Base) && p.RemoteOf(s.Repo) == "" && p.RemoteOf(s.HeadRepo) == "":
		return fmt.Errorf("%s belongs to %s, which is not a remote of %s; change to a clone of it, or name one with --repo DIR",
			s, s.Repo, s.repo.Name())
	}
	return nil
}

// String gives "pull request #12" or "issue #7".
func (s Source) String() string {
	if s.IsPR {
		return fmt.Sprintf("pull request #%d", s.Number)
	}
	return fmt.Sprintf("issue #%d", s.Number)
}

// DerivedName is pr-12-fix-login or issue-7-crash-on-start.
func (s Source) DerivedName() string {
	name := fmt.Sprintf("issue-%d-%s", s.Number, Slug(s.Title))
	if s.IsPR {
		name = fmt.Sprintf("pr-%d-%s", s.Number, Slug(s.Title))
	}
	return strings.TrimSuffix(name, "-")
}

func (s Source) link() string { return linkTo(s.Ref(), s.IsPR) }

// linkTo spells a URL one way, so that links can be compared.
func linkTo(ref github.Ref, isPR bool) string {
	kind := "issues"
	if isPR {
		kind = "pull"
	}
	return strings.ToLower(fmt.Sprintf("https://%s/%s/%s/%d", ref.Repo.Host, ref.Repo, kind, ref.Number))
}

// Open makes the source's worktree, or opens the one that holds it already. A
// Spec with no Name gets the pull request's branch, or else DerivedName. As for
// Create, the caller holds the lock, and the error may be an *UntrustedError.
func (s Source) Open(spec Spec) (made Created, notes []string, err error) {
	// Another ccmux may have checked it out while this one waited for the lock.
	if s.project, err = github.Resolve(s.repo); err != nil {
		return made, nil, err
	}
	worktrees, known, err := survey(s.repo, s.baseRef())
	if err != nil {
		return made, nil, err
	}
	holder, held := NewHolders(s.project, worktrees).linked[s.link()]
	branch := holder.Branch
	if !held {
		if s.Unreached != nil {
			return made, nil, s.Unreached
		}
		branch = s.localBranch(known)
		holder, held = withBranch(worktrees, branch)
	}
	if err := s.recordFork(known[heads+branch].commit); err != nil {
		return made, nil, err
	}
	if held {
		choice, err := chooser{}.open(holder)
		return Created{Worktree: holder, Choice: choice}, s.notesOn(holder.Head), err
	}
	if made, err = s.create(spec, branch, known); err != nil {
		return Created{}, nil, errors.Join(err, made.Rollback())
	}
	if s.IsPR {
		github.BranchPRs(s.repo).Expire() // so that its row has its marks at once
	}
	return made, s.notesOn(made.Head), nil
}

func withBranch(worktrees []Worktree, branch string) (Worktree, bool) {
	w, found := Find(worktrees, branch)
	return w, found && w.Branch == branch
}

// localBranch finds a branch that is the source's already, or gives "".
func (s Source) localBranch(known refs) string {
	best := ""
	for ref, info := range known {
		switch branch, local := strings.CutPrefix(ref, heads); {
		case !local:
		case s.project.Link(branch) == s.link():
			return branch
		case s.IsPR && s.isPublishedBy(branch, info.commit, known) && (best == "" || branch == s.Head):
			best = branch
		}
	}
	return best
}

// create makes a worktree for the source's local branch, or if there is none, for a new one.
func (s Source) create(spec Spec, branch string, known refs) (made Created, err error) {
	publish := func(string) error { return nil }
	switch {
	case branch != "":
		spec = freeFolder(spec, branch)
	case !s.IsPR:
		spec = s.named(spec)
	case s.canTakeHeadName(known):
		spec.Base, spec.Fresh, publish = s.HeadOID, true, s.trackHead
		spec = freeFolder(spec, s.Head)
	default:
		spec.Base, publish = s.HeadOID, s.addOwnRemote
		spec = s.named(spec)
	}
	if made, err = Create(spec); err != nil {
		return made, err
	}
	made.linked = true
	if err := s.repo.Git().Run("config", "branch."+made.Branch+"."+github.LinkKey, s.link()); err != nil {
		return made, err
	}
	return made, errors.Join(publish(made.Branch), s.recordBase(made, known), os.WriteFile(filepath.Join(made.GitDir, sourceFile), []byte(s.link()+"\n"), 0o644))
}

// named asks for a new branch: a typed name that is taken is someone else's work.
func (s Source) named(spec Spec) Spec {
	if spec.Name == "" {
		spec.Name, spec.Derived = s.DerivedName(), true
	}
	spec.Fresh = true
	return spec
}

// freeFolder keeps the branch as it is, and numbers the folder if its name is taken.
func freeFolder(spec Spec, branch string) Spec {
	name := cmp.Or(spec.Name, branch)
	spec.Name, spec.Branch, spec.Derived = name, branch, false
	for n := 2; ; n++ {
		if path, err := PathFor(spec.From.Repo, spec.Dir, spec.Name); err != nil || !store.Exists(path) {
			return spec
		}
		spec.Name = fmt.Sprintf("%s-%d", name, n)
	}
}
