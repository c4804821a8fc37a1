package prune

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"ccmux/agent"
	"ccmux/internal/git"
	"ccmux/internal/store"
	"ccmux/internal/text"
	"ccmux/worktree"
)

// A journal is on disk for as long as a removal or a restore is under way,
// and says enough for another process to carry on from any point.
type journal struct {
	Step   step     `json:"step"`
	Repo   git.Repo `json:"repo"`
	Name   string   `json:"name"`
	Path   string   `json:"path"`
	Trash  string   `json:"trash"`
	GitDir string   `json:"gitDir"`

	Disposable        []string `json:"disposable"`
	DeleteBranch      bool     `json:"deleteBranch"`
	EmptyParentsBelow string   `json:"emptyParentsBelow"`

	slot slot
}

type step string

const (
	// stepRecording has deleted nothing, so an interruption is rolled back.
	stepRecording step = "recording"
	// stepDeleting has a whole record, so an interruption is finished.
	stepDeleting  step = "deleting"
	stepRestoring step = "restoring"

	journalSuffix = ".pending"
	progressEvery = 100 * time.Millisecond
)

func newJournal(record Record, in Inspection) journal {
	wt := in.Worktree
	// The name must leave room for its prefix and time within a file name's 255 bytes.
	trash := fmt.Sprintf(".ccmux-trash-%s-%d", text.Clip(filepath.Base(wt.Path), 200), record.Removed.UnixMilli())
	return journal{
		slot: record.slot(), Repo: wt.Repo, Name: wt.Name, Path: wt.Path, Trash: filepath.Join(filepath.Dir(wt.Path), trash), GitDir: wt.GitDir,
		DeleteBranch: in.DeleteBranch, EmptyParentsBelow: in.EmptyParentsBelow,
	}
}

func (s slot) journalFile() store.File[journal] {
	return store.File[journal]{Path: s.path() + journalSuffix, Version: 1}
}

func (s slot) loadJournal() (journal, error) {
	j, err := s.journalFile().Load()
	for _, path := range []*string{&j.Path, &j.Trash, &j.GitDir, &j.EmptyParentsBelow} {
		*path = relocate(*path, j.Repo, s.repo)
	}
	j.slot, j.Repo = s, s.repo
	return j, err
}

func (j *journal) save(at step) error {
	j.Step = at
	return j.slot.journalFile().Save(*j)
}

func (j *journal) close() error { return store.UnlessMissing(os.Remove(j.slot.journalFile().Path)) }

// abandon puts the worktree back as it was, and drops its record.
func (j *journal) abandon() error {
	if !absent(j.Trash) {
		// Go's rename never replaces a folder, nor can a folder replace a file.
		if err := os.Rename(j.Trash, j.Path); err != nil {
			return fmt.Errorf("its files are whole in %s, but something is in the way at %s; move that aside, then run `%s`",
				text.Tilde(j.Trash), text.Tilde(j.Path), text.Quote("mv", j.Trash, j.Path))
		}
	}
	if err := j.slot.drop(); err != nil {
		return err
	}
	return j.close()
}

// finish deletes what was set aside. Each step is safe to repeat, and one that fails does not stop the rest.
func (j *journal) finish(record stored, report reporter) (branchDeleted bool, warnings []string) {
	warn := func(err error, format string, args ...any) {
		if err != nil {
			warnings = append(warnings, fmt.Sprintf(format, args...)+": "+err.Error())
		}
	}
	warn(j.emptyTrash(report), "some of its files are left in %s", text.Tilde(j.Trash))
	others, trunk, err := worktree.ListWithDefault(j.Repo)
	if err == nil {
		others, err = j.unregister(others)
	}
	warn(err, "git still lists it")
	if j.DeleteBranch && record.Branch != "" && err == nil {
		branchDeleted, err = deleteBranch(record.Record, others, trunk)
		warn(err, "deleting the branch %s", record.Branch)
	}
	for _, note := range record.Notes {
		warn(store.UnlessMissing(os.Remove(note.Path)), "ccmux still has a note of it")
	}
	_, err = agent.ForgetProjects([]string{j.Path})
	warn(err, "Claude Code still has an entry for it")
	for dir := filepath.Dir(j.Path); dir != j.EmptyParentsBelow && text.Within(dir, j.EmptyParentsBelow) && syscall.Rmdir(dir) == nil; {
		dir = filepath.Dir(dir)
	}
	warn(j.close(), "it will be reported as interrupted")
	return branchDeleted, warnings
}

// emptyTrash deletes the disposable folders first. They take the longest, and
// until they have gone a plain mv still brings all the work back.
func (j *journal) emptyTrash(report reporter) error {
	var total, files int
	_ = walk(j.Trash, ".", func(_ string, entry fs.DirEntry) error { // only for the percentage
		if !entry.IsDir() {
			total++
		}
		return nil
	})
	var shown time.Time
	deleted := func() {
		if files++; time.Since(shown) >= progressEvery {
			shown = time.Now()
			report.count("deleting", files, total)
		}
	}
	for _, folder := range j.Disposable {
		_ = erase(filepath.Join(j.Trash, folder), deleted) // what is left fails again below
	}
	return erase(j.Trash, deleted)
}

// unregister drops git's entry for this worktree alone, and returns the others.
// git worktree remove would refuse if anything had since appeared at the old path.
func (j *journal) unregister(all []worktree.Worktree) ([]worktree.Worktree, error) {
	dropped := j.slot.path("dropped")
	at := slices.IndexFunc(all, func(wt worktree.Worktree) bool {
		return wt.GitDir == j.GitDir && (wt.Path == j.Path || wt.Path == j.Trash)
	})
	if at >= 0 {
		if err := os.Rename(j.GitDir, dropped); err != nil { // in one step, so git never sees half an entry
			return nil, err
		}
		all = slices.Delete(all, at, at+1)
	}
	return all, discard(dropped)
}

// deleteBranch deletes the branch only at the recorded tip, and with its config.
func deleteBranch(record Record, others []worktree.Worktree, trunk worktree.Default) (bool, error) {
	ref, run := "refs/heads/"+record.Branch, record.Repo.Git()
	if at := slices.IndexFunc(others, func(wt worktree.Worktree) bool { return wt.Branch == record.Branch }); at >= 0 {
		return false, fmt.Errorf("it is checked out in %s", text.Tilde(others[at].Path))
	}
	if trunk.Name == record.Branch {
		return false, errors.New("it is the default branch")
	}
	switch tip, err := record.Repo.BranchTip(record.Branch); {
	case err != nil:
		return false, err
	case tip == "":
	case tip != record.Head:
		return false, errors.New("it has moved since it was checked")
	default:
		if err := run.Run("update-ref", "--no-deref", "-d", ref, record.Head); err != nil {
			return false, err
		}
	}
	if settings, err := branchConfig(record.Repo, record.Branch); err != nil || len(settings) == 0 {
		return true, err
	}
	return true, run.Run("config", "--local", "--remove-section", "branch."+record.Branch)
}
