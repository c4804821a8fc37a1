package ui

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gdamore/tcell/v2"
)

// rowsOf reads "# group", "## section" and "cell|cell" lines.
func rowsOf(lines ...string) []Row[string] {
	var rows []Row[string]
	for _, line := range lines {
		row := Row[string]{}
		if title, ok := strings.CutPrefix(line, "## "); ok {
			line, row.Level, row.Counted = title, Section, true
		} else if title, ok := strings.CutPrefix(line, "# "); ok {
			line, row.Level = title, Group
		}
		for cell := range strings.SplitSeq(line, "|") {
			row.Cells = append(row.Cells, Plain.Text(cell))
		}
		row.ID = row.Cells[0].String()
		rows = append(rows, row)
	}
	return rows
}

func listOf(lines ...string) *List[string] {
	list := NewList[string](&Host{}, Column{Name: true}, Column{Flex: 8, Drop: 2}, Column{Drop: 1, Same: true}, Column{Drop: 3, Right: true})
	list.SetRows(rowsOf(lines...))
	return list
}

func expectCursor(t *testing.T, list *List[string], want string) {
	t.Helper()
	if row, _ := list.Current(); row.ID != want {
		t.Errorf("the cursor is on %q, not %q", row.ID, want)
	}
}

func TestColumnsGiveWayInOrderAndTheNameLast(t *testing.T) {
	list := listOf("rate-limit|add a rate limit|claude|12s", "cart|badge|codex|4m")
	for width, want := range map[int]string{
		50: "▌rate-limit  add a rate limit         claude  12s",
		38: "▌rate-limit  add a rate…  claude  12s",
		30: "▌rate-limit  add a rate…  12s",
		20: "▌rate-limit     12s",
		9:  "▌rate-l…",
	} {
		expectLines(t, paint(t, width, 2, list.Draw)[:1], want)
	}
}

func TestAColumnThatIsTheSameOnEveryRowGoesFirst(t *testing.T) {
	list := listOf("rate-limit|add a rate limit|claude|12s", "cart|badge|claude|4m")
	expectLines(t, paint(t, 38, 2, list.Draw), "▌rate-limit  add a rate limit     12s", " cart        badge                 4m")
}

func TestCursorFollowsItsItem(t *testing.T) {
	list := listOf("# shop", "a", "b", "c")
	expectCursor(t, list, "a")
	list.Move(1)
	list.SetRows(rowsOf("# blog", "z", "# shop", "c", "b", "a"))
	expectCursor(t, list, "b")
	list.SetRows(rowsOf("# blog", "z", "# shop", "c", "a"))
	expectCursor(t, list, "a")
	list.Move(-2)
	expectCursor(t, list, "z")
	list.SetRows(rowsOf("# blog"))
	list.Move(1)
	expectCursor(t, list, "")
}

func TestFilterKeepsTheOrderAndPicksTheBestMatch(t *testing.T) {
	list := listOf("## PRs", "a-pretty-idea", "search-api", "docs", "## Issues", "typo")
	list.SetFilter("API")
	expectLines(t, paint(t, 30, 4, list.Draw), " PRs 2", " a-pretty-idea", "▌search-api", " Issues 0")
	list.Type(tcell.NewEventKey(tcell.KeyEscape, 0, 0))
	expectCursor(t, list, "search-api")
	list.SetFilter("zzz")
	list.Move(1)
	expectLines(t, paint(t, 50, 1, list.Draw), " Nothing matches. Esc clears the filter.")
}

func TestFoldedGroupsCountTheirItemsAndOpenForASearch(t *testing.T) {
	list := listOf("# shop", "cart", "pay", "# blog", "post")
	list.Folding = true
	list.ToggleFold()
	expectLines(t, paint(t, 30, 3, list.Draw), "▌▸ shop 2", " blog", " post")
	list.SetFilter("pay")
	expectLines(t, paint(t, 30, 3, list.Draw), " shop", "▌pay", "")
}

func TestNothingIsTooSmallToDraw(t *testing.T) {
	list := listOf("# 日本語", "日本語の題名|b|c|d", "e")
	host := list.host
	form := &Form{Title: "New", Fields: []*Field{{Label: "Agent", Value: "a", Choices: []string{"a", "b"}}, {Label: "Prompt", Value: "日本語\nの題名", Lines: 4, Note: Dim.Text("note")}}}
	host.Ask(form)
	form.move(1)
	host.Confirm("Sure?", Plain.Lines("  日本語の題名 and more"), "go", nil)
	for width := range 24 {
		for height := range 7 {
			lines := paint(t, 30, 8, func(c Canvas) {
				c = c.Sub(0, 0, width, height)
				list.Draw(c)
				for _, o := range host.overlays {
					o.draw(c)
				}
			})
			for y, line := range lines {
				if Plain.Text(line).Width() > width || y >= height && line != "" {
					t.Fatalf("at %dx%d, line %d spills: %q", width, height, y, line)
				}
			}
		}
	}
}

func BenchmarkFilter2000Rows(b *testing.B) {
	var lines []string
	for i := range 2000 {
		lines = append(lines, fmt.Sprintf("#%d|add pagination to the search API, part %d|someone|4d", i, i))
	}
	list := listOf(lines...)
	for b.Loop() {
		list.SetFilter("pgntn srch 19")
	}
}
