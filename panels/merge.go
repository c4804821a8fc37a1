package panels

import (
	"errors"

	"ccmux/internal/config"
	"ccmux/panels/ui"
	"ccmux/workflow/focus"
	"ccmux/workflow/land"
)

func (v *worktreesView) mergeKey() ui.Key {
	return v.onRow(ui.Key{Keys: "M", Footer: "merge", Menu: "Merge into its base", Help: "Land the branch on its base, and then offer to remove the worktree"}, whyNoLanding, v.askToLand)
}

func whyNoLanding(t tree) string {
	if err := land.Check(t.Worktree); err != nil {
		return t.Name + " cannot be merged: " + err.Error() + "."
	}
	return ""
}

const landAnyway = "merge without a PASS"

func (v *worktreesView) askToLand(t tree) {
	method := &ui.Field{Label: "How", Value: string(land.ByMerge), Choices: []string{string(land.ByMerge), string(land.BySquash), string(land.ByRebase)}}
	plan := &ui.Field{Label: "Focus", Value: "need a PASS", Choices: []string{"need a PASS", landAnyway}}
	_, err := focus.ReadPlan(t.Checkout)
	plan.Hidden = errors.Is(err, focus.ErrNoPlan)
	form := &ui.Form{Title: "Merge " + t.Name + " into " + land.BaseOf(t.Worktree), Verb: "merge", Fields: []*ui.Field{method, plan}}
	form.Changed = func() {
		method.Note = ui.Dim.Text(map[land.Method]string{
			land.ByMerge:  "Its commits as they are, with a merge commit if one is needed",
			land.BySquash: "All its work as one commit",
			land.ByRebase: "Its commits replayed on top of the base",
		}[land.Method(method.Value)])
	}
	form.Submit = func() {
		form.Close()
		v.land(t, land.Request{Worktree: t.Worktree, Method: land.Method(method.Value), Unevaluated: plan.Value == landAnyway})
	}
	v.host.Ask(form)
}

func (v *worktreesView) land(t tree, request land.Request) {
	var landed land.Landed
	offer := pick{tree: t, verdict: &verdict{}}
	v.host.Change("Merging "+t.Name, func(func(string)) error {
		cfg, err := config.Load(t.Repo)
		if err != nil {
			return err
		}
		if landed, err = land.Land(cfg, request); err != nil {
			return err
		}
		if offer.Inspection, err = landed.Removal(cfg); err != nil {
			offer.refusal = err.Error()
		} else {
			offer.refusal = offer.Refusal()
		}
		return nil
	}, func(err error) {
		switch t.in.reclassifySoon(); {
		case err != nil:
			v.host.Hold("Not merged", err.Error(), nil)
		case t.Main || !v.onScreen():
			v.host.Toast("%s", landed)
		case offer.refusal != "":
			v.host.Toast("%s\nThe worktree is kept: %s.", landed, offer.refusal)
		default:
			v.host.Toast("%s", landed)
			v.ask([]pick{offer})
		}
	})
}
