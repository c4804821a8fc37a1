package worktree

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccmux/internal/git"
	"ccmux/internal/proc"
	"ccmux/internal/store"
	"ccmux/internal/text"
)

// MoveUnfinished reports, for the cost of one stat, whether a move is running or was interrupted.
func MoveUnfinished(repo git.Repo) bool { return store.Exists(moveJournalFile(repo).Path) }

// RecoverMove finishes or undoes a move that was interrupted, and reports what
// it did. Where work has gone on since, it changes no checkout and reports where
// everything is. The report is empty if there was no such move. The caller holds
// the repository's lock.
func RecoverMove(repo git.Repo) (report string, err error) {
	j, err := moveJournalFile(repo).Load()
	if err != nil || j == nil {
		return "", err
	}
	j.From.Repo = repo // it may have been renamed since
	if kept, err := repo.Git().Ask("rev-parse", "--quiet", "--verify", backupRef); err != nil {
		return "", err
	} else if !kept { // only the journal's own removal was left to do
		return "", j.remove()
	}
	backup, err := LoadSnapshot(repo, j.Backup)
	if err != nil {
		return "", err
	}
	interrupted := fmt.Sprintf("The move of changes from %s to %s was interrupted", text.Tilde(j.From.Path), j.Name)
	if j.Copied == "" {
		report, err = j.undo(backup)
		return interrupted + report, err
	}
	if err = j.checkResumable(backup); err == nil {
		_, err = backup.clearFrom(j.From, j.Untracked)
	}
	if err != nil {
		parked, parkErr := j.park()
		return fmt.Sprintf("%s after they were copied, and was not finished: %v. Look in both checkouts. %s", interrupted, err, parked), parkErr
	}
	return strings.Join(append([]string{interrupted + ", and is now finished: they are in " + text.Tilde(j.To)}, j.finish()...), "\n"), nil
}

// undo takes away the half-made worktree of a move that never touched its source.
func (j *moveJournal) undo(backup Snapshot) (string, error) {
	err := j.checkUnused()
	if err == nil {
		made := Worktree{Checkout: git.Checkout{Repo: j.From.Repo, Path: j.To}, Branch: j.Branch}
		err = Created{Worktree: made, Choice: Choice{NewBranch: true, Commit: j.Base}, madeFrom: j.To}.Rollback()
	}
	report := " before it took anything away; you can run it again."
	if err != nil {
		report = fmt.Sprintf(" before it took anything away. The worktree was kept, since %v; `git worktree remove --force %s` removes it.", err, text.Quote(j.To))
	}
	if source := diskAt(j.From.Path); !slices.ContainsFunc(backup.marked(markFile, markLink), func(m mark) bool { return !source.matches(m) }) {
		return report, j.end()
	}
	parked, err := j.park()
	return report + " " + parked, err
}

// checkUnused proves that the new worktree holds nothing that is not elsewhere too.
func (j *moveJournal) checkUnused() error {
	dest, err := git.Locate(j.To)
	if err != nil || dest.Path != j.To {
		return nil
	}
	if running, err := proc.Under(j.To); err != nil || len(running) > 0 {
		return cmp.Or(err, errors.New("a program is running in it"))
	}
	found, err := listChanges(dest.Git())
	if err != nil {
		return err
	}
	if found.head != j.Base || dest.Branch() != j.Branch || len(found.nested)+len(found.unmerged) > 0 {
		return errors.New("it has been worked in")
	}
	if at := slices.IndexFunc(found.ignored, diskAt(j.To).isDir); at >= 0 {
		return fmt.Errorf("it holds the ignored folder %s", found.ignored[at])
	}
	paths := slices.Concat(found.untracked, found.ignored)
	for _, change := range found.tracked {
		paths = append(paths, change.path)
	}
	for _, path := range paths {
		if !j.isOnlyACopy(dest, path) {
			return fmt.Errorf("%s differs there", path)
		}
	}
	if slices.ContainsFunc(found.tracked, func(c trackedChange) bool { return c.staged != '.' && c.staged != 'D' }) {
		return j.checkIndex(dest)
	}
	return nil
}

func (j *moveJournal) isOnlyACopy(dest git.Checkout, path string) bool {
	m, err := diskAt(dest.Path).read(mark{path: path}, j.Base)
	return err == nil && (m.kind == markGone || IsSetupLink(dest, path) ||
		diskAt(j.From.Path).matches(m) || diskAt(SetupSource(j.From).Path).matches(m) ||
		m.kind == markFile && isStartOf(filepath.Join(dest.Path, path), filepath.Join(j.From.Path, path)))
}

// isStartOf reports whether a file is what a copy of another would be if it were cut short.
func isStartOf(part, whole string) bool {
	partInfo, partErr := os.Stat(part)
	wholeInfo, wholeErr := os.Stat(whole)
	if partErr != nil || wholeErr != nil || !wholeInfo.Mode().IsRegular() {
		return false
	}
	start := func(path string) string {
		file, err := os.Open(path)
		if err != nil {
			return err.Error()
		}
		defer file.Close()
		id, err := blobID("", partInfo.Size(), io.LimitReader(file, partInfo.Size()))
		return fmt.Sprint(id, err)
	}
	return start(part) == start(whole)
}

func (j *moveJournal) checkIndex(dest git.Checkout) error {
	same, err := dest.Git().Ask("diff-index", "--cached", "--quiet", "--ita-invisible-in-index", j.Index)
	if err == nil && !same {
		return fmt.Errorf("what is staged in %s has changed", j.Name)
	}
	return err
}

// checkResumable proves that the copy is still whole, and that no work has gone on in the moved files.
func (j *moveJournal) checkResumable(backup Snapshot) error {
	dest, err := git.Locate(j.To)
	if err != nil || dest.Path != j.To || digestOf(j.To, backup) != j.Copied {
		return fmt.Errorf("%s has changed since", j.Name)
	}
	if err := cmp.Or(j.checkIndex(dest), checkMovable(j.From), backup.checkHead(j.From)); err != nil {
		return err
	}
	found, err := listChanges(j.From.Git())
	dirty := pathSet(found.untracked)
	for _, change := range found.tracked {
		dirty[change.path] = true
	}
	source := diskAt(j.From.Path)
	for _, m := range backup.changes() {
		if now, _ := source.describe(m); dirty[m.path] && now.kind != markGone && !source.matches(m) {
			return fmt.Errorf("%s has been edited since", m.path)
		}
	}
	return err
}
