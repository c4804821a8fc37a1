package github

import (
	"cmp"
	"slices"
	"strings"
)

// LinkKey is the variable, in a branch's section of git's config, that holds
// the URL of the pull request or issue it was made for. Git carries the
// section along when the branch is renamed. A remote made for one pull request has it too.
const LinkKey = "ccmuxsource"

// head is a branch on GitHub that a local branch may have been published as.
type head struct {
	repo Repo
	name string
}

// Link is the URL that LinkKey holds for a branch, or "".
func (p Project) Link(branch string) string { return p.config["branch."+branch+"."+LinkKey] }

// Tracks reports whether a local branch follows the pull request's head, which a namesake does not.
func (p Project) Tracks(branch string, pr PR) bool {
	_, linked := p.linkedPR(branch)
	return linked || p.config["branch."+branch+".merge"] == "refs/heads/"+pr.Head
}

// IsForeign reports whether a pull request comes from a fork other than the one the user pushes to.
func (p Project) IsForeign(pr PR) bool {
	own := head{repo: p.repoBehind(cmp.Or(p.config["remote.pushdefault"], "origin"))}
	return pr.Fork && (own.repo == Repo{} || !own.sent(pr))
}

// linkedPR is the pull request that ccmux or `gh pr checkout` made a branch from.
func (p Project) linkedPR(branch string) (Ref, bool) {
	link := p.Link(branch)
	if ref, err := ParseRef(link); err == nil && strings.Contains(link, "/pull/") && ref.Repo.Host == p.Base.Host {
		return ref, true
	}
	number, pulled := strings.CutPrefix(p.config["branch."+branch+".merge"], "refs/pull/")
	ref, err := ParseRef(strings.TrimSuffix(number, "/head"))
	ref.Repo = cmp.Or(p.repoBehind(p.config["branch."+branch+".remote"]), p.Base)
	return ref, pulled && err == nil
}

// heads gives the branch's own name where it is pushed, then the name it
// tracks if that differs and could be its own.
func (p Project) heads(branch string) []head {
	setting := func(name string) string { return p.config["branch."+branch+"."+name] }
	tracked := head{p.repoBehind(setting("remote")), strings.TrimPrefix(setting("merge"), "refs/heads/")}
	pushed := p.repoBehind(cmp.Or(setting("pushremote"), p.config["remote.pushdefault"]))
	if tracked.name == branch {
		return []head{{cmp.Or(pushed, tracked.repo, p.Base), branch}}
	}
	heads := []head{{cmp.Or(pushed, p.repoBehind("origin"), p.Base), branch}}
	// A branch cut from origin/x tracks it without being it. A local x gives that away.
	stacked := p.config["branch."+tracked.name+".merge"] == setting("merge")
	if tracked.name != "" && tracked.repo != (Repo{}) && !stacked {
		heads = append(heads, tracked)
	}
	return heads
}

// HeadNames lists what a local branch could be called on GitHub, as a key to
// narrow down Publishes. One name may be a PullRef.
func (p Project) HeadNames(branch string) []string {
	return []string{branch, strings.TrimPrefix(p.config["branch."+branch+".merge"], "refs/heads/")}
}

// Publishes reports whether a local branch is a pull request's own, and not just a namesake.
func (p Project) Publishes(branch string, pr PR) bool {
	if ref, linked := p.linkedPR(branch); linked {
		return ref.Is(pr.Ref())
	}
	if !slices.Contains(p.HeadNames(branch), pr.Head) {
		return false
	}
	for i, h := range p.heads(branch) {
		if h.name == pr.Head && h.sent(pr) && (i == 0 || !isTrunk(h.name)) {
			return true
		}
	}
	return false
}

// isTrunk names what branches are commonly cut from, and so track.
func isTrunk(name string) bool {
	return name == "main" || name == "master" || name == "trunk" || name == "develop"
}

// sent reports whether a pull request comes from this head's repository. A
// fork goes by its owner, since remotes keep working after a rename.
func (h head) sent(pr PR) bool {
	if h.repo.Is(pr.Repo) {
		return !pr.Fork
	}
	return pr.Fork && strings.EqualFold(h.repo.Owner, pr.HeadRepo.Owner)
}
