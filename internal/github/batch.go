package github

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// lookup is one field of a batched query: a linked pull request, or one list
// of those from a head.
type lookup struct {
	linked Ref

	head     head
	tip      string
	states   string
	tracked  bool
	inParent bool
	cursor   string

	found []PR
	done  bool
	err   error
}

// batch asks for many lookups at once, and again for those with further pages.
type batch struct {
	client        *client
	base          Repo
	checks        bool
	pending       []*lookup
	defaultBranch string
}

// aliased is an object whose fields the query named.
type aliased map[string]json.RawMessage

// field gives nil for what is null, missing or malformed.
func field[T any](object aliased, name string) *T {
	var value *T
	if json.Unmarshal(object[name], &value) != nil {
		return nil
	}
	return value
}

func (b *batch) run(ctx context.Context) error {
	// Nearly every name needs one short page.
	for pages, size := 0, 10; len(b.pending) > 0 && pages < mostPages; pages, size = pages+1, 100 {
		query, values := b.query(size)
		var reply aliased
		err := b.client.ask(ctx, query, values, &reply)
		repository := field[aliased](reply, "repository")
		if repository == nil {
			return incomplete(err, b.client.host)
		}
		b.read(reply, *repository, err)
		b.pending = slices.DeleteFunc(b.pending, func(l *lookup) bool { return l.done || l.err != nil })
	}
	for _, l := range b.pending {
		l.err = failure(Partial, "too many pull requests come from branches named %s to find this one's", l.head.name)
	}
	return nil
}

// query passes every name as a variable, so that none is read as GraphQL.
func (b *batch) query(size int) (string, variables) {
	values := b.base.variables()
	values["checks"] = b.checks
	var declared, top, inBase, inParent strings.Builder
	for i, l := range b.pending {
		if l.linked.Number > 0 {
			values[fmt.Sprint("o", i)], values[fmt.Sprint("r", i)] = l.linked.Repo.Owner, l.linked.Repo.Name
			fmt.Fprintf(&declared, ", $o%d: String!, $r%[1]d: String!", i)
			fmt.Fprintf(&top, "  q%d: repository(owner: $o%[1]d, name: $r%[1]d) { pullRequest(number: %d) { ...PR } }\n", i, l.linked.Number)
			continue
		}
		values[fmt.Sprint("h", i)], values[fmt.Sprint("a", i)] = l.head.name, after(l.cursor)
		fmt.Fprintf(&declared, ", $h%d: String!, $a%[1]d: String", i)
		fields := &inBase
		if l.inParent {
			fields = &inParent
		}
		fmt.Fprintf(fields, "    q%d: pullRequests(headRefName: $h%[1]d, after: $a%[1]d, states: [%s], first: %d, %s) { %s nodes { ...PR } }\n",
			i, l.states, size, newestFirst, pageFields)
	}
	return fmt.Sprintf(`query BranchPRs($owner: String!, $name: String!, $checks: Boolean!%s) {
%s  repository(owner: $owner, name: $name) {
    isFork defaultBranchRef { name }
%s    parent { nameWithOwner
%s    }
  }
}%s`, &declared, &top, &inBase, &inParent, prFragment), values
}

const (
	newestFirst = `orderBy: {field: CREATED_AT, direction: DESC}`
	pageFields  = `pageInfo { hasNextPage endCursor }`
)

func (b *batch) read(reply, repository aliased, err error) {
	if ref := field[struct{ Name string }](repository, "defaultBranchRef"); ref != nil {
		b.defaultBranch = ref.Name
	}
	var parent aliased
	var parentRepo Repo
	if found := field[aliased](repository, "parent"); found != nil {
		parent, parentRepo = *found, repoAt(b.base.Host, field[struct{ NameWithOwner string }](repository, "parent").NameWithOwner)
	}
	noParent := parent == nil && (err == nil || string(repository["isFork"]) == "false")
	for i, l := range b.pending {
		switch alias := fmt.Sprint("q", i); {
		case l.linked.Number > 0:
			l.readLinked(field[struct{ PullRequest *node }](reply, alias), err)
		case !l.inParent:
			b.readPage(l, b.base, field[page[node]](repository, alias), err)
		case noParent:
			l.done = true
		default:
			b.readPage(l, cmp.Or(parentRepo, b.base), field[page[node]](parent, alias), err)
		}
	}
}

func (l *lookup) readLinked(found *struct{ PullRequest *node }, err error) {
	if found == nil || found.PullRequest == nil {
		l.err = incomplete(err, l.linked.Repo.Host)
		return
	}
	l.found, l.done = []PR{found.PullRequest.pr(l.linked.Repo, err)}, true
}

func (b *batch) readPage(l *lookup, repo Repo, list *page[node], err error) {
	if list == nil || list.Nodes == nil || slices.Contains(list.Nodes, nil) {
		l.err = incomplete(err, repo.Host)
		return
	}
	if l.tracked && l.head.name == b.defaultBranch {
		l.done = true
		return
	}
	for _, n := range list.Nodes {
		switch pr := n.pr(repo, err); {
		case l.head.sent(pr), pr.HeadRepo == (Repo{}) && pr.HeadOID == l.tip:
			l.found = append(l.found, pr)
		case pr.Fork && pr.HeadRepo == (Repo{}) && err != nil: // withheld, perhaps, not deleted
			l.err = err
		}
	}
	// Strangers send any number of pull requests from their own copy of the default branch.
	l.done = len(l.found) > 0 || !list.PageInfo.HasNextPage || l.head.name == b.defaultBranch
	l.cursor = list.PageInfo.EndCursor
}
