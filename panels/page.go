package panels

import (
	"context"
	"slices"
	"time"

	"ccmux/panels/ui"
)

// page is what every panel is made of: notices, a list, and details of the selected row.
type page[T inRepo] struct {
	*ui.List[T]
	*board
	name string

	// notices say what is missing from the list, and why.
	notices []ui.Text
	// width is the one that the rows were built for.
	width int
	built struct {
		version int
		at      time.Time
	}
}

// inRepo is the value of a row.
type inRepo interface{ state() *repoState }

func newPage[T inRepo](b *board, name string, columns ...ui.Column) page[T] {
	return page[T]{List: ui.NewList[T](b.host, columns...), board: b, name: name}
}

func (p *page[T]) Show(shown context.Context) {
	p.shown = shown
	p.relist()
}

func (p *page[T]) Refresh() {
	if p.host.Showing(p.name) {
		p.refresh()
	}
}

// stale reports whether the rows need building again, so that many changes between two paints cost one build.
// The ages in them may lag by maxAge.
func (p *page[T]) stale(width int, maxAge time.Duration) bool {
	if p.built.version == p.version && p.width == width && time.Since(p.built.at) < maxAge {
		return false
	}
	if p.built.version != p.version {
		p.host.Post(func() {}) // this paint's footer was worded for the old rows
	}
	p.built.version, p.built.at, p.width, p.notices = p.version, time.Now(), width, nil
	return true
}

// setRows starts from the top once the cursor's repository has left the scope.
func (p *page[T]) setRows(rows []ui.Row[T]) {
	was, had := p.Current()
	if p.SetRows(rows); had && !slices.Contains(p.scope, was.Value.state()) {
		p.Move(-p.Len())
	}
}

// notice adds a line about a repository. What several have to say is said once.
func (p *page[T]) notice(r *repoState, tone ui.Tone, message string) {
	line := tone.Text(message)
	said := func(other ui.Text) bool { return other[len(other)-1].Text == message }
	if message == "" || slices.ContainsFunc(p.notices, said) {
		return
	}
	if r != nil && len(p.scope) > 1 {
		line = ui.Join(": ", ui.Strong.Text(r.repo.Name()), line)
	}
	p.notices = append(p.notices, line)
}

// heading names a repository over its rows, where there are several.
func (p *page[T]) heading(r *repoState, remark ui.Text) []ui.Row[T] {
	if len(p.scope) == 1 {
		return nil
	}
	return []ui.Row[T]{{ID: r.repo.CommonDir + "\x00", Level: ui.Group, Cells: []ui.Text{ui.Strong.Text(r.repo.Name()), remark}}}
}

// drawList paints the notices and the list.
func (p *page[T]) drawList(c ui.Canvas) {
	if len(p.scope) == 0 {
		p.Empty = ui.Plain.Lines("There is no repository to show. Open ccmux in one, or start an agent in one.")
	}
	room := c.Height / 3
	if p.Len() == 0 {
		room = c.Height
	}
	lines := ui.Wrap(p.notices, c.Width-2)
	lines = lines[:min(len(lines), room)]
	for y, line := range lines {
		c.Print(1, y, line)
	}
	p.Draw(c.Sub(0, len(lines), c.Width, c.Height))
}

// draw adds the details under a rule, where there is room for them.
func (p *page[T]) draw(c ui.Canvas, title ui.Text, height int, details func() []ui.Text) {
	if c.Height < 3*height+2 {
		p.drawList(c)
		return
	}
	rule := c.Height - height - 1
	p.drawList(c.Sub(0, 0, c.Width, rule))
	c.Rule(rule, title)
	(&ui.Pane{Lines: details(), Wrap: true}).Draw(c.Sub(1, rule+1, c.Width-2, height))
}

// onRow completes a key that acts on the selected row. why, which may be nil, can rule a row out.
func (p *page[T]) onRow(key ui.Key, why func(T) string, do func(T)) ui.Key {
	key.Why = func() string {
		row, ok := p.Current()
		switch {
		case !ok:
			return "No row is selected."
		case why == nil:
			return ""
		}
		return why(row.Value)
	}
	key.Do = func() {
		row, _ := p.Current()
		do(row.Value)
	}
	return key
}

// keys puts a view's own keys before those that every panel has.
func (p *page[T]) keys(own ...ui.Key) []ui.Key {
	scope := p.host.ScopeKey()
	toggle := scope.Do
	scope.Do = func() {
		if row, ok := p.Current(); ok {
			p.host.Repo = row.Value.state().repo
		}
		toggle()
	}
	return slices.Concat(own, []ui.Key{scope, p.reloadKey()}, p.Keys())
}

// scopeStatus names the repository that Tab narrows to, which is the selected row's.
func (p *page[T]) scopeStatus() ui.Text {
	if row, ok := p.Current(); ok && p.host.All && p.host.Repo.CommonDir != "" {
		return ui.Dim.Text("all repos · tab for " + row.Value.state().repo.Name())
	}
	return p.host.ScopeStatus()
}

// cut is Cut for lines that mostly fit, which it spares the work.
func cut(line ui.Text, width int) ui.Text {
	if line.Width() <= width {
		return line
	}
	return line.Cut(width)
}

// viewKey opens another view.
func (b *board) viewKey(key ui.Key, view string) ui.Key {
	key.Do = func() { b.host.Open(view) }
	return key
}

func (b *board) sourcesKey() ui.Key {
	return b.viewKey(ui.Key{Keys: "n", Footer: "sources", Help: "Start from a pull request or an issue"}, ui.SourcesView)
}
