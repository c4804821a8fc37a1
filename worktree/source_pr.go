package worktree

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccmux/internal/git"
	"ccmux/internal/github"
)

const pullDeadline = 2 * time.Minute

// baseRef is the tracking ref of the branch that a pull request asks to be merged into.
func (s Source) baseRef() string { return remotes + s.project.RemoteOf(s.Repo) + "/" + s.Base }

// fetch moves no local branch: a fork's head is often called main.
func (s Source) fetch() error {
	wanted := []string{s.PullRef()}
	if s.State == github.Open && s.project.RemoteOf(s.Repo) != "" {
		wanted = append(wanted, "+"+heads+s.Base+":"+s.baseRef())
	}
	err := s.repo.FetchObjects(s.project.FetchFrom(s.Repo), wanted, pullDeadline)
	switch {
	case s.repo.Git().Run("cat-file", "-e", "--end-of-options", s.HeadOID+"^{commit}") == nil:
		return nil
	case err != nil:
		return fmt.Errorf("fetch %s: %w", s, err)
	}
	return fmt.Errorf("%s changed while it was being fetched; try again", s)
}

// isPublishedBy takes a branch that tracks nothing for the pull request's only if they share work.
func (s Source) isPublishedBy(branch, tip string, known refs) bool {
	run := s.repo.Git()
	return s.project.Publishes(branch, s.PR) && (s.project.Tracks(branch, s.PR) ||
		run.Contains(tip, s.HeadOID) || run.Contains(s.HeadOID, tip) && !run.Contains(known[s.baseRef()].commit, tip))
}

// canTakeHeadName reports whether the local branch can be called what the pull request's is.
func (s Source) canTakeHeadName(known refs) bool {
	_, taken := known[heads+s.Head]
	return !s.project.IsForeign(s.PR) && s.project.RemoteOf(s.HeadRepo) != "" &&
		!taken && CheckName(s.Head) == nil && chooser{known: known}.clash(s.Head) == ""
}

func (s Source) trackHead(branch string) error {
	remote := s.project.RemoteOf(s.HeadRepo)
	return s.follow(branch, remote, heads+s.Head, remotes+remote+"/"+s.Head)
}

// addOwnRemote gives the branch a remote of its own, whose push refspec sends a
// plain `git push` to the pull request whatever the branch is or comes to be called.
func (s Source) addOwnRemote(branch string) error {
	taken, err := sweepRemotes(s.repo)
	if err != nil {
		return err
	}
	remote := fmt.Sprintf("pr-%d", s.Number)
	for n := 2; taken[remote]; n++ {
		remote = fmt.Sprintf("pr-%d-%d", s.Number, n)
	}
	// Under the head's own name, a fork's main would pass for a copy of ours.
	tracking := remotes + remote + "/pull-request"
	url, merge, push := s.project.URLOf(s.HeadRepo), heads+s.Head, [2]string{"push", "HEAD:" + heads + s.Head}
	if s.HeadRepo == (github.Repo{}) {
		url, merge, push = s.project.URLOf(s.Repo), s.PullRef(), [2]string{"pushurl", "/the fork of this pull request was deleted"}
	}
	err = configure(s.repo, "remote."+remote, [][2]string{
		{github.LinkKey, s.link()}, {"url", url}, {"fetch", "+" + merge + ":" + tracking}, push, {"tagOpt", "--no-tags"}, {"skipFetchAll", "true"},
	})
	if err != nil {
		return err
	}
	return s.follow(branch, remote, merge, tracking)
}

func (s Source) follow(branch, remote, merge, tracking string) error {
	err := configure(s.repo, "branch."+branch, [][2]string{{"remote", remote}, {"merge", merge}, {"pushRemote", remote}})
	if err != nil || s.State != github.Open { // a finished pull request's branch may have moved on, or gone
		return err
	}
	return s.repo.Git().Run("update-ref", tracking, s.HeadOID)
}

func configure(repo git.Repo, section string, settings [][2]string) error {
	for _, setting := range settings {
		if err := repo.Git().Run("config", "--", section+"."+setting[0], setting[1]); err != nil {
			return err
		}
	}
	return nil
}

// sweepRemotes removes the remotes made for branches that have gone, and names the remotes left.
func sweepRemotes(repo git.Repo) (left map[string]bool, err error) {
	entries, err := repo.Git().Fields("config", "-z", "--get-regexp", `^remote\..*\.(url|`+github.LinkKey+`)$|^branch\..*\.remote$`)
	left = map[string]bool{}
	var ours, used []string
	for _, entry := range entries {
		key, value, _ := strings.Cut(entry, "\n")
		section, name, _ := strings.Cut(strings.TrimSuffix(key, filepath.Ext(key)), ".")
		if section == "branch" {
			used = append(used, value)
		} else if left[name] = true; filepath.Ext(key) != ".url" {
			ours = append(ours, name)
		}
	}
	for _, name := range ours {
		if !slices.Contains(used, name) {
			err = errors.Join(err, repo.Git().Run("remote", "remove", name))
			delete(left, name)
		}
	}
	return left, err
}

// unlink takes a deleted branch out of git's config, with any remote made for it.
func unlink(repo git.Repo, branch string) error {
	if err := repo.Git().Run("config", "--remove-section", "branch."+branch); err != nil {
		return err
	}
	_, err := sweepRemotes(repo)
	return err
}

// recordBase has a pull request into another branch compared with that one.
func (s Source) recordBase(made Created, known refs) error {
	if !s.IsPR || s.Base == known.defaultBranch(s.repo).Name || known[s.baseRef()].commit == "" {
		return nil
	}
	return os.WriteFile(filepath.Join(made.GitDir, baseFile), []byte(s.baseRef()+"\n"), 0o644)
}

// notesOn says what the user should know about working on the source at a commit.
func (s Source) notesOn(commit string) (notes []string) {
	if s.Unreached != nil {
		return []string{s.Unreached.Error()}
	}
	if s.State != github.Open {
		notes = append(notes, fmt.Sprintf("%s is %s", s, s.State))
	}
	if s.IsPR && commit != s.HeadOID && !s.repo.Git().Contains(commit, s.HeadOID) {
		notes = append(notes, fmt.Sprintf("%s has commits that your branch lacks; git pull brings them in", s))
	}
	switch {
	case !s.project.IsForeign(s.PR):
	case s.HeadRepo == github.Repo{}:
		notes = append(notes, "its fork was deleted, so there is nowhere to push")
	case !s.Editable && s.State == github.Open:
		notes = append(notes, fmt.Sprintf("its author does not let maintainers push to %s", s.HeadRepo))
	}
	return notes
}
