package panels

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccmux/internal/text"
	"ccmux/panels/ui"
	"ccmux/workflow/flow"
)

// flowColumns matches the cells of a node's row.
func flowColumns() []ui.Column {
	return []ui.Column{
		{},                     // the box that selects
		{Tight: true},          // the graph
		{Tight: true},          // id
		{Flex: 18},             // title
		{Drop: 1, Same: true},  // branch
		{Drop: 4},              // status
		{Drop: 2},              // commit
		{Drop: 3, Right: true}, // size
	}
}

func (v *flowView) rows() []ui.Row[*flow.State] {
	rows := make([]ui.Row[*flow.State], len(v.states))
	for i, drawing := range flow.Draw(v.states) {
		s := &v.states[i]
		var box ui.Text
		if slices.Contains(v.selected, s.ID) {
			box = ui.Accent.Text("[x]")
		}
		tone, title, branch := statusTone(s.Status), ui.Plain.Text(v.titleOf(s)), ""
		if s.Title == "" && v.glanceOf(s).title == "" {
			title = ui.Dim.Text(s.Name())
		}
		if s.Leaf() {
			branch = s.Branch
		}
		rows[i] = ui.Row[*flow.State]{ID: s.ID, Value: s,
			Cells: []ui.Text{
				box, {{Text: drawing.Before, Tone: ui.Dim}, {Text: s.Mark(), Tone: tone}, {Text: drawing.After, Tone: ui.Dim}}, ui.Dim.Text(s.ID),
				title, ui.Dim.Text(branch), tone.Text(string(s.Status)), ui.Dim.Text(fmt.Sprintf("%.7s", s.Commit)), v.sizeOf(s),
			},
			Search: s.ID + " " + v.titleOf(s),
			Body:   strings.Join([]string{s.Branch, string(s.Status), s.Commit, s.Conversation, s.Summary}, "\n"),
		}
	}
	return rows
}

func (v *flowView) titleOf(s *flow.State) string {
	return cmp.Or(s.Title, v.glanceOf(s).title, s.Name())
}

func (v *flowView) sizeOf(s *flow.State) ui.Text {
	switch g := v.glanceOf(s); {
	case s.Leaf() && g.unknown && s.Status != flow.Missing:
		return ui.Dim.Text("?")
	case s.Leaf() && g.progress.Files > 0:
		return ui.Warn.Text(g.progress.String())
	}
	return ui.Plain.Text(s.Size.String())
}

func statusTone(status flow.Status) ui.Tone {
	switch status {
	case flow.Sealed:
		return ui.Dim
	case flow.StatusOpen:
		return ui.Accent
	case flow.Merging, flow.Wording, flow.Testing:
		return ui.Info
	case flow.Missing, flow.JobFailed:
		return ui.Warn
	case flow.Conflict, flow.Rejected, flow.TestsFailed:
		return ui.Bad
	}
	return ui.StateTone(string(status))
}

func (v *flowView) drawDetails(c ui.Canvas, s *flow.State) {
	c.Rule(0, ui.Join(" ", ui.Strong.Text(s.ID), ui.Plain.Text(v.titleOf(s))))
	lines := v.details(s)
	if _, body, _ := strings.Cut(cmp.Or(s.Summary, v.glanceOf(s).message), "\n"); strings.TrimSpace(body) != "" {
		lines = append(lines, ui.Plain.Lines(strings.TrimSpace(body))...)
	}
	if turn := v.glanceOf(s).turn; turn.Reply != "" {
		lines = append(lines, nil, ui.Accent.Text("> "+text.Clip(text.Line(turn.Prompt), 150)), ui.Plain.Text(text.Clip(text.Line(turn.Reply), 1500)))
	}
	(&ui.Pane{Lines: lines, Wrap: true}).Draw(c.Sub(1, 1, c.Width-2, c.Height-1))
}

func (v *flowView) details(s *flow.State) []ui.Text {
	var lines []ui.Text
	tone := statusTone(s.Status)
	if tone != ui.Bad && tone != ui.Warn {
		tone = ui.Plain
	}
	for _, remark := range s.Remarks() {
		lines = append(lines, tone.Lines(remark)...)
	}
	var facts []string
	if s.Commit != "" {
		facts = append(facts, fmt.Sprintf("%.7s, %s %s", s.Commit, text.Count(s.Size.Files, "file"), s.Size))
	} else if !s.Leaf() {
		facts = append(facts, "no commit")
	}
	if progress := v.glanceOf(s).progress; s.Leaf() && progress.Files > 0 {
		facts = append(facts, text.Count(progress.Files, "file")+" changed so far")
	}
	if len(s.Parents) > 0 {
		facts = append(facts, "after "+strings.Join(s.Parents, ", "))
	}
	facts = append(facts, cmp.Or(s.Branch, "no branch"), text.Tilde(s.Path))
	lines = append(lines, ui.Dim.Text(strings.Join(facts, " · ")))
	if s.Conversation != "" {
		lines = append(lines, ui.Dim.Text("conversation "+strings.Join(append([]string{s.Conversation}, s.Others...), ", ")))
	}
	return lines
}
