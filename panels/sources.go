package panels

import (
	"context"
	"slices"
	"time"

	"ccmux/internal/github"
	"ccmux/internal/text"
	"ccmux/panels/ui"
)

const (
	// previewAfter keeps a cursor that is only passing from asking GitHub.
	previewAfter = 120 * time.Millisecond
	// longestPreview keeps a pasted log from being wrapped on every paint.
	longestPreview = 16 << 10
)

// sourcesView is the source picker: open pull requests and issues in one list.
type sourcesView struct {
	topicsPage
	pane ui.Pane
	// bodies holds the texts that GitHub has given.
	bodies map[revision][]ui.Text
	// previewed is the revision in the pane, or on its way there.
	previewed revision
	cancel    context.CancelFunc
}

// revision is one state of a topic's text.
type revision struct {
	ref     github.Ref
	updated int64
}

func newSourcesView(b *board) *sourcesView {
	return &sourcesView{topicsPage: newTopicsPage(b, ui.SourcesView), pane: ui.Pane{Wrap: true}, bodies: map[revision][]ui.Text{}}
}

func (v *sourcesView) Tab() ui.Tab {
	return ui.Tab{Title: "Sources", Status: v.scopeStatus(), Transient: true}
}

func (v *sourcesView) Show(shown context.Context) {
	v.page.Show(shown)
	v.previewed = revision{}
}

func (v *sourcesView) rowsOf(r *repoState) []ui.Row[topic] {
	work := r.work.Value
	section := func(title, remark string) []ui.Row[topic] {
		return []ui.Row[topic]{{ID: r.repo.CommonDir + "\x00" + title, Level: ui.Section, Counted: remark == "", Cells: []ui.Text{ui.Accent.Text(title), ui.Dim.Text(remark)}}}
	}
	issues := make([]ui.Row[topic], len(work.Issues))
	for i, issue := range work.Issues {
		issues[i] = topic{PR: &github.PR{Item: issue}, in: r}.row(v.width, false)
	}
	return slices.Concat(section("pull requests", ""), v.prRows(r, false), section("issues", work.IssuesNotice()), issues)
}

func (v *sourcesView) Draw(c ui.Canvas) {
	const besideFrom, shortest = 130, 10
	list, preview := c, c.Sub(0, 0, 0, 0)
	switch {
	case c.Width >= besideFrom:
		list, preview = c.Beside(c.Width * 3 / 5)
	case c.Height >= shortest:
		list, preview = c.Sub(0, 0, c.Width, c.Height*3/5), c.Sub(0, c.Height*3/5, c.Width, c.Height)
	}
	v.build(list.Width, "Nothing is open", v.rowsOf)
	v.drawList(list)
	preview.Rule(0, v.freshness(func(w github.Work) (int, int) { return len(w.PRs) + len(w.Issues), w.PRTotal + w.IssueTotal }))
	row, ok := v.Current()
	if !ok || preview.Height == 0 {
		return
	}
	v.follow(row.Value)
	preview = preview.Sub(1, 1, preview.Width-2, preview.Height)
	preview.Print(0, 0, ui.Strong.Text(row.Value.Title))
	preview.Print(0, 1, row.Value.facts())
	v.pane.Draw(preview.Sub(0, 2, preview.Width, preview.Height))
}

// follow makes the pane show a topic's text.
func (v *sourcesView) follow(t topic) {
	wanted := revision{t.Ref(), t.Updated.Unix()}
	if wanted == v.previewed {
		return
	}
	if v.cancel != nil {
		v.cancel()
	}
	v.pane.Rewind()
	if v.previewed, v.pane.Lines = wanted, v.bodies[wanted]; v.pane.Lines != nil {
		return
	}
	v.pane.Lines = ui.Dim.Lines("asking GitHub…")
	var ctx context.Context
	ctx, v.cancel = context.WithCancel(v.shown)
	ui.Load(v.host, func() (github.Detail, error) {
		select {
		case <-ctx.Done():
			return github.Detail{}, ctx.Err()
		case <-time.After(previewAfter):
			return github.Fetch(ctx, wanted.ref)
		}
	}, func(detail github.Detail, err error) {
		switch {
		case ctx.Err() != nil:
			return
		case err != nil:
			v.pane.Lines = ui.Warn.Lines("Its text is unknown: " + err.Error())
			return
		case text.Line(detail.Body) == "":
			v.bodies[wanted] = ui.Dim.Lines("It has no text.")
		default:
			v.bodies[wanted] = ui.Plain.Lines(text.Clip(detail.Body, longestPreview))
		}
		v.pane.Lines = v.bodies[wanted]
	})
}

func (v *sourcesView) Mouse(m ui.Mouse) {
	if !v.pane.Mouse(m) {
		v.List.Mouse(m)
	}
}

func (v *sourcesView) Keys() []ui.Key {
	keys := v.topicKeys("Cut a worktree from the pull request or for the issue and start an agent, or go to the one there",
		ui.Key{Keys: "K", Help: "Scroll the preview up", Do: func() { v.pane.Page(-1) }},
		ui.Key{Keys: "J", Help: "Scroll the preview down", Do: func() { v.pane.Page(1) }},
	)
	// A text that GitHub would not give is asked for again too.
	reload := &keys[slices.IndexFunc(keys, func(key ui.Key) bool { return key.Keys == reloadPress })]
	lists := reload.Do
	reload.Do = func() {
		v.previewed = revision{}
		lists()
	}
	return keys
}
