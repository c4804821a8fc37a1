package github

import (
	"context"
	"fmt"
	"strings"
	"time"

	"ccmux/internal/text"
)

// State is where a pull request or an issue stands.
type State string

// Only a pull request can be Merged.
const (
	Open   State = "open"
	Merged State = "merged"
	Closed State = "closed"
)

// Checks sums up the checks on a pull request's head. It is "" when there are none.
type Checks string

// ChecksUnknown means GitHub would not say, or was not asked.
const (
	Passing       Checks = "passing"
	Failing       Checks = "failing"
	Pending       Checks = "pending"
	ChecksUnknown Checks = "unknown"
)

// Review is the reviewers' decision. It is "" when none is made or required.
type Review string

// The values read well as they stand.
const (
	Approved         Review = "approved"
	ChangesRequested Review = "changes requested"
	ReviewRequired   Review = "review required"
)

// Item is what a pull request and an issue share. Title is one safe line.
type Item struct {
	Repo    Repo      `json:"repo"`
	Number  int       `json:"number"`
	State   State     `json:"state"`
	Title   string    `json:"title"`
	URL     string    `json:"url"`
	Author  string    `json:"author,omitempty"`
	Updated time.Time `json:"updated"`
}

// Ref names the item.
func (i Item) Ref() Ref { return Ref{Repo: i.Repo, Number: i.Number} }

// PR is a pull request. Its Repo is the one it asks to be merged into.
type PR struct {
	Item
	Draft bool `json:"draft,omitempty"`
	// Base and Head are branch names.
	Base    string `json:"base"`
	Head    string `json:"head"`
	HeadOID string `json:"headOid"`
	// HeadRepo is zero once a fork has been deleted.
	HeadRepo Repo `json:"headRepo,omitzero"`
	Fork     bool `json:"fork,omitempty"`
	// Editable means the author lets Repo's maintainers push to Head.
	Editable bool   `json:"editable,omitempty"`
	Checks   Checks `json:"checks,omitempty"`
	Review   Review `json:"review,omitempty"`
}

// PullRef is the ref of Repo that holds the pull request's head, even after its branch has gone.
func (pr PR) PullRef() string { return fmt.Sprintf("refs/pull/%d/head", pr.Number) }

const (
	itemFields = `number state title url updatedAt author { login }`
	// A fine-grained token can be refused a rollup's contexts, so only its state is asked for.
	prFragment = `
fragment PR on PullRequest {
  ` + itemFields + `
  isDraft baseRefName headRefName headRefOid isCrossRepository maintainerCanModify
  headRepository { nameWithOwner }
  reviewDecision @include(if: $checks)
  commits(last: 1) @include(if: $checks) { nodes { commit { statusCheckRollup { state } } } }
}`
)

// node is a pull request or an issue as GitHub sends it.
type node struct {
	Number                                 int
	State, Title, URL, Body                string
	UpdatedAt                              time.Time
	Author                                 struct{ Login string }
	IsDraft                                bool
	BaseRefName, HeadRefName, HeadRefOid   string
	IsCrossRepository, MaintainerCanModify bool
	HeadRepository                         struct{ NameWithOwner string }
	ReviewDecision                         string
	Commits                                page[struct {
		Commit struct{ StatusCheckRollup struct{ State string } }
	}]
}

func (n *node) item(repo Repo) Item {
	return Item{
		Repo: repo, Number: n.Number, State: State(strings.ToLower(n.State)),
		Title: text.Line(n.Title), URL: text.Line(n.URL), Author: text.Line(n.Author.Login), Updated: n.UpdatedAt,
	}
}

// pr takes the reply's error, since a refused rollup looks just like no checks.
func (n *node) pr(repo Repo, replyErr error) PR {
	pr := PR{
		Item: n.item(repo), Draft: n.IsDraft, Base: n.BaseRefName, Head: n.HeadRefName, HeadOID: n.HeadRefOid,
		HeadRepo: repoAt(repo.Host, n.HeadRepository.NameWithOwner), Fork: n.IsCrossRepository, Editable: n.MaintainerCanModify,
		Review: Review(strings.ReplaceAll(strings.ToLower(n.ReviewDecision), "_", " ")), Checks: ChecksUnknown,
	}
	if len(n.Commits.Nodes) == 0 || n.Commits.Nodes[0] == nil {
		return pr
	}
	switch state := n.Commits.Nodes[0].Commit.StatusCheckRollup.State; {
	case state == "SUCCESS":
		pr.Checks = Passing
	case state == "FAILURE", state == "ERROR":
		pr.Checks = Failing
	case state == "PENDING", state == "EXPECTED":
		pr.Checks = Pending
	case state == "" && replyErr == nil:
		pr.Checks = ""
	}
	return pr
}

// Detail is one pull request or issue with its text. An issue fills only Item.
type Detail struct {
	PR
	IsPR bool
	// Body is safe to print.
	Body string
}

const detailQuery = `query Detail($owner: String!, $name: String!, $number: Int!, $checks: Boolean! = true) {
  repository(owner: $owner, name: $name) {
    issueOrPullRequest(number: $number) {
      ... on PullRequest { ...PR body }
      ... on Issue { number issueState: state title url updatedAt author { login } body }
    }
  }
}` + prFragment

// Fetch asks for one pull request or issue, open or not. It is never cached.
func Fetch(ctx context.Context, ref Ref) (Detail, error) {
	c, err := connect(ctx, ref.Repo.Host)
	if err != nil {
		return Detail{}, err
	}
	values := ref.Repo.variables()
	values["number"] = ref.Number
	var reply struct {
		Repository struct {
			IssueOrPullRequest *struct {
				node
				IssueState string
			}
		}
	}
	err = c.ask(ctx, detailQuery, values, &reply)
	found := reply.Repository.IssueOrPullRequest
	switch {
	case found == nil:
		return Detail{}, incomplete(err, c.host)
	case found.IssueState != "":
		found.State = found.IssueState
		return Detail{PR: PR{Item: found.item(ref.Repo)}, Body: text.Plain(found.Body)}, nil
	}
	return Detail{PR: found.pr(ref.Repo, err), IsPR: true, Body: text.Plain(found.Body)}, nil
}
