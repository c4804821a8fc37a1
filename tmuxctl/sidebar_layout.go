package tmuxctl

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

// cell is a node of a window's layout: a pane, or cells side by side or one above another.
type cell struct {
	size, at [2]int // by axis
	pane     string // %3, for a cell with no children
	axis     int    // along which the children lie
	children []cell
}

const across, down = 0, 1

// brackets enclose the children of a cell, by axis.
var brackets = [2]string{"{}", "[]"}

// parseLayout reads #{window_layout}, such as "5f2c,80x24,0,0{40x24,0,0,1,39x24,41,0,2}".
func parseLayout(layout string) (cell, bool) {
	_, cells, _ := strings.Cut(layout, ",")
	rest := strings.NewReader(cells)
	root, ok := readCell(rest)
	return root, ok && rest.Len() == 0
}

func readCell(rest *strings.Reader) (c cell, ok bool) {
	var next rune
	if _, err := fmt.Fscanf(rest, "%dx%d,%d,%d%c", &c.size[across], &c.size[down], &c.at[across], &c.at[down], &next); err != nil {
		return c, false
	}
	if next == ',' {
		var id int
		_, err := fmt.Fscanf(rest, "%d", &id)
		c.pane = fmt.Sprint("%", id)
		return c, err == nil
	}
	if c.axis = strings.IndexRune("{[", next); c.axis < 0 {
		return c, false
	}
	for {
		child, ok := readCell(rest)
		c.children = append(c.children, child)
		if next, _ := rest.ReadByte(); !ok || next != ',' {
			return c, ok && next == brackets[c.axis][1]
		}
	}
}

// String is the layout as select-layout takes it, after its checksum.
func (c cell) String() string {
	var sum uint16
	cells := c.spell([2]int{})
	for _, b := range []byte(cells) {
		sum = bits.RotateLeft16(sum, -1) + uint16(b)
	}
	return fmt.Sprintf("%04x,%s", sum, cells)
}

func (c cell) spell(at [2]int) string {
	head := fmt.Sprintf("%dx%d,%d,%d", c.size[across], c.size[down], at[across], at[down])
	if c.children == nil {
		return head + "," + strings.TrimPrefix(c.pane, "%")
	}
	var parts []string
	for _, child := range c.children {
		parts = append(parts, child.spell(at))
		at[c.axis] += child.size[c.axis] + 1
	}
	return head + brackets[c.axis][:1] + strings.Join(parts, ",") + brackets[c.axis][1:]
}

func (c cell) leaves() []cell {
	if c.children == nil {
		return []cell{c}
	}
	var leaves []cell
	for _, child := range c.children {
		leaves = append(leaves, child.leaves()...)
	}
	return leaves
}

func (c cell) panes() []string {
	var panes []string
	for _, leaf := range c.leaves() {
		panes = append(panes, leaf.pane)
	}
	return panes
}

// without takes out a pane. It leaves a gap, which resized closes.
func (c cell) without(pane string) cell {
	var kept []cell
	for _, child := range c.children {
		if child.pane != pane {
			kept = append(kept, child.without(pane))
		}
	}
	if c.children = kept; len(kept) == 1 {
		return kept[0]
	}
	return c
}

// least is the smallest size that leaves each pane a column, or a line.
func (c cell) least(axis int) int {
	sum, largest := -1, 1
	for _, child := range c.children {
		least := child.least(axis)
		sum, largest = sum+least+1, max(largest, least)
	}
	if c.axis == axis {
		return max(sum, 1)
	}
	return largest
}

// resized shares a size among the panes in their present proportions.
func (c cell) resized(axis, size int) cell {
	c.size[axis], c.children = size, slices.Clone(c.children)
	room, shares, needed := size-len(c.children)+1, 0, 0
	for _, child := range c.children {
		shares, needed = shares+child.size[axis], needed+child.least(axis)
	}
	for i, child := range c.children {
		if c.axis == axis {
			needed -= child.least(axis)
			size = max(min((room*child.size[axis]+shares/2)/max(shares, 1), room-needed), child.least(axis))
			room, shares = room-size, shares-child.size[axis]
		}
		c.children[i] = child.resized(axis, size)
	}
	return c
}

// sameShape reports whether two layouts differ at most in their sizes and in which pane is where.
func (c cell) sameShape(other cell) bool {
	return c.axis == other.axis && slices.EqualFunc(c.children, other.children, cell.sameShape)
}

// withWidthsOf takes the widths of a layout of the same shape, and keeps its own heights.
func (c cell) withWidthsOf(other cell) cell {
	c.size[across], c.children = other.size[across], slices.Clone(c.children)
	for i, child := range c.children {
		c.children[i] = child.withWidthsOf(other.children[i])
	}
	return c
}

// dividers lists the columns at which the borders between panes stand.
func (c cell) dividers() []int {
	var columns []int
	for i, child := range c.children {
		if i > 0 && c.axis == across {
			columns = append(columns, child.at[across])
		}
		columns = append(columns, child.dividers()...)
	}
	return columns
}

// beside puts a pane of full height at one side.
func (c cell) beside(pane string, width int, right bool) cell {
	row := []cell{c}
	if c.children != nil && c.axis == across {
		row = slices.Clone(c.children)
	}
	at := 0
	if right {
		at = len(row)
	}
	row = slices.Insert(row, at, cell{size: [2]int{width, c.size[down]}, pane: pane})
	return cell{size: [2]int{c.size[across] + 1 + width, c.size[down]}, children: row}
}
