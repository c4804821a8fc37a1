package github

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"
)

// Repo is a repository on a GitHub host.
type Repo struct {
	Host  string `json:"host"`
	Owner string `json:"owner"`
	Name  string `json:"name"`
}

// String gives owner/name.
func (r Repo) String() string { return r.Owner + "/" + r.Name }

// Is compares as GitHub does, ignoring letter case.
func (r Repo) Is(other Repo) bool {
	return r.Host == other.Host && strings.EqualFold(r.String(), other.String())
}

// repoAt reads owner/name, and gives the zero Repo for anything else.
func repoAt(host, path string) Repo {
	parts := strings.Split(strings.Trim(path, "/"), "/")
	if len(parts) != 2 {
		return Repo{}
	}
	return Repo{Host: host, Owner: parts[0], Name: strings.TrimSuffix(parts[1], ".git")}
}

// address is a remote's URL taken apart. A folder on this machine has no host.
type address struct {
	host, path string
	ssh        bool
}

func parseAddress(remote string) address {
	if strings.Contains(remote, "://") {
		u, err := url.Parse(remote)
		switch {
		case err != nil:
			return address{host: "an unreadable URL"}
		case u.Scheme == "file":
			return address{}
		}
		return address{host: u.Hostname(), path: u.Path, ssh: strings.Contains(u.Scheme, "ssh")}
	}
	// To git, user@host:path is a URL unless a slash comes before the colon.
	login, path, ok := strings.Cut(remote, ":")
	if !ok || strings.Contains(login, "/") {
		return address{}
	}
	return address{host: login[strings.LastIndex(login, "@")+1:], path: path, ssh: true}
}

// Ref names a pull request or an issue. A bare number has the zero Repo.
type Ref struct {
	Repo   Repo
	Number int
}

// Is compares as GitHub does.
func (r Ref) Is(other Ref) bool { return r.Number == other.Number && r.Repo.Is(other.Repo) }

// ParseRef reads 12, #12, or the URL of any page of a pull request or an issue.
func ParseRef(typed string) (Ref, error) {
	var ref Ref
	typed = strings.TrimSpace(typed)
	digits := strings.TrimPrefix(typed, "#")
	if u, err := url.Parse("https://" + strings.TrimPrefix(strings.TrimPrefix(typed, "https://"), "http://")); err == nil {
		if parts := strings.Split(u.Path, "/"); len(parts) >= 5 && (parts[3] == "pull" || parts[3] == "issues") {
			ref.Repo, digits = Repo{Host: auth.NormalizeHostname(u.Hostname()), Owner: parts[1], Name: parts[2]}, parts[4]
		}
	}
	number, err := strconv.ParseInt(digits, 10, 32)
	if err != nil || number < 1 {
		return Ref{}, fmt.Errorf("%q is neither a number nor the URL of a pull request or an issue", typed)
	}
	ref.Number = int(number)
	return ref, nil
}
