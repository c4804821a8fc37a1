package worktree

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"

	"ccmux/internal/git"
	"ccmux/internal/store"
	"ccmux/internal/text"
)

// moveJournal exists from before a move makes anything until it has ended.
// The repository's lock allows one move at a time.
type moveJournal struct {
	From      git.Checkout `json:"from"`
	Untracked Untracked    `json:"untracked"`
	Backup    string       `json:"backup"`

	Name   string `json:"name"`
	Branch string `json:"branch"`
	To     string `json:"to"`
	Base   string `json:"base"`
	// Index is the tree that is staged in the new worktree.
	Index     string `json:"index"`
	SplitLost bool   `json:"splitLost,omitempty"`
	// Copied is a digest of the files in the new worktree, once all are there. Until then the source is untouched.
	Copied string `json:"copied,omitempty"`
}

func moveJournalFile(repo git.Repo) store.File[*moveJournal] {
	return store.File[*moveJournal]{Path: repo.StatePath("move.json"), Version: 1}
}

func (j *moveJournal) save() error { return moveJournalFile(j.From.Repo).Save(j) }

func (j *moveJournal) remove() error { return os.Remove(moveJournalFile(j.From.Repo).Path) }

func (j *moveJournal) dropBackup() error { return j.From.Repo.Git().Run("update-ref", "-d", backupRef) }

// end drops the backup, and the journal even if that fails.
func (j *moveJournal) end() error {
	return errors.Join(j.dropBackup(), j.remove())
}

// park ends the move with its backup in the stash list, and says how to use it.
// If that fails the journal stays, so the next command tries again.
func (j *moveJournal) park() (string, error) {
	err := j.From.Repo.Git().AsCcmux().Run("stash", "store", "-m", "ccmux: changes for "+j.Name, j.Backup)
	where := backupRef
	if err == nil {
		where, err = "the stash", j.end()
	}
	return fmt.Sprintf("A copy is in %s; a clean checkout gets it back with `git stash apply --index %s`", where, j.Backup), err
}

// finish ends a move that succeeded, and gives what the user must be told.
func (j *moveJournal) finish() (notes []string) {
	var err error
	if j.SplitLost {
		var parked string
		parked, err = j.park()
		notes = append(notes, fmt.Sprintf("What was staged conflicts with the base, so everything arrived unstaged; run `git add` again in %s. %s", j.Name, parked))
	} else {
		err = j.end()
	}
	if err != nil {
		notes = append(notes, fmt.Sprintf("The move is complete, but its backup %s could not be dropped (%v); drop it with `git update-ref -d %s`", j.Backup, err, backupRef))
	}
	return notes
}

// stuck ends a move whose source could not be cleared.
func (j *moveJournal) stuck(cause error) error {
	parked, err := j.park()
	return errors.Join(fmt.Errorf("the changes are in the worktree %s (%s), but %s may still have some of them: %w\n%s",
		j.Name, text.Tilde(j.To), text.Tilde(j.From.Path), cause, parked), err)
}

// digestOf sums up what a checkout has at the paths that a snapshot changes.
func digestOf(top string, s Snapshot) string {
	sum, there := sha256.New(), diskAt(top)
	for _, m := range s.changes() {
		now, err := there.read(m, s.Head)
		fmt.Fprintln(sum, now.kind, now.blob, err)
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}
