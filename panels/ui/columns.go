package ui

import "slices"

// Column says how one column of a list behaves when room is short. A column
// that is empty in every row takes none.
type Column struct {
	// Name marks the column that is cut last, once all that can go have gone.
	Name bool
	// Spill, if set, is the most that the Name column takes, or a third of the room if that is more.
	// A longer name stays whole and pushes its own row's cells along, so no other row loses a column.
	Spill int
	// Flex marks the column that takes the spare room, and may shrink to this width before others go.
	Flex int
	// Drop is the order in which columns go: 1 first, 0 never.
	Drop int
	// Same lets it go before anything is cut, when it says the same on every row.
	Same bool
	// Right aligns it to the right.
	Right bool
	// Tight puts one space before it, not two.
	Tight bool
}

func (c Column) gap() int {
	if c.Tight {
		return 1
	}
	return 2
}

// measure is what a column's cells need.
type measure struct {
	width  int
	varies bool
}

func measureRows[T any](columns int, rows []Row[T]) []measure {
	measures := make([]measure, columns)
	var first *Row[T]
	for r := range rows {
		row := &rows[r]
		if row.Level != Item {
			continue
		}
		if first == nil {
			first = row
		}
		for i := range measures {
			measures[i].width = max(measures[i].width, row.cell(i).Width())
			measures[i].varies = measures[i].varies || !slices.Equal(row.cell(i), first.cell(i))
		}
	}
	return measures
}

// layout is where each column starts and how wide it is. One that has gone has no width.
type layout struct {
	columns        []Column
	starts, widths []int
}

func layOut(columns []Column, measures []measure, room int) layout {
	l := layout{columns: columns, starts: make([]int, len(columns)), widths: make([]int, len(columns))}
	for i, m := range measures {
		if l.widths[i] = m.width; columns[i].Spill > 0 {
			l.widths[i] = min(m.width, max(columns[i].Spill, room/3))
		}
	}
	for i, column := range columns {
		if column.Same && !measures[i].varies && l.place() > room {
			l.widths[i] = 0
		}
	}
	flex := slices.IndexFunc(columns, func(c Column) bool { return c.Flex > 0 })
	if flex >= 0 {
		l.widths[flex] = min(l.widths[flex], columns[flex].Flex)
	}
	for l.place() > room && l.dropOne() {
	}
	name := slices.IndexFunc(columns, func(c Column) bool { return c.Name })
	spare := room - l.place()
	switch {
	case flex >= 0 && l.widths[flex] > 0 && (spare > 0 || name < 0):
		l.widths[flex] = max(l.widths[flex]+spare, 1)
	case name >= 0 && spare < 0:
		l.widths[name] = max(l.widths[name]+spare, 1)
	}
	spare = max(room-l.place(), 0)
	for i := len(columns) - 1; i >= 0 && columns[i].Right; i-- {
		l.starts[i] += spare
	}
	return l
}

// place sets the starts from the widths, and returns the width of the whole.
func (l layout) place() int {
	x := 0
	for i, width := range l.widths {
		if width > 0 && x > 0 {
			x += l.columns[i].gap()
		}
		l.starts[i] = x
		x += width
	}
	return x
}

func (l layout) dropOne() bool {
	next := -1
	for i, column := range l.columns {
		if l.widths[i] > 0 && column.Drop > 0 && (next < 0 || column.Drop < l.columns[next].Drop) {
			next = i
		}
	}
	if next >= 0 {
		l.widths[next] = 0
	}
	return next >= 0
}

// draw writes one row's cells, and its note in the room after its name.
func (l layout) draw(c Canvas, cells []Text, note Text) {
	end, noteStart, noteEnd := 0, 0, c.Width
	for i, cell := range cells[:min(len(cells), len(l.columns))] {
		if l.widths[i] == 0 || len(cell) == 0 {
			continue
		}
		if l.columns[i].Spill == 0 {
			cell = cell.Cut(l.widths[i])
		}
		x := l.starts[i]
		if l.columns[i].Right {
			x += l.widths[i] - cell.Width()
		}
		if end > 0 {
			x = max(x, end+l.columns[i].gap())
		}
		cell = cell.Cut(c.Width - x)
		c.Print(x, 0, cell)
		if end = x + cell.Width(); l.columns[i].Name {
			noteStart = max(x+l.widths[i], end) + 2
		} else if noteStart > 0 {
			noteEnd = min(noteEnd, x-2)
		}
	}
	c.Print(noteStart, 0, note.Cut(noteEnd-noteStart))
}
