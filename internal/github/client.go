// Package github is the only code that calls GitHub. It borrows gh's login,
// and never reports what it could not find out as "no pull request".
package github

import (
	"context"
	"time"

	"github.com/cli/go-gh/v2/pkg/api"
)

// GitHub itself gives up on a query after ten seconds.
const requestDeadline = 10 * time.Second

type client struct {
	host string
	// source says where the token came from.
	source string
	api    *api.GraphQLClient
}

func connect(ctx context.Context, host string) (*client, error) {
	token, source, err := findToken(ctx, host)
	if err != nil {
		return nil, err
	}
	// GH_DEBUG would write over the screen.
	graphQL, err := api.NewGraphQLClient(api.ClientOptions{Host: host, AuthToken: token, LogIgnoreEnv: true})
	if err != nil {
		return nil, failure(Failed, "gh's settings: %v", err)
	}
	return &client{host: host, source: source, api: graphQL}, nil
}

type variables map[string]any

func (r Repo) variables() variables { return variables{"owner": r.Owner, "name": r.Name} }

// ask can both fill reply and fail, and can do neither: check what it filled.
func (c *client) ask(ctx context.Context, query string, values variables, reply any) error {
	ctx, cancel := context.WithTimeout(ctx, requestDeadline)
	defer cancel()
	if err := c.api.DoWithContext(ctx, query, values, reply); err != nil {
		return c.explain(err)
	}
	return nil
}

// page is one page of a list. GitHub nulls whatever it failed to compute.
type page[T any] struct {
	TotalCount int
	PageInfo   struct {
		HasNextPage bool
		EndCursor   string
	}
	Nodes []*T
}

// after is a cursor as a variable: the first page has none.
func after(cursor string) *string {
	if cursor == "" {
		return nil
	}
	return &cursor
}
