package prune

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccmux/agent/session"
	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/proc"
	"ccmux/internal/store"
	"ccmux/internal/text"
	"ccmux/tmuxctl"
)

var errHeadMoved = errors.New("its HEAD has moved since it was chosen; look at it again")

// Apply is the one gate through which worktrees are removed. Give it the
// inspections that the user confirmed: it inspects each again, and takes
// nothing that they did not allow. It takes the repository's lock itself.
// progress may be nil.
func Apply(confirmed []Inspection, progress func(Progress)) []Outcome {
	defer store.RideOut()() // between removals too: one may close this process's own pane
	outcomes := make([]Outcome, len(confirmed))
	var displaced []tmuxctl.Caller
	for i, in := range confirmed {
		p := passage{confirmed: in, report: reporter{in.Worktree.Name, progress}, outcome: Outcome{Removal: in.Removal}}
		p.outcome.Err = p.pass()
		outcomes[i], displaced = p.outcome, append(displaced, p.displaced...)
	}
	for _, client := range displaced {
		_ = client.Tell(text.Line(strings.Join(Report(outcomes), " "))) // the client may have gone
	}
	return outcomes
}

// passage is one worktree's way through the gate.
type passage struct {
	confirmed Inspection
	report    reporter
	cfg       config.Config
	outcome   Outcome
	// displaced holds the clients to tell of the outcome, once this process's own pane has closed.
	displaced []tmuxctl.Caller
}

func (p *passage) pass() error {
	repo := p.confirmed.Worktree.Repo
	unlock, err := repo.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	if p.cfg, err = config.Load(repo); err != nil {
		return err
	}
	p.report.step("checking")
	in, before, err := p.recheck()
	if err != nil {
		return err
	}
	record := stored{Record: newRecord(in)}
	j := newJournal(record.Record, in)
	if err := j.save(stepRecording); err != nil {
		return fmt.Errorf("cannot make its undo record: %w", err)
	}
	if err := p.setAside(in, before, &record, &j); err != nil {
		return errors.Join(err, j.abandon())
	}
	p.outcome.Record = record.Record
	deleted, warnings := j.finish(record, p.report)
	p.outcome.BranchDeleted, p.outcome.Warnings = deleted, append(p.outcome.Warnings, warnings...)
	return nil
}

// recheck inspects afresh. Its stamp is from before the inspection, so any later write shows.
func (p *passage) recheck() (Inspection, uint64, error) {
	before, stampErr := p.stamp(p.confirmed.Worktree.Path)
	in, err := Inspect(p.cfg, p.confirmed.Removal)
	if err != nil {
		return in, 0, err
	}
	if why := in.Refusal(); why != "" {
		return in, 0, errors.New(why)
	}
	named := p.confirmed.IgnoredPaths(Lost)
	if lost := slices.DeleteFunc(in.IgnoredPaths(Lost), func(path string) bool { return slices.Contains(named, path) }); len(lost) > 0 {
		return in, 0, fmt.Errorf("ignored %s has grown too big for undo since you confirmed; look at it again", text.Some(lost, 3))
	}
	return in, before, stampErr
}

// setAside takes every step that can be taken back. Once it succeeds, the removal is decided.
func (p *passage) setAside(in Inspection, before uint64, record *stored, j *journal) (err error) {
	if len(in.stop) > 0 || len(in.Panes) > 0 {
		if err := p.evict(in); err != nil {
			return err
		}
		// An agent or an editor may write as it ends.
		if in, before, err = p.recheck(); err != nil {
			return err
		}
	}
	p.report.step("recording for undo")
	if err := record.save(in); err != nil {
		return fmt.Errorf("cannot make its undo record: %w", err)
	}
	if !in.missing {
		if err := p.stepOut(); err != nil {
			return err
		}
		if err := os.Rename(j.Path, j.Trash); err != nil {
			return err
		}
	}
	if after, err := p.stamp(j.Trash); err != nil {
		return err
	} else if after != before {
		return errors.New("something changed it while it was being recorded; try again")
	}
	j.Disposable = in.IgnoredPaths(Disposable)
	return j.save(stepDeleting)
}

// evict moves clients away, stops what may be stopped, and closes the panes.
func (p *passage) evict(in Inspection) error {
	p.report.step("closing its panes")
	var panes []string
	for _, pane := range in.Panes {
		panes = append(panes, pane.ID)
	}
	if len(panes) > 0 {
		displaced, err := tmuxctl.Vacate(panes, in.Worktree.Repo.Root())
		if err != nil {
			return err
		}
		if slices.ContainsFunc(in.Panes, func(pane ClosingPane) bool { return pane.own }) {
			p.displaced = displaced
		}
	}
	// An agent that ran this very command would, given time, take it along as it ends.
	if err := errors.Join(proc.Stop(session.StopGrace, in.stop...), proc.Stop(0, in.stopAtOnce...)); err != nil {
		return err
	}
	if len(in.agents) > 0 {
		_ = session.Forget(in.agents...) // at worst, resurrect finds that their directory has gone
	}
	if err := tmuxctl.ClosePanes(panes); err != nil {
		return err
	}
	// A shell that has lost its terminal looks like a script until it has ended. The recheck names one that stays.
	proc.EndWithin(session.StopGrace, in.hungUp...)
	return nil
}

// stepOut keeps this process from being left in a deleted directory, where it could start no other.
func (p *passage) stepOut() error {
	wt := p.confirmed.Worktree
	if cwd, err := git.Resolve("."); err != nil || !text.Within(cwd, wt.Path) {
		return nil
	}
	return os.Chdir(wt.Repo.Root())
}

// stamp changes when anything but a disposable folder is written to in the
// tree at top, and when the worktree is staged to, committed to or locked.
func (p *passage) stamp(top string) (uint64, error) {
	sum := fnv.New64a()
	add := func(name string, info fs.FileInfo) error {
		if !info.IsDir() {
			fmt.Fprintln(sum, name, info.Mode(), info.Size(), info.ModTime().UnixNano())
		}
		return nil
	}
	for _, name := range []string{"HEAD", "logs/HEAD", "index", "locked"} {
		if info, err := os.Lstat(filepath.Join(p.confirmed.Worktree.GitDir, name)); err == nil {
			_ = add(name, info)
		}
	}
	err := walkExcept(top, ".", p.confirmed.IgnoredPaths(Disposable), add)
	return sum.Sum64(), err
}

// reporter passes on the progress of one worktree.
type reporter struct {
	name string
	to   func(Progress)
}

func (r reporter) step(step string) { r.count(step, 0, 0) }

func (r reporter) count(step string, files, total int) {
	if r.to != nil {
		r.to(Progress{Name: r.name, Step: step, Files: files, Total: total})
	}
}
