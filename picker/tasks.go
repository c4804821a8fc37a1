package picker

import (
	"cmp"
	"context"
	"slices"
	"time"

	"ccmux/agent/session"
	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/panels/ui"
	"ccmux/workflow/task"
)

// taskRows are the tasks that no session stands for: the orphaned and the remote.
type taskRows struct {
	recorded cache[[]task.Task]
	// listed is by row id.
	listed map[string]task.Status
	hosts  hostWatches
	// remote holds the remote tasks' agents, which are counted with the sessions.
	remote []session.Session
}

func (v *sessions) readTasks() {
	if recorded := &v.tasks.recorded; recorded.at.IsZero() { // a few small files, worth having in the first paint
		recorded.value, recorded.err = task.All()
		recorded.at = time.Now()
	}
	v.tasks.recorded.update(v.host, task.All, v.Refresh)
	v.tasks.remote = task.RemoteSessions(v.tasks.recorded.value, v.host.Snapshot)
}

// withTasks puts each such task at the end of its repository's group.
func (v *sessions) withTasks(rows []row) []row {
	if err := v.tasks.recorded.err; err != nil {
		v.warnOnce(err.Error())
	}
	v.tasks.listed = map[string]task.Status{}
	if v.host.SnapshotErr != nil { // whether any is orphaned is not known
		return rows
	}
	for _, t := range v.tasks.recorded.value {
		s := t.In(v.host.Snapshot)
		if !s.IsRemote() && !s.Orphaned() {
			continue
		}
		v.tasks.hosts.follow(v.shown, v.host, t)
		look := lookOf(s)
		if v.hideIdle && look.word == "idle" {
			continue
		}
		item := taskRow(s, look)
		v.tasks.listed[item.ID] = s
		group := item.Value.GroupKey()
		at := slices.IndexFunc(rows, func(r row) bool { return r.ID == group })
		if at < 0 {
			heading := row{ID: group, Value: item.Value, Level: ui.Group, Cells: []ui.Text{ui.Strong.Text(item.Value.Group())}}
			if slices.ContainsFunc(rows, func(r row) bool { return r.Level == ui.Group && r.Value.Group() == item.Value.Group() }) {
				heading.Cells = append(heading.Cells, ui.Dim.Text(text.Tilde(s.Root())))
			}
			at, rows = len(rows), append(rows, heading)
		}
		for at++; at < len(rows) && rows[at].Level == ui.Item; {
			at++
		}
		rows = slices.Insert(rows, at, item)
	}
	return rows
}

// taskRow holds just enough of a session to be grouped, and to start another beside it.
func taskRow(s task.Status, look taskLook) row {
	place := session.Session{ID: "task " + s.ID(), Cwd: s.Path, Checkout: git.Checkout{Repo: s.Repo}}
	if s.IsRemote() {
		place.Cwd = s.Root()
	}
	state := ui.StateTone(look.word)
	return row{ID: place.ID, Value: place,
		Cells:  cellsOf(state.Text(look.glyph), state.Text(look.word), ui.Plain.Text(s.Name), look.detail, ui.Dim.Text(s.Agent), ui.Dim.Text(text.Age(look.since))),
		Search: s.Name + " " + place.Group(),
		Body:   s.Branch + "\n" + look.word + "\n" + look.detail.String(),
	}
}

// cellsOf lays a task's cells out in the sessions' columns.
func cellsOf(glyph, word, name, detail, agent, age ui.Text) []ui.Text {
	all := columns()
	cells := make([]ui.Text, len(all))
	cells[0], cells[1], cells[len(all)-1] = glyph, word, age
	cells[slices.IndexFunc(all, func(c ui.Column) bool { return c.Name })] = name
	cells[slices.IndexFunc(all, func(c ui.Column) bool { return c.Flex > 0 })] = detail
	cells[slices.IndexFunc(all, func(c ui.Column) bool { return c.Same })] = agent
	return cells
}

func (v *sessions) selectedTask() (task.Status, bool) {
	row, _ := v.Current()
	s, ok := v.tasks.listed[row.ID]
	return s, ok
}

// resumeTask goes straight to a remote task's pane, so that no jump waits for its host.
func (v *sessions) resumeTask(s task.Status) {
	if pane := s.LinkPane(); pane != "" {
		v.host.Jump(pane)
		return
	}
	var opened task.Opened
	v.host.Change("Resuming "+s.Name, func(progress func(string)) (err error) {
		opened, err = task.Resume(s.Task, progress)
		return err
	}, func(err error) {
		if !v.host.Fail(err) {
			v.host.Jump(opened.Pane)
		}
	})
}

// hostWatches are the hosts that are being watched, for as long as a view is shown.
type hostWatches struct {
	shown   context.Context
	watched map[string]bool
}

func (h *hostWatches) follow(shown context.Context, host *ui.Host, t task.Task) {
	if h.shown != shown {
		*h = hostWatches{shown: shown, watched: map[string]bool{}}
	}
	if t.Remote.Ready && !h.watched[t.Remote.Host] {
		h.watched[t.Remote.Host] = true
		host.Go(func() { t.WatchHost(shown) })
	}
}

// taskLook is how a task's state is shown.
type taskLook struct {
	glyph, word string
	detail      ui.Text
	since       time.Time
}

func lookOf(s task.Status) taskLook {
	const vacant = "◌"
	switch {
	case s.IsRemote():
		there, host := s.RemoteAgent(), ui.Accent.Text("@"+cmp.Or(s.Remote.Host, s.Remote.Provider))
		if there.None {
			return taskLook{glyph: vacant, word: task.NoAgent, detail: host}
		}
		said := ui.Dim.Text(text.Line(text.Clip(cmp.Or(there.Problem, there.Detail()), longestDetail)))
		return taskLook{there.Glyph(), there.Word(), ui.Join(" · ", host, said), there.Since}
	case len(s.Agents) > 0:
		a := s.Agents[0]
		return taskLook{a.Glyph(), a.Word(), ui.Dim.Text(text.Line(text.Clip(a.Detail(), longestDetail))), a.Since}
	}
	return taskLook{glyph: vacant, word: s.Word()}
}
