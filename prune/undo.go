package prune

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"ccmux/internal/git"
	"ccmux/internal/store"
	"ccmux/internal/text"
)

// Record is what brings a removed worktree back. It is a folder in the
// repository's state, and refs that keep its objects from git gc.
type Record struct {
	ID   string   `json:"id"`
	Repo git.Repo `json:"repo"`
	Name string   `json:"name"`
	Path string   `json:"path"`
	// Branch is empty for a detached HEAD.
	Branch  string    `json:"branch"`
	Head    string    `json:"head"`
	Reason  string    `json:"reason"`
	Removed time.Time `json:"removed"`
	Expires time.Time `json:"expires"`
	// Work sums up the uncommitted work that it holds.
	Work string `json:"work"`
	// Kept and NotKept are the ignored files and folders that it holds, and does not.
	Kept    []string `json:"kept"`
	NotKept []string `json:"notKept"`
}

// stored is a Record with what only Restore needs.
type stored struct {
	Record
	Snapshot     string            `json:"snapshot"`
	BranchConfig []string          `json:"branchConfig"` // each a key, a newline and a value
	OwnRefs      map[string]string `json:"ownRefs"`      // those under refs/worktree/
	Submodules   []string          `json:"submodules"`
	Notes        []Note            `json:"notes"`
}

// The parts of a record's folder.
const (
	ignoredPart  = "ignored"  // files of the worktree
	gitDirPart   = "gitdir"   // files of its git directory
	filteredPart = "filtered" // its unchanged files that a clean filter may have stripped
	commonPart   = "common"   // files of the repository's
)

// slot names a record's folder and refs. It begins with the moment of expiry,
// so that one look at a directory tells whether anything is due.
type slot struct {
	repo git.Repo
	name string
}

func (r Record) slot() slot { return slot{r.Repo, fmt.Sprintf("%d-%s", r.Expires.Unix(), r.ID)} }

func (s slot) path(parts ...string) string {
	return s.repo.StatePath("undo", s.name, filepath.Join(parts...))
}

func (s slot) refs() string { return "refs/ccmux/undo/" + s.name + "/" }

func (s slot) file() store.File[stored] {
	return store.File[stored]{Path: s.path("record.json"), Version: 1}
}

func (s slot) expired() bool {
	seconds, _, _ := strings.Cut(s.name, "-")
	at, err := strconv.ParseInt(seconds, 10, 64)
	return err == nil && time.Now().Unix() > at
}

// load gives the zero value for a record that was never completed.
func (s slot) load() (stored, error) {
	record, err := s.file().Load()
	// The repository may have been moved or copied since.
	record.Path = relocate(record.Path, record.Repo, s.repo)
	for i, note := range record.Notes {
		record.Notes[i].Path = relocate(note.Path, record.Repo, s.repo)
	}
	record.Repo = s.repo
	return record, err
}

func relocate(path string, from, to git.Repo) string {
	if text.Within(path, from.Root()) {
		return filepath.Join(to.Root(), strings.TrimPrefix(path, from.Root()))
	}
	return path
}

// drop deletes a record. Its file goes first, so that no half of one is ever offered.
func (s slot) drop() error {
	if err := store.UnlessMissing(os.Remove(s.file().Path)); err != nil {
		return err
	}
	deletions, err := s.repo.Git().Raw("for-each-ref", "--format=delete %(refname)", s.refs())
	if err == nil && deletions != "" {
		err = s.repo.Git().Input(deletions).Run("update-ref", "--stdin")
	}
	if err != nil {
		return err
	}
	return discard(s.path())
}

// slots lists a repository's records, and those with a change under way, in one read of a directory.
func slots(repo git.Repo) (all, pending []slot, err error) {
	entries, err := os.ReadDir(repo.StatePath("undo"))
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), journalSuffix); ok {
			pending = append(pending, slot{repo, name})
		} else if entry.IsDir() {
			all = append(all, slot{repo, name})
		}
	}
	return all, pending, store.UnlessMissing(err)
}

// Records lists what can be restored, newest first. A damaged record is
// reported in the error, and does not hide the rest.
func Records(repos ...git.Repo) ([]Record, error) {
	var failures error
	records := []Record{}
	for _, repo := range repos {
		all, _, err := slots(repo)
		failures = errors.Join(failures, err)
		for _, s := range all {
			record, err := s.load()
			if failures = errors.Join(failures, err); err == nil && record.ID != "" && !s.expired() {
				records = append(records, record.Record)
			}
		}
	}
	slices.SortFunc(records, func(a, b Record) int { return b.Removed.Compare(a.Removed) })
	return records, failures
}

// FindRecord picks the record with this id, or the newest of this name or else of this branch.
func FindRecord(records []Record, name string) (Record, bool) {
	for _, key := range []func(Record) string{
		func(r Record) string { return r.ID },
		func(r Record) string { return r.Name },
		func(r Record) string { return r.Branch },
	} {
		if at := slices.IndexFunc(records, func(r Record) bool { return key(r) == name }); at >= 0 && name != "" {
			return records[at], true
		}
	}
	return Record{}, false
}

// Command is the command line that restores a record from anywhere in its repository.
func (r Record) Command() string {
	// A later removal may have taken the name.
	if records, _ := Records(r.Repo); !strings.HasPrefix(r.Name, "-") {
		if newest, _ := FindRecord(records, r.Name); newest.ID == r.ID {
			return "ccmux worktree restore " + text.Quote(r.Name)
		}
	}
	return "ccmux worktree restore " + r.ID
}

// Holds sums up what comes back besides the commits.
func (r Record) Holds() string {
	var parts []string
	if r.Work != "" {
		parts = append(parts, r.Work)
	}
	if len(r.Kept) > 0 {
		parts = append(parts, "ignored: "+text.Some(r.Kept, 2))
	}
	return strings.Join(parts, "; ")
}
