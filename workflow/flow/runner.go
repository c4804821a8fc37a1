package flow

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"ccmux/agent/job"
	"ccmux/agent/spawn"
	"ccmux/internal/git"
	"ccmux/internal/proc"
	"ccmux/workflow/land"
	"ccmux/worktree"
)

const scratchPrefix = "ccmux-job"

// runner is the process that does a node's job.
type runner struct {
	Flow
	ctx context.Context
	log io.Writer
	// node is a copy, as of the last update.
	node Node
}

// RunJob does the job that a node was given. Every step is judged by git or by an exit status.
func (f Flow) RunJob(ctx context.Context, id string, log io.Writer) error {
	r := &runner{Flow: f, ctx: ctx, log: log, node: Node{ID: id}}
	if err := r.update(func(*Graph, *Node) {}); err != nil {
		return err
	}
	fmt.Fprintf(log, "── the job of %s, %s\n", id, time.Now().Format(time.DateTime))
	err := r.resolve()
	if err == nil && (r.node.Job.Reword || len(f.Config.Tests.Commands) > 0) {
		err = r.inScratch()
	}
	return r.update(func(_ *Graph, n *Node) {
		if err != nil {
			r.fail(n, err)
		}
		if len(n.Inputs) == 0 {
			r.say(n, f.untrustedChecks()...)
		}
		n.Job = Job{Outcome: n.Job.Outcome, Trouble: n.Job.Trouble}
	})
}

// update changes the node, unless the job has meanwhile been taken from this process.
func (r *runner) update(alter func(*Graph, *Node)) error {
	return r.change(func(g *Graph) error {
		n := g.at(r.node.ID)
		if n == nil || n.Job.Runner != processOf(os.Getpid()) {
			return fmt.Errorf("%s has no job for this process; flow starts its jobs itself", r.node.ID)
		}
		alter(g, n)
		r.node = *n
		return nil
	})
}

func (r *runner) say(n *Node, sentences ...string) {
	for _, sentence := range sentences {
		fmt.Fprintln(r.log, sentence)
	}
	n.Job.Outcome = append(n.Job.Outcome, sentences...)
}

func (r *runner) fail(n *Node, err error) {
	r.say(n, fmt.Sprintf("The job failed: %s. %s", strings.TrimSuffix(err.Error(), "."), n.fallback()))
	n.Job.Trouble = JobFailed
}

// started notes a child, so that it can be stopped should this process be killed.
func (r *runner) started(child proc.Process) {
	if r.update(func(_ *Graph, n *Node) { n.Job.Child = child.Stamp() }) != nil {
		_ = job.Stop(child)
	}
}

func (r *runner) resolve() error {
	for len(r.node.Inputs) > 0 {
		c, there := r.checkoutAt(r.node.Path)
		if !there {
			return errors.New("its worktree has gone")
		}
		if err := land.Resolve(r.ctx, r.Config, c, job.Job{Log: r.log, Started: r.started}); err != nil {
			return err
		}
		var conflicted bool
		err := r.update(func(_ *Graph, n *Node) {
			r.say(n, "An agent resolved the conflict with "+n.Inputs[0].Name+".")
			conflicted = r.advance(n, c)
		})
		if err != nil {
			return err
		} else if !conflicted && r.node.Problem != "" {
			return errors.New("git refused the next merge")
		}
	}
	return nil
}

// inScratch words and checks the node's commit in a clone, where neither can touch the repository or the next round.
func (r *runner) inScratch() error {
	dir, err := os.MkdirTemp("", scratchPrefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := r.update(func(_ *Graph, n *Node) { n.Job.Scratch = dir }); err != nil {
		return err
	}
	commit := r.node.End()
	scratch, err := r.clone(dir, commit)
	if err != nil {
		return fmt.Errorf("make its temporary checkout: %w", err)
	}
	if r.node.Job.Reword {
		if err := r.word(scratch, commit); err != nil {
			return err
		}
	}
	if len(r.Config.Tests.Commands) == 0 {
		return nil
	}
	if err := scratch.Git().Run("reset", "--quiet", "--hard", commit); err != nil {
		return err
	}
	return r.check(scratch)
}

func (r *runner) clone(dir, commit string) (git.Checkout, error) {
	// The user's hooks and signing apply to the real commit, not to this copy of it.
	err := git.In(dir).Run("-c", "protocol.file.allow=always", "clone", "--quiet", "--shared", "--no-checkout", "--template=", "-c", "core.hooksPath="+os.DevNull,
		"-c", "commit.gpgSign=false", "-c", "user.name=ccmux", "-c", "user.email=ccmux@invalid", "--", r.Here.Repo.CommonDir, ".")
	if err != nil {
		return git.Checkout{}, err
	}
	scratch, err := git.Locate(dir)
	if err != nil {
		return scratch, err
	}
	// The clone of a shallow repository shares nothing, and may lack the commit.
	if scratch.Git().Run("cat-file", "-e", commit) != nil {
		err = scratch.Git().Run("fetch", "--quiet", "--update-shallow", r.Here.Repo.CommonDir, keptRefs+commit)
	}
	if err = errors.Join(err, scratch.Git().Run("-c", "checkout.workers=0", "checkout", "--quiet", "--detach", commit)); err != nil {
		return scratch, err
	}
	for _, note := range spawn.Furnish(r.Config, scratch, worktree.SetupSource(r.Here)) {
		fmt.Fprintln(r.log, note)
	}
	return scratch, nil
}

// check runs the project's set-up and then its checks, until one fails.
func (r *runner) check(scratch git.Checkout) error {
	for _, line := range slices.Concat(r.Config.Worktree.Setup, r.Config.Tests.Commands) {
		fmt.Fprintln(r.log, "$", line)
		if err := r.run(scratch.Path, line); r.ctx.Err() != nil {
			return context.Cause(r.ctx)
		} else if err != nil {
			return r.update(func(_ *Graph, n *Node) {
				r.say(n, fmt.Sprintf("`%s` failed: %v.", line, err))
				n.Job.Trouble = TestsFailed
			})
		}
	}
	return r.update(func(_ *Graph, n *Node) { r.say(n, "The checks passed.") })
}

func (r *runner) run(dir, line string) error {
	deadline := job.Deadline(r.Config)
	ctx, cancel := context.WithTimeout(r.ctx, deadline)
	defer cancel()
	cmd := job.Command(ctx, dir, "/bin/sh", "-c", line)
	cmd.Stdout, cmd.Stderr = r.log, r.log
	if err := cmd.Start(); err != nil {
		return err
	}
	if child, alive := proc.Find(cmd.Process.Pid); alive {
		r.started(child)
	}
	err := cmd.Wait()
	fmt.Fprintln(r.log)
	if ctx.Err() != nil {
		return fmt.Errorf("it did not finish within %s", deadline)
	}
	return err
}
