package picker

import (
	"context"
	"slices"

	"ccmux/agent/session"
	"ccmux/internal/git"
	"ccmux/internal/github"
	"ccmux/internal/text"
	"ccmux/panels/ui"
)

type branchPRs = github.Cached[map[string]github.PR]

// pullRequests holds each branch's pull request, by the repository's common directory.
type pullRequests struct {
	answers   map[string]branchPRs
	following map[string]context.CancelFunc
}

func (p *pullRequests) of(s session.Session) github.PR {
	return p.answers[s.Checkout.Repo.CommonDir].Value[s.Branch]
}

// remark says on a heading why its rows' pull requests are missing or old. A repository that is not on GitHub has none to miss.
func (p *pullRequests) remark(repo git.Repo) ui.Text {
	answer := p.answers[repo.CommonDir]
	switch {
	case answer.Problem == nil, answer.OffGitHub():
		return nil
	case answer.At.IsZero():
		return ui.Dim.Text("PRs unknown: " + string(answer.Problem.Kind))
	default:
		return ui.Dim.Text("PRs as of " + text.Age(answer.At) + " ago: " + string(answer.Problem.Kind))
	}
}

// followPRs keeps the answers fresh for as long as the view is shown and the repository has a session.
func (v *sessions) followPRs() {
	repos := v.host.Snapshot.Repos()
	for dir, stop := range v.prs.following {
		if !slices.ContainsFunc(repos, func(repo git.Repo) bool { return repo.CommonDir == dir }) {
			stop()
			delete(v.prs.following, dir)
		}
	}
	for _, repo := range repos {
		if v.prs.following[repo.CommonDir] != nil {
			continue
		}
		shown, stop := context.WithCancel(v.shown)
		v.prs.following[repo.CommonDir] = stop
		watch := func() {
			github.BranchPRs(repo).Watch(shown, func(answer branchPRs) {
				v.host.Post(func() {
					v.prs.answers[repo.CommonDir] = answer
					v.Refresh()
				})
			})
		}
		// Posted, so that the first paint does not share the processor with it.
		v.host.Post(func() { v.host.Go(watch) })
	}
}
