package prune

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"ccmux/internal/git"
	"ccmux/worktree"
)

func newRecord(in Inspection) Record {
	wt, now := in.Worktree, time.Now()
	return Record{
		ID: strings.ToLower(rand.Text()[:7]), Repo: wt.Repo, Name: wt.Name, Path: wt.Path, Branch: wt.Branch, Head: wt.Head,
		Reason: in.Reason, Removed: now, Expires: now.AddDate(0, 0, in.undoDays),
	}
}

// save makes the record of an inspected worktree. Its file is written last, once the rest is whole.
func (r *stored) save(in Inspection) error {
	r.Work, r.Kept, r.NotKept = in.Summary(), in.IgnoredPaths(Kept), in.IgnoredPaths(Lost, Disposable)
	r.Submodules, r.Notes = in.submodules, in.Notes
	var strays []string
	var reading errgroup.Group
	reading.Go(func() (err error) { strays, err = r.findStrays(in); return err })
	reading.Go(func() (err error) { r.BranchConfig, err = branchConfig(r.Repo, r.Branch); return err })
	unseen, err := r.saveWork(in)
	if err == nil {
		err = r.saveFiles(in, unseen)
	}
	if err := cmp.Or(err, reading.Wait()); err != nil {
		return err
	}
	keep := map[string]string{}
	for _, id := range strays {
		keep[r.slot().refs()+id] = id
	}
	if err := cmp.Or(createRefs(r.Repo.Git(), keep), flushCopies(r.slot().path(), r.slot().path())); err != nil {
		return err
	}
	return r.slot().file().Save(*r)
}

func (r *stored) saveFiles(in Inspection, unseen []string) error {
	own, err := settingsInGitDir(in.Worktree.GitDir)
	if err != nil {
		return err
	}
	if in.keepsSubmodules {
		own = append(own, "modules")
	}
	for _, part := range []struct {
		name, from string
		files      []string
	}{
		{ignoredPart, r.Path, slices.Concat(r.Kept, in.links, unseen)},
		{gitDirPart, in.Worktree.GitDir, own},
		{commonPart, r.Repo.CommonDir, r.branchReflog()},
	} {
		to := r.slot().path(part.name)
		if err := os.MkdirAll(to, 0o700); err != nil {
			return err
		}
		if err := copyEntries(part.from, to, part.files...); err != nil {
			return err
		}
	}
	return nil
}

// settingsInGitDir lists what a new worktree would not have: the reflog of
// HEAD, sparse patterns, its own config, and what ccmux and other tools keep there.
func settingsInGitDir(gitDir string) ([]string, error) {
	entries, err := os.ReadDir(gitDir)
	var names []string
	for _, entry := range entries {
		name := entry.Name()
		remade := []string{"gitdir", "commondir", "index", "modules", "refs", "reftable"}
		if !slices.Contains(remade, name) && !strings.HasSuffix(name, "HEAD") && !strings.HasSuffix(name, ".lock") && !strings.HasPrefix(name, "sharedindex.") {
			names = append(names, name)
		}
	}
	return names, err
}

func (r Record) branchReflog() []string {
	if r.Branch == "" {
		return nil
	}
	return []string{"logs/refs/heads/" + r.Branch}
}

// saveWork gives back the files that git passed over, which are then kept as ignored ones are.
func (r *stored) saveWork(in Inspection) (unseen []string, err error) {
	checkout := in.Worktree.Checkout
	if in.missing { // its index may still hold staged work, which a stand-in shows to the snapshot
		checkout.Path = r.slot().path("stand-in")
		defer func() { _ = discard(checkout.Path) }()
		err := cmp.Or(os.MkdirAll(r.slot().path(), 0o700), os.Mkdir(checkout.Path, 0o755),
			os.WriteFile(filepath.Join(checkout.Path, ".git"), []byte("gitdir: "+checkout.GitDir+"\n"), 0o600),
			checkout.Git().Run("checkout-index", "--all"))
		if err != nil {
			return nil, err
		}
	}
	snapshot, err := worktree.TakeSnapshot(checkout, worktree.SnapshotOptions{
		Hidden: true, Ref: r.slot().refs() + "work", Message: "ccmux undo record of " + r.Name,
	})
	if r.Snapshot = snapshot.Commit; err != nil {
		return nil, err
	} else if snapshot.Head != r.Head {
		return nil, errHeadMoved
	}
	return snapshot.Unseen, r.saveFiltered(checkout, snapshot)
}

// saveFiltered copies the files that git calls unchanged only after a filter has stripped them,
// as nbstripout does a notebook's outputs. LFS and git-annex keep what they take out.
func (r *stored) saveFiltered(c git.Checkout, snapshot worktree.Snapshot) error {
	filtered, err := c.Git().Fields("ls-files", "-z", "--", ".", ":(exclude,attr:!filter)", ":(exclude,attr:-filter)",
		":(exclude,attr:filter=lfs)", ":(exclude,attr:filter=annex)")
	filtered = slices.DeleteFunc(snapshot.Untouched(filtered), func(name string) bool {
		info, err := os.Lstat(filepath.Join(c.Path, name))
		return err == nil && !info.Mode().IsRegular()
	})
	if err != nil || len(filtered) == 0 {
		return err
	}
	to := r.slot().path(filteredPart)
	if err := os.MkdirAll(to, 0o700); err != nil {
		return err
	}
	return copyEntries(c.Path, to, filtered...)
}

// findStrays finds the commits that only the worktree's reflogs and own refs reach, such as one that was amended.
func (r *stored) findStrays(in Inspection) ([]string, error) {
	own := git.In(r.Repo.CommonDir).Env("GIT_DIR=" + in.Worktree.GitDir)
	logs := []string{"rev-list", "--walk-reflogs", "HEAD"}
	if r.Branch != "" {
		logs = append(logs, in.Worktree.Ref())
	}
	commits, err := own.Lines(append(logs, "--")...)
	if err != nil {
		return nil, err
	}
	refs, err := own.Lines("for-each-ref", "--format=%(refname) %(objectname)", "refs/worktree/")
	if err != nil {
		return nil, err
	}
	if commits = slices.Compact(slices.Sorted(slices.Values(append(commits, r.Head)))); len(commits) > 1 {
		if commits, err = own.Lines(append([]string{"merge-base", "--independent"}, commits...)...); err != nil {
			return nil, err
		}
	}
	r.OwnRefs = map[string]string{}
	for _, line := range refs {
		ref, id, _ := strings.Cut(line, " ")
		r.OwnRefs[ref], commits = id, append(commits, id)
	}
	return slices.DeleteFunc(commits, func(id string) bool { return id == r.Head }), nil
}

func createRefs(run git.Runner, refs map[string]string) error {
	if len(refs) == 0 {
		return nil
	}
	var script strings.Builder
	for ref, id := range refs {
		fmt.Fprintf(&script, "create %s %s\n", ref, id)
	}
	return run.Input(script.String()).Run("update-ref", "--stdin")
}

// branchConfig reads the section branch.<name>, which holds its upstream among other things.
func branchConfig(repo git.Repo, branch string) ([]string, error) {
	entries, err := repo.Git().Fields("config", "--local", "--list", "-z")
	return slices.DeleteFunc(entries, func(entry string) bool {
		key, _, _ := strings.Cut(entry, "\n")
		variable, ok := strings.CutPrefix(key, "branch."+branch+".")
		return !ok || strings.Contains(variable, ".")
	}), err
}
