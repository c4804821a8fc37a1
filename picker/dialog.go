package picker

import (
	"os"
	"slices"
	"strings"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/agent/spawn"
	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/panels/ui"
	"ccmux/tmuxctl"
	"ccmux/worktree"
)

// The choices of the Where and Placement rows.
const (
	thisCheckout = "This checkout"
	newWorktree  = "New worktree"

	newWindow  = "New window"
	splitRight = "Split right"
	splitBelow = "Split below"
)

// dialog is the new-session dialog. Forking and moving changes are the same dialog with other rows.
type dialog struct {
	host *ui.Host
	form ui.Form

	source, agent, prompt, dir, where, name, base, untracked, placement ui.Field

	// opened is the directory that it was opened for, and chosen the Where from before that row was locked.
	opened, chosen string

	// fork is the session to fork, and moving the one whose changes move. At most one is set.
	fork, moving *session.Session

	// previewed is the question that the Name row answers, or is about to.
	previewed  nameQuestion
	previewing bool
}

func newDialog(host *ui.Host, dir string) *dialog {
	d := &dialog{
		host:      host,
		opened:    dir,
		source:    ui.Field{Label: "Source", Locked: true},
		agent:     agentField(host),
		prompt:    ui.Field{Label: "Prompt", Lines: 6, Placeholder: "optional"},
		dir:       ui.Field{Label: "Directory", Value: text.Tilde(dir)},
		where:     ui.Field{Label: "Where", Value: thisCheckout, Choices: []string{thisCheckout, newWorktree}},
		name:      ui.Field{Label: "Name"},
		base:      ui.Field{Label: "Base"},
		untracked: ui.Field{Label: "Untracked", Value: "Move", Choices: []string{"Move", "Copy", "Leave"}},
		placement: ui.Field{Label: "Placement", Value: newWindow, Choices: []string{newWindow, splitRight, splitBelow}},
	}
	d.form = ui.Form{Focus: &d.prompt, Changed: d.changed, Submit: d.submit}
	return d
}

// agentField offers the agents that are installed. The default is there in any case, to be refused by name.
func agentField(host *ui.Host) ui.Field {
	field := ui.Field{Label: "Agent", Value: strings.ToLower(host.Config.DefaultAgent)}
	for _, a := range agent.All(host.Config) {
		if _, err := a.Path(); err == nil {
			field.Choices = append(field.Choices, a.Name)
		}
	}
	if !slices.Contains(field.Choices, field.Value) {
		field.Choices = append(field.Choices, field.Value)
	}
	field.Locked = len(field.Choices) == 1
	return field
}

func (d *dialog) open(title, verb string, fields ...*ui.Field) {
	d.form.Title, d.form.Verb, d.form.Fields = title, verb, fields
	d.host.Ask(&d.form)
}

func openNew(host *ui.Host, dir string) {
	d := newDialog(host, dir)
	d.open("New session", "start", &d.agent, &d.prompt, &d.where, &d.name, &d.base, &d.placement, &d.dir)
}

func openFork(host *ui.Host, s session.Session) {
	d := newDialog(host, s.Cwd)
	d.fork, d.form.Focus = &s, &d.where
	d.source.Value, d.source.Note = s.String()+" · "+s.Conversation[:min(len(s.Conversation), 8)], ui.Dim.Text(text.Line(text.Clip(s.Prompt, longestDetail)))
	d.open("Fork session", "fork", &d.source, &d.where, &d.name)
}

func openMove(host *ui.Host, s session.Session, changes worktree.Changes) {
	d := newDialog(host, s.Checkout.Path)
	d.moving, d.where.Value, d.where.Locked = &s, newWorktree, true
	d.source.Value, d.source.Note = text.Tilde(s.Checkout.Path), ui.Warn.Text(changes.String())
	if slices.Contains(d.agent.Choices, s.Agent.Name) {
		d.agent.Value = s.Agent.Name
	}
	d.open("Move changes", "move", &d.source, &d.agent, &d.prompt, &d.where, &d.name, &d.untracked, &d.placement)
}

func (d *dialog) directory() string {
	if d.dir.Value == text.Tilde(d.opened) { // its name may end in a space
		return d.opened
	}
	dir := text.ExpandHome(strings.TrimSpace(d.dir.Value))
	if !strings.HasPrefix(dir, "/") {
		return d.host.Dir + "/" + dir
	}
	return dir
}

func (d *dialog) changed() {
	if d.moving == nil {
		d.lockWhere()
	}
	d.name.Hidden, d.base.Hidden = d.where.Value != newWorktree, d.where.Value != newWorktree
	d.preview()
}

// lockWhere keeps the user's choice while a half-typed directory is no repository.
func (d *dialog) lockWhere() {
	if !d.where.Locked {
		d.chosen = d.where.Value
	}
	d.where.Value, d.where.Locked, d.where.Note = d.chosen, false, nil
	if _, err := git.Locate(d.directory()); err != nil {
		why := "not in a git repository, so there can be no worktree"
		if _, err := os.Stat(d.directory()); err != nil {
			why = "there is no such directory"
		}
		d.where.Value, d.where.Locked, d.where.Note = thisCheckout, true, ui.Dim.Text(why)
	}
}

func (d *dialog) request() spawn.Request {
	request := spawn.Request{Agent: d.agent.Value, Dir: d.directory(), Place: tmuxctl.Place{
		Target: d.host.Caller.Pane,
		Split:  map[string]tmuxctl.Split{splitRight: tmuxctl.Beside, splitBelow: tmuxctl.Below}[d.placement.Value],
	}}
	if strings.TrimSpace(d.prompt.Value) != "" {
		request.Prompt = d.prompt.Value
	}
	if d.where.Value == newWorktree {
		request.Worktree = &spawn.Worktree{Name: strings.TrimSpace(d.name.Value), Base: strings.TrimSpace(d.base.Value)}
	}
	switch {
	case d.fork != nil:
		request.Agent, request.Dir, request.Fork = "", "", d.fork
		request.Place = tmuxctl.Place{Target: d.fork.Pane.ID, Split: tmuxctl.Beside}
	case d.moving != nil:
		request.Worktree.WithChanges, request.Worktree.Untracked = true, worktree.Untracked(strings.ToLower(d.untracked.Value))
	}
	return request
}

func (d *dialog) submit() {
	request, doing := d.request(), "Starting "+d.agent.Value
	if d.fork != nil {
		doing = "Forking " + d.fork.Name()
	} else if d.moving != nil {
		doing = "Moving the changes of " + d.moving.Name()
	}
	var result spawn.Result
	d.form.Busy = true
	d.host.Change(doing, func(func(string)) (err error) {
		result, err = spawn.Start(request)
		return err
	}, func(err error) {
		switch d.form.Busy = false; {
		case worktree.IsHeld(err):
			d.form.Close()
			d.host.Hold("The move needs your attention", err.Error(), nil)
		case d.host.AskTrust(err, d.submit):
		case !d.host.Fail(err):
			d.form.Close()
			d.host.Arrive(result)
		}
	})
}
