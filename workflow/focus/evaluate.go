package focus

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"ccmux/agent/job"
	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/store"
	"ccmux/internal/text"
)

// Evaluator runs the Verify commands, and has a fresh agent that can only read judge the work.
type Evaluator struct {
	Config config.Config
	// Task, if set, is the number of the one task to judge. Its PASS does not count for the plan.
	Task string
	// Timeout bounds each Verify command.
	Timeout time.Duration
	// Progress is told of each step.
	Progress func(string)
}

// Evaluate records its verdict. An agent that gives no reply is an error, and records nothing.
func (e Evaluator) Evaluate(ctx context.Context, c git.Checkout) (Evaluation, error) {
	plan, err := Check(c)
	if err != nil {
		return Evaluation{}, err
	}
	b := brief{plan: plan, tasks: plan.Tasks, requirements: plan.Requirements, mark: rand.Text()[:8]}
	if e.Task != "" {
		if b.tasks, err = plan.Pick(e.Task); err != nil {
			return Evaluation{}, err
		}
		b.requirements, b.partial = []Requirement{b.tasks[0].requirement()}, true
	}
	if err := job.Check(e.Config); err != nil {
		return Evaluation{}, fmt.Errorf("the evaluator cannot run: %w", err)
	}
	unlock, err := store.TryLock(statePath(c, "evaluating"))
	if unlock == nil {
		return Evaluation{}, errors.Join(err, errors.New("an evaluation is already running here; wait for its verdict"))
	}
	defer unlock()
	if err := e.gather(ctx, c, &b); err != nil {
		return Evaluation{}, err
	}
	e.Progress("A fresh agent is judging " + text.Count(len(b.requirements), "requirement") + "…")
	reply, err := job.Run(ctx, e.Config, job.Job{Dir: c.Path, Main: c.Repo.Main, Prompt: b.prompt(), Impartial: true, Tools: []string{"Read", "Grep", "Glob"}})
	failed := Failed(b.runs)
	if err != nil && len(failed) == 0 {
		return Evaluation{}, fmt.Errorf("the evaluator gave no verdict: %w", err)
	}
	result := b.judge(reply.Text)
	if err != nil {
		result.Verdict, result.Overruled = Changes, fmt.Sprintf("%s, and the evaluator gave no verdict: %v", verifyFailed(failed), err)
	}
	if result.Verdict == Pass {
		if unchanged, err := b.unchanged(c); err != nil {
			return Evaluation{}, err
		} else if !unchanged {
			result.Verdict, result.Overruled = Stale, "the evaluator said PASS, but the files or the plan changed while it read them; evaluate again"
		}
	}
	result.At, result.Tree, result.Plan = time.Now(), b.tree, plan.digest()
	return result, keep(c, b, result, reply.Text)
}

// unchanged reports whether the files and the plan are still those of the brief.
func (b brief) unchanged(c git.Checkout) (bool, error) {
	plan, err := ReadPlan(c)
	if err != nil {
		return false, err
	}
	tree, err := currentTree(c)
	return tree == b.tree && plan.digest() == b.plan.digest(), err
}

// gather runs the commands and takes the diff, and makes sure that both saw the same files.
func (e Evaluator) gather(ctx context.Context, c git.Checkout, b *brief) error {
	r, err := recordOf(c, b.plan)
	if err != nil {
		return err
	}
	if !b.partial && r.Last.Plan == b.plan.digest() {
		b.previous = r.Last.Findings
	}
	s, err := newStage(c)
	if err != nil {
		return err
	}
	defer s.remove()
	before, err := s.tree("--update")
	if err != nil {
		return err
	}
	unseen, err := unseenEdits(c)
	if err != nil {
		return err
	}
	if b.runs, err = Verify(ctx, c, b.tasks, e.Timeout, func(run Run) { e.Progress(run.String()) }); err != nil {
		return err
	}
	after, err := s.tree("--update")
	if err != nil {
		return err
	}
	if after != before {
		names, err := s.git.Lines("diff-tree", "-r", "--name-only", before, after)
		return errors.Join(err, fmt.Errorf("%s changed while the Verify commands ran, so they prove nothing; evaluate again once the files are at rest", text.Some(names, 3)))
	}
	tree, err := s.tree("--all")
	if err != nil {
		return err
	}
	if b.base, err = baseOf(c, b.plan, r); err != nil {
		return err
	}
	b.tree = tree + unseen
	b.diff, err = s.diff(b.base, tree)
	return err
}

// keep stores a verdict, and adds it to the log with the evaluator's own words.
func keep(c git.Checkout, b brief, result Evaluation, reply string) error {
	subject := "the plan"
	if b.partial {
		subject = b.tasks[0].ID()
	}
	err := recordFile(c).Update(func(r *record) error {
		// One task's failure takes back the plan's PASS; its success gives none.
		if !b.partial || result.Verdict != Pass && r.Last.Verdict == Pass {
			r.Last = result
		}
		return nil
	})
	if err != nil {
		return err
	}
	quoted := "> " + strings.ReplaceAll(strings.TrimSpace(text.Clip(reply, 64<<10)), "\n", "\n> ")
	_, err = appendTo(c, LogFile, fmt.Sprintf("## Evaluation of %s, %s: %s\n\n%s\n\n%s", subject, timestamp(result.At), result.Verdict, quoted, result.Overruled))
	return err
}
