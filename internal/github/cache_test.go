package github

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"ccmux/internal/testenv"
)

func settled[T any](c Cached[T]) bool { return !c.isDue() }

// watchUntil watches a feed as one sidebar would, and returns the first answer that satisfies done.
func watchUntil[T any](t testing.TB, feed Feed[T], done func(Cached[T]) bool) (found Cached[T]) {
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	reached := false
	feed.Watch(ctx, func(c Cached[T]) {
		if !reached && done(c) {
			found, reached = c, true
			stop()
		}
	})
	if !reached {
		t.Errorf("gave up waiting; the cache holds %+v", feed.Cached())
	}
	return found
}

func refreshed[T any](t testing.TB, feed Feed[T]) Cached[T] {
	feed.Expire()
	return watchUntil(t, feed, settled)
}

func TestAllPagesLoadAndTheFirstShowsAtOnce(t *testing.T) {
	f := newFixture(t)
	for n := 1; n <= 1000; n++ {
		f.origin.AddPR(testenv.PR{Number: 2 * n, Head: "b"})
		f.origin.AddIssue(testenv.Issue{Number: 2*n - 1, Body: "long text"})
	}
	release := f.hub.HoldAfter(1)
	var first Cached[Work]
	all := watchUntil(t, OpenWork(f.repo), func(c Cached[Work]) bool {
		if c.Loading && first.At.IsZero() {
			first = c
			release()
		}
		return settled(c)
	})
	if w := first.Value; len(w.PRs) != 50 || len(w.Issues) != 100 || w.PRTotal != 1000 || w.PRs[0].Number != 2000 {
		t.Errorf("first came %d of %d pull requests and %d issues", len(w.PRs), w.PRTotal, len(w.Issues))
	}
	if w := all.Value; len(w.PRs) != 1000 || len(w.Issues) != 1000 || all.Notice() != "" || all.Loading {
		t.Errorf("ended with %d pull requests, %d issues, %q", len(w.PRs), len(w.Issues), all.Notice())
	}
	if sent := f.hub.Requests(); len(sent) != 20 || strings.Contains(sent[0].Query, "body") {
		t.Errorf("%d requests, the first being %s", len(sent), sent[0].Query)
	}

	f.origin.AddPR(testenv.PR{Number: 2, Head: "b", State: "MERGED"})
	OpenWork(f.repo).Expire()
	again := watchUntil(t, OpenWork(f.repo), func(c Cached[Work]) bool {
		if len(c.Value.PRs) < 999 {
			t.Errorf("the list shrank to %d while it reloaded", len(c.Value.PRs))
		}
		return settled(c)
	})
	if len(again.Value.PRs) != 999 {
		t.Errorf("%d pull requests after a merge", len(again.Value.PRs))
	}
}

func TestF25TenWatchersCostOneRequest(t *testing.T) {
	f := newFixture(t)
	f.Worktree(f.dir, "fix")
	f.origin.AddPR(testenv.PR{Number: 7, Head: "fix", Checks: "FAILURE", Review: "CHANGES_REQUESTED"})
	var watchers sync.WaitGroup
	for range 10 {
		watchers.Go(func() {
			if pr := watchUntil(t, BranchPRs(f.repo), settled).Value["fix"]; pr.Number != 7 || pr.Checks != Failing || pr.Review != ChangesRequested {
				t.Errorf("got %+v", pr)
			}
		})
	}
	watchers.Wait()
	if sent := len(f.hub.Requests()); sent != 1 {
		t.Errorf("%d requests", sent)
	}
}

func TestF25FailureKeepsTheLastAnswerAndBacksOff(t *testing.T) {
	f := newFixture(t)
	f.Worktree(f.dir, "fix")
	f.origin.AddPR(testenv.PR{Number: 7, Head: "fix"})
	feed := BranchPRs(f.repo)
	good := refreshed(t, feed)
	f.hub.Fail(testenv.BadGateway)
	for _, wait := range []time.Duration{firstRetry, 2 * firstRetry, 4 * firstRetry} {
		began := time.Now()
		c := refreshed(t, feed)
		if c.Value["fix"].Number != 7 || !c.At.Equal(good.At) || c.Due.Sub(began) < wait || !strings.Contains(c.Notice(), "showing the answer from") {
			t.Errorf("got %+v, %q", c, c.Notice())
		}
	}
	f.hub.Fail(testenv.SecondaryLimit)
	refreshed(t, feed)
	sent := len(f.hub.Requests())
	if c := refreshed(t, feed); len(f.hub.Requests()) != sent || time.Until(c.Due) < 5*time.Minute {
		t.Errorf("Retry-After was not kept to: due %v", c.Due)
	}
}

func TestF12ReusedNameShowsNoOldPR(t *testing.T) {
	f := newFixture(t)
	tree := f.Worktree(f.dir, "fix")
	f.origin.AddPR(testenv.PR{Number: 7, Head: "fix", State: "MERGED", OID: f.Commit(tree, "a", "1")})
	if pr := refreshed(t, BranchPRs(f.repo)).Value["fix"]; pr.State != Merged {
		t.Errorf("got %+v", pr)
	}
	f.Commit(tree, "a", "2")
	if prs := refreshed(t, BranchPRs(f.repo)).Value; len(prs) != 0 {
		t.Errorf("got %+v", prs)
	}
}

func TestEachProblemHasItsOwnMessage(t *testing.T) {
	f := newFixture(t)
	feed := OpenWork(f.repo)
	for fault, want := range map[testenv.Fault]string{
		testenv.Unreachable: "cannot reach github.com", testenv.RateLimited: "rate limit is used up",
		testenv.Unauthorized: "gh auth login", testenv.NullData: "left out part of its answer",
	} {
		f.hub.Fail(fault)
		if c := refreshed(t, feed); !strings.Contains(c.Notice(), want) || !c.At.IsZero() {
			t.Errorf("%s gave %q at %v", fault, c.Notice(), c.At)
		}
	}
	f.hub.Fail(testenv.Healthy)
	f.hub.LogIn()
	wantFailure(t, refreshed(t, feed).Problem, LoggedOut, "not logged in to github.com")
	f.hub.LogIn(PublicHost)
	f.origin.DisableIssues()
	if c := refreshed(t, feed); c.Notice() != "" || c.Value.IssuesNotice() != "issues are turned off in acme/shop" {
		t.Errorf("got %q, %q", c.Notice(), c.Value.IssuesNotice())
	}
}

func TestPartialReplyKeepsWhatIsKnown(t *testing.T) {
	f := newFixture(t)
	f.origin.AddPR(testenv.PR{Number: 1, Head: "a", Checks: "SUCCESS"})
	f.origin.AddPR(testenv.PR{Number: 2, Head: "b"})
	feed := OpenWork(f.repo)
	if prs := refreshed(t, feed).Value.PRs; prs[0].Checks != "" || prs[1].Checks != Passing {
		t.Errorf("got %+v", prs)
	}
	f.hub.Fail(testenv.PartialReply)
	if c := refreshed(t, feed); !slices.Equal(numbersOf(c.Value.PRs), []int{2, 1}) || !strings.Contains(c.Notice(), "only in part") {
		t.Errorf("got %v, %q", numbersOf(c.Value.PRs), c.Notice())
	}
	f.hub.Fail(testenv.ChecksRefused)
	if c := refreshed(t, feed); c.Value.PRs[1].Checks != ChecksUnknown || c.Problem == nil {
		t.Errorf("got %+v", c)
	}
}

func TestF23AnswerFromAnotherHostIsDropped(t *testing.T) {
	f := newFixture(t)
	f.origin.AddPR(testenv.PR{Number: 1, Head: "a"})
	feed := OpenWork(f.repo)
	refreshed(t, feed)
	f.hub.LogIn(PublicHost, "git.corp.example")
	corp := f.hub.Repo("git.corp.example/acme/shop")
	corp.AddPR(testenv.PR{Number: 9, Head: "a"})
	f.git("remote", "set-url", "origin", corp.URL)
	f.hub.Fail(testenv.BadGateway)
	if c := refreshed(t, feed); len(c.Value.PRs) > 0 {
		t.Errorf("kept %+v", c.Value.PRs)
	}
	f.hub.Fail(testenv.Healthy)
	if prs := refreshed(t, feed).Value.PRs; len(prs) != 1 || prs[0].URL != "https://git.corp.example/acme/shop/pull/9" {
		t.Errorf("got %+v", prs)
	}
}

func TestDamagedOrUnwritableCacheStillAnswers(t *testing.T) {
	f := newFixture(t)
	f.origin.AddPR(testenv.PR{Number: 1, Head: "a"})
	f.Write(OpenWork(f.repo).file.Path, "{half")
	f.Write(f.Path("a-file"), "")
	for _, cacheHome := range []string{"", f.Path("a-file")} {
		f.Setenv("XDG_CACHE_HOME", cacheHome)
		if c := watchUntil(t, OpenWork(f.repo), settled); len(c.Value.PRs) != 1 {
			t.Errorf("got %+v", c)
		}
	}
}

func TestH7ForeignTextIsSafeToShow(t *testing.T) {
	f := newFixture(t)
	f.origin.AddIssue(testenv.Issue{Number: 1, Title: "one\ntwo\tthree\u202e\x1b[2J", Body: "a\r\n\u202eb\x1b]0;x\a"})
	issue := refreshed(t, OpenWork(f.repo)).Value.Issues[0]
	detail, err := Fetch(t.Context(), issue.Ref())
	f.Must(err)
	if !strings.HasPrefix(issue.Title, "one two three") || !strings.HasPrefix(detail.Body, "a\nb") ||
		strings.ContainsAny(issue.Title+detail.Title+detail.Body, "\x1b\a\r\t\u202e") {
		t.Errorf("got %q and %q", issue.Title, detail.Body)
	}
}
