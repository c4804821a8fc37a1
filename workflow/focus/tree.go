package focus

import (
	"ccmux/internal/git"
	"ccmux/worktree"
)

// A stage is a scratch index of a checkout, without .focus/.
type stage struct {
	git    git.Runner
	remove func()
}

func newStage(c git.Checkout) (s stage, err error) {
	if s.git, s.remove, err = worktree.Scratch(c); err != nil {
		return s, err
	}
	if _, err = s.run("rm", "-rfq", "--cached", "--sparse", "--ignore-unmatch", "--", folder); err != nil {
		s.remove()
	}
	return s, err
}

func (s stage) run(args ...string) (string, error) {
	return s.git.Output(append([]string{"-c", "core.splitIndex=false", "-c", "core.safecrlf=false"}, args...)...)
}

// outsideFocus is a pathspec. Unlike a plain name, a pattern does not make git add fail where the folder is ignored.
const outsideFocus = ":(exclude,glob)[.]focus/**"

// tree names the files as they are on disk. which is --all, or --update for the tracked ones alone.
func (s stage) tree(which string) (string, error) {
	if _, err := s.run("add", which, "--", outsideFocus); err != nil {
		return "", err
	}
	return s.run("write-tree")
}

func currentTree(c git.Checkout) (string, error) {
	s, err := newStage(c)
	if err != nil {
		return "", err
	}
	defer s.remove()
	return s.tree("--all")
}
