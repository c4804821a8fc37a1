package picker

import (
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
	following map[string]bool
}

func (p *pullRequests) of(s session.Session) github.PR {
	return p.answers[s.Checkout.Repo.CommonDir].Value[s.Branch]
}

// remark says on a heading why its rows' pull requests are missing or old. A repository that is not on GitHub has none to miss.
func (p *pullRequests) remark(repo git.Repo) ui.Text {
	answer := p.answers[repo.CommonDir]
	if answer.Problem == nil {
		return nil
	}
	switch kind := answer.Problem.Kind; {
	case kind == github.NoRemote, kind == github.LocalOnly, kind == github.UnknownHost:
		return nil
	case answer.At.IsZero():
		return ui.Dim.Text("PRs unknown: " + string(kind))
	default:
		return ui.Dim.Text("PRs as of " + text.Age(answer.At) + " ago: " + string(kind))
	}
}

// followPRs keeps the answers fresh for as long as the view is shown.
func (v *sessions) followPRs() {
	for _, repo := range v.host.Snapshot.Repos() {
		if v.prs.following[repo.CommonDir] {
			continue
		}
		v.prs.following[repo.CommonDir] = true
		shown := v.shown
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
