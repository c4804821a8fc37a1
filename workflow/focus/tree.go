package focus

import (
	"os"
	"strings"

	"ccmux/internal/git"
	"ccmux/internal/text"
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

// currentTree names the work as it now is.
func currentTree(c git.Checkout) (string, error) {
	s, err := newStage(c)
	if err != nil {
		return "", err
	}
	defer s.remove()
	tree, err := s.tree("--all")
	if err != nil {
		return "", err
	}
	unseen, err := unseenEdits(c)
	return tree + unseen, err
}

// unseenEdits is a digest of the edits that git add passes over: those hidden by assume-unchanged
// or skip-worktree, and those in submodules. They stay out of the diff, as the former often hold secrets.
func unseenEdits(c git.Checkout) (string, error) {
	index, err := worktree.ReadIndex(c)
	if err != nil {
		return "", err
	}
	var edits []string
	for _, name := range index.HiddenEdits {
		if !text.Within(name, folder) {
			content, _ := os.ReadFile(pathIn(c, name)) // the edit may be its removal
			edits = append(edits, name, digestOf(content))
		}
	}
	if len(index.Submodules) > 0 {
		args := []string{"diff-files", "--patch", "--submodule=diff", "--ignore-submodules=untracked", "--"}
		for _, submodule := range index.Submodules {
			args = append(args, ":(literal)"+submodule.Path)
		}
		patch, err := c.Git().Raw(args...)
		if err != nil {
			return "", err
		} else if strings.Contains(patch, "contains modified content") {
			edits = append(edits, patch)
		}
	}
	if len(edits) == 0 {
		return "", nil
	}
	return "+" + shortHash(edits...), nil
}
