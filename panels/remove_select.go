package panels

import (
	"ccmux/panels/ui"
	"ccmux/prune"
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
