package github

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/cli/go-gh/v2/pkg/api"

	"ccmux/internal/text"
)

// Kind says why GitHub's answer is not known.
type Kind string

// The first three come from a repository's remotes, without asking anyone.
const (
	NoRemote    Kind = "no remote"
	LocalOnly   Kind = "local only"
	UnknownHost Kind = "unknown host"
	LoggedOut   Kind = "logged out"
	Offline     Kind = "offline"
	RateLimited Kind = "rate-limited"
	NotFound    Kind = "not found"
	Partial     Kind = "partial reply"
	Failed      Kind = "failed"
)

// Error is every failure of this package. Its Kind fits a narrow column, and
// its message names the cause and the next step.
type Error struct {
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
	// Host is set for UnknownHost.
	Host string `json:"host,omitempty"`
	// RetryAt is when a rate limit ends, if GitHub said.
	RetryAt time.Time `json:"retryAt,omitzero"`
}

func (e *Error) Error() string { return e.Message }

// KindOf gives an error's Kind, and "" for nil.
func KindOf(err error) Kind {
	if err == nil {
		return ""
	}
	return asError(err).Kind
}

func asError(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	return failure(Failed, "%v", err)
}

func failure(kind Kind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: text.Line(fmt.Sprintf(format, args...))}
}

// incomplete is the error for something that a reply left out, given the reply's own error, if any.
func incomplete(err error, host string) error {
	if err != nil {
		return err
	}
	return failure(Partial, "%s left out part of its answer; try again", host)
}

// explain turns go-gh's errors into ours.
func (c *client) explain(err error) error {
	if status, ok := errors.AsType[*api.HTTPError](err); ok {
		return c.explainStatus(status)
	}
	if reply, ok := errors.AsType[*api.GraphQLError](err); ok {
		return c.explainReply(reply.Errors)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return failure(Offline, "%s did not answer in time; check your connection", c.host)
	}
	if transport, ok := errors.AsType[*url.Error](err); ok {
		cause := transport.Err
		if dial, ok := errors.AsType[*net.OpError](cause); ok {
			cause = dial.Err
		}
		return failure(Offline, "cannot reach %s (%v); check your connection", c.host, cause)
	}
	return failure(Failed, "cannot read %s's answer (%v); try again", c.host, err)
}

func (c *client) explainStatus(status *api.HTTPError) error {
	retryAt := retryTime(status.Headers)
	switch code := status.StatusCode; {
	case code == http.StatusUnauthorized:
		return failure(LoggedOut, "%s refused the token from %s; replace it, or run: %s", c.host, c.source, loginCommand(c.host))
	case code == http.StatusTooManyRequests, code == http.StatusForbidden && (!retryAt.IsZero() || mentionsLimit(status.Message)):
		return c.rateLimited(retryAt)
	case code >= http.StatusInternalServerError:
		return failure(Offline, "%s is not working (HTTP %d); try again later", c.host, code)
	default:
		return failure(Failed, "%s refused the request (HTTP %d): %s", c.host, code, status.Message)
	}
}

func (c *client) explainReply(items []api.GraphQLErrorItem) error {
	for _, item := range items {
		if strings.HasPrefix(item.Type, "RATE_LIMIT") || mentionsLimit(item.Message) {
			return c.rateLimited(time.Time{})
		}
	}
	switch first := items[0]; {
	case first.Type == "NOT_FOUND" && len(first.Path) == 1:
		return failure(NotFound, "%s: %s Check the remote, and that the token from %s can see it", c.host, first.Message, c.source)
	case first.Type == "NOT_FOUND":
		return failure(NotFound, "%s: %s Check the number, and the repository", c.host, first.Message)
	case len(first.Path) > 1:
		return failure(Partial, "%s answered only in part: %s", c.host, first.Message)
	default:
		return failure(Failed, "%s refused the request: %s", c.host, first.Message)
	}
}

func (c *client) rateLimited(until time.Time) error {
	when := "later"
	if !until.IsZero() {
		when = "after " + until.Local().Format("15:04")
	}
	limited := failure(RateLimited, "%s's rate limit is used up; try again %s", c.host, when)
	limited.RetryAt = until
	return limited
}

func mentionsLimit(message string) bool {
	return strings.Contains(strings.ToLower(message), "rate limit")
}

func retryTime(headers http.Header) time.Time {
	if seconds, err := strconv.Atoi(headers.Get("Retry-After")); err == nil {
		return time.Now().Add(time.Duration(seconds) * time.Second)
	}
	if reset, err := strconv.ParseInt(headers.Get("X-Ratelimit-Reset"), 10, 64); err == nil && headers.Get("X-Ratelimit-Remaining") == "0" {
		return time.Unix(reset, 0)
	}
	return time.Time{}
}
