package github

import (
	"strings"
	"testing"
)

// The host decides where a token is sent, so neither a login nor a path may pass for it.
func FuzzRemoteKeepsItsHost(f *testing.F) {
	f.Add("git", "acme/shop.git")
	f.Add("x-access-token:secret", "acme/shop/")
	f.Add("github.com", "me@github.com:acme/shop")
	f.Add("me@github.com", "https://github.com/acme/shop")
	f.Fuzz(func(t *testing.T, login, path string) {
		if strings.ContainsAny(login, "/?#") {
			return
		}
		remotes := []string{"https://" + login + "@example.invalid/" + path, "ssh://" + login + "@example.invalid:22/" + path}
		if !strings.Contains(login, ":") && !strings.Contains(":"+path, "://") {
			remotes = append(remotes, login+"@example.invalid:"+path)
		}
		for _, remote := range remotes {
			got := parseAddress(remote)
			if got.host != "example.invalid" && got != (address{host: "an unreadable URL"}) {
				t.Fatalf("%q is at %+v", remote, got)
			}
			if repo := repoAt(got.host, got.path); strings.Count(repo.String(), "/") != 1 {
				t.Fatalf("%q is the repository %+v", remote, repo)
			}
		}
	})
}
