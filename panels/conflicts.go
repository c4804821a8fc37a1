package panels

import (
	"reflect"
	"slices"
	"time"

	"ccmux/internal/text"
	"ccmux/panels/ui"
	"ccmux/workflow/land"
	"ccmux/worktree"
)

// conflicts is the third pass: whose work would not merge.
type conflicts struct {
	forecaster  land.Forecaster
	forecast    land.Forecast
	forecastErr error
	foreseeing  bool
	forecastDue time.Time
	// foreseen is what the forecast was made of.
	foreseen []worktree.Worktree
}

// foresee waits for the classification, since finished work is left out.
func (r *repoState) foresee() {
	if r.foreseeing || !r.listed() || r.classifying() {
		return
	}
	unfinished := slices.DeleteFunc(slices.Clone(r.worktrees), func(w worktree.Worktree) bool { return tree{w, r}.offer() != nil })
	if time.Now().Before(r.forecastDue) && slices.Equal(unfinished, r.foreseen) {
		return
	}
	r.foreseeing, r.foreseen = true, unfinished
	meter := startMeter()
	ui.Load(r.host, func() (land.Forecast, error) {
		return r.forecaster.Foresee(unfinished, func(w worktree.Worktree) bool {
			status, known := r.statuses.known(w.Path)
			return !known || status.err != nil || status.Dirty()
		})
	}, func(forecast land.Forecast, err error) {
		if !reflect.DeepEqual(forecast, r.forecast) || (err == nil) != (r.forecastErr == nil) {
			r.changed()
		}
		r.forecast, r.forecastErr, r.foreseeing, r.forecastDue = forecast, err, false, time.Now().Add(meter.rest())
	})
}

// conflictMark names what a worktree's work would conflict with.
func (t tree) conflictMark() ui.Text {
	var names []string
	for _, clash := range t.in.forecast.Clashes[t.Path] {
		names = append(names, clash.With)
	}
	switch {
	case len(names) > 0:
		return ui.Bad.Text("conflicts with " + text.Some(names, 2))
	case t.in.forecast.Unknown[t.Path] != nil:
		return ui.Dim.Text("conflicts unknown")
	}
	return nil
}

// conflictDetails names the files too.
func (t tree) conflictDetails() ui.Text {
	var parts []ui.Text
	for _, clash := range t.in.forecast.Clashes[t.Path] {
		parts = append(parts, ui.Bad.Text("conflicts with "+clash.With+" in "+text.Some(clash.Files, 4)))
	}
	if err := t.in.forecast.Unknown[t.Path]; err != nil {
		parts = append(parts, ui.Dim.Text("conflicts unknown: "+err.Error()))
	}
	return ui.Join(" · ", parts...)
}
