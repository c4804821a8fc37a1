package picker

import (
	"ccmux/agent/spawn"
	"ccmux/internal/text"
	"ccmux/panels/ui"
	"ccmux/worktree"
)

// nameQuestion is everything that decides which worktree a dialog would make.
type nameQuestion struct{ dir, typed, derived, base string }

// preview keeps the Name row telling what Enter would do. Git is asked one question at a time, the latest.
func (d *dialog) preview() {
	request := d.request()
	if request.Worktree == nil {
		return
	}
	question := nameQuestion{request.Dir, request.Worktree.Name, request.DerivedName(), request.Worktree.Base}
	if question == d.previewed {
		return
	}
	d.name.Placeholder = question.derived
	if d.name.Note == nil {
		d.name.Note = ui.Dim.Text("…")
	}
	if d.previewing {
		return
	}
	d.previewed, d.previewing = question, true
	ui.Load(d.host, func() (worktree.Choice, error) { return spawn.Preview(request) }, func(choice worktree.Choice, err error) {
		d.previewing = false
		d.showChoice(choice, err)
		d.preview()
	})
}

func (d *dialog) showChoice(choice worktree.Choice, err error) {
	switch {
	case err != nil:
		d.name.Note = ui.Bad.Text(err.Error())
		return
	case choice.Existing != nil:
		d.name.Note = ui.Warn.Text("opens the existing worktree " + text.Tilde(choice.Path))
	case !choice.NewBranch:
		d.name.Note = ui.Warn.Text("checks out the existing branch " + choice.Branch)
	default:
		d.name.Note = ui.Dim.Text("from " + worktree.ShortRef(choice.Base) + ", in " + text.Tilde(choice.Path))
	}
	if d.previewed.typed == "" {
		d.name.Placeholder = choice.Name
	}
	if d.previewed.base == "" {
		d.base.Placeholder = worktree.ShortRef(choice.Base)
	}
}
