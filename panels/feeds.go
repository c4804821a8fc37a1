package panels

import (
	"context"
	"time"

	"ccmux/internal/github"
	"ccmux/panels/ui"
	"ccmux/worktree"
)

// branchFeedLimit is how many branches one request covers. Past it, the rows'
// marks come from the open pull requests, which the tab's count needs anyway.
const branchFeedLimit = 50

// feeds is what GitHub has said of a repository.
type feeds struct {
	work     github.Cached[github.Work]
	branches github.Cached[map[string]github.PR]
	// openPRs maps a worktree's path to the open pull request that it holds.
	openPRs map[string]github.PR

	peeked          bool
	watching        context.Context
	stop            context.CancelFunc
	branchesWatched bool
}

// followGitHub watches while a panel is on screen. Behind another view it reads the cache once, and asks nobody.
func (r *repoState) followGitHub() {
	if !r.onScreen() {
		if !r.peeked {
			ui.Load(r.host, func() (github.Cached[github.Work], error) { return github.OpenWork(r.repo).Cached(), nil },
				func(cached github.Cached[github.Work], _ error) {
					if r.watching == nil {
						r.setWork(cached)
					}
				})
		}
		r.peeked = true
		return
	}
	if !r.listed() && r.host.Showing(ui.WorktreesView) {
		return // the first rows get the processor to themselves
	}
	if r.watching == nil || r.watching.Err() != nil {
		r.watching, r.stop = context.WithCancel(r.shown)
		r.peeked, r.branchesWatched = true, false
		watch(r, github.OpenWork(r.repo), r.setWork)
	}
}

// followBranches adds the rows' own feed, which also knows of finished pull requests.
func (r *repoState) followBranches() {
	if r.watching != nil && !r.branchesWatched && len(r.worktrees) > 0 && len(r.worktrees) <= branchFeedLimit {
		r.branchesWatched = true
		watch(r, github.BranchPRs(r.repo), func(cached github.Cached[map[string]github.PR]) { r.branches = cached })
	}
}

func watch[T any](r *repoState, feed github.Feed[T], set func(github.Cached[T])) {
	ctx := r.watching
	r.host.Go(func() {
		feed.Watch(ctx, func(cached github.Cached[T]) {
			r.host.Post(func() {
				if ctx.Err() == nil {
					set(cached)
					r.changed()
				}
			})
		})
	})
}

func (r *repoState) stopFeeds() {
	if r.stop != nil {
		r.stop()
	}
}

func (r *repoState) reload() {
	r.reclassify()
	r.host.Go(func() {
		github.OpenWork(r.repo).Expire()
		github.BranchPRs(r.repo).Expire()
	})
}

func (r *repoState) setWork(cached github.Cached[github.Work]) {
	before := r.openPRs
	r.work = cached
	r.matchPRs()
	for path := range before {
		// Its pull request has been merged or closed, perhaps after it was classified.
		if v := r.verdicts[path]; v != nil && v.candidate == nil && r.openPRs[path].Number == 0 {
			v.expires = time.Time{}
		}
	}
}

func (r *repoState) matchPRs() {
	r.openPRs = map[string]github.PR{}
	for _, pr := range r.work.Value.PRs {
		if w, held := r.holders.OfPR(pr); held && r.openPRs[w.Path].Number == 0 {
			r.openPRs[w.Path] = pr
		}
	}
}

// prOf is a worktree's pull request, by the later of the two answers.
func (r *repoState) prOf(w worktree.Worktree) (github.PR, bool) {
	own, known := r.branches.Value[w.Branch]
	open, isOpen := r.openPRs[w.Path]
	if known && (!isOpen || r.branches.At.After(r.work.At)) {
		return own, true
	}
	return open, isOpen
}
