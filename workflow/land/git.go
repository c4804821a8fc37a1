package land

import (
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
