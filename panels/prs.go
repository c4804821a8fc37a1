package panels

import (
	"strconv"
	"time"

	"ccmux/internal/github"
	"ccmux/panels/ui"
)

// countLife is how long a count stands on the tab line while nothing refreshes it.
const countLife = 15 * time.Minute

// prsView is the Pull Requests view.
type prsView struct{ topicsPage }

func newPRsView(b *board) *prsView { return &prsView{newTopicsPage(b, ui.PRsView)} }

func (v *prsView) Tab() ui.Tab {
	return ui.Tab{Title: "Pull Requests", Count: v.count(), Status: v.scopeStatus()}
}

// count is empty until GitHub has answered, and a question mark if it would not.
func (v *prsView) count() string {
	total, count := 0, ""
	for _, r := range v.scope {
		switch {
		case r.work.OffGitHub():
			continue
		case r.work.At.IsZero() && r.work.Problem != nil:
			return "?"
		case r.work.At.IsZero(), !v.onScreen() && time.Since(r.work.At) > countLife:
			return ""
		}
		total += r.work.Value.PRTotal
		count = strconv.Itoa(total)
	}
	return count
}

func (v *prsView) Draw(c ui.Canvas) {
	v.build(c.Width, "No pull request is open", func(r *repoState) []ui.Row[topic] { return v.prRows(r, true) })
	age := v.freshness(func(w github.Work) (int, int) { return len(w.PRs), w.PRTotal })
	v.draw(c, age, 2, func() []ui.Text {
		if row, ok := v.Current(); ok {
			return []ui.Text{ui.Strong.Text(row.Value.Title).Cut(c.Width - 2), row.Value.facts()}
		}
		return nil
	})
}

func (v *prsView) Keys() []ui.Key {
	return v.topicKeys("Cut a worktree from the pull request and start an agent, or jump to the one there",
		v.viewKey(ui.Key{Keys: "h left", Footer: "worktrees", Help: "Go back to the worktrees"}, ui.WorktreesView),
		v.sourcesKey(),
	)
}
