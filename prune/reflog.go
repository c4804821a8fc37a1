package prune

import (
	"slices"
	"strings"

	"ccmux/internal/git"
)

// reflog is where a branch has stood and how it got there, oldest first.
type reflog []reflogEntry

type reflogEntry struct{ commit, action string }

// readReflogs reads the reflogs of many branches in one process. A bare repository keeps none.
func readReflogs(repo git.Repo, branches []string) (map[string]reflog, error) {
	var refs []string
	for _, branch := range distinct(branches) {
		refs = append(refs, "refs/heads/"+branch)
	}
	if len(refs) == 0 {
		return nil, nil
	}
	lines, err := repo.Git().InputLines(refs).Lines("log", "--walk-reflogs", "--no-show-signature", "--format=%gD%x00%H%x00%gs", "--stdin", "--")
	logs := map[string]reflog{}
	for _, line := range slices.Backward(lines) {
		if fields := strings.Split(line, "\x00"); len(fields) == 3 {
			ref, _, _ := strings.Cut(fields[0], "@{")
			branch := strings.TrimPrefix(ref, "refs/heads/")
			logs[branch] = append(logs[branch], reflogEntry{commit: fields[1], action: fields[2]})
		}
	}
	return logs, err
}

// committed reports whether a commit was made on the branch and not reset away.
func (log reflog) committed() bool {
	made, kept := map[string]bool{}, false
	for _, entry := range log {
		verb, detail, _ := strings.Cut(entry.action, ": ")
		switch verb, _, _ = strings.Cut(verb, " "); {
		case verb == "commit", verb == "revert", verb == "am", verb == "cherry-pick" && detail != "fast-forward",
			verb == "merge" && strings.HasPrefix(detail, "Merge made by"):
			made[entry.commit], kept = true, true
		case verb == "reset", strings.HasPrefix(entry.action, "branch: Reset"):
			kept = made[entry.commit]
		}
	}
	return kept
}

// untouched reports whether the branch was cut from HEAD or from base, and never moved.
func (log reflog) untouched(base string) bool {
	if len(log) != 1 {
		return false
	}
	start, created := strings.CutPrefix(log[0].action, "branch: Created from ")
	return created && (start == "HEAD" || strings.HasSuffix("/"+start, "/"+base))
}
