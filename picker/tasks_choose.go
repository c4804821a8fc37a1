package picker

import (
	"context"
	"slices"
	"strconv"

	"ccmux/internal/text"
	"ccmux/panels/ui"
	"ccmux/workflow/task"
)

// ChooseTask lets the user pick one of the tasks, on a host that has no other view. If none is picked it gives the zero Task.
func ChooseTask(host *ui.Host, tasks []task.Task) (task.Task, error) {
	const name = "tasks"
	v := &taskChooser{host: host, tasks: tasks, List: ui.NewList[task.Task](host,
		ui.Column{}, ui.Column{Tight: true}, ui.Column{Name: true},
		ui.Column{Drop: 3, Same: true}, // project
		ui.Column{Flex: 18, Drop: 2}, ui.Column{Right: true, Drop: 1},
	)}
	host.Add(name, v)
	err := host.Run(name)
	return v.chosen, err
}

type taskChooser struct {
	*ui.List[task.Task]
	host   *ui.Host
	shown  context.Context
	tasks  []task.Task
	hosts  hostWatches
	chosen task.Task
}

func (v *taskChooser) Tab() ui.Tab { return ui.Tab{Title: "Tasks", Count: strconv.Itoa(len(v.tasks))} }

func (v *taskChooser) Show(shown context.Context) { v.shown = shown }

func (v *taskChooser) Refresh() {
	var rows []ui.Row[task.Task]
	for _, t := range v.tasks {
		v.hosts.follow(v.shown, v.host, t)
		look := lookOf(t.In(v.host.Snapshot))
		state := ui.StateTone(look.word)
		rows = append(rows, ui.Row[task.Task]{ID: t.ID(), Value: t, Cells: []ui.Text{
			state.Text(look.glyph), state.Text(look.word), ui.Plain.Text(t.Name), ui.Dim.Text(t.Project()), look.detail, ui.Dim.Text(text.Age(look.since)),
		}})
	}
	v.SetRows(rows)
}

func (v *taskChooser) Keys() []ui.Key {
	return slices.Concat([]ui.Key{{Keys: "enter", Footer: "resume", Menu: "Resume", Help: "Resume the task",
		Why: func() string {
			if _, ok := v.Current(); !ok {
				return "No task is selected."
			}
			return ""
		},
		Do: func() {
			row, _ := v.Current()
			v.chosen = row.Value
			v.host.Quit()
		},
	}}, v.List.Keys())
}
