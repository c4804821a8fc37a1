package github

import (
	"cmp"
	"context"
	"slices"
	"time"

	"ccmux/internal/git"
)

// Work is a repository's open pull requests and issues, newest first.
type Work struct {
	Repo   Repo   `json:"repo"`
	PRs    []PR   `json:"prs"`
	Issues []Item `json:"issues"`
	// The totals are GitHub's, and are right from the first page on.
	PRTotal        int  `json:"prTotal"`
	IssueTotal     int  `json:"issueTotal"`
	IssuesDisabled bool `json:"issuesDisabled,omitempty"`
}

// IssuesNotice is the line to show in place of the issues, or "".
func (w Work) IssuesNotice() string {
	if w.IssuesDisabled {
		return "issues are turned off in " + w.Repo.String()
	}
	return ""
}

// OpenWork is the feed for lists of pull requests and issues. Rows that only
// show their own pull request use BranchPRs, which costs far less.
func OpenWork(repo git.Repo) Feed[Work] {
	return Feed[Work]{repo: repo, file: cacheFile[Work](repo, "work"), fetch: fetchWork}
}

const (
	workQuery = `query OpenWork($owner: String!, $name: String!, $prs: Boolean!, $prAfter: String,
    $issues: Boolean!, $issueAfter: String, $checks: Boolean! = true) {
  repository(owner: $owner, name: $name) {
    hasIssuesEnabled
    pullRequests(states: [OPEN], first: 50, after: $prAfter, ` + newestFirst + `) @include(if: $prs) {
      totalCount ` + pageFields + ` nodes { ...PR }
    }
    issues(states: [OPEN], first: 100, after: $issueAfter, ` + newestFirst + `) @include(if: $issues) {
      totalCount ` + pageFields + ` nodes { ` + itemFields + ` }
    }
  }
}` + prFragment

	// Each further page keeps the answer longer, so that a large repository costs no more an hour.
	freshPerPage = 15 * time.Second
	// publishEvery spares every watcher from reading the whole list again for each page.
	publishEvery = 500 * time.Millisecond
)

func fetchWork(ctx context.Context, p Project, old Work, publish func(Work)) (time.Duration, error) {
	c, err := connect(ctx, p.Base.Host)
	if err != nil {
		return 0, err
	}
	w := workPages{repo: p.Base, prs: pager[PR]{old: old.PRs, total: old.PRTotal}, issues: pager[Item]{old: old.Issues, total: old.IssueTotal}}
	fresh := freshFor
	for published := (time.Time{}); ; fresh += freshPerPage {
		err := w.next(ctx, c)
		if err != nil && published.IsZero() {
			return 0, err
		}
		last := err != nil || w.prs.ended && w.issues.ended
		if last || time.Since(published) > publishEvery {
			publish(w.work())
			published = time.Now()
		}
		if last {
			return min(fresh, longestWait), cmp.Or(err, w.partial)
		}
	}
}

type workPages struct {
	repo           Repo
	prs            pager[PR]
	issues         pager[Item]
	issuesDisabled bool
	// partial is the first gap in a reply that was otherwise of use.
	partial error
}

func (w *workPages) next(ctx context.Context, c *client) error {
	values := w.repo.variables()
	values["prs"], values["prAfter"] = !w.prs.ended, after(w.prs.cursor)
	values["issues"], values["issueAfter"] = !w.issues.ended, after(w.issues.cursor)
	var reply struct {
		Repository struct {
			HasIssuesEnabled     *bool
			PullRequests, Issues *page[node]
		}
	}
	err := c.ask(ctx, workQuery, values, &reply)
	got := reply.Repository
	if got.PullRequests == nil && got.Issues == nil {
		return incomplete(err, c.host)
	}
	if w.issuesDisabled = got.HasIssuesEnabled != nil && !*got.HasIssuesEnabled; w.issuesDisabled {
		w.issues = pager[Item]{ended: true}
	}
	wholePRs := w.prs.add(got.PullRequests, func(n *node) PR { return n.pr(w.repo, err) })
	wholeIssues := w.issues.add(got.Issues, func(n *node) Item { return n.item(w.repo) })
	if err != nil || !wholePRs || !wholeIssues {
		w.partial = cmp.Or(w.partial, incomplete(err, c.host))
	}
	return nil
}

func (w *workPages) work() Work {
	return Work{
		Repo: w.repo, PRs: w.prs.known(), Issues: w.issues.known(),
		PRTotal: w.prs.total, IssueTotal: w.issues.total, IssuesDisabled: w.issuesDisabled,
	}
}

// pager replaces an old list page by page, so that it never shrinks while it loads.
type pager[T interface{ Ref() Ref }] struct {
	fresh, old []T
	total      int
	cursor     string
	ended      bool
	// gaps means that an old item missing from fresh may still be open.
	gaps bool
}

// add reports whether the page was whole.
func (p *pager[T]) add(list *page[node], convert func(*node) T) bool {
	if p.ended {
		return true
	}
	if list == nil || list.Nodes == nil {
		p.ended, p.gaps = true, true
		return false
	}
	for _, n := range list.Nodes {
		if n == nil {
			p.gaps = true
		} else {
			p.fresh = append(p.fresh, convert(n))
		}
	}
	p.ended = !list.PageInfo.HasNextPage || list.PageInfo.EndCursor == p.cursor
	p.total, p.cursor = list.TotalCount, list.PageInfo.EndCursor
	return !p.gaps
}

func (p *pager[T]) known() []T {
	items := slices.Clone(p.fresh)
	for _, item := range p.old {
		notReached := !p.ended && (len(p.fresh) == 0 || item.Ref().Number < p.fresh[len(p.fresh)-1].Ref().Number)
		if p.gaps || notReached {
			items = append(items, item)
		}
	}
	slices.SortStableFunc(items, func(a, b T) int { return b.Ref().Number - a.Ref().Number })
	return slices.CompactFunc(items, func(a, b T) bool { return a.Ref() == b.Ref() })
}
