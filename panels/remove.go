package panels

import (
	"slices"
	"strings"
	"time"

	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/panels/ui"
	"ccmux/prune"
	"ccmux/worktree"
)

// offer is the verdict on a removable worktree, and nil for any other.
func (t tree) offer() *verdict {
	if v := t.in.verdictOn(t.Worktree); v != nil && v.candidate != nil {
		return v
	}
	return nil
}

// work is a removable worktree's uncommitted work, by the latest git status.
func (t tree) work() prune.Work {
	work := t.offer().candidate.Work
	if status, known := t.in.statuses.known(t.Path); known && status.err == nil {
		work.Changes = status.Changes
	}
	return work
}

// offers lists the wanted ones of the removable worktrees in scope.
func (v *worktreesView) offers(wanted func(tree) bool) []tree {
	var trees []tree
	for _, r := range v.scope {
		for _, w := range r.worktrees {
			if t := (tree{w, r}); t.offer() != nil && !t.offer().removing && wanted(t) {
				trees = append(trees, t)
			}
		}
	}
	return trees
}

func (v *worktreesView) selection() []tree {
	return v.offers(func(t tree) bool { return t.offer().selected })
}

func (v *worktreesView) removalKeys() []ui.Key {
	remove := v.onRow(ui.Key{Keys: "x", Footer: "remove", Menu: "Remove", Help: "Remove the selected worktrees, or this clean one, after a confirmation"},
		whyNotAlone, func(t tree) { v.confirmRemoval([]tree{t}) })
	if selected := v.selection(); len(selected) > 0 {
		remove.Why, remove.Do = nil, func() { v.confirmRemoval(selected) }
	}
	return []ui.Key{
		v.onRow(ui.Key{Keys: "space", Footer: "select", Menu: "Select", Help: "Select a removable worktree, or deselect it"}, whyKept, v.toggleSelected),
		remove,
		v.onRow(ui.Key{Keys: "D", Menu: "Include uncommitted work", Help: "Let a selected worktree go with its uncommitted work, which undo keeps"}, whyNotDirty, v.toggleDirty),
		{Keys: "a", Help: "Select every removable worktree that is clean and has no agent, or deselect all", Do: v.toggleAll},
	}
}

func whyKept(t tree) string {
	switch v := t.in.verdictOn(t.Worktree); {
	case t.Main:
		return "The main checkout is never removed."
	case t.in.busy(t.Worktree):
		return t.Name + " is kept: an agent in it is not idle."
	case v == nil:
		return "It is not yet known whether " + t.Name + " is finished."
	case v.candidate == nil:
		return t.Name + " is kept: " + v.skipped.Why + "."
	case v.removing:
		return t.Name + " is being removed."
	}
	return ""
}

func whyNotAlone(t tree) string {
	if why := whyKept(t); why != "" || !t.work().Dirty() {
		return why
	}
	if t.offer().allowDirty { // a second D would leave the work out again
		return t.Name + " is not selected; space selects it."
	}
	return t.Name + " has uncommitted work; space selects it, and D includes that work."
}

func whyNotDirty(t tree) string {
	if why := whyKept(t); why != "" || t.work().Dirty() {
		return why
	}
	return t.Name + " has no uncommitted work."
}

func (v *worktreesView) toggleSelected(t tree) {
	if offer := t.offer(); offer.selected {
		offer.choice = choice{}
	} else {
		offer.selected = true
	}
	v.changed()
}

func (v *worktreesView) toggleDirty(t tree) {
	t.offer().allowDirty = !t.offer().allowDirty
	v.changed()
}

func (v *worktreesView) toggleAll() {
	trees := v.selection()
	if len(trees) == 0 {
		shown := map[string]bool{}
		for _, t := range v.Items() {
			shown[t.Path] = true
		}
		trees = v.offers(func(t tree) bool { return shown[t.Path] && !t.work().Dirty() && len(t.offer().candidate.Stop) == 0 })
	}
	if len(trees) == 0 {
		v.host.Toast("No worktree here is removable, clean and without an agent.")
	}
	for _, t := range trees {
		v.toggleSelected(t)
	}
}

// pick is a worktree on its way to the confirmation.
type pick struct {
	tree
	verdict *verdict
	prune.Inspection
	// refusal says why it is left out.
	refusal string
}

// confirmRemoval inspects afresh, since the confirmation must name what would go now.
func (v *worktreesView) confirmRemoval(trees []tree) {
	if v.inspecting {
		return
	}
	v.inspecting = true
	picks, worktrees := make([]pick, len(trees)), make([]worktree.Worktree, len(trees))
	for i, t := range trees {
		offer := t.offer()
		picks[i], worktrees[i] = pick{tree: t, verdict: offer, Inspection: offer.candidate.Inspection}, t.Worktree
		picks[i].AllowDirty = offer.allowDirty
		if offer.baseHead != t.BaseHead && offer.candidate.PR == 0 {
			picks[i].refusal = "its base has moved, so it is being looked at again"
		}
	}
	v.host.Change("Checking what would go", func(func(string)) error {
		worktree.Each(worktrees, func(i int, _ worktree.Worktree) { picks[i].inspect() })
		return nil
	}, func(error) {
		v.inspecting = false
		v.ask(picks)
	})
}

func (p *pick) inspect() {
	if p.refusal != "" {
		return
	}
	cfg, err := config.Load(p.Repo)
	if err == nil {
		p.Inspection, err = prune.Inspect(cfg, p.Removal)
	}
	switch {
	case err != nil:
		p.refusal = err.Error()
	case len(p.Blockers) == 0 && p.Dirty() && !p.AllowDirty:
		p.refusal = p.Refusal() + ", which D includes"
	default:
		p.refusal = p.Refusal()
	}
}

func (v *worktreesView) ask(picks []pick) {
	var lines []ui.Text
	var going []prune.Inspection
	var refusals []string
	for _, p := range picks {
		if p.refusal == "" {
			going = append(going, p.Inspection)
		} else {
			p.verdict.expires = time.Time{}
			refusals = append(refusals, p.Name+" is kept: "+p.refusal+".")
		}
	}
	if len(going) == 0 {
		v.host.Toast("%s", strings.Join(refusals, "\n"))
		return
	}
	for _, refusal := range refusals {
		lines = append(lines, ui.Warn.Text(refusal))
	}
	for _, line := range prune.Confirmation(going) {
		lines = append(lines, ui.Plain.Text(line))
	}
	picks = slices.DeleteFunc(picks, func(p pick) bool { return p.refusal != "" })
	v.host.Confirm("Remove "+text.Count(len(going), "worktree")+"?", lines, "remove", func() { v.remove(picks, going) })
}

func (v *worktreesView) remove(picks []pick, confirmed []prune.Inspection) {
	for _, p := range picks {
		p.verdict.choice = choice{removing: true}
		p.in.verdicts[p.Path] = p.verdict
	}
	v.changed()
	v.removals++
	var outcomes []prune.Outcome
	v.host.Change("Removing", func(progress func(string)) error {
		outcomes = prune.Apply(confirmed, reportTo(progress))
		return nil
	}, func(error) {
		v.removals--
		var records []string
		for i, o := range outcomes {
			delete(picks[i].in.verdicts, picks[i].Path)
			if picks[i].in.reclassifySoon(); o.Err == nil {
				records = append(records, o.Record.ID)
				v.forget(picks[i])
			}
		}
		if len(records) > 0 {
			v.lastRemoved = records
		}
		v.report(outcomes)
	})
}

// forget drops a removed worktree's row at once, and steps out of it if the host was opened there.
func (v *worktreesView) forget(p pick) {
	p.in.worktrees = slices.DeleteFunc(slices.Clone(p.in.worktrees), func(w worktree.Worktree) bool { return w.Path == p.Path })
	p.in.begun = time.Now() // a listing that is under way may still have it
	if text.Within(v.host.Dir, p.Path) {
		v.host.Dir = p.Repo.Root()
		v.host.Here, _ = git.Locate(v.host.Dir)
	}
	if slices.ContainsFunc(p.Panes, func(pane prune.ClosingPane) bool { return pane.ID == v.host.Caller.Pane }) {
		v.host.Caller.Pane = ""
	}
}

func (v *worktreesView) report(outcomes []prune.Outcome) {
	switch {
	case slices.ContainsFunc(outcomes, func(o prune.Outcome) bool { return o.Err != nil || len(o.Warnings) > 0 }):
		v.host.Hold("Not everything went as planned", strings.Join(prune.Report(outcomes), "\n"), nil)
	case !v.onScreen():
		v.host.Toast("%s", strings.Join(prune.Report(outcomes), ". "))
	case len(outcomes) == 1:
		v.host.Toast("%s. u brings it back.", outcomes[0])
	default:
		v.host.Toast("Removed %d worktrees. u brings them back.", len(outcomes))
	}
}
