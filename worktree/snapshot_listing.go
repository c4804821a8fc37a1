package worktree

import (
	"strings"

	"ccmux/internal/git"
)

const (
	noMode      = "000000"
	gitlinkMode = "160000"
)

// A listing is git status with every path spelled out.
type listing struct {
	// head is empty before the first commit.
	head    string
	tracked []trackedChange
	// A nested repository and an ignored directory are listed without their contents.
	untracked, nested, ignored, unmerged []string
}

type trackedChange struct {
	path                          string
	staged, unstaged              byte
	submodule                     string
	headMode, indexMode, diskMode string
	indexBlob                     string
}

func listChanges(run git.Runner) (listing, error) {
	// A file watcher that has missed a write would have git call the file unchanged.
	records, err := run.Fields("-c", "core.fsmonitor=false", "-c", "core.untrackedCache=false", "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames",
		"--untracked-files=all", "--ignored=matching", "--ignore-submodules=none")
	var l listing
	for _, record := range records {
		kind, rest, _ := strings.Cut(record, " ")
		switch path, isDir := strings.CutSuffix(rest, "/"); {
		case kind == "1":
			f := strings.SplitN(rest, " ", 8)
			l.tracked = append(l.tracked, trackedChange{path: f[7], staged: f[0][0], unstaged: f[0][1], submodule: f[1],
				headMode: f[2], indexMode: f[3], diskMode: f[4], indexBlob: f[6]})
		case kind == "u":
			l.unmerged = append(l.unmerged, strings.SplitN(rest, " ", 10)[9])
		case kind == "?" && isDir:
			l.nested = append(l.nested, path)
		case kind == "?":
			l.untracked = append(l.untracked, path)
		case kind == "!":
			l.ignored = append(l.ignored, path)
		case strings.HasPrefix(rest, "branch.oid ") && rest != "branch.oid (initial)":
			l.head = strings.TrimPrefix(rest, "branch.oid ")
		}
	}
	return l, err
}

// ignoredInPlace reports whether an ignored folder stands where the index has a file or a link.
// Git status gives only the deletion, and says nothing of the folder or its contents.
func ignoredInPlace(c git.Checkout, path string) (bool, error) {
	if !diskAt(c.Path).isDir(path) {
		return false, nil
	}
	return c.Git().Ask("check-ignore", "--quiet", "--no-index", "--", "./"+path)
}

type indexEntry struct {
	path, mode, blob string
	assumed, skipped bool
	unmerged         bool
}

func listIndex(run git.Runner) ([]indexEntry, error) {
	records, err := run.Fields("ls-files", "-z", "--stage", "-v")
	entries := make([]indexEntry, len(records))
	for i, record := range records {
		about, path, _ := strings.Cut(record, "\t")
		// Cutting allocates nothing, and a list of worktrees has hundreds of thousands of these.
		tag, about, _ := strings.Cut(about, " ")
		mode, about, _ := strings.Cut(about, " ")
		blob, stage, _ := strings.Cut(about, " ")
		entries[i] = indexEntry{path: path, mode: mode, blob: blob, assumed: tag[0] >= 'a', skipped: tag == "S" || tag == "s", unmerged: stage != "0"}
	}
	return entries, err
}
