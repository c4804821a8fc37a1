package testenv

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

type object = map[string]any

var (
	headField   = regexp.MustCompile(`(\w+): pullRequests\(headRefName: \$(\w+), after: \$(\w+), states: \[(.*?)\], first: (\d+)`)
	linkedField = regexp.MustCompile(`(\w+): repository\(owner: \$(\w+), name: \$(\w+)\) \{ pullRequest\(number: (\d+)`)
	workField   = regexp.MustCompile(`(pullRequests|issues)\(states: \[OPEN\], first: (\d+), after: \$(\w+).*@include\(if: \$(\w+)`)
)

// exchange is one request on its way to an answer.
type exchange struct {
	GitHubRequest
	g      *GitHub
	errors []object
}

func (g *GitHub) answer(request GitHubRequest) object {
	x := &exchange{GitHubRequest: request, g: g}
	data := object{}
	if x.Operation() == "Viewer" {
		data["viewer"] = object{"login": "me"}
	} else if repo := x.repo("owner", "name"); repo == nil {
		data["repository"] = nil
	} else {
		switch x.Operation() {
		case "BranchPRs":
			data = x.linked()
			data["repository"] = x.heads(repo)
		case "OpenWork":
			data["repository"] = x.work(repo)
		case "Detail":
			data["repository"] = object{"issueOrPullRequest": x.numbered(repo, int(x.Variables["number"].(float64)))}
		}
	}
	return object{"data": data, "errors": x.errors}
}

func (x *exchange) fail(kind, message string, path ...string) {
	x.errors = append(x.errors, object{"type": kind, "message": message, "path": path})
}

func (x *exchange) repo(owner, name string) *GitHubRepo {
	slug := fmt.Sprint(x.Variables[owner], "/", x.Variables[name])
	repo := x.g.repos[strings.ToLower(x.Host+"/"+slug)]
	if repo == nil {
		x.fail("NOT_FOUND", "Could not resolve to a Repository with the name '"+slug+"'.", "repository")
	}
	return repo
}

func (x *exchange) linked() object {
	data := object{}
	for _, m := range linkedField.FindAllStringSubmatch(x.Query, -1) {
		if repo := x.repo(m[2], m[3]); repo != nil {
			number, _ := strconv.Atoi(m[4])
			data[m[1]] = object{"pullRequest": x.numbered(repo, number)}
		}
	}
	return data
}

func (x *exchange) heads(repo *GitHubRepo) object {
	lists := func(repo *GitHubRepo, query string) object {
		fields := object{"nameWithOwner": repo.Slug, "isFork": repo.parent != nil, "defaultBranchRef": object{"name": "main"}, "parent": nil}
		for _, m := range headField.FindAllStringSubmatch(query, -1) {
			fields[m[1]] = x.page(repo, m[5], m[3], numbers(repo.prs, func(pr PR) bool {
				return pr.Head == x.Variables[m[2]] && strings.Contains(m[4], pr.State)
			}))
		}
		return fields
	}
	own, inParent, _ := strings.Cut(x.Query, "parent {")
	fields := lists(repo, own)
	if repo.parent != nil {
		fields["parent"] = lists(repo.parent, inParent)
	}
	return fields
}

func (x *exchange) work(repo *GitHubRepo) object {
	open := map[string][]int{
		"pullRequests": numbers(repo.prs, func(pr PR) bool { return pr.State == "OPEN" }),
		"issues":       numbers(repo.issues, func(issue Issue) bool { return issue.State == "OPEN" }),
	}
	fields := object{"hasIssuesEnabled": !repo.issuesDisabled}
	for _, m := range workField.FindAllStringSubmatch(x.Query, -1) {
		if x.Variables[m[4]] == true {
			fields[m[1]] = x.page(repo, m[2], m[3], open[m[1]])
		}
	}
	return fields
}

// numbers lists the wanted items, newest first.
func numbers[T any](items map[int]T, wanted func(T) bool) []int {
	found := slices.DeleteFunc(slices.Collect(maps.Keys(items)), func(n int) bool { return !wanted(items[n]) })
	slices.SortFunc(found, func(a, b int) int { return b - a })
	return found
}

func (x *exchange) page(repo *GitHubRepo, first, cursorVariable string, all []int) object {
	size, _ := strconv.Atoi(first)
	start, _ := strconv.Atoi(fmt.Sprint(x.Variables[cursorVariable]))
	end := min(start+size, len(all))
	nodes := []object{}
	for _, number := range all[min(start, end):end] {
		nodes = append(nodes, x.numbered(repo, number))
	}
	if x.g.fault == PartialReply && len(nodes) > 0 {
		nodes[0] = nil
		x.fail("SERVICE_UNAVAILABLE", "Something went wrong while executing your query.", "repository", "nodes")
	}
	return object{"totalCount": len(all), "nodes": nodes, "pageInfo": object{"hasNextPage": end < len(all), "endCursor": strconv.Itoa(end)}}
}

func (x *exchange) numbered(repo *GitHubRepo, number int) object {
	if pr, ok := repo.prs[number]; ok {
		return x.pullRequest(repo, pr)
	}
	if issue, ok := repo.issues[number]; ok {
		fields := x.item(repo, "issues", issue)
		fields["issueState"] = issue.State
		return fields
	}
	x.fail("NOT_FOUND", fmt.Sprintf("Could not resolve to an issue or pull request with the number of %d.", number), "repository", "number")
	return nil
}

func (x *exchange) item(repo *GitHubRepo, kind string, it Issue) object {
	fields := object{
		"number": it.Number, "state": it.State, "title": it.Title, "author": object{"login": cmp.Or(it.Author, "octo")},
		"url":       fmt.Sprintf("https://%s/%s/%s/%d", repo.host, repo.Slug, kind, it.Number),
		"updatedAt": time.Now().Add(-2 * time.Hour).UTC().Truncate(time.Minute),
	}
	if strings.Contains(x.Query, " body") {
		fields["body"] = it.Body
	}
	return fields
}

func (x *exchange) pullRequest(repo *GitHubRepo, pr PR) object {
	fields := x.item(repo, "pull", Issue{Number: pr.Number, Title: pr.Title, Body: pr.Body, Author: pr.Author, State: pr.State})
	home := cmp.Or(pr.HeadRepo, repo.Slug)
	maps.Copy(fields, object{
		"isDraft": pr.Draft, "baseRefName": pr.Base, "headRefName": pr.Head, "headRefOid": pr.OID,
		"isCrossRepository": home != repo.Slug, "maintainerCanModify": home != repo.Slug && !pr.NoEdits,
		"headRepository": objectUnless(home == DeletedFork, "nameWithOwner", home),
	})
	if x.Variables["checks"] == false {
		return fields
	}
	if x.g.fault == ChecksRefused {
		pr.Checks = ""
		x.fail("FORBIDDEN", "Resource not accessible by personal access token", "repository", "statusCheckRollup")
	}
	fields["reviewDecision"] = pr.Review
	fields["commits"] = object{"nodes": []object{{"commit": object{"statusCheckRollup": objectUnless(pr.Checks == "", "state", pr.Checks)}}}}
	return fields
}

func objectUnless(null bool, key, value string) object {
	if null {
		return nil
	}
	return object{key: value}
}
