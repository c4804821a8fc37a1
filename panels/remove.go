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
