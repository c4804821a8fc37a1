package panels

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/gdamore/tcell/v2"

	"ccmux/agent/session"
	"ccmux/internal/git"
	"ccmux/panels/ui"
	"ccmux/workflow/flow"
)

// flowView is the graph of one repository's rounds.
type flowView struct {
	*ui.List[*flow.State]
	host *ui.Host
	flow flow.Flow
	flowLook
	// looks counts the readings that were begun, so that a slow one cannot replace a later.
	looks   int
	looking bool

	// selected holds the nodes to merge.
	selected []string
	// changing keeps a second key press from acting on a graph that the first has yet to change.
	changing bool
	// thenEnter means that Enter was pressed for the node that the change will make.
	thenEnter bool

	// stopCommit is set while the change is a commit, which the user's hooks can hold up.
	stopCommit context.CancelFunc

	glances  map[string]glance
	glancing bool
	painted  bool
	rest     time.Duration
	// reader, while it is open, has the screen in place of the graph.
	reader *flowReader
}

// flowLook is one reading of the graph.
type flowLook struct {
	stamp  string
	graph  flow.Graph
	states []flow.State
	err    error
	// partial means that it has only the latest nodes.
	partial bool
}

func newFlowView(host *ui.Host) *flowView {
	return &flowView{host: host, List: ui.NewList[*flow.State](host, flowColumns()...), rest: shortestRest}
}

func (v *flowView) Tab() ui.Tab {
	tab := ui.Tab{Title: "Flow", Transient: true, Status: ui.Dim.Text(v.flow.Here.Repo.Name())}
	if len(v.states) > 0 && !v.partial {
		tab.Count = strconv.Itoa(len(v.states))
	}
	return tab
}

// Show reads the stored graph before the first paint, which takes no git.
func (v *flowView) Show(context.Context) {
	here := v.host.Here
	if repo := v.host.Repo; repo.CommonDir != here.Repo.CommonDir {
		here, _ = git.Locate(repo.Root())
	}
	if here.Repo != v.flow.Here.Repo {
		v.flowLook, v.selected, v.reader = flowLook{}, nil, nil
	}
	v.glances = map[string]glance{}
	var err error
	if v.flow, err = flow.Open(here, v.host.Flow); v.host.Repo.CommonDir == "" {
		v.flow, err = flow.Flow{}, errors.New("the graph belongs to a repository; open ccmux in one, or select a session that is in one")
	}
	if err != nil {
		v.flow = flow.Flow{}
		v.set(flowLook{err: err})
		return
	}
	if len(v.states) == 0 {
		if latest, ok := v.flow.Latest(); ok {
			v.set(flowLook{graph: latest, states: v.flow.States(latest, v.host.Snapshot), partial: true})
			return
		}
	}
	v.reread()
}

// complete reads the rest of a large graph, after the first paint and before any key acts.
func (v *flowView) complete() {
	if v.partial {
		v.reread()
	}
}

func (v *flowView) Type(event *tcell.EventKey) bool {
	v.complete()
	return v.List.Type(event)
}

func (v *flowView) reread() {
	v.looks++
	look := flowLook{stamp: v.flow.Stamp()}
	look.graph, look.err = v.flow.Read()
	look.states = v.flow.States(look.graph, v.host.Snapshot)
	v.set(look)
}

func (v *flowView) Refresh() {
	if !v.host.Showing(ui.FlowView) || !v.painted || v.looking || v.flow.Here.Repo.CommonDir == "" {
		return
	}
	v.complete()
	v.looking = true
	v.looks++
	f, last, snapshot, mine := v.flow, v.flowLook, v.host.Snapshot, v.looks
	ui.Load(v.host, func() (flowLook, error) { return lookAgain(f, last, snapshot), nil }, func(look flowLook, _ error) {
		if v.looking = false; mine == v.looks {
			v.set(look)
		}
	})
	if v.reader != nil && v.reader.follows {
		v.reader.load(v.host)
	}
}

func lookAgain(f flow.Flow, last flowLook, snapshot session.Snapshot) flowLook {
	look := flowLook{stamp: f.Stamp(), graph: last.graph}
	underWay := slices.ContainsFunc(last.states, func(s flow.State) bool { return s.Job.Running() || len(s.Inputs) > 0 })
	if look.stamp != last.stamp || underWay || len(last.states) == 0 {
		look.graph, look.err = f.Load()
	}
	look.states = f.States(look.graph, snapshot)
	return look
}

func (v *flowView) set(look flowLook) {
	first, same := len(v.states) == 0, reflect.DeepEqual(look.states, v.states)
	if v.flowLook, v.Empty = look, nil; look.err != nil {
		v.Empty = ui.Bad.Lines(look.err.Error())
	}
	if same && !first {
		return
	}
	v.selected = slices.DeleteFunc(v.selected, func(id string) bool { _, err := look.graph.Get(id); return err != nil })
	if v.SetRows(v.rows()); !first || len(v.states) == 0 {
		return
	}
	v.Select(v.states[len(v.states)-1].ID)
	if n, err := v.flow.Current(look.graph); err == nil {
		v.Select(n.ID)
	}
}

func (v *flowView) Draw(c ui.Canvas) {
	const besideFrom, detailLines = 130, 7
	row, chosen := v.Current()
	switch {
	case v.reader != nil:
		v.reader.draw(c)
		return
	case !chosen || c.Height < detailLines+3:
		v.List.Draw(c)
	case c.Width >= besideFrom:
		list, details := c.Beside(c.Width * 3 / 5)
		v.List.Draw(list)
		v.drawDetails(details, row.Value)
	default:
		height := min(max(v.Len(), c.Height/3), c.Height-detailLines)
		v.List.Draw(c.Sub(0, 0, c.Width, height))
		v.drawDetails(c.Sub(0, height, c.Width, c.Height-height), row.Value)
	}
	if v.painted {
		v.glance()
		return
	}
	v.painted = true // whatever else there is to read has waited for this
	v.host.Post(v.Refresh)
}

func (v *flowView) Mouse(m ui.Mouse) {
	if v.complete(); v.reader != nil {
		v.reader.pane.Mouse(m)
	} else {
		v.List.Mouse(m)
	}
}
