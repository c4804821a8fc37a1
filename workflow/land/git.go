package land

import (
	"fmt"
	"slices"
	"strings"

	"ccmux/internal/git"
	"ccmux/worktree"
)

// Message is a commit's whole message.
func Message(run git.Runner, commit string) (string, error) {
	message, err := run.Output("log", "-1", "--no-show-signature", "--encoding=UTF-8", "--format=%B", commit, "--")
	return strings.TrimSpace(message), err
}

// Unmerged lists the files that git holds to be in conflict.
func Unmerged(c git.Checkout) ([]string, error) {
	entries, err := c.Git().Fields("ls-files", "-z", "--unmerged")
	for i, entry := range entries {
		_, entries[i], _ = strings.Cut(entry, "\t")
	}
	return slices.Compact(entries), err
}

// uncommitted lists the paths that differ from HEAD. untracked is git's "all" or "no".
func uncommitted(c git.Checkout, untracked string) ([]string, error) {
	entries, err := c.Git().Fields("status", "--porcelain", "-z", "--no-renames", "--untracked-files="+untracked, "--ignore-submodules=dirty")
	var paths []string
	for _, entry := range entries {
		path := entry[min(3, len(entry)):]
		if !strings.HasPrefix(entry, "??") || isWork(c, path) {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// isWork rules out, among untracked paths, a link that set-up made and a repository of its own, whose name ends in a slash.
func isWork(c git.Checkout, untracked string) bool {
	return !strings.HasSuffix(untracked, "/") && !worktree.IsSetupLink(c, untracked)
}

// changed lists the paths in which two trees differ.
func changed(run git.Runner, args ...string) ([]string, error) {
	return run.Fields(append([]string{"diff-tree", "-r", "-z", "--name-only", "--no-renames"}, args...)...)
}

func merge(run git.Runner, args ...string) error {
	return run.Run(append([]string{"merge", "--quiet", "--no-edit", "--no-autostash"}, args...)...)
}

type pair struct{ ours, theirs string }

// outcome is a merge that was made in memory.
type outcome struct {
	clean bool
	tree  string
	files []string
}

// mergeTrees tries any number of merges in one process, and touches no checkout.
func mergeTrees(run git.Runner, pairs []pair) ([]outcome, error) {
	if len(pairs) == 0 {
		return nil, nil
	}
	var input strings.Builder
	for _, p := range pairs {
		fmt.Fprintln(&input, p.ours, p.theirs)
	}
	out, err := run.Input(input.String()).Raw("merge-tree", "--write-tree", "--stdin", "--name-only", "--no-messages", "--allow-unrelated-histories")
	if err != nil {
		return nil, err
	}
	var outcomes []outcome
	for record := range strings.SplitSeq(out, "\x00\x00") {
		if fields := strings.Split(record, "\x00"); len(fields) >= 2 {
			outcomes = append(outcomes, outcome{clean: fields[0] == "1", tree: fields[1], files: fields[2:]})
		}
	}
	if len(outcomes) != len(pairs) {
		return nil, fmt.Errorf("git merge-tree gave %d answers to %d merges", len(outcomes), len(pairs))
	}
	for i, p := range pairs { // a file that stands in a folder's way is listed under a name that tells its side
		for j, file := range outcomes[i].files {
			outcomes[i].files[j] = strings.TrimSuffix(strings.TrimSuffix(file, "~"+p.ours), "~"+p.theirs)
		}
		outcomes[i].files = slices.Compact(outcomes[i].files)
	}
	return outcomes, nil
}
