package worktree

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"ccmux/internal/git"
	"ccmux/internal/store"
	"ccmux/internal/text"
)

// Spec asks for a worktree.
type Spec struct {
	// From is the checkout that asks. It gives the repository, and the meaning of a Base such as HEAD.
	From git.Checkout
	// Dir is the worktree.dir setting.
	Dir  string
	Name string
	// Branch is Name, unless it is given.
	Branch string
	// Base is any revision. Without one a new branch is cut from the default branch.
	Base string
	// Onto is the local branch to count as its base, where Base is a commit.
	Onto string
	// Derived numbers a name that is taken. Otherwise the worktree or branch that has it is opened.
	Derived bool
	// Fresh refuses a name that is taken, rather than opening it.
	Fresh bool
}

// Choice is what a Spec comes to at this moment.
type Choice struct {
	Name, Branch, Path string
	// Existing is the worktree to open, if it is there already.
	Existing *Worktree
	// NewBranch is false where the branch is there already.
	NewBranch bool
	// Base is the full ref, or else the revision, that a new branch is cut from.
	Base string
	// Tracks means that Base is this same branch on a remote.
	Tracks bool
	// Commit is what will be checked out.
	Commit string

	offDefault bool
}

// Choose settles a Spec's name, place and base, and refuses what could not be made. It changes nothing.
func Choose(spec Spec) (Choice, error) {
	spec.Branch = cmp.Or(spec.Branch, spec.Name)
	if err := cmp.Or(CheckName(spec.Name), CheckName(spec.Branch)); err != nil {
		return Choice{}, err
	}
	patterns := []string{remotes + spec.Branch, remotes + "*/" + spec.Branch, remotes + "*/" + spec.Branch + "-[0-9]*"}
	if spec.Base != "" {
		patterns = append(patterns, remotes+strings.TrimPrefix(spec.Base, remotes), remotes+"*/"+spec.Base)
	}
	worktrees, known, err := survey(spec.From.Repo, patterns...)
	if err != nil {
		return Choice{}, err
	}
	c := chooser{Spec: spec, worktrees: worktrees, known: known}
	if spec.Derived {
		return c.numbered()
	}
	return c.typed()
}

type chooser struct {
	Spec
	worktrees []Worktree
	known     refs
}

func (c chooser) numbered() (Choice, error) {
	for n, suffix := 1, ""; ; n, suffix = n+1, fmt.Sprintf("-%d", n+1) {
		choice, err := c.at(c.Name+suffix, c.Branch+suffix)
		if err != nil {
			return choice, err
		}
		_, named := Find(c.worktrees, choice.Name)
		clash := c.clash(choice.Branch)
		if strings.HasPrefix(choice.Branch, clash+"/") { // no number gets out from under it
			return choice, errClash(choice.Branch, clash)
		}
		if !named && choice.NewBranch && clash == "" && c.holder(choice) == nil && !store.Exists(choice.Path) &&
			len(c.known.onRemotes(choice.Branch)) == 0 {
			return c.cut(choice)
		}
	}
}

func (c chooser) typed() (Choice, error) {
	choice, err := c.at(c.Name, c.Branch)
	if err != nil {
		return choice, err
	}
	if holder := c.holder(choice); holder != nil {
		return c.open(*holder)
	}
	if entries, err := os.ReadDir(choice.Path); store.Exists(choice.Path) && (err != nil || len(entries) > 0) {
		return choice, fmt.Errorf("%s is in the way, and is not a worktree; move it, or choose another name", text.Tilde(choice.Path))
	}
	if !choice.NewBranch {
		if c.Fresh {
			return choice, fmt.Errorf("a branch named %s already exists, and this needs a new one; choose another name", choice.Branch)
		}
		choice.Commit = c.known[heads+choice.Branch].commit
		return choice, nil
	}
	if _, own, _ := strings.Cut(choice.Branch, "/"); c.known[remotes+choice.Branch].commit != "" {
		return choice, fmt.Errorf("%s is a remote's branch, and a local one of that name would hide it; name the worktree %s to work on it", choice.Branch, own)
	}
	if clash := c.clash(choice.Branch); clash != "" {
		return choice, errClash(choice.Branch, clash)
	}
	if copies := c.known.onRemotes(choice.Branch); len(copies) > 0 && c.Base == "" && !c.Fresh {
		choice.Base, choice.Commit, choice.Tracks = copies[0], c.known[copies[0]].commit, true
		return choice, nil
	}
	return c.cut(choice)
}

func (c chooser) open(w Worktree) (Choice, error) {
	choice := Choice{Name: w.Name, Branch: w.Branch, Path: w.Path, Commit: w.Head, Existing: &w}
	switch {
	case c.Fresh:
		return choice, fmt.Errorf("a worktree named %s already exists, and this needs a new one; choose another name", c.Name)
	case w.Prunable:
		return choice, fmt.Errorf("the worktree %s is missing from %s; bring it back, or forget it with `git worktree remove %s`",
			w.Name, text.Tilde(w.Path), text.Quote(w.Path))
	case w.LockReason == "initializing": // git's own lock, while it writes the files
		return choice, fmt.Errorf("git has not finished making the worktree %s; wait for it or, if it was cut short, run `git worktree remove -f -f %s`",
			w.Name, text.Quote(w.Path))
	}
	return choice, nil
}

func (c chooser) at(name, branch string) (Choice, error) {
	_, exists := c.known[heads+branch]
	path, err := PathFor(c.From.Repo, c.Dir, name)
	for _, w := range c.worktrees {
		if err == nil && !w.Main && w.Path != path && text.Within(path, w.Path) {
			err = fmt.Errorf("%s would lie inside the worktree %s; choose another name", name, w.Name)
		}
	}
	return Choice{Name: name, Branch: branch, Path: path, NewBranch: !exists}, err
}

// holder is the worktree that already has the choice's place, branch or name.
func (c chooser) holder(choice Choice) *Worktree {
	if at := slices.IndexFunc(c.worktrees, func(w Worktree) bool { return w.Path == choice.Path }); at >= 0 {
		return &c.worktrees[at]
	}
	if w, ok := Find(c.worktrees, choice.Branch); ok {
		return &w
	}
	return nil
}

// clash names a branch that keeps another from existing, as feat does feat/x.
func (c chooser) clash(branch string) string {
	for ref := range c.known {
		if other, ok := strings.CutPrefix(ref, heads); ok && other != branch && (text.Within(other, branch) || text.Within(branch, other)) {
			return other
		}
	}
	return ""
}

func errClash(branch, other string) error {
	return fmt.Errorf("git cannot have a branch %s beside the branch %s; choose another name", branch, other)
}

// cut finds what a new branch starts from.
func (c chooser) cut(choice Choice) (Choice, error) {
	standard := c.known.defaultBranch(c.From.Repo)
	base, err := c.baseRef(standard)
	if err != nil {
		return choice, err
	}
	if base != "" {
		choice.Base, choice.Commit = base, c.known[base].commit
		choice.offDefault = base != standard.Local && base != standard.Remote
		return choice, nil
	}
	choice.Base = cmp.Or(c.Base, "HEAD")
	choice.Commit, err = c.From.Git().Lookup(choice.Base + "^{commit}")
	switch {
	case err == nil && choice.Commit != "":
		if onto := heads + c.Onto; c.known[onto].commit != "" && onto != standard.Local {
			choice.Base, choice.offDefault = onto, true
		}
		return choice, nil
	case choice.Base == "HEAD":
		return choice, fmt.Errorf("%s has no commit to cut a worktree from; make one first", c.From.Repo.Name())
	default:
		return choice, fmt.Errorf("the base %q is not a branch, tag or commit of %s; check the spelling, or fetch it", c.Base, c.From.Repo.Name())
	}
}

// baseRef gives the branch that Base names, if it names one. git itself would prefer a tag.
func (c chooser) baseRef(standard Default) (string, error) {
	local, remote := c.known[heads+c.Base], c.known[remotes+c.Base]
	switch copies := c.known.onRemotes(c.Base); {
	case c.Base == "":
		return standard.Ref, nil
	case c.Base == "HEAD":
		if ref := heads + c.From.Branch(); c.known[ref].commit != "" {
			return ref, nil
		}
		return "", nil
	case c.known[c.Base].commit != "":
		return c.Base, nil
	case local.commit != "" && remote.commit != "" && local.commit != remote.commit:
		return "", fmt.Errorf("the base %s is ambiguous; write %s or %s", c.Base, heads+c.Base, remotes+c.Base)
	case local.commit != "":
		return heads + c.Base, nil
	case remote.commit != "":
		return cmp.Or(remote.target, remotes+c.Base), nil
	case len(copies) > 0:
		return copies[0], nil
	}
	return "", nil
}
