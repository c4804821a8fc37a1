package github

import (
	"cmp"
	"context"
	"strings"
	"time"

	"ccmux/internal/git"
)

// BranchPRs is the feed for session and worktree rows: each checked-out
// branch's pull request, with its checks and review, by the branch's short
// name. It costs one request a minute for 50 worktrees.
func BranchPRs(repo git.Repo) Feed[map[string]PR] {
	fetch := func(ctx context.Context, p Project, old map[string]PR, publish func(map[string]PR)) (time.Duration, error) {
		branches, err := checkedOut(repo)
		if err != nil {
			return 0, err
		}
		answers := p.prsFor(ctx, branches, true)
		prs, unknown := map[string]PR{}, 0
		for _, branch := range branches {
			answer := answers.Branches[branch.Name]
			pr, found := answer.current(branch.Tip)
			if answer.Err != nil {
				pr, found = old[branch.Name]
				err, unknown = cmp.Or(err, answer.Err), unknown+1
			}
			if found {
				prs[branch.Name] = pr
			}
		}
		if err == nil || unknown < len(branches) {
			publish(prs)
		}
		return freshFor, err
	}
	return Feed[map[string]PR]{repo: repo, file: cacheFile[map[string]PR](repo, "branches"), fetch: fetch}
}

// current passes over a finished pull request from an earlier use of the branch's name.
func (a Answer) current(tip string) (PR, bool) {
	for _, pr := range a.PRs {
		if pr.State == Open || pr.HeadOID == tip {
			return pr, true
		}
	}
	return PR{}, false
}

func checkedOut(repo git.Repo) ([]Branch, error) {
	lines, err := repo.Git().Lines("for-each-ref", "--format=%(if)%(worktreepath)%(then)%(objectname) %(refname:lstrip=2)%(end)", "refs/heads")
	var branches []Branch
	for _, line := range lines {
		if tip, name, ok := strings.Cut(line, " "); ok {
			branches = append(branches, Branch{Name: name, Tip: tip})
		}
	}
	return branches, err
}
