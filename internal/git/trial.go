package git

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// AsCcmux lets git make bookkeeping commits for a user who has set no name.
func (r Runner) AsCcmux() Runner {
	return r.Env("GIT_AUTHOR_NAME=ccmux", "GIT_AUTHOR_EMAIL=ccmux@localhost", "GIT_COMMITTER_NAME=ccmux", "GIT_COMMITTER_EMAIL=ccmux@localhost")
}

// ObjectsIn sends new objects to a scratch folder, so that the repository gains none. Its own can still be read.
func (r Runner) ObjectsIn(scratch string, repo Repo) Runner {
	return r.Env("GIT_OBJECT_DIRECTORY="+scratch, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+Quote(filepath.Join(repo.CommonDir, "objects")))
}

// Pair is the two sides of a merge.
type Pair struct{ Ours, Theirs string }

// Merged is a merge that was made in memory.
type Merged struct {
	Clean     bool
	Tree      string
	Conflicts []string
}

// MergeTrees tries any number of merges in one process, and touches no checkout. Each setting is a key=value for git's -c.
func (r Runner) MergeTrees(pairs []Pair, settings ...string) ([]Merged, error) {
	if len(pairs) == 0 {
		return nil, nil
	}
	var args, input []string
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	for _, p := range pairs {
		input = append(input, p.Ours+" "+p.Theirs)
	}
	out, err := r.InputLines(input).Raw(append(args, "merge-tree", "--write-tree", "--stdin", "--name-only", "--no-messages", "--allow-unrelated-histories")...)
	if err != nil {
		return nil, err
	}
	var merges []Merged
	for record := range strings.SplitSeq(out, "\x00\x00") {
		if fields := strings.Split(record, "\x00"); len(fields) >= 2 {
			merges = append(merges, Merged{Clean: fields[0] == "1", Tree: fields[1], Conflicts: fields[2:]})
		}
	}
	if len(merges) != len(pairs) {
		return nil, fmt.Errorf("git merge-tree gave %d answers to %d merges", len(merges), len(pairs))
	}
	for i, p := range pairs { // a file that stands in a folder's way is listed under a name that tells its side
		files := merges[i].Conflicts
		for j, file := range files {
			files[j] = strings.TrimSuffix(strings.TrimSuffix(file, "~"+p.Ours), "~"+p.Theirs)
		}
		merges[i].Conflicts = slices.Compact(files)
	}
	return merges, nil
}
