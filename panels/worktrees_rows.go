package panels

import (
	"fmt"
	"slices"
	"strings"

	"ccmux/internal/text"
	"ccmux/panels/ui"
	"ccmux/prune"
	"ccmux/worktree"
)

// treeColumns matches the cells of a tree's row.
func treeColumns() []ui.Column {
	return []ui.Column{
		{}, // the agent's glyph, or the box that selects
		{Name: true, Tight: true, Spill: 26},
		{Drop: 2},              // branch, where it is not the name
		{Drop: 5},              // ahead and behind
		{Drop: 7},              // uncommitted
		{Drop: 6},              // pull request and checks
		{Tight: true, Drop: 1}, // review
		{Flex: 14, Drop: 4},    // agent and notes
		{Right: true, Drop: 3}, // age
	}
}

func (v *worktreesView) rows() []ui.Row[tree] {
	var rows []ui.Row[tree]
	if v.Empty = nil; v.host.SnapshotErr != nil {
		v.notice(nil, ui.Bad, "The agents are unknown, so nothing is offered for removal: "+v.host.SnapshotErr.Error())
	}
	for _, r := range v.scope {
		v.noticesOf(r)
		rows = append(rows, v.heading(r, ui.Dim.Text(text.Tilde(r.repo.Root())))...)
		var removable []ui.Row[tree]
		for _, w := range r.worktrees {
			if t := (tree{w, r}); t.offer() != nil {
				removable = append(removable, v.removableRow(t))
			} else {
				rows = append(rows, v.row(t))
			}
		}
		if len(removable) > 0 {
			section := ui.Row[tree]{ID: r.repo.CommonDir + "\x00removable", Level: ui.Section, Counted: true, Cells: []ui.Text{ui.Dim.Text("removable")}}
			rows = append(append(rows, section), removable...)
		}
	}
	return rows
}

func (v *worktreesView) noticesOf(r *repoState) {
	if r.listErr != nil {
		v.notice(r, ui.Bad, "The worktrees cannot be listed: "+r.listErr.Error())
	}
	if r.forecastErr != nil {
		v.notice(r, ui.Warn, "Which worktrees would conflict is unknown: "+r.forecastErr.Error())
	}
	if r.planErr != nil {
		v.notice(r, ui.Bad, "Which worktrees are finished is unknown: "+r.planErr.Error())
	}
	if r.work.Problem != nil && !r.work.OffGitHub() {
		v.notice(r, ui.Warn, r.work.Notice())
	}
	for _, note := range r.notes {
		v.notice(r, ui.Warn, note)
	}
}

func (v *worktreesView) row(t tree) ui.Row[tree] {
	mark := v.agentMark(t.Path)
	switch {
	case mark != nil:
	case t.Main:
		mark = ui.Dim.Text("⌂")
	default:
		mark = ui.Plain.Text(" ")
	}
	mark = ui.Join("", ui.Plain.Text("  "), mark) // as wide as a box, so that nothing shifts when one appears
	pr, _ := t.in.prOf(t.Worktree)
	notes := v.notesOn(t)
	return ui.Row[tree]{ID: t.Path, Value: t,
		Cells: []ui.Text{
			mark, ui.Plain.Text(t.Name), cut(ui.Dim.Text(t.otherBranch()), v.width/5), t.distance(), t.uncommitted(),
			ui.PRMark(pr), ui.ReviewMark(pr), notes, ui.Dim.Text(text.Age(t.Changed)),
		},
		Search: t.Name + " " + t.otherBranch(),
		Body:   ui.Join("\n", ui.Plain.Text(t.Repo.Name()), t.uncommitted(), ui.PRMark(pr), ui.Plain.Text(pr.Title), notes).String(),
	}
}

// notesOn is what a row that is not removable says after its pull request, the most pressing first.
func (v *worktreesView) notesOn(t tree) ui.Text {
	return ui.Join(" · ",
		v.agentWords(t.Path),
		t.conflictMark(),
		t.hindrance(),
	)
}

// hindrance is what keeps a worktree that may be finished.
func (t tree) hindrance() ui.Text {
	switch verdict := t.in.verdictOn(t.Worktree); {
	case t.Locked:
		return ui.Info.Text(prune.Pinned(t.Worktree))
	case t.Prunable:
		return ui.Bad.Text("missing")
	case verdict == nil, t.Detached:
	case verdict.skipped.Kind == prune.Held, verdict.skipped.Kind == prune.Unknown && strings.Contains(verdict.skipped.Why, "unknown"):
		return ui.Dim.Text(verdict.skipped.Why)
	case verdict.skipped.Kind == prune.Unknown:
		return ui.Dim.Text("unknown: " + verdict.skipped.Why)
	}
	return nil
}

func (t tree) otherBranch() string {
	switch {
	case t.Detached:
		return "detached"
	case t.Branch == t.Name:
		return ""
	}
	return t.Branch
}

func (t tree) distance() ui.Text {
	if !t.Counted && t.Head != "" && t.BaseHead != "" {
		return ui.Dim.Text("?")
	}
	return ui.Plain.Text(t.Distance())
}

func (t tree) uncommitted() ui.Text {
	status, known := t.in.statuses.known(t.Path)
	switch {
	case t.Prunable:
		return nil
	case !known:
		return ui.Dim.Text("…")
	case status.err != nil:
		return ui.Bad.Text("unreadable")
	}
	// Spelled out, several kinds would crowd the other columns off the screen. The details have them.
	if total := status.Staged + status.Modified + status.Untracked; total > max(status.Staged, status.Modified, status.Untracked) {
		return ui.Warn.Text(text.Count(total, "change"))
	}
	return ui.Warn.Text(status.String())
}

func (v *worktreesView) removableRow(t tree) ui.Row[tree] {
	box := ui.Dim.Text("[ ]")
	if t.offer().selected {
		box = ui.Accent.Text("[x]")
	}
	cells := make([]ui.Text, len(treeColumns()))
	cells[0], cells[1], cells[len(cells)-1] = box, ui.Plain.Text(t.Name), ui.Dim.Text(text.Age(t.Changed))
	note := t.removalNote()
	return ui.Row[tree]{ID: t.Path, Value: t, Cells: cells, Note: note, Search: t.Name + " " + t.otherBranch(), Body: t.Repo.Name() + "\nremovable\n" + note.String()}
}

// removalNote says why a worktree is removable, and what would go with it.
func (t tree) removalNote() ui.Text {
	offer := t.offer()
	if offer.removing {
		return ui.Info.Text("removing…")
	}
	parts := []ui.Text{ui.Good.Text(offer.candidate.Reason)}
	switch work := t.work(); {
	case work.Dirty() && offer.allowDirty:
		parts = append(parts, ui.Bad.Text(work.Summary()+", included"))
	case work.Dirty():
		parts = append(parts, ui.Warn.Text(work.Summary()+", D includes it"))
	}
	for _, remark := range offer.candidate.Remarks() {
		parts = append(parts, ui.Plain.Text(remark))
	}
	if ignored := offer.candidate.IgnoredPaths(); len(ignored) > 0 {
		parts = append(parts, ui.Dim.Text("ignored: "+text.Some(ignored, 2)))
	}
	return ui.Join(" · ", parts...)
}

// tally is the title of the rule under the list, since the removable rows may be far below the screen.
func (v *worktreesView) tally() ui.Text {
	var parts []ui.Text
	if selected := len(v.selection()); selected > 0 {
		parts = append(parts, ui.Accent.Text(text.Count(selected, "worktree")+" selected"))
	}
	if removable := len(v.offers(func(tree) bool { return true })); removable > 0 {
		parts = append(parts, ui.Good.Text(fmt.Sprint(removable, " removable")))
	}
	if slices.ContainsFunc(v.scope, (*repoState).classifying) {
		parts = append(parts, ui.Dim.Text("looking for finished worktrees…"))
	}
	return ui.Join(" · ", parts...)
}

// details spells out what the selected row has no room for.
func (v *worktreesView) details() []ui.Text {
	row, ok := v.Current()
	if !ok {
		return nil
	}
	t := row.Value
	if t.offer() != nil {
		return []ui.Text{ui.Join(" · ", t.removalNote(), ui.Dim.Text(text.Tilde(t.Path)))}
	}
	status, _ := v.statuses.known(t.Path)
	work := ui.Warn.Text(status.String())
	if status.err != nil {
		work = ui.Bad.Text(status.err.Error())
	}
	pr, _ := t.in.prOf(t.Worktree)
	var kept ui.Text
	if verdict := t.in.verdictOn(t.Worktree); verdict != nil && verdict.skipped.Kind != prune.Busy {
		kept = ui.Plain.Text("kept: " + verdict.skipped.Why)
	}
	return []ui.Text{ui.Join(" · ", t.conflictDetails(), ui.Dim.Text(text.Tilde(t.Path)), ui.Plain.Text(t.otherBranch()), ui.Dim.Text(t.standing()), work, v.agentWords(t.Path), kept, ui.ReviewMark(pr))}
}

// standing gives "↑3 against origin/fix".
func (t tree) standing() string {
	switch {
	case t.Distance() == "":
		return ""
	case t.Upstream != "" && !t.Gone:
		return t.Distance() + " against " + worktree.ShortRef(t.Upstream)
	}
	return t.Distance() + " against " + worktree.ShortRef(t.Base)
}
