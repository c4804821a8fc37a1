package panels

import (
	"maps"
	"time"

	"ccmux/agent"
	"ccmux/panels/ui"
	"ccmux/workflow/flow"
	"ccmux/workflow/land"
)

// glance is what takes git or a transcript to know of a node.
type glance struct {
	at time.Time
	// of is the span of commits that it was taken for.
	of       [2]string
	title    string
	progress flow.Size
	unknown  bool
	turn     agent.Turn
	// message is that of its commit.
	message string
}

// glanceOf leaves out what was counted from another commit than the node's present one.
func (v *flowView) glanceOf(s *flow.State) glance {
	g := v.glances[s.ID]
	if g.of != [2]string{s.Base, s.Commit} {
		return glance{title: g.title, turn: g.turn}
	}
	return g
}

// glance reads the leaves on screen, and the conversation under the cursor.
func (v *flowView) glance() {
	current, _ := v.Current()
	var due []flow.Node
	for _, s := range v.OnScreen() {
		last := v.glanceOf(s).at
		if s.Leaf() && time.Since(last) > v.rest || s.ID == current.ID && last.IsZero() {
			due = append(due, s.Node)
		}
	}
	if v.glancing || v.changing || len(due) == 0 {
		return
	}
	v.glancing = true
	f, into, meter := v.flow, v.glances, startMeter()
	ui.Load(v.host, func() (map[string]glance, error) {
		found := map[string]glance{}
		for _, n := range due {
			found[n.ID] = glanceAt(f, &n)
		}
		return found, nil
	}, func(found map[string]glance, _ error) {
		v.glancing, v.rest = false, meter.rest()
		changed := false
		for id, now := range found {
			before := into[id]
			changed = changed || now.of != before.of || now.title != before.title || now.progress != before.progress || now.unknown != before.unknown
		}
		if maps.Copy(into, found); changed {
			v.SetRows(v.rows())
		}
	})
}

func glanceAt(f flow.Flow, n *flow.Node) glance {
	g := glance{at: time.Now(), of: [2]string{n.Base, n.Commit}}
	if turns, _ := agent.LastTurns(n.Transcript(), 1); len(turns) > 0 {
		g.turn = turns[0]
	}
	if n.Commit != "" {
		g.message, _ = land.Message(f.Here.Repo.Git(), n.Commit)
	}
	if n.Leaf() {
		progress, err := f.Progress(n)
		g.title, g.progress, g.unknown = n.FirstPrompt(), progress, err != nil
	}
	return g
}
