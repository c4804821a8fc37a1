package testenv

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"
)

// GitHubRepo is a repository on the stand-in.
type GitHubRepo struct {
	g *GitHub
	// Slug is owner/name. URL reaches the bare repository in Dir, through insteadOf.
	Slug, URL, Dir string

	host           string
	parent         *GitHubRepo
	prs            map[int]PR
	issues         map[int]Issue
	issuesDisabled bool
}

// PR is a pull request. Its words are GitHub's own, and empty ones get defaults.
type PR struct {
	Number              int
	Title, Body, Author string
	// State is OPEN, MERGED or CLOSED.
	State           string
	Head, Base, OID string
	// HeadRepo is a fork's owner/name, or DeletedFork.
	HeadRepo string
	// Checks is SUCCESS, FAILURE or PENDING; Review is APPROVED, CHANGES_REQUESTED or REVIEW_REQUIRED.
	Checks, Review string
	Draft          bool
	// NoEdits keeps maintainers from pushing to a fork's branch.
	NoEdits bool
}

// DeletedFork is the HeadRepo of a pull request whose fork has gone.
const DeletedFork = "-"

// Issue is an issue; State is OPEN or CLOSED.
type Issue struct {
	Number                     int
	Title, Body, Author, State string
}

// Repo makes an empty repository, named owner/name or host/owner/name.
func (g *GitHub) Repo(name string) *GitHubRepo {
	g.w.T.Helper()
	if strings.Count(name, "/") == 1 {
		name = "github.com/" + name
	}
	host, slug, _ := strings.Cut(name, "/")
	r := &GitHubRepo{
		g: g, Slug: slug, URL: "https://" + name + ".git", Dir: g.w.Path("hosts", name+".git"),
		host: host, prs: map[int]PR{}, issues: map[int]Issue{},
	}
	g.w.Git(g.w.Root, "init", "-q", "--bare", r.Dir)
	g.w.Git(g.w.Root, "config", "--global", "url."+g.w.Path("hosts", host)+"/.insteadOf", "https://"+host+"/")
	g.change(func() { g.repos[strings.ToLower(name)] = r })
	return r
}

// Origin makes a repository, and makes it the origin of a local one, whose main it gets.
func (g *GitHub) Origin(local, name string) *GitHubRepo {
	g.w.T.Helper()
	r := g.Repo(name)
	g.w.Git(local, "remote", "add", "origin", r.URL)
	g.w.Git(local, "push", "-q", "-u", "origin", "main")
	return r
}

// Fork copies the repository's branches to another owner.
func (r *GitHubRepo) Fork(owner string) *GitHubRepo {
	r.g.w.T.Helper()
	fork := r.g.Repo(r.host + "/" + owner + "/" + filepath.Base(r.Slug))
	r.g.w.Git(r.Dir, "push", "-q", "--all", fork.Dir)
	r.g.change(func() { fork.parent = r })
	return fork
}

// AddPR adds or replaces a pull request in the API alone, without touching git.
func (r *GitHubRepo) AddPR(pr PR) {
	pr.State, pr.Base = cmp.Or(pr.State, "OPEN"), cmp.Or(pr.Base, "main")
	pr.Title, pr.OID = cmp.Or(pr.Title, pr.Head), cmp.Or(pr.OID, strings.Repeat("f", 40))
	r.g.change(func() { r.prs[pr.Number] = pr })
}

// PushPR is AddPR for the HEAD of a checkout, which it pushes to refs/pull/N/head
// and to the head branch, here or in the fork. It returns what it added.
func (r *GitHubRepo) PushPR(checkout string, pr PR) PR {
	w := r.g.w
	w.T.Helper()
	pr.OID = w.Git(checkout, "rev-parse", "HEAD")
	w.Git(checkout, "push", "-q", "-f", r.Dir, "HEAD:refs/pull/"+strconv.Itoa(pr.Number)+"/head")
	if home := w.Path("hosts", r.host, cmp.Or(pr.HeadRepo, r.Slug)+".git"); Exists(home) {
		w.Git(checkout, "push", "-q", "-f", home, "HEAD:refs/heads/"+pr.Head)
	}
	r.AddPR(pr)
	return pr
}

// Propose is PushPR for someone else's commit on top of main, which writes these files.
func (r *GitHubRepo) Propose(pr PR, files map[string]string) PR {
	w := r.g.w
	w.T.Helper()
	clone := filepath.Join(w.Run(w.Root, "mktemp", "-d"), "clone")
	w.Git(w.Root, "clone", "-q", r.Dir, clone)
	for name, content := range files {
		w.Write(filepath.Join(clone, name), content)
	}
	w.Git(clone, "add", "-A", "-f")
	w.Git(clone, "commit", "-q", "--allow-empty", "-m", "Propose "+strconv.Itoa(pr.Number))
	return r.PushPR(clone, pr)
}

// AddIssue adds or replaces an issue.
func (r *GitHubRepo) AddIssue(issue Issue) {
	issue.State = cmp.Or(issue.State, "OPEN")
	r.g.change(func() { r.issues[issue.Number] = issue })
}

// DisableIssues turns the repository's issues off.
func (r *GitHubRepo) DisableIssues() { r.g.change(func() { r.issuesDisabled = true }) }
