package prune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/github"
	"ccmux/internal/text"
	"ccmux/worktree"
)

// networkDeadline leaves time to stop git and to name an outage within twelve seconds.
const networkDeadline = 10 * time.Second

// outside is what a repository's remotes and GitHub have to say.
type outside struct {
	repo    git.Repo
	started time.Time
	remotes []string
	// sources are the remotes whose copy of the default branch counts as a base.
	sources     []string
	defaultName string
	// stale says, by remote, why a fetch failed.
	stale map[string]string

	// project is nil for a repository that is classified from git alone.
	project *github.Project
	answers github.Answers
	// unknown is why no branch's pull requests can be asked for.
	unknown error
}

func locateOutside(repo git.Repo, cfg config.Config) (*outside, error) {
	o := &outside{repo: repo, started: time.Now(), stale: map[string]string{}}
	var trunk worktree.Default
	var trunkErr, remotesErr error
	var reading sync.WaitGroup
	reading.Go(func() { trunk, trunkErr = worktree.DefaultBranch(repo) })
	reading.Go(func() { o.remotes, remotesErr = repo.Git().Lines("remote") })
	o.project, o.unknown = projectOf(repo, cfg)
	reading.Wait()

	o.defaultName = trunk.Name
	preferred := []string{"origin", "upstream", o.remoteOf(trunk.Remote)}
	if o.project != nil {
		preferred = append(preferred, o.project.Remotes[0].Name)
	}
	o.sources = slices.DeleteFunc(slices.Clone(o.remotes), func(remote string) bool {
		return len(o.remotes) > 1 && !slices.Contains(preferred, remote)
	})
	return o, cmp.Or(trunkErr, remotesErr)
}

// projectOf gives neither a project nor an error where git alone may decide.
func projectOf(repo git.Repo, cfg config.Config) (*github.Project, error) {
	project, err := github.Resolve(repo)
	failure, _ := errors.AsType[*github.Error](err)
	switch github.KindOf(err) {
	case "":
		return &project, nil
	case github.NoRemote, github.LocalOnly:
		return nil, nil
	case github.UnknownHost:
		if slices.ContainsFunc(cfg.Prune.GitOnlyHosts, func(host string) bool { return strings.EqualFold(strings.TrimSpace(host), failure.Host) }) {
			return nil, nil
		}
		return nil, fmt.Errorf("%w; to go by git alone, add it to prune.gitOnlyHosts", err)
	}
	return nil, err
}

// remoteOf gives the remote of a remote-tracking ref, and "" for any other. A remote's name may hold a slash.
func (o *outside) remoteOf(ref string) string {
	found := ""
	for _, remote := range o.remotes {
		if strings.HasPrefix(ref, "refs/remotes/"+remote+"/") && len(remote) > len(found) {
			found = remote
		}
	}
	return found
}

// consult fetches and asks GitHub, all at once, and returns a note for each fetch that failed.
func (o *outside) consult(subjects []*subject) (notes []string) {
	wanted := slices.Clone(o.sources)
	var branches []github.Branch
	for _, s := range subjects {
		branches = append(branches, github.Branch{Name: s.Branch, Tip: s.Head})
		if remote := o.remoteOf(s.Upstream); remote != "" {
			wanted = append(wanted, remote)
		}
	}
	wanted = distinct(wanted)
	failures := make([]error, len(wanted))
	var asking sync.WaitGroup
	for i, remote := range wanted {
		asking.Go(func() { failures[i] = o.repo.FetchRemote(remote, networkDeadline) })
	}
	if o.project != nil {
		ctx, cancel := context.WithTimeout(context.Background(), networkDeadline)
		defer cancel()
		o.answers = o.project.PRsFor(ctx, branches)
		o.defaultName = cmp.Or(o.answers.DefaultBranch, o.defaultName)
	}
	asking.Wait()
	for i, remote := range wanted {
		if failures[i] != nil {
			cause, _, _ := strings.Cut(failures[i].Error(), "\n")
			o.stale[remote] = remote + " could not be fetched"
			notes = append(notes, fmt.Sprintf("%s: %s, so what is known of it may be stale (%s)", o.repo.Name(), o.stale[remote], text.Line(cause)))
		}
	}
	return notes
}

// obtainHeads finds which of the pull requests' last commits are here, after fetching those that were not.
func (o *outside) obtainHeads(prs []github.PR) (present map[string]bool, err error) {
	if present, err = presentHeads(o.repo, prs); err != nil {
		return nil, err
	}
	refs := map[string][]string{}
	for _, pr := range prs {
		if from := o.project.FetchFrom(pr.Repo); !present[pr.HeadOID] && o.stale[from] == "" {
			refs[from] = append(refs[from], pr.PullRef())
		}
	}
	if len(refs) == 0 {
		return present, nil
	}
	left := max(networkDeadline-time.Since(o.started), time.Second)
	var fetching sync.WaitGroup
	for from, missing := range refs {
		// A head that does not arrive is reported on its own branch.
		fetching.Go(func() { _ = o.repo.FetchObjects(from, distinct(missing), left) })
	}
	fetching.Wait()
	return presentHeads(o.repo, prs)
}

func presentHeads(repo git.Repo, prs []github.PR) (map[string]bool, error) {
	var heads []string
	for _, pr := range prs {
		if pr.HeadOID != "" && strings.Trim(pr.HeadOID, "0123456789abcdef") == "" {
			heads = append(heads, pr.HeadOID)
		}
	}
	present := map[string]bool{}
	if len(heads) == 0 {
		return present, nil
	}
	// --missing keeps a partial clone from fetching them one by one.
	found, err := repo.Git().InputLines(heads).Lines("rev-list", "--no-walk", "--ignore-missing", "--missing=allow-any", "--stdin")
	for _, id := range found {
		present[id] = true
	}
	return present, err
}
