package flow

import (
	"slices"
	"strings"
)

// mostLanes is as wide as the graph is drawn. A node further out stands behind an ellipsis.
const mostLanes = 8

// The ways in which a line can leave a cell.
const (
	up = 1 << iota
	down
	left
	right
)

// Drawing is a node's line of the graph: what stands before its mark, and after.
type Drawing struct{ Before, After string }

// Mark is filled once the round is sealed.
func (n *Node) Mark() string {
	if n.Leaf() {
		return "○"
	}
	return "●"
}

// lane is a line that runs down from a parent to as many of its children.
type lane struct {
	parent   string
	children int
}

// Draw lays the nodes out one to a line, oldest first. A first child goes straight
// on from its parent, and the later ones branch from a lane beside it.
func Draw(nodes []State) []Drawing {
	children := map[string]int{}
	for _, n := range nodes {
		for _, parent := range n.Parents {
			children[parent]++
		}
	}
	var lanes []lane
	// free finds an empty lane that the row does not use, so that no line seems to run through.
	free := func(from int, cells map[int]int) int {
		for i := from; ; i++ {
			if i == len(lanes) {
				lanes = append(lanes, lane{})
			}
			if lanes[i].children == 0 && cells[i] == 0 {
				return i
			}
		}
	}
	drawings := make([]Drawing, len(nodes))
	straight := map[string]int{} // the lane of each parent's first child
	for row, n := range nodes {
		cells, at := map[int]int{}, -1
		for _, parent := range n.Parents {
			i, first := straight[parent]
			if delete(straight, parent); !first {
				i = slices.IndexFunc(lanes, func(l lane) bool { return l.parent == parent && l.children > 0 })
			}
			if i < 0 {
				continue
			}
			cells[i] = up
			if lanes[i].children--; lanes[i].children == 0 && (at < 0 || i < at) {
				at = i
			}
		}
		if at < 0 {
			at = free(min(rightmost(cells)+1, len(lanes)), cells)
		}
		cells[at] |= up
		fresh := -1
		if count := children[n.ID]; count > 0 {
			lanes[at], straight[n.ID] = lane{n.ID, 1}, at
			if count > 1 {
				fresh = free(at+1, cells)
				lanes[fresh], cells[fresh] = lane{n.ID, count - 1}, down
			}
		}
		drawings[row] = drawRow(lanes, cells, at, fresh)
	}
	return drawings
}

func rightmost(cells map[int]int) int {
	last := -1
	for i := range cells {
		last = max(last, i)
	}
	return last
}

// drawRow joins the cells that have to do with the node at, and lets the other lanes pass.
func drawRow(lanes []lane, cells map[int]int, at, fresh int) Drawing {
	from, to := at, rightmost(cells)
	for i := range cells {
		from = min(from, i)
	}
	glyphs := []rune(" │││─╯╮┤─╰╭├─┴┬┼")
	var before, after strings.Builder
	out := &before
	for i, l := range lanes[:min(len(lanes), mostLanes)] {
		ways, gap := cells[i], ' '
		if l.children > 0 && i != fresh {
			ways |= up | down
		}
		if i > from && i <= to {
			ways |= left
		}
		if i >= from && i < to {
			ways, gap = ways|right, '─'
		}
		if i == at {
			out = &after
		} else if _, joins := cells[i]; !joins && l.children > 0 {
			out.WriteRune('│') // it crosses, and does not join
		} else {
			out.WriteRune(glyphs[ways])
		}
		out.WriteRune(gap)
	}
	if at >= mostLanes {
		before.WriteRune('…')
	}
	return Drawing{before.String(), strings.TrimRight(after.String(), " ")}
}
