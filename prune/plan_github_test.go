package prune

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"ccmux/agent"
	"ccmux/internal/testenv"
)

func TestPlanGoesByThePullRequestsState(t *testing.T) {
	w := newGitHubPlanWorld(t)
	for i, state := range []string{"MERGED", "CLOSED", "OPEN"} {
		w.pr(w.work(strings.ToLower(state)), i+1, state)
	}
	w.Git(w.hub.Dir, "branch", "-D", "merged", "closed")
	w.work("none")
	w.expect("merged", "goes: PR merged #1", "closed", "goes, branch stays: PR closed #2", "open", "stays: PR #3 is open", "none", "stays: not merged")
	if n := len(w.github.Requests()); n != 1 {
		t.Errorf("%d requests", n)
	}
}

func TestPlanP1F13CommitsAfterTheMergeKeepIt(t *testing.T) {
	w := newGitHubPlanWorld(t)
	squashed, merged := w.work("squashed"), w.work("merged")
	w.pr(squashed, 1, "MERGED")
	w.pr(merged, 2, "MERGED")
	w.squash("squashed")
	w.merge("merged")
	w.Git(w.hub.Dir, "branch", "-D", "squashed", "merged")
	w.Commit(squashed, "late.txt", "late\n")
	w.Commit(merged, "late.txt", "late\n")
	w.Commit(merged, "later.txt", "later\n")
	w.expect("squashed", "stays: 1 commit after the merge of PR #1", "merged", "stays: 2 commits after the merge of PR #2")
}

func TestPlanP1F12ReusedNameInheritsNothing(t *testing.T) {
	w := newGitHubPlanWorld(t)
	for i, land := range []func(string){w.merge, w.squash} {
		branch := fmt.Sprint("fix", i)
		old := w.work(branch)
		w.pr(old, i+1, "MERGED")
		land(branch)
		w.Git(w.main, "worktree", "remove", old)
		w.Git(w.main, "branch", "-D", branch)
		w.Commit(w.Worktree(w.main, branch), "new.txt", "new\n")
	}
	w.expect("fix0", "stays: not merged into main", "fix1", "stays: not merged into main")
}

func TestPlanP2HeadThatMovedOnGitHubIsFetched(t *testing.T) {
	w := newGitHubPlanWorld(t)
	w.pr(w.work("fix"), 1, "MERGED")
	w.Worktree(w.main, "fresh")
	w.advance()
	w.Git(w.main, "push", "-q")
	w.hub.Propose(testenv.PR{Number: 2, Head: "fresh", State: "MERGED"}, map[string]string{"old.txt": "old\n"})
	reviewer := w.Path("reviewer")
	w.Git(w.Root, "clone", "-q", "-b", "fix", w.hub.Dir, reviewer)
	w.Commit(reviewer, "suggestion.txt", "better\n")
	w.hub.PushPR(reviewer, testenv.PR{Number: 1, Head: "fix", State: "MERGED"})
	w.Git(w.hub.Dir, "branch", "-D", "fix", "fresh")
	w.expect("fix", "goes: PR merged #1", "fresh", "stays: no work")
}

func TestPlanP2HeadThatCannotBeFetchedIsUnknown(t *testing.T) {
	w := newGitHubPlanWorld(t)
	w.work("fix")
	w.hub.AddPR(testenv.PR{Number: 1, Head: "fix", State: "MERGED"})
	w.expect("fix", "stays: PR #1 is merged, but its last commit could not be fetched")
}

func TestPlanP3F16ForksNamesakeIsNotOurs(t *testing.T) {
	w := newGitHubPlanWorld(t)
	w.hub.PushPR(w.work("patch-1"), testenv.PR{Number: 1, Head: "patch-1", HeadRepo: "stranger/shop", State: "MERGED"})
	w.pr(w.work("patch-2"), 2, "MERGED")
	w.hub.AddPR(testenv.PR{Number: 3, Head: "patch-2", HeadRepo: "stranger/shop"})
	w.hub.PushPR(w.work("patch-3"), testenv.PR{Number: 4, Head: "patch-3", HeadRepo: testenv.DeletedFork, State: "MERGED"})
	w.expect("patch-1", "stays: not merged", "patch-2", "goes: PR merged #2", "patch-3", "goes: PR merged #4")
}

func TestPlanP3OpenPullRequestBeatsAFinishedOne(t *testing.T) {
	w := newGitHubPlanWorld(t)
	fix := w.work("fix")
	w.pr(fix, 1, "OPEN")
	w.pr(fix, 2, "MERGED")
	w.merge("fix")
	w.expect("fix", "stays: PR #1 is open")
}

func TestPlanG11GitHubNamesTheDefaultBranch(t *testing.T) {
	w := newGitHubPlanWorld(t)
	w.work("fix")
	w.merge("fix")
	w.Git(w.main, "push", "-q")
	w.Git(w.main, "switch", "-q", "-c", "master", "main~")
	w.Git(w.main, "branch", "-D", "main")
	w.Git(w.main, "update-ref", "-d", "refs/remotes/origin/main")
	w.expect("fix", "goes: merged locally")
}

func TestPlanSkipsWhatGitHubCannotAnswerFor(t *testing.T) {
	w := newGitHubPlanWorld(t)
	w.work("fix")
	w.merge("fix")
	for _, fault := range []testenv.Fault{testenv.Unauthorized, testenv.BadGateway, testenv.RateLimited, testenv.NullData, testenv.EmptyReply, testenv.Unreachable} {
		w.github.Fail(fault)
		w.expect("fix", "stays: PR state unknown: ")
	}
	w.github.Fail(testenv.Healthy)
	w.expect("fix", "goes: merged locally")
	w.github.LogIn()
	w.expect("fix", "stays: PR state unknown: not logged in")
}

// sshOrigin gives origin an ssh URL, and the world an ssh that runs script and reaches no host.
func (w *planWorld) sshOrigin(url, script string) {
	w.Git(w.main, "remote", "set-url", "origin", url)
	w.Setenv("GIT_ALLOW_PROTOCOL", "file:ssh")
	w.Setenv("GIT_SSH_VARIANT", "simple")
	w.Script("ssh", `if [ "$1" = -G ]; then echo "hostname github.com"; exit; fi`+"\n"+script)
}

func TestPlanG3F24FetchCannotPrompt(t *testing.T) {
	w := newGitHubPlanWorld(t)
	w.pr(w.work("fix"), 1, "MERGED")
	w.sshOrigin("git@github.com:acme/shop.git", `(read password </dev/tty) 2>/dev/null || echo "no terminal, askpass $SSH_ASKPASS_REQUIRE" >&2; exit 255`)
	if notes := w.expect("fix", "goes: PR merged #1").Notes; len(notes) != 1 || !strings.Contains(notes[0], "no terminal, askpass never") {
		t.Errorf("notes: %q", notes)
	}
}

func TestPlanG4F24StalledFetchAndGitHubAreNamed(t *testing.T) {
	w := newGitHubPlanWorld(t)
	w.pr(w.work("fix"), 1, "MERGED")
	w.sshOrigin("git@github.com:acme/shop.git", "sleep 600")
	w.github.Fail(testenv.Hang)
	if notes := w.expect("fix", "stays: PR state unknown: github.com did not answer").Notes; len(notes) != 1 || !strings.Contains(notes[0], "no answer within 10s") {
		t.Errorf("notes: %q", notes)
	}
}

func TestPlanF22SSHAliasIsGitHub(t *testing.T) {
	w := newGitHubPlanWorld(t)
	w.pr(w.work("fix"), 1, "MERGED")
	w.sshOrigin("git@mygit:acme/shop.git", "exec git upload-pack "+w.hub.Dir)
	if notes := w.expect("fix", "goes: PR merged #1").Notes; len(notes) > 0 {
		t.Errorf("notes: %q", notes)
	}
}

func TestPlanF23OtherHostsNeedALoginOrASetting(t *testing.T) {
	w := newPlanWorld(t)
	w.github = w.GitHub()
	w.hub = w.github.Origin(w.main, "git.corp.example/acme/shop")
	w.pr(w.work("fix"), 1, "MERGED")
	w.merge("fix")
	w.expect("fix", "stays: PR state unknown: git.corp.example is not a GitHub host")
	w.Configure("prune.gitOnlyHosts = ['Git.Corp.Example']\n")
	w.expect("fix", "goes: merged locally")
	if n := len(w.github.Requests()); n > 0 {
		t.Errorf("%d requests went to an unknown host", n)
	}
	w.github.LogIn("git.corp.example")
	w.expect("fix", "goes: PR merged #1")
}

func TestLandedAlsoAsksGitHub(t *testing.T) {
	w := newGitHubPlanWorld(t)
	w.pr(w.work("merged"), 1, "MERGED")
	w.pr(w.work("closed"), 2, "CLOSED")
	for name, want := range map[string]bool{"merged": true, "closed": false} {
		if got, err := Landed(w.request().Config, w.listed(name)); got != want || err != nil {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
	w.github.Fail(testenv.BadGateway)
	if got, _ := Landed(w.request().Config, w.listed("merged")); got {
		t.Error("proved during an outage")
	}
}

// occupy starts a program in a pane and waits until it is a session in the given state.
func (w *planWorld) occupy(dir string, state agent.State, argv ...string) {
	w.Session(filepath.Base(dir), dir, argv...)
	testenv.Eventually(w.T, "a session that is "+string(state), func() bool {
		in := w.request().Sessions.In(dir)
		return len(in) == 1 && in[0].State == state
	})
}

func TestPlanNeverOffersAWorkingWaitingOrUnknownSession(t *testing.T) {
	w := newGitHubPlanWorld(t)
	w.ScriptedAgent("claude")
	w.Configure("[agents.mute]\nbin = 'mute'\n")
	w.Script("mute", "read line")
	for i, c := range []struct {
		state agent.State
		argv  []string
	}{{agent.Working, []string{"claude", "--", "@hold"}}, {agent.Waiting, []string{"claude", "--", "@bash ls"}}, {agent.Unknown, []string{"mute", "x"}}} {
		dir := w.work(string(c.state))
		w.pr(dir, i+1, "MERGED")
		w.occupy(dir, c.state, c.argv...)
	}
	w.endIdle = true
	w.expect("working", "stays: claude is working", "waiting", "stays: claude is waiting", "unknown", "stays: mute is in it in an unknown state")
}

func TestPlanOffersAnIdleSessionOnlyOnAMergedPRAndWhenAsked(t *testing.T) {
	w := newGitHubPlanWorld(t)
	w.ScriptedAgent("claude")
	withPR, without := w.work("with-pr"), w.work("without")
	w.pr(withPR, 1, "MERGED")
	w.merge("without")
	w.occupy(withPR, agent.Idle, "claude", "--", "hello")
	w.occupy(without, agent.Idle, "claude", "--", "hello")
	w.expect("with-pr", "stays: PR merged #1, but claude is idle in it; --end-idle", "without", "stays: merged locally, but claude is idle")
	w.endIdle = true
	c := w.expect("with-pr", "goes: PR merged #1", "without", "stays: merged locally, but claude is idle").Candidates[0]
	if len(c.Stop) != 1 || len(c.Panes) != 1 || strings.Join(c.Remarks(), "") != "ends idle claude" {
		t.Errorf("the candidate does not name its agent and pane: %+v", c)
	}
}
