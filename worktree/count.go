package worktree

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"ccmux/internal/git"
)

// Distance gives "↑3 ↓1", and nothing for a worktree that is level or not counted.
func (w Worktree) Distance() string {
	var parts []string
	if w.Ahead > 0 {
		parts = append(parts, fmt.Sprint("↑", w.Ahead))
	}
	if w.Behind > 0 {
		parts = append(parts, fmt.Sprint("↓", w.Behind))
	}
	return strings.Join(parts, " ")
}

// CountAgainstBases fills in Ahead and Behind for the worktrees of one
// repository that have no upstream. One walk of the history serves them all.
func CountAgainstBases(repo git.Repo, worktrees []Worktree) error {
	var pending []*Worktree
	var tips []string
	bit := map[string]int{}
	for i := range worktrees {
		w := &worktrees[i]
		if w.Counted || w.Head == "" || w.BaseHead == "" {
			continue
		}
		pending = append(pending, w)
		for _, tip := range []string{w.Head, w.BaseHead} {
			if _, seen := bit[tip]; !seen {
				bit[tip] = len(tips)
				tips = append(tips, tip)
			}
		}
	}
	if len(pending) == 0 {
		return nil
	}
	history, err := historyApart(repo, tips)
	if err != nil {
		return err
	}
	for _, stretch := range stretches(history, tips) {
		for _, w := range pending {
			switch own, base := stretch.tips.Bit(bit[w.Head]), stretch.tips.Bit(bit[w.BaseHead]); {
			case own > base:
				w.Ahead += stretch.commits
			case own < base:
				w.Behind += stretch.commits
			}
		}
	}
	for _, w := range pending {
		w.Counted = true
	}
	return nil
}

// historyApart lists "commit parent…", children first, leaving out what every tip contains.
func historyApart(repo git.Repo, tips []string) ([]string, error) {
	shared, err := repo.Git().CommonAncestors(tips)
	if err != nil {
		return nil, err
	}
	revisions := slices.Clone(tips)
	for _, commit := range shared {
		revisions = append(revisions, "^"+commit)
	}
	return repo.Git().InputLines(revisions).Lines("rev-list", "--topo-order", "--parents", "--stdin")
}

// stretch counts commits that the same tips reach. It has a bit for each tip.
type stretch struct {
	tips    *big.Int
	commits int
}

func stretches(history, tips []string) []stretch {
	reach := make(map[string]*big.Int, len(tips))
	for i, tip := range tips {
		reach[tip] = new(big.Int).SetBit(new(big.Int), i, 1)
	}
	var found []stretch
	for _, line := range history {
		commit, parents, _ := strings.Cut(line, " ")
		from := reach[commit]
		delete(reach, commit)
		for parent := range strings.FieldsSeq(parents) {
			if other := reach[parent]; other != nil {
				reach[parent] = new(big.Int).Or(other, from)
			} else {
				reach[parent] = from
			}
		}
		if len(found) == 0 || found[len(found)-1].tips != from {
			found = append(found, stretch{tips: from})
		}
		found[len(found)-1].commits++
	}
	return found
}
