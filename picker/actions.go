package picker

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"ccmux/agent/session"
	"ccmux/agent/spawn"
	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/panels/ui"
	"ccmux/worktree"
)

func (v *sessions) jump(s session.Session) {
	if t, isTask := v.tasks.listed[s.ID]; isTask {
		v.resumeTask(t)
		return
	}
	if v.host.Jump(s.Pane.ID); v.host.Sidebar && !v.Filtering() {
		v.selectOwn() // where it will be looked for, back in this window
	}
	if s.Done {
		v.host.Fail(session.MarkLooked(s))
		v.host.Relook()
	}
}

func (v *sessions) jumpToNumber() {
	number, _ := strconv.Atoi(v.host.Pressed())
	if row, ok := v.Nth(number); ok {
		v.Select(row.ID)
		v.jump(row.Value)
	} else {
		v.host.Toast("No session has the number %d.", number)
	}
}

func (v *sessions) newSession() {
	dir := v.host.Dir
	if row, ok := v.Current(); ok && row.Level == ui.Item {
		dir = row.Value.Cwd
	} else if ok {
		dir = cmp.Or(row.Value.Checkout.Repo.Root(), row.Value.Cwd)
	}
	openNew(v.host, dir)
}

func (v *sessions) startTyping(s session.Session) {
	v.preview.open = true
	v.preview.follow(v.shown, s)
	v.preview.typing = true
}

func (v *sessions) toggleIdle() {
	v.hideIdle = !v.hideIdle
	v.Refresh()
}

func (v *sessions) review(s session.Session) {
	var diff worktree.Diff
	v.host.Change("Comparing "+s.Name(), func(func(string)) error {
		changes, err := worktree.Status(s.Checkout)
		if err == nil && changes.Dirty() {
			diff, err = worktree.UncommittedDiff(s.Checkout)
		}
		return err
	}, func(err error) {
		defer diff.Close()
		switch {
		case v.host.Fail(err):
		case diff.Args == nil:
			v.host.Toast("%s has no uncommitted changes.", s.Name())
		default:
			v.host.Page(diff.Git, diff.Args...)
		}
	})
}

func (v *sessions) copyReply(s session.Session) {
	ui.Load(v.host, func() (string, error) { return session.LastReply(s) }, func(reply string, err error) {
		if !v.host.Fail(err) {
			v.host.Copy(reply, "the last reply")
			markLooked(v.host, s)
		}
	})
}

func (v *sessions) move(s session.Session) {
	var changes worktree.Changes
	v.host.Change("Reading "+s.Name(), func(func(string)) (err error) {
		changes, err = worktree.Status(s.Checkout)
		return err
	}, func(err error) {
		switch {
		case v.host.Fail(err):
		case changes.Dirty():
			openMove(v.host, s, changes)
		default:
			v.host.Toast("%s has no uncommitted changes to move.", s.Name())
		}
	})
}

// restart asks first, unless there is no work that it could cut short.
func (v *sessions) restart(s session.Session) {
	restart := func() {
		var result spawn.Result
		v.host.Change("Restarting "+s.Name(), func(func(string)) (err error) {
			result, err = spawn.Restart(s)
			return err
		}, func(err error) {
			if !v.host.Fail(err) {
				v.follow = result.Pane
				v.host.Toast("%s", result)
			}
		})
	}
	if !s.Busy() && !s.BackgroundShell {
		restart()
		return
	}
	v.host.Confirm("Restart "+s.Name()+"?", append(describe(s), ui.Plain.Text("What it is doing is cut short. Its conversation goes on.")), "restart", restart)
}

func (v *sessions) resurrect() {
	var revivals []spawn.Revival
	cfg := v.host.Config
	v.host.Change("Bringing sessions back", func(func(string)) (err error) {
		revivals, err = spawn.Resurrect(cfg, git.Repo{}, false)
		return err
	}, func(err error) {
		v.lost = cache[[]session.Seen]{}
		var report []string
		for _, revival := range revivals {
			report = append(report, revival.String())
		}
		switch {
		case v.host.Fail(err):
		case len(revivals) == 0:
			v.host.Toast("There is no lost session to bring back.")
		case slices.ContainsFunc(revivals, func(r spawn.Revival) bool { return r.Err != nil }):
			v.host.Hold("Not all came back", strings.Join(report, "\n"), nil)
		default:
			v.host.Toast("Brought back %s.", text.Count(len(revivals), "session"))
		}
	})
}

// describe is what a confirmation says about a session.
func describe(s session.Session) []ui.Text {
	lines := []ui.Text{ui.Join("  ", ui.StateTone(s.Word()).Text(s.Glyph()+" "+s.Word()), ui.Plain.Text(s.String()))}
	if detail := text.Clip(text.Line(s.Detail()), 140); detail != "" {
		lines = append(lines, ui.Dim.Text(detail))
	}
	return append(lines, nil)
}

func (v *sessions) stop(s session.Session) {
	lines := append(describe(s), ui.Plain.Text("Its files and its conversation are kept."))
	if s.Parked {
		lines = append(lines, ui.Warn.Text(session.ParkedGoesOn))
	}
	v.host.Confirm("Stop "+s.Name()+"?", lines, "stop", func() {
		v.host.Change("Stopping "+s.Name(), func(func(string)) error { return session.Stop(s) }, func(err error) {
			if !v.host.Fail(err) {
				v.host.Toast("Stopped %s.", s)
			}
		})
	})
}
