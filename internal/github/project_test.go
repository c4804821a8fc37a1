package github

import (
	"errors"
	"os"
	"strings"
	"testing"

	"ccmux/internal/git"
	"ccmux/internal/testenv"
)

// fixture is a clone of acme/shop, on the stand-in.
type fixture struct {
	*testenv.World
	hub    *testenv.GitHub
	origin *testenv.GitHubRepo
	dir    string
	repo   git.Repo
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{World: testenv.New(t).Enter()}
	f.hub, f.dir = f.GitHub(), f.Repo("shop")
	f.origin = f.hub.Origin(f.dir, "acme/shop")
	f.Script("ssh", `case "$3" in work) echo "hostname github.com";; corp) echo "hostname git.corp.example";; *) echo "hostname $3";; esac`)
	checkout := f.Checkout(f.dir)
	f.repo = checkout.Repo
	return f
}

func (f *fixture) git(args ...string) { f.T.Helper(); f.Git(f.dir, args...) }

func (f *fixture) project() Project {
	f.T.Helper()
	project, err := Resolve(f.repo)
	f.Must(err)
	return project
}

func (f *fixture) wantBase(want string) {
	f.T.Helper()
	if base := f.project().Base; base.Host+"/"+base.String() != want {
		f.T.Errorf("the base is %s/%s, want %s", base.Host, base, want)
	}
}

func wantFailure(t testing.TB, err error, kind Kind, words string) {
	t.Helper()
	if KindOf(err) != kind || !strings.Contains(err.Error(), words) {
		t.Errorf("got %q (%v), want %q with %q", KindOf(err), err, kind, words)
	}
}

func TestH1StalledKeyringIsGivenUpOn(t *testing.T) {
	f := newFixture(t)
	f.hub.LogIn()
	f.Script("gh", "exec sleep 600")
	_, err := Viewer(t.Context(), PublicHost)
	wantFailure(t, err, LoggedOut, "unlock your keyring")
}

func TestH2EachRepoResolvesInGhsOrder(t *testing.T) {
	f := newFixture(t)
	f.Setenv("GH_REPO", "some/other")
	f.git("remote", "add", "alice", "https://github.com/alice/shop")
	f.wantBase("github.com/acme/shop")
	f.git("remote", "add", "github", "https://github.com/mirror/shop")
	f.wantBase("github.com/mirror/shop")
	f.git("remote", "add", "upstream", "https://github.com/first/shop")
	f.wantBase("github.com/first/shop")
	f.git("config", "remote.alice.gh-resolved", "base")
	f.wantBase("github.com/alice/shop")
	f.git("config", "remote.alice.gh-resolved", "parent/shop")
	f.wantBase("github.com/parent/shop")
}

func TestH3OnlyURLsAndTheirAliasesNameARepo(t *testing.T) {
	f := newFixture(t)
	f.hub.LogIn("github.com", "git.corp.example")
	for url, want := range map[string]string{
		"git@github.com:o/r.git":                 "github.com/o/r",
		"github.com:/o/r":                        "github.com/o/r",
		"ssh://git@ssh.github.com:443/o/r.git":   "github.com/o/r",
		"https://user:pw@WWW.GitHub.com/o/r.js/": "github.com/o/r.js",
		"work:o/r.git":                           "github.com/o/r",
		"git@corp:o/r.git":                       "git.corp.example/o/r",
		"https://git.corp.example/o/r":           "git.corp.example/o/r",
	} {
		f.git("remote", "set-url", "origin", url)
		f.wantBase(want)
	}
	for url, want := range map[string]Kind{
		"../o.git": LocalOnly, "o/r": LocalOnly, "file:///o/r": LocalOnly, "./a:b/c": LocalOnly,
		"git@gitlab.example:o/r.git": UnknownHost, "https://github.com.example/o/r": UnknownHost, "https://github.com/o": NotFound,
	} {
		f.git("remote", "set-url", "origin", url)
		if _, err := Resolve(f.repo); KindOf(err) != want {
			t.Errorf("%s gave %v, want %s", url, err, want)
		}
	}
	f.git("remote", "remove", "origin")
	_, err := Resolve(f.repo)
	wantFailure(t, err, NoRemote, "shop has no remote")
}

func TestH4TokenGoesOnlyToHostsGhKnows(t *testing.T) {
	f := newFixture(t)
	f.Setenv("GH_ENTERPRISE_TOKEN", "made-up")
	f.git("remote", "set-url", "origin", "https://forge.example/o/r.git")
	_, err := Resolve(f.repo)
	if unknown, _ := errors.AsType[*Error](err); unknown == nil || unknown.Host != "forge.example" {
		t.Errorf("the host is not named: %#v", err)
	}
	_, err = Fetch(t.Context(), Ref{Repo{"forge.example", "o", "r"}, 1})
	wantFailure(t, err, UnknownHost, "gh auth login --hostname forge.example")
	if sent := f.hub.Requests(); len(sent) > 0 {
		t.Fatalf("sent %v", sent)
	}

	f.Setenv("GH_ENTERPRISE_TOKEN", "")
	f.hub.LogIn("github.com", "forge.example")
	for _, host := range Hosts() {
		_, err = Viewer(t.Context(), host)
		f.Must(err)
	}
	sent := f.hub.Requests()
	if len(sent) != 2 || sent[0].Host != "forge.example" || sent[0].Token != "token-for-forge.example" || sent[1].Token != "token-for-github.com" {
		t.Errorf("sent %v", sent)
	}
}

func TestH5InsteadOfWorksInBothDirections(t *testing.T) {
	f := newFixture(t)
	f.wantBase("github.com/acme/shop") // rewritten to a folder
	f.git("config", "url.git@github.com:.insteadOf", "hub:")
	f.git("remote", "set-url", "origin", "hub:acme/other")
	f.wantBase("github.com/acme/other")
}

func TestH8DebugIsSilentAndTheTokensSourceIsNamed(t *testing.T) {
	f := newFixture(t)
	f.Setenv("GH_DEBUG", "api")
	stderr := captureStderr(f)
	f.hub.LogIn()
	_, err := Viewer(t.Context(), PublicHost)
	wantFailure(t, err, LoggedOut, "GH_TOKEN; a popup sees only tmux's environment")

	f.Script("gh", "echo from-keyring")
	if account, err := Viewer(t.Context(), PublicHost); account != (Account{PublicHost, "me", "gh's keyring"}) {
		t.Errorf("got %v, %v", account, err)
	}
	f.Setenv("GH_TOKEN", "made-up")
	f.hub.Fail(testenv.Unauthorized)
	_, err = Viewer(t.Context(), PublicHost)
	wantFailure(t, err, LoggedOut, "refused the token from GH_TOKEN")
	if logged := f.Read(stderr); logged != "" {
		t.Errorf("logged %s", logged)
	}
}

func captureStderr(f *fixture) string {
	file, err := os.Create(f.Path("stderr"))
	f.Must(err)
	old := os.Stderr
	os.Stderr = file
	f.T.Cleanup(func() { os.Stderr = old; _ = file.Close() })
	return file.Name()
}

func TestForkIsReachedTheWayTheBaseIs(t *testing.T) {
	f := newFixture(t)
	for url, want := range map[string]string{"work:acme/shop": "work:bob/store.git", "https://github.com/acme/shop.git": "https://github.com/bob/store.git"} {
		f.git("remote", "set-url", "origin", url)
		if got := f.project().URLOf(Repo{PublicHost, "bob", "store"}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestParseRef(t *testing.T) {
	shop := Repo{PublicHost, "acme", "shop"}
	for typed, want := range map[string]Ref{
		"12": {Number: 12}, "\t#12\r\n": {Number: 12},
		"https://github.com/acme/shop/pull/12/files?w=1":   {shop, 12},
		"www.GitHub.com/acme/shop/issues/7#issuecomment-1": {shop, 7},
		"": {}, "0": {}, "-3": {}, "fix": {}, "99999999999": {}, "https://github.com/acme/shop/tree/12": {},
	} {
		if got, err := ParseRef(typed); got != want || (err == nil) != (want != Ref{}) {
			t.Errorf("%q gave %v, %v", typed, got, err)
		}
	}
}

func FuzzParseRef(f *testing.F) {
	f.Add("https://github.com/acme/shop/pull/12")
	f.Add("git@host:o/r")
	f.Fuzz(func(t *testing.T, typed string) {
		parseAddress(typed)
		if ref, err := ParseRef(typed); (err == nil) != (ref.Number > 0) {
			t.Errorf("%q gave %v, %v", typed, ref, err)
		}
	})
}
