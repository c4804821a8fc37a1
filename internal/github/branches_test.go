package github

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

var someTip = strings.Repeat("a", 40)

func (f *fixture) answer(branch string) Answer {
	return f.project().PRsFor(f.T.Context(), []Branch{{branch, someTip}}).Branches[branch]
}

func (f *fixture) wantPRs(branch string, want ...int) {
	f.T.Helper()
	answer := f.answer(branch)
	if got := numbersOf(answer.PRs); answer.Err != nil || !slices.Equal(got, want) {
		f.T.Errorf("%s has %v (%v), want %v", branch, got, answer.Err, want)
	}
}

func numbersOf[T interface{ Ref() Ref }](items []T) (numbers []int) {
	for _, item := range items {
		numbers = append(numbers, item.Ref().Number)
	}
	return numbers
}

func (f *fixture) track(branch, remote, merge string) {
	f.git("config", "branch."+branch+".remote", remote)
	f.git("config", "branch."+branch+".merge", merge)
}

func TestHundredBranchesTakeTwoRequests(t *testing.T) {
	f := newFixture(t)
	var branches []Branch
	for n := 1; n <= 100; n++ {
		branches = append(branches, Branch{fmt.Sprintf(`b%d"){$x}`, n), someTip})
		f.origin.AddPR(testenv.PR{Number: n, Head: branches[n-1].Name, State: "MERGED"})
	}
	answers := f.project().PRsFor(t.Context(), branches)
	for i, branch := range branches {
		if prs := answers.Branches[branch.Name].PRs; len(prs) != 1 || prs[0].Number != i+1 || prs[0].State != Merged {
			t.Fatalf("%s has %v", branch.Name, answers.Branches[branch.Name])
		}
	}
	if sent := len(f.hub.Requests()); sent != 2 || answers.DefaultBranch != "main" {
		t.Errorf("%d requests, default branch %q", sent, answers.DefaultBranch)
	}
}

func TestH6NullMissingOrErroredIsUnknown(t *testing.T) {
	f := newFixture(t)
	f.origin.AddPR(testenv.PR{Number: 1, Head: "fix"})
	for fault, want := range map[testenv.Fault]Kind{
		testenv.NullData: Partial, testenv.EmptyReply: Partial, testenv.PartialReply: Partial, testenv.Unauthorized: LoggedOut,
		testenv.BadGateway: Offline, testenv.Unreachable: Offline, testenv.RateLimited: RateLimited, testenv.SecondaryLimit: RateLimited,
	} {
		f.hub.Fail(fault)
		if answer := f.answer("fix"); KindOf(answer.Err) != want {
			t.Errorf("%s gave %v, want %s", fault, answer, want)
		}
	}
	f.hub.Fail(testenv.PartialReply)
	f.wantPRs("untouched-by-the-gap")
	f.git("remote", "set-url", "origin", "https://github.com/acme/private")
	wantFailure(t, f.answer("fix").Err, NotFound, "acme/private")
}

func TestHungGitHubCostsOneDeadlineHoweverManyBranches(t *testing.T) {
	f := newFixture(t)
	f.hub.Fail(testenv.Hang)
	var branches []Branch
	for n := range 1000 {
		branches = append(branches, Branch{fmt.Sprint("b", n), someTip})
	}
	answers := f.project().PRsFor(t.Context(), branches)
	for _, branch := range branches {
		wantFailure(t, answers.Branches[branch.Name].Err, Offline, "did not answer in time")
	}
	if sent := len(f.hub.Requests()); sent > requestsAtOnce {
		t.Errorf("%d requests were waited for", sent)
	}
}

func TestP3NamesakeFromAForkIsNotOurs(t *testing.T) {
	f := newFixture(t)
	for _, pr := range []testenv.PR{
		{Number: 1, Head: "fix"},
		{Number: 2, Head: "fix", State: "MERGED"},
		{Number: 3, Head: "fix", HeadRepo: "stranger/shop", OID: someTip},
		{Number: 4, Head: "fix", HeadRepo: testenv.DeletedFork, State: "MERGED"},
		{Number: 5, Head: "fix", HeadRepo: testenv.DeletedFork, State: "MERGED", OID: someTip},
	} {
		f.origin.AddPR(pr)
	}
	f.wantPRs("fix", 1, 5, 2)
}

func TestPopularNameIsPagedThrough(t *testing.T) {
	f := newFixture(t)
	f.origin.AddPR(testenv.PR{Number: 1, Head: "patch-1"})
	crowd := func(most int) {
		for n := 2; n <= most; n++ {
			f.origin.AddPR(testenv.PR{Number: n, Head: "patch-1", HeadRepo: "stranger/shop"})
		}
	}
	crowd(150)
	f.wantPRs("patch-1", 1)
	crowd(700)
	wantFailure(t, f.answer("patch-1").Err, Partial, "too many pull requests")
}

func TestForkWorkflowAsksTheOriginal(t *testing.T) {
	f := newFixture(t)
	f.git("remote", "set-url", "origin", f.origin.Fork("me").URL)
	f.origin.AddPR(testenv.PR{Number: 1, Head: "fix", HeadRepo: "me/shop"})
	f.origin.AddPR(testenv.PR{Number: 2, Head: "fix"})
	f.wantPRs("fix", 1) // found through the fork's parent
	f.git("remote", "add", "upstream", f.origin.URL)
	f.wantPRs("fix", 1)
	f.track("fix", "upstream", "refs/heads/main")
	f.wantPRs("fix", 1)
	f.track("fix", "upstream", "refs/heads/fix")
	f.wantPRs("fix", 2)
}

func TestBranchIsFoundUnderTheNameItWasPushedAs(t *testing.T) {
	f := newFixture(t)
	f.origin.AddPR(testenv.PR{Number: 1, Head: "published"})
	f.origin.AddPR(testenv.PR{Number: 2, Head: "main", Base: "release"})
	f.origin.AddPR(testenv.PR{Number: 3, Head: "main", HeadRepo: "stranger/shop"})
	f.track("renamed", "origin", "refs/heads/published")
	f.wantPRs("renamed", 1)
	f.track("published", "origin", "refs/heads/published")
	f.wantPRs("renamed") // now merely stacked on it
	f.track("cut-from-main", "origin", "refs/heads/main")
	f.wantPRs("cut-from-main")
	f.track("by-gh", "origin", "refs/pull/3/head")
	f.wantPRs("by-gh", 3)
	f.git("config", "branch.by-ccmux."+LinkKey, "https://github.com/acme/shop/pull/3")
	f.wantPRs("by-ccmux", 3)
}
