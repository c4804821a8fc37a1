package ui

import (
	"maps"
	"slices"
	"strconv"
)

// Level says whether a row is an item or a heading over the rows after it.
type Level int

// A Group reaches to the next Group; a Section to the next heading of either kind.
const (
	Item Level = iota
	Section
	Group
)

// Row is one line of a list.
type Row[T any] struct {
	// ID is how the cursor knows the row again when the rows are replaced.
	ID    string
	Value T
	Level Level
	// Cells has one entry a column. A heading has its title, and may have a remark after it.
	Cells []Text
	// Note takes the room between the name and the next cell that is filled, and widens no column.
	Note Text
	// Counted puts after a heading's title the number of its items that pass the filter.
	Counted bool
	// Search is what the filter matches fuzzily; by default, the cells.
	Search string
	// Body is longer text, in which the filter looks for its words as they are typed.
	Body string
}

func (r *Row[T]) cell(i int) Text {
	if i < len(r.Cells) {
		return r.Cells[i]
	}
	return nil
}

// List is rows in aligned columns, with a cursor and a filter. A view that
// embeds one has its Draw, Mouse, Type, Paste and Footer.
type List[T any] struct {
	Columns []Column
	// Empty is shown when there are no rows.
	Empty []Text
	// Folding lets the cursor rest on a Group, and lets groups collapse.
	Folding bool
	// Numbered puts 1 to 9 before the first items. Nth finds them.
	Numbered bool

	host     *Host
	rows     []Row[T]
	measures []measure
	filter   filter
	folded   map[string]bool
	shown    []line
	// cursor is an index into shown, or -1 with nothing to rest on.
	cursor, top int
	area        Rect
}

// line is a row that passes the filter.
type line struct {
	row    int
	count  int // of a heading's items
	number int // of an item among those shown, from 1
	score  int
}

// NewList makes an empty list.
func NewList[T any](host *Host, columns ...Column) *List[T] {
	return &List[T]{host: host, Columns: columns, folded: map[string]bool{}, cursor: -1}
}

// SetRows replaces the rows. The cursor stays on its item or, if that has gone, in its place.
func (l *List[T]) SetRows(rows []Row[T]) {
	was, _ := l.Current()
	l.rows, l.measures = rows, measureRows(len(l.Columns), rows)
	l.filter.index = nil
	l.arrange(was.ID)
}

// arrange works out what is shown, and puts the cursor on the row with this id if it can.
func (l *List[T]) arrange(id string) {
	l.shown = l.fold(l.matching())
	number := 0
	for i, line := range l.shown {
		if l.rows[line.row].Level == Item {
			number++
			l.shown[i].number = number
		}
	}
	if !l.Select(id) {
		l.restOnItem(l.cursor)
	}
}

func (l *List[T]) fold(lines []line) []line {
	hidden := false
	return slices.DeleteFunc(lines, func(line line) bool {
		if row := &l.rows[line.row]; row.Level == Group {
			hidden = l.isFolded(row)
			return false
		}
		return hidden
	})
}

func (l *List[T]) isFolded(row *Row[T]) bool { return l.folded[row.ID] && l.filter.query == "" }

func (l *List[T]) at(i int) *Row[T] { return &l.rows[l.shown[i].row] }

func (l *List[T]) selectable(i int) bool {
	return l.at(i).Level == Item || l.Folding && l.at(i).Level == Group
}

// restOnItem puts the cursor on the first item from line i on, or else on the last row that it can.
func (l *List[T]) restOnItem(i int) {
	l.cursor = -1
	for at := range l.shown {
		if l.selectable(at) {
			l.cursor = at
			if at >= i && (l.at(at).Level == Item || l.isFolded(l.at(at))) {
				return
			}
		}
	}
}

// Current is the row under the cursor.
func (l *List[T]) Current() (Row[T], bool) {
	if l.cursor < 0 {
		return Row[T]{}, false
	}
	return *l.at(l.cursor), true
}

// Select moves the cursor to a row, and reports whether that row is shown.
func (l *List[T]) Select(id string) bool {
	for i := range l.shown {
		if id != "" && l.at(i).ID == id && l.selectable(i) {
			l.cursor = i
			return true
		}
	}
	return false
}

// Len is the number of lines that the list would fill.
func (l *List[T]) Len() int { return len(l.shown) }

// Nth is the item with a number, counting from 1 among those shown.
func (l *List[T]) Nth(number int) (Row[T], bool) {
	at := slices.IndexFunc(l.shown, func(line line) bool { return line.number == number })
	if at < 0 {
		return Row[T]{}, false
	}
	return *l.at(at), true
}

// Items lists every item that passes the filter, on screen or not.
func (l *List[T]) Items() []T {
	var values []T
	for i := range l.shown {
		if l.at(i).Level == Item {
			values = append(values, l.at(i).Value)
		}
	}
	return values
}

// OnScreen lists the items that the last paint had room for, which are the ones to load first.
func (l *List[T]) OnScreen() []T {
	var values []T
	for i := l.top; i < min(l.top+l.area.Height, len(l.shown)); i++ {
		if l.at(i).Level == Item {
			values = append(values, l.at(i).Value)
		}
	}
	return values
}

// Move takes the cursor some lines down, or up, stopping at the ends.
func (l *List[T]) Move(lines int) {
	step := clamp(lines, -1, 1)
	for i, from := l.cursor+step, l.cursor; step != 0 && i >= 0 && i < len(l.shown); i += step {
		if l.selectable(i) {
			if l.cursor = i; (i-from)*step >= lines*step {
				return
			}
		}
	}
}

// ToggleFold collapses or opens the group that the cursor is in.
func (l *List[T]) ToggleFold() {
	for i := l.cursor; i >= 0; i-- {
		if group := l.at(i); group.Level == Group {
			l.folded[group.ID] = !l.folded[group.ID]
			l.arrange(group.ID)
			return
		}
	}
}

// Untouched reports whether the list is neither filtered nor folded.
func (l *List[T]) Untouched() bool {
	return !l.Filtering() && !slices.Contains(slices.Collect(maps.Values(l.folded)), true)
}

// Keys is the part of a view's key table that every list has.
func (l *List[T]) Keys() []Key {
	page := func(halves int) func() { return func() { l.Move(halves * max(l.area.Height/2, 1)) } }
	return []Key{
		{Keys: "/", Footer: "filter", Help: "Filter the list; tab keeps the filter, esc clears it", Do: func() { l.filter.typing = true }},
		{Keys: "j down ctrl-n", Help: "Move down", Do: func() { l.Move(1) }},
		{Keys: "k up ctrl-p", Help: "Move up", Do: func() { l.Move(-1) }},
		{Keys: "g home", Help: "Go to the first row", Do: func() { l.restOnItem(0) }},
		{Keys: "G end", Help: "Go to the last row", Do: func() { l.Move(len(l.shown)) }},
		{Keys: "pgdn ctrl-f", Help: "Go down a page", Do: page(2)},
		{Keys: "pgup ctrl-b", Help: "Go up a page", Do: page(-2)},
		{Keys: "ctrl-d", Help: "Go down half a page", Do: page(1)},
		{Keys: "ctrl-u", Help: "Go up half a page", Do: page(-1)},
	}
}

// Mouse selects on a click, acts as Enter on a double click and opens the menu on a right click.
func (l *List[T]) Mouse(m Mouse) {
	at := l.top + m.Y - l.area.Y
	if m.Wheel() != 0 {
		l.Move(m.Wheel())
		return
	}
	if !l.area.Holds(m) || at >= len(l.shown) || !l.selectable(at) {
		return
	}
	l.cursor = at
	switch m.Action {
	case DoubleClick:
		l.host.Press("enter")
	case RightClick:
		l.host.openMenu(m.X, m.Y)
	}
}

// Draw paints the rows around the cursor.
func (l *List[T]) Draw(c Canvas) {
	l.area = c.Rect
	if len(l.shown) == 0 {
		empty := l.Empty
		if len(l.rows) > 0 {
			empty = Dim.Lines("Nothing matches. Esc clears the filter.")
		}
		(&Pane{Lines: empty, Wrap: true}).Draw(c.padded().Sub(0, min(c.Height/8, 1), c.Width, c.Height))
		return
	}
	// The line above the cursor comes along, so that a group's first item shows its heading.
	l.top = scrollTo(min(l.top, l.cursor-1), l.cursor, c.Height, len(l.shown))
	margin := 1
	if l.Numbered {
		margin = 3
	}
	columns := layOut(l.Columns, l.measures, c.Width-margin-1)
	for y := range min(c.Height, len(l.shown)-l.top) {
		line, row, canvas := l.shown[l.top+y], l.at(l.top+y), c.Sub(0, y, c.Width, 1)
		if l.top+y == l.cursor {
			canvas = c.Selected(y)
			l.host.Anchor(c.X+margin+2, c.Y+y)
			l.host.anchorID = row.ID
		}
		if row.Level != Item {
			canvas.padded().Print(0, 0, l.heading(row, line.count))
			continue
		}
		if l.Numbered && line.number <= 9 {
			canvas.Print(1, 0, Dim.Text(strconv.Itoa(line.number)))
		}
		columns.draw(canvas.Sub(margin, 0, c.Width-margin-1, 1), row.Cells, row.Note)
	}
	if l.top > 0 {
		c.Print(c.Width-1, 0, Dim.Text("↑"))
	}
	if l.top+c.Height < len(l.shown) {
		c.Print(c.Width-1, c.Height-1, Dim.Text("↓"))
	}
}

func (l *List[T]) heading(row *Row[T], count int) Text {
	title := row.cell(0)
	if l.isFolded(row) {
		title = Join(" ", Dim.Text("▸"), title)
	}
	if row.Counted || l.isFolded(row) {
		title = Join(" ", title, Dim.Text(strconv.Itoa(count)))
	}
	return Join("  ", title, row.cell(1))
}
