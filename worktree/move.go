package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"ccmux/internal/git"
	"ccmux/internal/text"
)

// Untracked says what a move does with untracked files. The zero value moves them.
type Untracked string

const (
	UntrackedMove  Untracked = "move"
	UntrackedCopy  Untracked = "copy"
	UntrackedLeave Untracked = "leave"
)

// Moved is a move that succeeded.
type Moved struct {
	// Summary says what went where, in one line.
	Summary string
	// Notes need the user's attention, so a screen holds them until a key is pressed.
	Notes []string
}

// HeldError is a failure that left something for the user to see to, so a screen
// holds it until a key is pressed. Any other error from Move changed nothing.
type HeldError struct{ Err error }

func (e HeldError) Error() string { return e.Err.Error() }
func (e HeldError) Unwrap() error { return e.Err }

// IsHeld reports whether err is or wraps a HeldError.
func IsHeld(err error) bool { return errors.As(err, &HeldError{}) }

// backupRef keeps the work reachable during a move. The stash list would not
// do: every worktree shares it, and an entry can be dropped only by position.
const backupRef = "refs/ccmux/move"

// ForMove is the Spec as a move takes it: a fresh worktree, by default on the commit that the changes were made on.
func (spec Spec) ForMove() Spec {
	spec.Fresh, spec.Base = true, cmp.Or(spec.Base, "HEAD")
	return spec
}

// MoveOptions says how Move goes about it.
type MoveOptions struct {
	Untracked Untracked
	// Permit, if given, runs while the changes are read. Its error refuses the move.
	Permit func() error
	// Furnish, if given, is called once the copy is whole.
	Furnish func(Created)
}

// A move is one run of Move.
type move struct {
	options MoveOptions
	spec    Spec
	choice  Choice
	source  *draft
	journal moveJournal
	// carry is nil unless the base is another commit than the source's.
	carry *carry
}

// Move makes a new worktree and moves the uncommitted work of spec.From into
// it. The source is not touched until the copy is whole. The caller holds the repository's lock.
func Move(spec Spec, options MoveOptions) (Created, Moved, error) {
	if report, err := RecoverMove(spec.From.Repo); err != nil || report != "" {
		return Created{}, Moved{}, HeldError{cmp.Or(err, errors.New(report+"\nNo new move was started."))}
	}
	spec = spec.ForMove()
	m := &move{options: options, spec: spec, journal: moveJournal{From: spec.From, Untracked: cmp.Or(options.Untracked, UntrackedMove)}}
	if err := m.prepare(); err != nil {
		return Created{}, Moved{}, err
	}
	if err := m.backUp(); err != nil {
		return Created{}, Moved{}, err
	}
	created, err := createChosen(spec, m.choice)
	if err == nil {
		err = m.copyInto(created)
	}
	if err != nil {
		return Created{}, Moved{}, m.abandon(created, err)
	}
	moved, err := m.finish()
	return created, moved, err
}

// prepare makes every refusal that can be made before anything changes.
func (m *move) prepare() error {
	from := m.spec.From
	if err := checkMovable(from); err != nil {
		return err
	}
	var reading sync.WaitGroup
	var permitErr, nameErr, err error
	if m.options.Permit != nil {
		reading.Go(func() { permitErr = m.options.Permit() })
	}
	reading.Go(func() { m.choice, nameErr = Choose(m.spec) })
	m.source, err = draftSnapshot(from, SnapshotOptions{
		TrackedOnly: m.journal.Untracked == UntrackedLeave,
		Except:      func(path string) bool { return IsSetupLink(from, path) },
	})
	reading.Wait()
	if err := cmp.Or(permitErr, err, nameErr); err != nil {
		return err
	}
	if _, err := vetChoice(from.Repo, m.choice); err != nil {
		return err
	}
	if err := m.source.checkMovable(m.journal.Untracked); err != nil || m.choice.Commit == m.source.Head {
		return err
	}
	m.carry, err = m.source.carryOnto(m.choice)
	return err
}

// backUp reads the source's shape meanwhile. The backup can do without, since a move leaves that as it is.
func (m *move) backUp() error {
	shape := m.source.newShape()
	var walking errgroup.Group
	walking.Go(func() error { return shape.walk("") })
	if err := m.record(); err != nil {
		return err
	}
	if err := walking.Wait(); err != nil {
		return errors.Join(fmt.Errorf("nothing was moved: %w", err), m.journal.end())
	}
	m.source.marks = append(m.source.marks, shape.marks...)
	return nil
}

func (m *move) record() error {
	backup, err := m.source.record(backupRef, "ccmux: changes for "+m.choice.Name)
	if err != nil {
		return err
	}
	j := &m.journal
	j.Name, j.Branch, j.To, j.Base = m.choice.Name, m.choice.Branch, m.choice.Path, m.choice.Commit
	j.Backup, j.Index = backup.Commit, backup.index
	if m.carry != nil {
		j.Index, j.SplitLost = m.carry.index, m.carry.splitLost
	}
	if err := j.save(); err != nil {
		return errors.Join(fmt.Errorf("nothing was moved: %w", err), j.dropBackup())
	}
	return nil
}

func (m *move) copyInto(created Created) error {
	if err := m.lay(created.Checkout); err != nil {
		return err
	}
	if m.options.Furnish != nil {
		m.options.Furnish(created)
	}
	m.journal.Copied = digestOf(created.Path, m.source.Snapshot)
	if err := m.journal.save(); err != nil {
		return err
	}
	return m.source.checkUnchanged()
}

func (m *move) lay(dest git.Checkout) (err error) {
	arriving := m.source.Snapshot
	if m.carry != nil {
		if arriving, err = m.carry.lay(arriving, dest); err != nil {
			return err
		}
	}
	if err := arriving.Lay(dest); err != nil {
		return err
	}
	there := diskAt(dest.Path)
	for _, laid := range arriving.marked(markFile, markLink) {
		// Some file systems keep no permissions, which is no reason to stop.
		if now, err := there.read(laid, laid.blob); err != nil || now.blob != laid.blob {
			return errors.Join(fmt.Errorf("%s did not arrive as it was", laid.path), err)
		}
	}
	return m.source.Flush(dest)
}

// abandon ends a move that has not touched its source.
func (m *move) abandon(created Created, cause error) error {
	rollback := created.Rollback()
	parked, err := m.journal.park()
	return HeldError{errors.Join(
		fmt.Errorf("nothing was moved: %w", cause), rollback, err,
		fmt.Errorf("%s still has your changes. %s", text.Tilde(m.spec.From.Path), parked))}
}

func (m *move) finish() (Moved, error) {
	newer, err := m.source.clearFrom(m.spec.From, m.journal.Untracked)
	if err != nil {
		return Moved{}, HeldError{m.journal.stuck(err)}
	}
	moved := Moved{Summary: m.summary(), Notes: m.source.leftBehind(newer)}
	moved.Notes = append(moved.Notes, m.journal.finish()...)
	return moved, nil
}

func (m *move) summary() string {
	var tracked, untracked int
	for _, change := range m.source.changes() {
		if change.inHead || change.inIndex {
			tracked++
		} else {
			untracked++
		}
	}
	changed, others := text.Count(tracked, "changed file"), text.Count(untracked, "untracked file")
	switch mode, name := m.journal.Untracked, m.choice.Name; {
	case mode == UntrackedLeave && len(m.source.left) > 0:
		return fmt.Sprintf("Moved %s to %s, and left %s", changed, name, text.Count(len(m.source.left), "untracked file"))
	case untracked == 0:
		return fmt.Sprintf("Moved %s to %s", changed, name)
	case mode == UntrackedCopy && tracked == 0:
		return fmt.Sprintf("Copied %s to %s", others, name)
	case mode == UntrackedCopy:
		return fmt.Sprintf("Moved %s and copied %s to %s", changed, others, name)
	case tracked == 0:
		return fmt.Sprintf("Moved %s to %s", others, name)
	default:
		return fmt.Sprintf("Moved %s and %s to %s", changed, others, name)
	}
}
