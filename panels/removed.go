package panels

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/panels/ui"
	"ccmux/prune"
)

const (
	removedName     = "removed"
	nothingToReturn = "Nothing can come back: no worktree was removed here, or its record has expired."
)

func (b *board) loadRecords(done func([]prune.Record, error)) {
	var repos []git.Repo
	for _, r := range b.scope {
		repos = append(repos, r.repo)
	}
	ui.Load(b.host, func() ([]prune.Record, error) { return prune.Records(repos...) }, done)
}

// undo brings back this panel's last removal at once. An older one may be a surprise, so it asks.
func (v *worktreesView) undo() {
	if v.removals > 0 {
		v.host.Toast("Wait for the removal to end; u then brings it back.")
		return
	}
	v.loadRecords(func(records []prune.Record, err error) {
		last := slices.DeleteFunc(slices.Clone(records), func(r prune.Record) bool { return !slices.Contains(v.lastRemoved, r.ID) })
		switch {
		case len(last) > 0:
			v.lastRemoved = nil
			v.restore(last)
		case len(records) > 0:
			lines := []ui.Text{describeRecord(records[0]), nil, ui.Dim.Text("U in the panel lists all that can come back.")}
			v.host.Confirm("Bring back "+records[0].Name+"?", lines, "restore", func() { v.restore(records[:1]) })
		case !v.host.Fail(err):
			v.host.Toast(nothingToReturn)
		}
	})
}

func describeRecord(r prune.Record) ui.Text {
	return ui.Plain.Text(text.Tilde(r.Path) + " was removed " + text.Age(r.Removed) + " ago. Its record holds " + cmp.Or(r.Holds(), "its commits") + ".")
}

func (b *board) restore(records []prune.Record) {
	var lines []string
	troubled := false
	b.host.Change("Restoring", func(progress func(string)) error {
		for _, record := range records {
			restored, err := prune.Restore(record, "", reportTo(progress))
			if troubled = troubled || err != nil || len(restored.Warnings) > 0; err != nil {
				lines = append(lines, record.Name+" did not come back: "+err.Error())
			} else {
				lines = append(lines, restored.Lines()...)
			}
		}
		return nil
	}, func(error) {
		for _, record := range records {
			b.stateOf(record.Repo).reclassify()
		}
		b.relist()
		switch {
		case troubled:
			b.host.Hold("Not everything came back", strings.Join(lines, "\n"), nil)
		case len(records) == 1:
			b.host.Toast("%s", lines[0])
		default:
			b.host.Toast("Restored %d worktrees.", len(records))
		}
	})
}

type removal struct {
	prune.Record
	in *repoState
}

func (r removal) state() *repoState { return r.in }

// removedView lists what undo can bring back.
type removedView struct {
	page[removal]
	records []prune.Record
	err     error
	reading bool
}

func newRemovedView(b *board) *removedView {
	return &removedView{page: newPage[removal](b, removedName, ui.Column{Name: true}, ui.Column{Drop: 1}, ui.Column{Flex: 12, Drop: 2}, ui.Column{Right: true, Drop: 3})}
}

func (v *removedView) Tab() ui.Tab {
	return ui.Tab{Title: "Removed", Status: v.scopeStatus(), Transient: true}
}

func (v *removedView) Show(shown context.Context) {
	v.page.Show(shown)
	v.records, v.err, v.Empty = nil, nil, nil
}

func (v *removedView) Refresh() {
	if v.page.Refresh(); v.reading || !v.host.Showing(v.name) {
		return
	}
	v.reading = true
	v.loadRecords(func(records []prune.Record, err error) {
		v.reading, v.records, v.err, v.Empty = false, records, err, ui.Plain.Lines(nothingToReturn)
		v.changed()
	})
}

func (v *removedView) Draw(c ui.Canvas) {
	if v.stale(c.Width, time.Second) {
		v.setRows(v.rows())
	}
	v.draw(c, nil, 2, func() []ui.Text {
		if row, ok := v.Current(); ok {
			return []ui.Text{ui.Join(" ", describeRecord(row.Value.Record), ui.Dim.Text("It expires on "+row.Value.Expires.Local().Format("Jan 2")+"."))}
		}
		return nil
	})
}

func (v *removedView) rows() (rows []ui.Row[removal]) {
	if v.err != nil {
		v.notice(nil, ui.Bad, v.err.Error())
	}
	for _, r := range v.scope {
		own := slices.DeleteFunc(slices.Clone(v.records), func(record prune.Record) bool { return record.Repo.CommonDir != r.repo.CommonDir })
		if len(own) > 0 {
			rows = append(rows, v.heading(r, nil)...)
		}
		for _, record := range own {
			rows = append(rows, ui.Row[removal]{ID: r.repo.CommonDir + record.ID, Value: removal{record, r}, Cells: []ui.Text{
				ui.Plain.Text(record.Name), ui.Dim.Text(record.Reason), ui.Warn.Text(record.Holds()), ui.Dim.Text(text.Age(record.Removed)),
			}})
		}
	}
	return rows
}

func (v *removedView) Keys() []ui.Key {
	return v.keys(
		v.onRow(ui.Key{Keys: "enter u", Footer: "restore", Menu: "Restore", Help: "Bring the worktree back, with its branch and its work"}, nil, func(r removal) {
			v.host.Open(ui.WorktreesView)
			v.restore([]prune.Record{r.Record})
		}),
		v.viewKey(ui.Key{Keys: "h left", Footer: "worktrees", Help: "Go back to the worktrees"}, ui.WorktreesView),
	)
}
