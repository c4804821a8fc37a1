package picker

import (
	"strings"

	"ccmux/agent/session"
	"ccmux/internal/text"
	"ccmux/panels/ui"
	"ccmux/tmuxctl"
)

type row = ui.Row[session.Session]

// columns matches the cells of sessionRow. At 30 columns the state, the name and the age are left.
func columns() []ui.Column {
	return []ui.Column{
		{},                     // the state's glyph
		{Tight: true, Drop: 7}, // and its word
		{Name: true},
		{Drop: 4},              // pull request and checks
		{Tight: true, Drop: 2}, // review
		{Flex: 18, Drop: 3},    // prompt, or what it waits for
		{Drop: 1, Same: true},  // agent
		{Drop: 8},              // plan progress and verdict
		{Right: true, Drop: 5}, // age
	}
}

// longestDetail is more than any screen has room for.
const longestDetail = 600

func (v *sessions) rows() []row {
	var rows []row
	group := ""
	namesakes := v.namesakes()
	for _, s := range v.host.Snapshot.Sessions {
		if v.hideIdle && s.Word() == "idle" && !v.preview.shows(s) {
			continue
		}
		if s.GroupKey() != group {
			group = s.GroupKey()
			heading := row{ID: group, Value: s, Level: ui.Group, Cells: []ui.Text{ui.Strong.Text(s.Group()), v.prs.remark(s.Checkout.Repo)}}
			if namesakes[s.Group()] {
				heading.Cells[1] = ui.Join("  ", ui.Dim.Text(text.Tilde(s.Checkout.Repo.Root())), heading.Cells[1])
			}
			rows = append(rows, heading)
		}
		rows = append(rows, v.sessionRow(s))
	}
	return rows
}

// namesakes finds the headings that more than one repository goes by.
func (v *sessions) namesakes() map[string]bool {
	shared := map[string]bool{}
	for _, repo := range v.host.Snapshot.Repos() {
		_, shared[repo.Name()] = shared[repo.Name()]
	}
	return shared
}

func (v *sessions) sessionRow(s session.Session) row {
	state, detail := ui.StateTone(s.Word()), ui.Dim
	if s.WaitingFor != "" {
		detail = ui.Plain
	}
	pr := v.prs.of(s)
	return row{ID: s.ID, Value: s,
		Cells: []ui.Text{
			state.Text(s.Glyph()), state.Text(s.Word()), ui.Plain.Text(s.Name()), ui.PRMark(pr), ui.ReviewMark(pr),
			detail.Text(text.Line(text.Clip(s.Detail(), longestDetail))), ui.Dim.Text(s.Agent.Name), v.planCell(s), ui.Dim.Text(text.Age(s.Since)),
		},
		Search: s.Name() + " " + s.Group(),
		Body:   strings.Join([]string{s.Branch, s.Agent.Name, s.Word(), ui.PRMark(pr).String(), pr.Title, s.WaitingFor, s.Prompt, v.screens.value[s.Pane.ID]}, "\n"),
	}
}

// searchedHistory is how many lines of a pane's scrollback the filter looks through.
const searchedHistory = 200

// readScreens gets the panes' text for the filter, in one call to tmux.
func (v *sessions) readScreens() {
	var panes []string
	for _, s := range v.host.Snapshot.Sessions {
		panes = append(panes, s.Pane.ID)
	}
	v.screens.update(v.host, func() (map[string]string, error) {
		return tmuxctl.Capture{History: searchedHistory}.Screens(panes), nil
	}, v.Refresh)
}

func (v *sessions) emptyText() []ui.Text {
	switch hidden := len(v.host.Snapshot.Sessions); {
	case v.host.SnapshotErr != nil:
		return ui.Bad.Lines("The sessions cannot be listed: " + v.host.SnapshotErr.Error())
	case hidden > 0:
		return []ui.Text{ui.Plain.Text(text.Count(hidden, "idle session") + " hidden."), nil, ui.Hints("H", "show idle sessions")}
	}
	v.lost.update(v.host, v.host.Snapshot.Lost, v.Refresh)
	lines := []ui.Text{ui.Strong.Text("No agents are running."), nil}
	offer := func(key, what, briefly string) {
		if v.host.Sidebar {
			what = briefly
		}
		lines = append(lines, ui.Join("  ", ui.Accent.Text(key), ui.Plain.Text(what)))
	}
	if v.lost.err != nil {
		v.warnOnce(v.lost.err.Error())
	}
	if len(v.lost.value) > 0 {
		back := "bring back " + text.Count(len(v.lost.value), "session")
		offer("R", back+" lost when tmux last stopped", back)
	}
	offer("n", "start one in "+text.Tilde(v.host.Dir), "start one")
	if v.host.Has(ui.WorktreesView) {
		offer("W", "see the worktrees, and clear away finished ones", "see the worktrees")
	}
	if v.host.Has(ui.SourcesView) {
		offer("N", "start from a pull request or an issue", "start from a PR or issue")
	}
	return append(lines, nil, ui.Dim.Text("An agent that you start yourself, in any pane, appears here too."))
}
