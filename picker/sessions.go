package picker

import (
	"context"
	"slices"
	"strconv"

	"github.com/gdamore/tcell/v2"

	"ccmux/agent/session"
	"ccmux/internal/git"
	"ccmux/panels/ui"
)

// sessions is the view of the running agents. A group's row holds its first session.
type sessions struct {
	*ui.List[session.Session]
	host *ui.Host
	// shown ends when the view leaves the screen.
	shown context.Context

	hideIdle bool
	// placed is set once the cursor has been put on the caller's session.
	placed bool
	// follow is a pane whose session the cursor goes to, once it is listed.
	follow string
	warned map[string]bool

	plans   plans
	preview preview
	prs     pullRequests
	screens cache[map[string]string]
	lost    cache[[]session.Seen]
	changes changesCache
	tasks   taskRows
}

func newSessions(host *ui.Host) *sessions {
	v := &sessions{List: ui.NewList[session.Session](host, columns()...), host: host, hideIdle: host.Config.Picker.HideIdle && host.Errand.Row == "", warned: map[string]bool{}}
	v.Folding, v.Numbered, v.plans = true, true, plans{}
	v.prs.answers = map[string]branchPRs{}
	v.preview = preview{host: host, open: host.Config.Picker.Preview && !host.Sidebar && host.Errand.Key == "", pane: ui.Pane{Tail: true}}
	return v
}

func (v *sessions) Tab() ui.Tab {
	all := session.Snapshot{Sessions: slices.Concat(v.host.Snapshot.Sessions, v.tasks.remote)}
	tab := ui.Tab{Title: "Sessions", Count: strconv.Itoa(len(all.Sessions))}
	if v.host.SnapshotErr != nil {
		tab.Count = "?"
	}
	for _, tally := range all.Tallies() {
		switch {
		case tally.Word == "idle" && v.hideIdle:
			tab.Status = ui.Join("  ", tab.Status, ui.Dim.Text(tally.String()+" hidden"))
			tab.Brief = ui.Join(" ", tab.Brief, ui.Dim.Text(tally.Glyph+strconv.Itoa(tally.Count)+" hidden"))
		case ui.StateTone(tally.Word) != ui.Dim:
			tab.Status = ui.Join("  ", tab.Status, ui.StateTone(tally.Word).Text(tally.String()))
			tab.Brief = ui.Join(" ", tab.Brief, ui.StateTone(tally.Word).Text(tally.Glyph+strconv.Itoa(tally.Count)))
		}
	}
	return tab
}

func (v *sessions) Show(shown context.Context) {
	v.shown = shown
	v.prs.following = map[string]context.CancelFunc{}
	v.preview.stop()
}

func (v *sessions) Refresh() {
	if v.readTasks(); !v.host.Showing(ui.SessionsView) {
		return
	}
	v.SetRows(v.withTasks(v.rows()))
	v.Empty = v.emptyText()
	if !v.placed {
		v.placed = true
		v.selectOwn()
	}
	if s, ok := v.host.Snapshot.InPane(v.follow); ok && s.Alive() {
		v.follow = ""
		v.Select(s.ID)
	}
	for _, warning := range slices.Concat(v.host.Config.Warnings, v.host.Snapshot.Warnings) {
		v.warnOnce(warning)
	}
	v.followPRs()
}

func (v *sessions) selectOwn() {
	if own, ok := v.host.Snapshot.InPane(v.host.Caller.Pane); ok {
		v.Select(own.ID)
	}
}

func (v *sessions) warnOnce(warning string) {
	if !v.warned[warning] {
		v.warned[warning] = true
		v.host.Toast("%s", warning)
	}
}

// Untouched reports whether a fresh view would look the same.
func (v *sessions) Untouched() bool {
	return v.List.Untouched() && v.hideIdle == v.host.Config.Picker.HideIdle
}

// Scope makes the panels open on the selected row's repository.
func (v *sessions) Scope() git.Repo {
	if row, ok := v.Current(); ok && row.Value.Checkout.Repo.CommonDir != "" {
		return row.Value.Checkout.Repo
	}
	return v.host.Here.Repo
}

// selected is the session under the cursor. On a heading or a task there is none.
func (v *sessions) selected() (session.Session, bool) {
	if _, isTask := v.selectedTask(); isTask {
		return session.Session{}, false
	}
	if row, ok := v.Current(); ok && row.Level == ui.Item {
		return row.Value, true
	}
	return session.Session{}, false
}

func (v *sessions) Draw(c ui.Canvas) {
	const besideFrom, listBeside = 130, 64
	s, typing := v.preview.typedInto()
	if !typing {
		s, _ = v.selected()
	}
	v.preview.follow(v.shown, s)
	switch {
	case !v.preview.open || len(v.host.Snapshot.Sessions) == 0:
		v.List.Draw(c)
	case c.Width >= besideFrom:
		list, preview := c.Beside(max(listBeside, c.Width*2/5))
		v.List.Draw(list)
		v.preview.draw(preview)
	default:
		height := max(min(v.Len(), c.Height*2/5), 1)
		v.List.Draw(c.Sub(0, 0, c.Width, height))
		v.preview.draw(c.Sub(0, height, c.Width, c.Height))
	}
}

func (v *sessions) Mouse(m ui.Mouse) {
	if !v.preview.open || !v.preview.pane.Mouse(m) {
		v.preview.typing = v.preview.typing && m.Wheel() != 0
		v.List.Mouse(m)
	}
}

func (v *sessions) Type(event *tcell.EventKey) bool {
	if v.preview.typing {
		v.preview.key(event)
		return true
	}
	taken := v.List.Type(event)
	if taken && v.Filtering() {
		v.readScreens()
	}
	return taken
}

func (v *sessions) Paste(pasted string) {
	if v.preview.typing {
		v.preview.paste(pasted)
	} else if v.List.Paste(pasted); v.Filtering() {
		v.readScreens()
	}
}

func (v *sessions) Footer() ui.Text {
	if v.preview.typing {
		return v.preview.footer()
	}
	return v.List.Footer()
}
