package git

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// FetchRemote brings a remote's tracking refs up to date and drops those whose
// branch is gone. Whatever the user's config says, it changes no other ref: a
// plain `fetch --prune` can delete local tags and branches.
func (r Repo) FetchRemote(remote string, deadline time.Duration) error {
	refspecs, err := r.Git().Lines("config", "--get-all", "remote."+remote+".fetch")
	if err != nil && !SaidNo(err) {
		return err
	}
	refspecs = slices.DeleteFunc(refspecs, func(refspec string) bool { return !tracks(refspec) && !strings.HasPrefix(refspec, "^") })
	if !slices.ContainsFunc(refspecs, tracks) { // a bare clone or a mirror
		refspecs = append(refspecs, fmt.Sprintf("+refs/heads/*:refs/remotes/%s/*", remote))
	}
	return r.fetch(deadline, "--prune", remote, refspecs)
}

// FetchObjects downloads the commits behind some of a remote's refs, and stores no ref.
func (r Repo) FetchObjects(remote string, refs []string, deadline time.Duration) error {
	return r.fetch(deadline, "--no-prune", remote, refs)
}

func tracks(refspec string) bool { return strings.Contains(refspec, ":refs/remotes/") }

func (r Repo) fetch(deadline time.Duration, prune, remote string, refspecs []string) error {
	return r.Git().Deadline(deadline).InputLines(refspecs).Run(
		"fetch", "--quiet", prune, "--no-prune-tags", "--no-tags", "--refmap=", "--no-write-fetch-head",
		"--no-recurse-submodules", "--no-auto-maintenance", "--no-write-commit-graph", "--stdin", "--", remote)
}
