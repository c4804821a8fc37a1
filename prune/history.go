package prune

import (
	"maps"
	"slices"
	"strings"

	"ccmux/internal/git"
)

// history is the part of the commit graph that separates some commits from
// their bases. Three git processes read it, however many branches ask about it.
type history struct {
	bases []string
	// ahead holds the commits that no base contains.
	ahead map[string]commitNode
	// mainline holds the bases' commits since the oldest point where anything left them.
	mainline map[string]commitNode
	// firstParents holds the commits that a base has itself stood on.
	firstParents map[string]bool
}

type commitNode struct {
	tree    string
	parents []string
	// rank is smaller for a commit than for any of its ancestors in the same map.
	rank int
}

func readHistory(repo git.Repo, bases, commits []string) (*history, error) {
	h := &history{bases: bases, firstParents: map[string]bool{}}
	var err error
	if h.ahead, err = listCommits(repo, commits, bases); err != nil || len(bases) == 0 {
		return h, err
	}
	joints := slices.Concat(bases, commits)
	for _, node := range h.ahead {
		joints = append(joints, node.parents...)
	}
	joints = slices.DeleteFunc(joints, func(id string) bool { return !h.inBase(id) })
	oldest, err := repo.Git().CommonAncestors(distinct(joints))
	if err != nil {
		return nil, err
	}
	if h.mainline, err = listCommits(repo, bases, oldest); err != nil {
		return nil, err
	}
	for _, id := range bases {
		for ; id != ""; id = h.mainline[id].firstParent() {
			h.firstParents[id] = true
		}
	}
	return h, nil
}

func listCommits(repo git.Repo, from, without []string) (map[string]commitNode, error) {
	revisions := slices.Clone(from)
	for _, id := range without {
		revisions = append(revisions, "^"+id)
	}
	lines, err := repo.Git().InputLines(revisions).Lines("rev-list", "--topo-order", "--no-commit-header", "--format=%H %T %P", "--stdin")
	nodes := make(map[string]commitNode, len(lines))
	for rank, line := range lines {
		if ids := strings.Fields(line); len(ids) >= 2 {
			nodes[ids[0]] = commitNode{tree: ids[1], parents: ids[2:], rank: rank}
		}
	}
	return nodes, err
}

func (n commitNode) firstParent() string {
	if len(n.parents) == 0 {
		return ""
	}
	return n.parents[0]
}

// inBase reports whether a base contains one of the commits that were read, or an ancestor of one.
func (h *history) inBase(id string) bool {
	_, ahead := h.ahead[id]
	return !ahead
}

// mainlineRank puts the commits from before the mainline last.
func (h *history) mainlineRank(id string) int {
	if node, ok := h.mainline[id]; ok {
		return node.rank
	}
	return len(h.mainline)
}

// ancestors collects id and what it descends from, stopping at base commits ranked at or beyond limit.
func (h *history) ancestors(id string, limit int) map[string]bool {
	seen := map[string]bool{id: true}
	for queue := []string{id}; len(queue) > 0; queue = queue[1:] {
		node, ahead := h.ahead[queue[0]]
		if !ahead && h.mainlineRank(queue[0]) < limit {
			node = h.mainline[queue[0]]
		}
		for _, parent := range node.parents {
			if !seen[parent] {
				seen[parent] = true
				queue = append(queue, parent)
			}
		}
	}
	return seen
}

// contains reports whether ancestor is id or comes before it.
func (h *history) contains(id, ancestor string) bool {
	limit := 0
	if h.inBase(ancestor) {
		limit = h.mainlineRank(ancestor)
	}
	return h.ancestors(id, limit)[ancestor]
}

// forkPoint is the newest base commit that tip contains, or "" for an unrelated history.
func (h *history) forkPoint(tip string) string {
	joints := slices.DeleteFunc(slices.Sorted(maps.Keys(h.ancestors(tip, 0))), func(id string) bool { return !h.inBase(id) })
	if len(joints) == 0 {
		return ""
	}
	return slices.MinFunc(joints, func(a, b string) int { return h.mainlineRank(a) - h.mainlineRank(b) })
}

// madeAfter counts the commits that a branch added on top of an earlier tip. It
// gives 0 when the branch has that commit only by way of its base, as a reused name does.
func (h *history) madeAfter(tip, earlier string) int {
	count := 0
	for ; tip != earlier; tip = h.ahead[tip].firstParent() {
		if h.inBase(tip) {
			return 0
		}
		count++
	}
	return count
}

func distinct(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }
