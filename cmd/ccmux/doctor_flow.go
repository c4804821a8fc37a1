package main

import (
	"errors"

	"ccmux/agent/job"
	"ccmux/internal/text"
	"ccmux/workflow/flow"
)

// checkFlow has something to say only in a repository that has a graph.
func checkFlow() []finding {
	here, _ := optionalCheckout()
	f, err := flow.Open(here, flow.Options{})
	if here.Repo.CommonDir == "" || err != nil || f.Stamp() == "" { // checkSettings reports the error
		return nil
	}
	g, err := f.Read()
	if err != nil {
		return []finding{{broken, "flow", err.Error(), "run `ccmux flow init --force`, which keeps the old graph aside"}}
	}
	if err := job.Check(f.Config); err != nil && !errors.Is(err, job.ErrDisabled) {
		return []finding{{advice, "flow", "commits keep their plain messages, since no job can run", err.Error()}}
	}
	return []finding{finef("flow", "%s", text.Count(len(g.Shown()), "node"))}
}
