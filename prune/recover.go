package prune

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"ccmux/internal/git"
	"ccmux/internal/proc"
	"ccmux/internal/text"
	"ccmux/worktree"
)

// Recover settles whatever a killed ccmux left half done in a repository, and
// drops expired records. It returns what the user must be told. With nothing to
// do it runs no process; with something it may take as long as a removal, so a
// view calls it off its own loop. progress may be nil.
func Recover(repo git.Repo, progress func(Progress)) []string {
	return whenUnsettled(repo, func(all, pending []slot) (notices []string) {
		notices = settleMove(repo)
		for _, s := range pending {
			notices = append(notices, settle(s, progress)...)
		}
		for _, s := range all {
			if s.expired() && absent(s.journalFile().Path) {
				if err := s.drop(); err != nil {
					notices = append(notices, fmt.Sprintf("Cannot delete the expired record %s: %v", text.Tilde(s.path()), err))
				}
			}
		}
		return notices
	})
}

// Interrupted is Recover for a dry run: it reports, and changes nothing.
func Interrupted(repo git.Repo) []string {
	return whenUnsettled(repo, func(_, pending []slot) (notices []string) {
		if worktree.MoveUnfinished(repo) {
			notices = append(notices, "A move of changes was interrupted; `ccmux worktree list` settles it.")
		}
		for _, s := range pending {
			if j, err := s.loadJournal(); err == nil {
				notices = append(notices, fmt.Sprintf("A change to %s was interrupted; `ccmux worktree list` settles it.", j.Name))
			}
		}
		return notices
	})
}

// whenUnsettled calls act under the repository's lock. If another process holds that, the change is still alive.
func whenUnsettled(repo git.Repo, act func(all, pending []slot) []string) []string {
	if repo.CommonDir == "" {
		return nil
	}
	if all, pending, _ := slots(repo); len(pending) == 0 && !slices.ContainsFunc(all, slot.expired) && !worktree.MoveUnfinished(repo) {
		return nil
	}
	unlock, err := repo.TryLock()
	if err != nil {
		return []string{"Cannot look for an interrupted removal or move: " + err.Error()}
	} else if unlock == nil {
		return nil
	}
	defer unlock()
	all, pending, _ := slots(repo) // again, since a change may have ended meanwhile
	return act(all, pending)
}

func settleMove(repo git.Repo) (notices []string) {
	report, err := worktree.RecoverMove(repo)
	if report != "" {
		notices = strings.Split(report, "\n")
	}
	if err != nil {
		notices = append(notices, "An interrupted move of changes cannot be settled yet: "+err.Error())
	}
	return notices
}

// settle ends one interrupted change. The caller holds the lock.
func settle(s slot, progress func(Progress)) []string {
	j, err := s.loadJournal()
	if err != nil {
		return []string{"A removal was interrupted, and cannot be settled: " + err.Error()}
	}
	record, err := s.load()
	// With the tree gone from both its places, a whole record is all that there is.
	if j.Step == stepRecording && (record.ID == "" || !absent(j.Path) || !absent(j.Trash)) {
		if err := j.abandon(); err != nil {
			return []string{fmt.Sprintf("The removal of %s was interrupted: %v", j.Name, err)}
		}
		return []string{fmt.Sprintf("The removal of %s was interrupted before it deleted anything; the worktree is as it was.", j.Name)}
	}
	var notices []string
	switch {
	case err != nil:
	case j.Step != stepRestoring:
		notices, err = j.resume(record, reporter{j.Name, progress})
	case record.ID == "": // a restore that had only its record left to clear
		err = errors.Join(s.drop(), j.close())
	default:
		notices, err = []string{fmt.Sprintf("The restore of %s was interrupted, so %s may be incomplete. %s", j.Name, text.Tilde(j.Path), wholeCopy(record.Record))}, j.close()
	}
	if err != nil {
		notices = append(notices, fmt.Sprintf("A change to %s was interrupted: %v", j.Name, err))
	}
	return notices
}

func wholeCopy(r Record) string {
	return fmt.Sprintf("For a whole copy, run `%s --as %s`.", r.Command(), text.Quote(r.Name+"-"+r.ID))
}

// resume finishes a removal, unless someone has since taken the worktree back.
func (j *journal) resume(record stored, report reporter) ([]string, error) {
	if back, err := git.Locate(j.Path); err == nil && back.Path == j.Path && back.GitDir == j.GitDir {
		return []string{fmt.Sprintf("The removal of %s was interrupted, and it is back in place, perhaps with files missing. %s", j.Name, wholeCopy(record.Record))}, j.close()
	}
	if !absent(j.Trash) && (record.ID == "" || j.trashInUse()) {
		return nil, fmt.Errorf("%s has been used since, so it stays; delete it, or take it back with `%s && %s`",
			text.Tilde(j.Trash), text.Quote("mv", j.Trash, j.Path), text.Quote("git", "worktree", "repair", j.Path))
	}
	_, warnings := j.finish(record, report)
	return withWarnings(fmt.Sprintf("Finished the interrupted removal of %s. To undo: %s", j.Name, record.Command()), warnings), nil
}

// trashInUse reports whether the trash holds a process, or a file written since the journal was.
func (j *journal) trashInUse() bool {
	decided, err := os.Stat(j.slot.journalFile().Path)
	if err != nil {
		return true
	}
	if inside, err := proc.Under(j.Trash); err != nil || len(inside) > 0 {
		return true
	}
	var newer bool
	_ = walkExcept(j.Trash, ".", j.Disposable, func(name string, info fs.FileInfo) error { // what cannot be read cannot be deleted
		newer = newer || name != ".git" && !info.IsDir() && info.ModTime().After(decided.ModTime())
		return nil
	})
	return newer
}
