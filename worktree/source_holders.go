package worktree

import (
	"path/filepath"

	"ccmux/internal/git"
	"ccmux/internal/github"
)

// sourceFile repeats the branch's link in a worktree's git directory, for while HEAD is detached, as in a rebase.
const sourceFile = "ccmux-source"

// Holders says which worktree holds a pull request or an issue. It runs no git, so a list can ask for every row.
type Holders struct {
	project github.Project
	linked  map[string]Worktree
	// byHead is keyed by the names that each branch may have on GitHub.
	byHead map[string][]Worktree
}

// NewHolders indexes one repository's worktrees.
func NewHolders(project github.Project, worktrees []Worktree) Holders {
	h := Holders{project: project, linked: map[string]Worktree{}, byHead: map[string][]Worktree{}}
	for _, w := range worktrees {
		if link := h.Link(w); link != "" {
			h.linked[link] = w
		}
		for _, name := range project.HeadNames(w.Branch) {
			h.byHead[name] = append(h.byHead[name], w)
		}
	}
	return h
}

// Link is the URL of the pull request or issue that a worktree was made for, or "".
func (h Holders) Link(w Worktree) string {
	if w.Detached {
		return git.ReadLine(filepath.Join(w.GitDir, sourceFile))
	}
	return h.project.Link(w.Branch)
}

// OfIssue finds the worktree made for an issue.
func (h Holders) OfIssue(issue github.Item) (Worktree, bool) {
	w, held := h.linked[linkTo(issue.Ref(), false)]
	return w, held
}

// OfPR finds the worktree made for a pull request, or else the one whose branch it comes from.
func (h Holders) OfPR(pr github.PR) (Worktree, bool) {
	if w, held := h.linked[linkTo(pr.Ref(), true)]; held {
		return w, true
	}
	var holder Worktree
	for _, name := range []string{pr.PullRef(), pr.Head} {
		for _, w := range h.byHead[name] {
			if h.project.Publishes(w.Branch, pr) && (holder.Path == "" || w.Branch == pr.Head) {
				holder = w
			}
		}
	}
	return holder, holder.Path != ""
}
