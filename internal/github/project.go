package github

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"

	"ccmux/internal/git"
	"ccmux/internal/ssh"
)

// Project is a local repository's place on GitHub.
type Project struct {
	// Base is where its pull requests and issues are.
	Base Repo
	// Remotes are those on GitHub, Base's first.
	Remotes []Remote

	// settled means the user chose Base, so its parent need not be asked too.
	settled bool
	config  map[string]string
}

// Remote is a git remote on GitHub.
type Remote struct {
	Name string
	// URL is the spelling that names Repo, before insteadOf if possible.
	URL  string
	Repo Repo

	pushesTo Repo
}

// Resolve reads a repository's remotes and prefers them as gh does: the one
// from `gh repo set-default`, then upstream, github and origin. It asks nobody.
// Without one on GitHub its error's Kind is NoRemote, LocalOnly or UnknownHost.
func Resolve(repo git.Repo) (Project, error) {
	entries, err := repo.Git().Fields("config", "-z", "--get-regexp", `^(remote|branch)\.`)
	if err != nil && !git.SaidNo(err) {
		return Project{}, err
	}
	p := Project{config: map[string]string{}}
	var names []string
	for _, entry := range entries {
		key, value, _ := strings.Cut(entry, "\n")
		if name, ok := subsection(key, "remote", "url"); ok {
			if _, seen := p.config[key]; seen {
				continue // git fetches from the first
			}
			names = append(names, name)
		}
		p.config[key] = value
	}
	names = slices.DeleteFunc(names, func(name string) bool { return p.config["remote."+name+"."+LinkKey] != "" })
	if len(names) == 0 {
		return Project{}, failure(NoRemote, "%s has no remote, so it has no pull requests or issues", repo.Name())
	}
	slices.SortStableFunc(names, func(a, b string) int { return p.rank(b) - p.rank(a) })
	if err := p.locateRemotes(repo, names); err != nil {
		return Project{}, err
	}
	first := p.Remotes[0]
	chosen := p.config["remote."+first.Name+".gh-resolved"]
	p.Base = cmp.Or(repoAt(first.Repo.Host, strings.TrimPrefix(chosen, first.Repo.Host+"/")), first.Repo)
	p.settled = chosen != "" || first.Name == "upstream"
	return p, nil
}

func subsection(key, section, variable string) (string, bool) {
	rest, starts := strings.CutPrefix(key, section+".")
	name, ends := strings.CutSuffix(rest, "."+variable)
	return name, starts && ends
}

func (p Project) rank(remote string) int {
	preferred := []string{"origin", "github", "upstream"}
	if p.config["remote."+remote+".gh-resolved"] != "" {
		return len(preferred)
	}
	return slices.Index(preferred, remote)
}

func (p *Project) locateRemotes(repo git.Repo, names []string) error {
	var foreign string
	for _, name := range names {
		url := p.config["remote."+name+".url"]
		found, host := locate(url)
		if found == (Repo{}) {
			if rewritten, err := repo.Git().Output("remote", "get-url", "--", name); err == nil && rewritten != url {
				var rewrittenHost string
				found, rewrittenHost = locate(rewritten)
				url, host = rewritten, cmp.Or(rewrittenHost, host)
			}
		}
		if found != (Repo{}) {
			pushesTo, _ := locate(p.config["remote."+name+".pushurl"])
			p.Remotes = append(p.Remotes, Remote{Name: name, URL: url, Repo: found, pushesTo: pushesTo})
		}
		foreign = cmp.Or(foreign, host)
	}
	switch {
	case len(p.Remotes) > 0:
		return nil
	case foreign == "":
		return failure(LocalOnly, "%s's remotes are all local folders, so it has no pull requests or issues", repo.Name())
	case isKnown(foreign):
		return failure(NotFound, "%s's remote on %s does not name OWNER/REPO; check git remote -v", repo.Name(), foreign)
	}
	return unknownHost(foreign)
}

// locate gives a URL's host, and its Repo if gh knows that host.
func locate(url string) (Repo, string) {
	at := parseAddress(url)
	host := auth.NormalizeHostname(at.host)
	if at.ssh && !isKnown(host) {
		host = auth.NormalizeHostname(ssh.HostName(at.host))
	}
	if host == "" || !isKnown(host) {
		return Repo{}, host
	}
	return repoAt(host, at.path), host
}

// RemoteOf gives the name of the remote that is repo, or "".
func (p Project) RemoteOf(repo Repo) string {
	for _, remote := range p.Remotes {
		if remote.Repo.Is(repo) {
			return remote.Name
		}
	}
	return ""
}

// URLOf spells another repository's URL like that of Base's remote, so that
// the same protocol, alias and credentials reach it.
func (p Project) URLOf(repo Repo) string {
	model := p.Remotes[0]
	if at := strings.LastIndex(model.URL, model.Repo.String()); at >= 0 {
		return model.URL[:at] + repo.String() + ".git"
	}
	return "https://" + repo.Host + "/" + repo.String() + ".git"
}

// FetchFrom is what to hand `git fetch` to reach repo: a remote's name, or else a URL.
func (p Project) FetchFrom(repo Repo) string { return cmp.Or(p.RemoteOf(repo), p.URLOf(repo)) }

// repoBehind reads a setting such as branch.x.remote, which holds a remote's name or a URL.
func (p Project) repoBehind(setting string) Repo {
	for _, remote := range p.Remotes {
		if remote.Name == setting {
			return cmp.Or(remote.pushesTo, remote.Repo)
		}
	}
	repo, _ := locate(setting)
	return repo
}
