package prune

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"ccmux/internal/git"
)

// netChange is what a branch did in all: its diff from where it left the base.
type netChange struct {
	tip, fork string
	paths     []string
}

// squashed finds the tips whose whole change reached a base as other commits.
// Neither proof is enough alone: a patch is missed once it was split or landed
// on changed lines, and a trial merge fails once the base edits those lines again.
func squashed(repo git.Repo, h *history, tips []string) (map[string]bool, error) {
	changes, byPaths, err := plausibleChanges(repo, h, tips)
	if err != nil {
		return nil, err
	}
	proved, err := landedAsOnePatch(repo, h, changes, byPaths)
	if err != nil {
		return nil, err
	}
	changes = slices.DeleteFunc(changes, func(c netChange) bool { return proved[c.tip] })
	absorbed, err := mergesToNothing(repo, h, changes)
	for _, tip := range absorbed {
		proved[tip] = true
	}
	return proved, err
}

// plausibleChanges keeps the branches that changed something, and only paths
// that a base has changed since. It also groups the bases' commits by their paths.
func plausibleChanges(repo git.Repo, h *history, tips []string) (changes []netChange, byPaths map[string][]string, err error) {
	var diffs []string
	for _, tip := range distinct(tips) {
		if fork := h.forkPoint(tip); !h.inBase(tip) && fork != "" && h.mainlineRank(fork) > 0 {
			changes = append(changes, netChange{tip: tip, fork: fork})
			diffs = append(diffs, tip+" "+fork)
		}
	}
	if len(changes) == 0 {
		return nil, nil, nil
	}
	for id := range h.mainline {
		diffs = append(diffs, id)
	}
	paths, err := changedPaths(repo, diffs)
	byPaths = map[string][]string{}
	touched := map[string]bool{}
	for id := range h.mainline {
		byPaths[pathsKey(paths[id])] = append(byPaths[pathsKey(paths[id])], id)
		for _, path := range paths[id] {
			touched[path] = true
		}
	}
	for i := range changes {
		changes[i].paths = paths[changes[i].tip]
	}
	return slices.DeleteFunc(changes, func(c netChange) bool {
		return len(c.paths) == 0 || slices.ContainsFunc(c.paths, func(path string) bool { return !touched[path] })
	}), byPaths, err
}

func pathsKey(paths []string) string { return strings.Join(paths, "\x00") }

// diffTree compares each "commit" with its parent, and each "commit other" with other.
func diffTree(options ...string) []string {
	return append([]string{"diff-tree", "--stdin", "-r", "--no-renames", "--ignore-submodules=none"}, options...)
}

func changedPaths(repo git.Repo, diffs []string) (map[string][]string, error) {
	fields, err := repo.Git().InputLines(diffs).Fields(diffTree("--raw", "-z")...)
	paths := map[string][]string{}
	for id, i := "", 0; i < len(fields); i++ {
		if strings.HasPrefix(fields[i], ":") && i+1 < len(fields) {
			i++
			paths[id] = append(paths[id], fields[i])
		} else {
			id = fields[i]
		}
	}
	return paths, err
}

// landedAsOnePatch finds the changes that a base took as one commit and has not reverted.
func landedAsOnePatch(repo git.Repo, h *history, changes []netChange, byPaths map[string][]string) (map[string]bool, error) {
	var diffs, keys []string
	for _, c := range changes {
		if key := pathsKey(c.paths); len(byPaths[key]) > 0 {
			diffs, keys = append(diffs, c.tip+" "+c.fork, c.fork+" "+c.tip), append(keys, key)
		}
	}
	var commits []string
	for _, key := range distinct(keys) {
		commits = append(commits, byPaths[key]...)
	}
	ids, err := patchIDs(repo, append(diffs, commits...))
	if err != nil {
		return nil, err
	}
	newest := map[string]string{}
	for _, commit := range commits {
		if h.mainlineRank(commit) < h.mainlineRank(newest[ids[commit]]) {
			newest[ids[commit]] = commit
		}
	}
	proved := map[string]bool{}
	for _, c := range changes {
		applied, reverted := newest[ids[c.tip+" "+c.fork]], newest[ids[c.fork+" "+c.tip]]
		proved[c.tip] = h.mainlineRank(applied) < h.mainlineRank(reverted) && !h.contains(c.tip, applied)
	}
	return proved, nil
}

// patchIDs fingerprints diffs, none of them empty, white space included.
func patchIDs(repo git.Repo, diffs []string) (map[string]string, error) {
	if len(diffs) == 0 {
		return nil, nil
	}
	// A partial clone fetches the files that it compares, hence the deadline.
	patches, err := repo.Git().Deadline(networkDeadline).InputLines(diffs).Raw(diffTree("--patch", "--full-index")...)
	if err != nil {
		return nil, err
	}
	lines, err := repo.Git().Input(patches).Lines("patch-id", "--verbatim")
	if err != nil || len(lines) != len(diffs) {
		return nil, cmp.Or(err, fmt.Errorf("git patch-id: %d answers for %d patches", len(lines), len(diffs)))
	}
	ids := make(map[string]string, len(diffs))
	for i, line := range lines {
		ids[diffs[i]], _, _ = strings.Cut(line, " ")
	}
	return ids, nil
}

// mergesToNothing finds the tips whose merge into a base would leave it as it is.
func mergesToNothing(repo git.Repo, h *history, changes []netChange) ([]string, error) {
	var merges []git.Pair
	for _, c := range changes {
		for _, base := range h.bases {
			if _, moved := h.mainline[base]; moved && base != c.fork {
				merges = append(merges, git.Pair{Ours: base, Theirs: c.tip})
			}
		}
	}
	results, err := trialMerges(repo, merges)
	var absorbed []string
	for i, merged := range results {
		if merged.Clean && merged.Tree == h.mainline[merges[i].Ours].tree {
			absorbed = append(absorbed, merges[i].Theirs)
		}
	}
	return absorbed, err
}

// trialMerges leaves no object behind.
func trialMerges(repo git.Repo, merges []git.Pair) ([]git.Merged, error) {
	if len(merges) == 0 {
		return nil, nil
	}
	// A custom driver such as "ours" would hide the branch's change, so it is made to conflict.
	drivers, err := repo.Git().Fields("config", "-z", "--name-only", "--get-regexp", `^merge\..*\.driver$`)
	if err != nil && !git.SaidNo(err) {
		return nil, err
	}
	var settings []string
	for _, driver := range drivers {
		settings = append(settings, driver+"=false")
	}
	scratch, err := os.MkdirTemp("", "ccmux-merge")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	return repo.Git().Deadline(networkDeadline).ObjectsIn(scratch, repo).MergeTrees(merges, settings...)
}
