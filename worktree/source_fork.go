package worktree

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"ccmux/internal/git"
	"ccmux/internal/github"
	"ccmux/internal/store"
	"ccmux/internal/text"
)

// fork is a stranger's pull request that has been checked out in this repository.
type fork struct {
	// Base is the tracking ref that it asks to be merged into.
	Base string `json:"base"`
	// Commits give away any tree that is built on it.
	Commits []string `json:"commits"`
	// Approved holds the digests of the changes that the user accepted.
	Approved []string `json:"approved,omitempty"`
}

// forksFile is keyed by the pull request's URL.
func forksFile(repo git.Repo) store.File[map[string]fork] {
	return store.File[map[string]fork]{Path: repo.StatePath("forks.json"), Version: 1}
}

func changeFork(repo git.Repo, url string, change func(*fork)) error {
	return forksFile(repo).Update(func(forks *map[string]fork) error {
		if *forks == nil {
			*forks = map[string]fork{}
		}
		f := (*forks)[url]
		change(&f)
		(*forks)[url] = f
		return nil
	})
}

// recordFork also takes the tip of the pull request's local branch, if it has one.
func (s Source) recordFork(tip string) error {
	if !s.project.IsForeign(s.PR) {
		return nil
	}
	return changeFork(s.repo, s.link(), func(f *fork) {
		f.Base, f.Commits = s.baseRef(), append(f.Commits, s.HeadOID, cmp.Or(tip, s.HeadOID))
		slices.Sort(f.Commits)
		f.Commits = slices.Compact(f.Commits)
	})
}

// FromFork reports whether a checkout holds a stranger's pull request, and so
// gets no set-up. One that ccmux did not make is known only after Vet.
func FromFork(checkout git.Checkout) bool { return checkout.Fork() != "" }

// BuiltOnFork is FromFork for a checkout that may have come by a fork's commits in any way,
// or is about to take in those given. It marks one that has. Only the commits count if the checkout has gone.
func BuiltOnFork(repo git.Repo, checkout git.Checkout, commits ...string) (bool, error) {
	forks, err := forksFile(repo).Load()
	if FromFork(checkout) || err != nil || len(forks) == 0 {
		return FromFork(checkout), err
	}
	trusted, err := trustedRefs(repo)
	if err != nil {
		return false, err
	}
	for _, commit := range commits {
		if url, err := forkBehind(repo, forks, commit, trusted, []string{checkout.Branch()}); err != nil || url != "" {
			return url != "", cmp.Or(err, markFork(checkout, url))
		}
	}
	return false, nil
}

func trustedRefs(repo git.Repo) ([]string, error) {
	standard, err := DefaultBranch(repo)
	return slices.DeleteFunc([]string{standard.Local, standard.Remote}, func(ref string) bool { return ref == "" }), err
}

func markFork(checkout git.Checkout, url string) error {
	if url == "" || checkout.GitDir == checkout.Repo.CommonDir { // the main checkout only ever visits one
		return nil
	}
	return os.WriteFile(filepath.Join(checkout.GitDir, git.ForkFile), []byte(url+"\n"), 0o644)
}

// UntrustedError stops an agent from starting in a fork's tree that changes
// what agents load. Ask the user its Question; on a yes, Approve and try again.
type UntrustedError struct {
	// URL is the pull request's.
	URL   string
	Files []string

	repo   git.Repo
	digest string
}

// Warning says what the user is deciding.
func (e *UntrustedError) Warning() string {
	ref, _ := github.ParseRef(e.URL)
	return fmt.Sprintf("pull request #%d comes from a fork, and changes what an agent loads or runs as it starts: %s",
		ref.Number, text.Line(text.Some(e.Files, 8)))
}

// Question follows the Warning.
func (e *UntrustedError) Question() string { return "Start an agent in it anyway?" }

func (e *UntrustedError) Error() string {
	ref, _ := github.ParseRef(e.URL)
	return fmt.Sprintf("%s; read %s/files, then run `ccmux spawn --pr %d` in a terminal to decide", e.Warning(), e.URL, ref.Number)
}

// Approve accepts these files with exactly this content.
func (e *UntrustedError) Approve() error {
	return changeFork(e.repo, e.URL, func(f *fork) { f.Approved = append(f.Approved, e.digest) })
}

// Vet comes before any agent starts in a checkout, and may give an
// *UntrustedError. It runs no git where no fork was ever checked out.
func Vet(checkout git.Checkout) error {
	if checkout.Path == "" {
		return nil
	}
	forks, err := forksFile(checkout.Repo).Load()
	marked := checkout.Fork()
	if err != nil || len(forks) == 0 && marked == "" {
		return err
	}
	head, err := checkout.HeadCommit()
	if err != nil || head == "" {
		return err
	}
	url, err := vet(checkout.Repo, forks, head, marked, checkout.Branch())
	return cmp.Or(markFork(checkout, url), err)
}

// vetChoice is Vet for a worktree that is about to be made. It gives its fork's URL, if any.
func vetChoice(repo git.Repo, choice Choice) (string, error) {
	forks, err := forksFile(repo).Load()
	if err != nil || len(forks) == 0 {
		return "", err
	}
	return vet(repo, forks, choice.Commit, "", choice.Branch, ShortRef(choice.Base))
}

// vet finds the fork behind a commit, unless url names it already, and checks what it changes.
func vet(repo git.Repo, forks map[string]fork, commit, url string, branches ...string) (string, error) {
	trusted, err := trustedRefs(repo)
	if err != nil {
		return url, err
	}
	if url == "" {
		if url, err = forkBehind(repo, forks, commit, trusted, branches); url == "" {
			return "", err
		}
	}
	if base := forks[url].Base; repo.Git().Run("show-ref", "--verify", "--quiet", base) == nil {
		trusted = append(trusted, base)
	}
	changes, err := agentChanges(repo, commit, trusted)
	if err != nil || len(changes) == 0 {
		return url, err
	}
	untrusted := &UntrustedError{URL: url, repo: repo, digest: fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", changes)))}
	if slices.Contains(forks[url].Approved, untrusted.digest) {
		return url, nil
	}
	for _, change := range changes {
		untrusted.Files = append(untrusted.Files, change.path)
	}
	return url, untrusted
}

// forkBehind goes by the branches' links, which outlive a rebase, then by the commits that are not yet trusted.
func forkBehind(repo git.Repo, forks map[string]fork, commit string, trusted, branches []string) (string, error) {
	for _, branch := range branches {
		link, _ := repo.Git().Output("config", "--get", "branch."+branch+"."+github.LinkKey)
		if _, isFork := forks[link]; isFork {
			return link, nil
		}
	}
	owners := map[string]string{}
	for url, f := range forks {
		for _, recorded := range f.Commits {
			owners[recorded] = max(owners[recorded], url)
		}
	}
	unmerged, err := repo.Git().Lines(slices.Concat([]string{"rev-list", commit, "--not"}, trusted, []string{"--"})...)
	for _, own := range unmerged {
		if url := owners[own]; url != "" {
			return url, nil
		}
	}
	return "", err
}
