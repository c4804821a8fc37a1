package panels

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"ccmux/internal/git"
	"ccmux/internal/github"
	"ccmux/panels/ui"
	"ccmux/prune"
	"ccmux/worktree"
)

// repoState is one repository on the board.
type repoState struct {
	*board
	repo git.Repo

	listing
	listErr error
	reading bool
	listDue time.Time
	// interrupted is the last interruption that the user was told of.
	interrupted string
	tidied      bool

	feeds
	classification
	conflicts
}

// listing is the first pass: what refs and git's own files say.
type listing struct {
	worktrees []worktree.Worktree
	holders   worktree.Holders
	// begun is zero until there has been one.
	begun time.Time
	// registered is when a worktree was last added or removed.
	registered time.Time
}

func (r *repoState) listed() bool { return !r.begun.IsZero() }

func registeredAt(repo git.Repo) time.Time {
	if info, err := os.Stat(filepath.Join(repo.CommonDir, "worktrees")); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// readListing gives early, which may be nil, the rows before the slower parts are known.
func readListing(repo git.Repo, early func(listing)) (listing, error) {
	l := listing{begun: time.Now(), registered: registeredAt(repo)}
	worktrees, err := worktree.List(repo)
	if err != nil {
		return l, err
	}
	if l.worktrees = worktrees; early != nil {
		early(l)
	}
	l.worktrees = slices.Clone(worktrees)
	// A count that fails stays unknown on its row, and a repository that is not on GitHub holds nothing.
	_ = worktree.CountAgainstBases(repo, l.worktrees)
	project, _ := github.Resolve(repo)
	l.holders = worktree.NewHolders(project, l.worktrees)
	return l, nil
}

// list polls while a panel is on screen. Behind another view only the tab's count matters, which costs one stat.
func (r *repoState) list() {
	due := !r.listed() || r.onScreen() && time.Now().After(r.listDue) || !registeredAt(r.repo).Equal(r.registered)
	if r.reading || !due {
		return
	}
	var early func(listing)
	if !r.listed() {
		early = func(l listing) { r.host.Post(func() { r.setListing(l, nil) }) }
	}
	r.reading, r.listDue = true, time.Now().Add(longestRest)
	meter := startMeter()
	var interrupted []string
	ui.Load(r.host, func() (listing, error) {
		defer func() { interrupted = prune.Interrupted(r.repo) }()
		return readListing(r.repo, early)
	}, func(l listing, err error) {
		// A change that ended meanwhile has asked for another look.
		if r.reading = false; !r.listDue.IsZero() {
			r.listDue = time.Now().Add(meter.rest())
		}
		r.setListing(l, err)
		r.recover(strings.Join(interrupted, "\n"))
	})
}

func (r *repoState) setListing(l listing, err error) {
	if l.begun.Before(r.begun) {
		return
	}
	same := r.listed() && err == nil && r.listErr == nil && reflect.DeepEqual(l.holders, r.holders) && slices.Equal(l.worktrees, r.worktrees)
	if r.listing, r.listErr = l, err; !same {
		r.matchPRs()
		r.changed()
	}
	if r.onScreen() && slices.Contains(r.scope, r) {
		r.followGitHub()
	}
}

// recover settles what a killed ccmux left half done, and holds the outcome on
// the screen. With nothing to settle it runs once, unseen, to drop expired records.
func (r *repoState) recover(interrupted string) {
	var notices []string
	report := func(error) {
		if len(notices) > 0 {
			r.relist()
			r.host.Hold("Interrupted in "+r.repo.Name(), strings.Join(notices, "\n"), nil)
		}
	}
	switch {
	case interrupted != "" && interrupted != r.interrupted:
		r.host.Change("Settling an interrupted change", func(progress func(string)) error {
			notices = prune.Recover(r.repo, reportTo(progress))
			return nil
		}, report)
	case interrupted == "" && !r.tidied && r.onScreen():
		r.tidied = true
		r.host.Go(func() {
			notices = prune.Recover(r.repo, nil)
			r.host.Post(func() { report(nil) })
		})
	}
	r.interrupted = interrupted
}

func reportTo(progress func(string)) func(prune.Progress) {
	return func(p prune.Progress) { progress(p.String()) }
}
