package flow

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccmux/agent/job"
	"ccmux/agent/spawn"
	"ccmux/internal/proc"
	"ccmux/worktree"
)

// JobCommand is the hidden subcommand of ccmux flow that runs a node's job.
const JobCommand = "job"

// Job is a node's work in the background: resolving its merge, wording its commit, and the checks.
type Job struct {
	// Runner is set while it runs. Child is the agent or the check that it last started.
	Runner proc.Stamp `json:"runner,omitzero"`
	Child  proc.Stamp `json:"child,omitzero"`
	// Scratch is its temporary checkout.
	Scratch string `json:"scratch,omitempty"`
	// Reword means that the node's commit has the plain message.
	Reword bool `json:"reword,omitempty"`

	// Outcome is what came of it, a sentence a step. Trouble is a status for what did not go well.
	Outcome []string `json:"outcome,omitempty"`
	Trouble Status   `json:"trouble,omitempty"`
}

// Running reports whether the job has been started, and is not known to have ended.
func (j Job) Running() bool { return j.Runner.PID != 0 }

func processOf(pid int) proc.Stamp {
	found, _ := proc.Find(pid)
	return proc.Stamp{PID: pid, Start: found.Start}
}

func stopProcess(s proc.Stamp) error { return job.Stop(proc.Process{PID: s.PID, Start: s.Start}) }

func errJobRuns(n *Node) error {
	return fmt.Errorf("the job of %s is still running; wait for it, or end it with `ccmux flow stop %[1]s`", n.ID)
}

// LogPath is the file that a node's jobs write to.
func (f Flow) LogPath(id string) string { return f.Here.Repo.StatePath("flow", id+".log") }

// start runs a node's job as a process of its own, which outlives its caller and
// waits for the lock that the caller holds. If there can be no job, the node says why.
func (f Flow) start(n *Node, reword bool) {
	merging := len(n.Inputs) > 0
	if n.Job.Running() { // the checks of a merge that the node has since gone past
		f.abandon(n, "")
	}
	n.Job = Job{Reword: reword}
	if !merging && !reword && len(f.Config.Tests.Commands) == 0 {
		n.Job.Outcome = f.untrustedChecks()
		return
	}
	err := job.Check(f.Config)
	switch fork, unknown := f.builtOnFork(n); {
	case errors.Is(err, job.ErrDisabled):
	case unknown != nil:
		err = fmt.Errorf("cannot tell whether its tree comes from a fork: %w", unknown)
	case fork:
		err = errors.New("its tree comes from a fork")
	case merging && !f.Config.Merge.HeadlessResolution:
		err = errors.New("merge.headlessResolution is off")
	default:
		if n.Job.Runner, err = f.launch(n.ID); err != nil {
			n.Job.Trouble = JobFailed
		}
	}
	if err != nil {
		n.Job.Outcome = []string{fmt.Sprintf("No job ran: %v. %s", err, n.fallback())}
	}
}

// builtOnFork counts what the node has still to merge.
func (f Flow) builtOnFork(n *Node) (bool, error) {
	commits := []string{n.End()}
	for _, input := range n.Inputs {
		commits = append(commits, input.Commit)
	}
	c, _ := f.checkoutAt(n.Path)
	return worktree.BuiltOnFork(f.Here.Repo, c, commits...)
}

func (f Flow) launch(id string) (proc.Stamp, error) {
	self, err := spawn.Self()
	if err != nil {
		return proc.Stamp{}, err
	}
	if err := os.MkdirAll(filepath.Dir(f.LogPath(id)), 0o700); err != nil {
		return proc.Stamp{}, err
	}
	log, err := os.OpenFile(f.LogPath(id), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return proc.Stamp{}, err
	}
	defer log.Close()
	root := f.Here.Repo.Root()
	cmd := job.Command(context.Background(), root, self, slices.Concat([]string{"flow", JobCommand, id, "--repo", root}, f.options.Flags())...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return proc.Stamp{}, err
	}
	runner := processOf(cmd.Process.Pid)
	go func() { _ = cmd.Wait() }()
	return runner, nil
}

// fallback says where the work stands without the job.
func (n *Node) fallback() string {
	switch {
	case len(n.Inputs) > 0:
		return "The conflict is left for you."
	case n.Job.Reword:
		return "The work is committed, with a plain message."
	}
	return "The work is committed, but not checked."
}

func (f Flow) untrustedChecks() []string {
	var said []string
	for _, command := range f.Config.Untrusted {
		if command.Key == "tests.commands" {
			said = append(said, "Not run until you allow it with `ccmux trust`: "+command.Shown())
		}
	}
	return said
}

func (f Flow) unsettled(g Graph) bool {
	return slices.ContainsFunc(g.Nodes, func(n *Node) bool {
		_, merged := f.mergedByHand(n)
		return merged || n.Job.Running() && !n.Job.Runner.Alive()
	})
}

func (f Flow) settle(n *Node) {
	if n.Job.Running() && !n.Job.Runner.Alive() {
		f.abandon(n, "The job was killed.")
	}
	if c, merged := f.mergedByHand(n); merged {
		f.finishMerge(n, c)
		n.Job = Job{}
	}
}

// abandon stops whatever is left of a job, and clears up after it.
func (f Flow) abandon(n *Node, why string) {
	if err := errors.Join(stopProcess(n.Job.Runner), stopProcess(n.Job.Child)); err != nil {
		why += " Part of it may still be running: " + err.Error()
	}
	if strings.HasPrefix(filepath.Base(n.Job.Scratch), scratchPrefix) {
		_ = os.RemoveAll(n.Job.Scratch)
	}
	n.Job = Job{Trouble: JobFailed, Outcome: append(n.Job.Outcome, why+" "+n.fallback())}
}

// Stop ends a node's job.
func (f Flow) Stop(id string) error {
	return f.change(func(g *Graph) error {
		n, err := g.Get(id)
		if err != nil {
			return err
		}
		if !n.Job.Running() {
			return fmt.Errorf("%s has no job running", n.ID)
		}
		f.abandon(n, "The job was stopped.")
		return nil
	})
}
