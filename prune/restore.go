package prune

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ccmux/internal/git"
	"ccmux/internal/store"
	"ccmux/internal/text"
	"ccmux/worktree"
)

// submoduleDeadline bounds the cloning of a restored worktree's submodules.
const submoduleDeadline = 2 * time.Minute

// Restored is a worktree that has come back. Its Path and Branch are where it now is.
type Restored struct {
	Record
	// Warnings names what did not come back with it.
	Warnings []string `json:"warnings,omitempty"`
}

func (r Restored) String() string {
	return fmt.Sprintf("Restored %s to %s%s", text.Line(r.Name), text.Line(text.Tilde(r.Path)), aside(r.Holds()))
}

// Lines is the result and, indented, its warnings.
func (r Restored) Lines() []string { return withWarnings(r.String(), r.Warnings) }

// Restore brings a worktree back as it was, and uses up its record. It refuses
// if its path or branch now holds anything else. Given a name, it makes a copy
// beside that path, on a new branch, and leaves the record. It takes the
// repository's lock itself. progress may be nil.
func Restore(record Record, as string, progress func(Progress)) (Restored, error) {
	unlock, err := record.Repo.Lock()
	if err != nil {
		return Restored{}, err
	}
	defer unlock()
	r := restoration{from: record.slot(), report: reporter{record.Name, progress}}
	if _, err := r.from.loadJournal(); err != nil { // the restore's own would replace it
		return Restored{}, err
	} else if !absent(r.from.journalFile().Path) {
		r.warnings = settle(r.from, progress)
	}
	if r.stored, err = r.from.load(); err != nil {
		return Restored{}, err
	} else if r.ID == "" {
		return Restored{}, fmt.Errorf("the record of %s has gone; it was restored already, or has expired", record.Name)
	}
	if as != "" {
		if err := worktree.CheckName(as); err != nil {
			return Restored{}, err
		}
		parent := strings.TrimSuffix(r.Path, r.Name)
		r.Name, r.Branch, r.Path, r.BranchConfig, r.Notes = as, as, filepath.Join(parent, as), nil, nil
	}
	if err := r.checkPlace(); err != nil {
		return Restored{}, fmt.Errorf("%w; `%s --as NAME` brings back a copy under another name", err, record.Command())
	}
	if err := r.run(as == ""); err != nil {
		return Restored{}, fmt.Errorf("restore %s (its record is kept): %w", record.Name, err)
	}
	return Restored{r.Record, r.warnings}, nil
}

// restoration is one record on its way back.
type restoration struct {
	stored
	from      slot
	report    reporter
	newBranch bool
	checkout  git.Checkout
	warnings  []string
}

func (r *restoration) checkPlace() error {
	if files, err := os.ReadDir(r.Path); !absent(r.Path) && (err != nil || len(files) > 0) {
		return fmt.Errorf("%s exists", text.Tilde(r.Path))
	}
	all, err := worktree.List(r.Repo)
	if err != nil {
		return err
	}
	for _, wt := range all {
		if wt.Path == r.Path {
			return fmt.Errorf("git lists another worktree at %s", text.Tilde(r.Path))
		} else if r.Branch != "" && wt.Branch == r.Branch {
			return fmt.Errorf("the branch %s is checked out in %s", r.Branch, text.Tilde(wt.Path))
		}
	}
	if r.Branch == "" {
		return nil
	}
	tip, err := r.Repo.BranchTip(r.Branch)
	if r.newBranch = tip == ""; !r.newBranch && tip != r.Head {
		return fmt.Errorf("the branch %s is now on another commit", r.Branch)
	}
	return err
}

func (r *restoration) run(useUp bool) error {
	snapshot, err := worktree.LoadSnapshot(r.Repo, r.Snapshot)
	if err != nil {
		return err
	}
	j := journal{slot: r.from, Repo: r.Repo, Name: r.Name, Path: r.Path}
	if err := j.save(stepRestoring); err != nil {
		return err
	}
	r.report.step("restoring")
	if err := r.rebuild(snapshot); err != nil {
		return errors.Join(err, r.rollBack(), j.close())
	}
	for _, note := range r.Notes {
		if !absent(note.Path) {
			r.warnings = append(r.warnings, text.Tilde(note.Path)+" is newer than the record's, and stays")
		} else if err := store.WriteFile(note.Path, note.Data); err != nil {
			r.warnings, useUp = append(r.warnings, err.Error()), false
		}
	}
	if len(r.NotKept) > 0 {
		r.warnings = append(r.warnings, "not in the record: "+text.Some(r.NotKept, 5))
	}
	if useUp {
		err = r.from.drop()
	}
	if err = cmp.Or(err, j.close()); err != nil {
		r.warnings = append(r.warnings, "clearing its record: "+err.Error())
	}
	return nil
}

func (r *restoration) rebuild(snapshot worktree.Snapshot) error {
	if err := r.addEmptyWorktree(); err != nil {
		return err
	}
	// A new worktree inherits these from the one that git ran in.
	for _, name := range []string{"config.worktree", "info/sparse-checkout"} {
		if err := store.UnlessMissing(os.Remove(filepath.Join(r.checkout.GitDir, name))); err != nil {
			return err
		}
	}
	if err := copyEntries(r.from.path(gitDirPart), r.checkout.GitDir, "."); err != nil {
		return err
	}
	if err := r.checkout.Git().Run("-c", "checkout.workers=0", "read-tree", "-u", "--reset", "HEAD"); err != nil {
		return err
	}
	if err := snapshot.Lay(r.checkout); err != nil {
		return err
	}
	if err := r.layFiltered(); err != nil {
		return err
	}
	r.cloneSubmodules()
	if err := copyEntries(r.from.path(ignoredPart), r.Path, "."); err != nil {
		return err
	}
	if err := createRefs(r.checkout.Git(), r.OwnRefs); err != nil {
		return err
	}
	// The record is about to go.
	return cmp.Or(r.refurnishBranch(), snapshot.Flush(r.checkout), flushCopies(r.from.path(ignoredPart), r.Path),
		flushCopies(r.from.path(filteredPart), r.Path), flushCopies(r.from.path(gitDirPart, "modules"), filepath.Join(r.checkout.GitDir, "modules")))
}

// layFiltered also has git read the files again, or it would call them modified for their size alone.
func (r *restoration) layFiltered() error {
	var names strings.Builder
	from := r.from.path(filteredPart)
	err := walk(from, ".", func(name string, entry fs.DirEntry) error {
		if !entry.IsDir() {
			names.WriteString(name + "\x00")
		}
		return nil
	})
	if err != nil || names.Len() == 0 {
		return err
	}
	if err := copyEntries(from, r.Path, "."); err != nil {
		return err
	}
	return r.checkout.Git().Input(names.String()).Run("update-index", "-z", "--stdin")
}

// addEmptyWorktree checks nothing out, so no hook runs and makes files that were not there.
func (r *restoration) addEmptyWorktree() (err error) {
	args := []string{"worktree", "add", "--quiet", "--no-checkout"}
	switch {
	case r.Branch == "":
		args = append(args, "--detach", r.Path, r.Head)
	case r.newBranch:
		args = append(args, "--no-track", "-b", r.Branch, r.Path, r.Head)
	default:
		args = append(args, r.Path, r.Branch)
	}
	if err := r.Repo.Git().Run(args...); err != nil {
		return err
	}
	r.checkout, err = git.Locate(r.Path)
	return err
}

// cloneSubmodules brings back those that were checked out, outer ones first. Git uses a repository that the record has put back.
func (r *restoration) cloneSubmodules() {
	for _, name := range r.Submodules {
		r.report.step("cloning " + text.Line(name))
		path := filepath.Join(r.Path, name)
		err := git.In(filepath.Dir(path)).Deadline(submoduleDeadline).
			Run("--literal-pathspecs", "submodule", "update", "--init", "--checkout", "--", filepath.Base(path))
		if err != nil {
			r.warnings = append(r.warnings, fmt.Sprintf("the submodule %s is not checked out (%v); run `git submodule update --init`", name, err))
		}
	}
}

// refurnishBranch gives a remade branch its reflog and its settings.
func (r *restoration) refurnishBranch() error {
	if !r.newBranch {
		return nil
	}
	if err := copyEntries(r.from.path(commonPart), r.Repo.CommonDir, r.branchReflog()...); err != nil {
		return err
	}
	if newer, err := branchConfig(r.Repo, r.Branch); err != nil || len(newer) > 0 {
		return err
	}
	for _, entry := range r.BranchConfig {
		key, value, _ := strings.Cut(entry, "\n")
		if err := r.Repo.Git().Run("config", "--local", "--add", "--", key, value); err != nil {
			return err
		}
	}
	return nil
}

// rollBack takes away what this restoration made, all of which the record still holds.
func (r *restoration) rollBack() error {
	if r.checkout.Path == r.Path {
		if err := errors.Join(discard(r.Path), discard(r.checkout.GitDir)); err != nil {
			return err
		}
	}
	if !r.newBranch {
		return nil
	}
	others, trunk, err := worktree.ListWithDefault(r.Repo)
	if err == nil {
		_, err = deleteBranch(r.Record, others, trunk)
	}
	return err
}
