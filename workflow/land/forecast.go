package land

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/worktree"
)

// Clash is a merge that would conflict.
type Clash struct {
	// With names the base, or the other worktree.
	With  string
	Files []string
}

// Forecast says what would conflict in one repository.
type Forecast struct {
	// Clashes is keyed by a worktree's path. One with its base comes first.
	Clashes map[string][]Clash
	// Unknown says, by path, why a worktree's clashes may not all be known.
	Unknown map[string]error
}

// Forecaster remembers what cannot change, so that a forecast with nothing new
// costs one git status for each dirty worktree. It serves one call at a time.
type Forecaster struct {
	forks  memo[git.Pair, string]
	paths  memo[git.Pair, []string]
	merges map[git.Pair]git.Merged
}

// Foresee merges in memory each worktree with its base and with each other,
// uncommitted work included, wherever the two touch the same paths. It writes
// nothing to the repository. dirty spares it looking into the clean ones.
func (f *Forecaster) Foresee(worktrees []worktree.Worktree, dirty func(worktree.Worktree) bool) (Forecast, error) {
	f.forks.turn()
	f.paths.turn()
	worktrees = slices.DeleteFunc(slices.Clone(worktrees), func(w worktree.Worktree) bool {
		return w.Prunable || w.Head == "" || w.BaseHead == "" || w.Branch == BaseOf(w)
	})
	slices.SortStableFunc(worktrees, func(a, b worktree.Worktree) int { return b.Changed.Compare(a.Changed) })
	sides := make([]*side, len(worktrees))
	worktree.Each(worktrees, func(i int, w worktree.Worktree) { sides[i] = f.read(w, dirty(w)) })
	trials := pairUp(sides)
	err := f.try(trials)

	forecast := Forecast{Clashes: map[string][]Clash{}, Unknown: map[string]error{}}
	for _, t := range trials {
		files := f.merges[t.key()].Conflicts
		if t.other != nil { // leave out what one of them has against a base that the other has merged
			files = slices.DeleteFunc(slices.Clone(files), func(file string) bool {
				return !slices.ContainsFunc(t.shared, func(path string) bool { return text.Within(path, file) }) && (t.one.baseHas(file) || t.other.baseHas(file))
			})
		}
		if t.one.err != nil || t.other != nil && t.other.err != nil { // it is to be tried again
			delete(f.merges, t.key())
		}
		switch {
		case len(files) == 0:
		case t.other == nil:
			forecast.Clashes[t.one.Path] = append(forecast.Clashes[t.one.Path], Clash{BaseOf(t.one.Worktree), files})
		default:
			forecast.Clashes[t.one.Path] = append(forecast.Clashes[t.one.Path], Clash{t.other.Name, files})
			forecast.Clashes[t.other.Path] = append(forecast.Clashes[t.other.Path], Clash{t.one.Name, files})
		}
	}
	for _, s := range sides {
		if s.err != nil {
			forecast.Unknown[s.Path] = s.err
		}
	}
	return forecast, err
}

func (f *Forecaster) read(w worktree.Worktree, dirty bool) *side {
	s, run := &side{Worktree: w}, w.Repo.Git()
	between := func(p git.Pair) ([]string, error) {
		if p.Ours == p.Theirs {
			return nil, nil
		}
		return changed(run, p.Ours, p.Theirs)
	}
	fork, err := f.forks.get(git.Pair{Ours: w.BaseHead, Theirs: w.Head}, func(p git.Pair) (string, error) {
		if p.Ours == p.Theirs {
			return p.Ours, nil
		}
		fork, err := run.MergeBase(p.Ours, p.Theirs)
		if git.SaidNo(err) {
			return "", nil
		}
		return fork, err
	})
	if err == nil && fork == "" { // it shares no history with its base, as a branch of web pages may not
		return s
	}
	if s.err = err; s.err == nil {
		s.paths, s.err = f.paths.get(git.Pair{Ours: fork, Theirs: w.Head}, between)
	}
	if s.err == nil && dirty {
		s.dirty, s.err = uncommitted(w.Checkout, "all")
		s.paths = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.paths, s.dirty))))
	}
	if s.err == nil && len(s.paths) > 0 {
		s.gained, s.err = f.paths.get(git.Pair{Ours: fork, Theirs: w.BaseHead}, between)
	}
	return s
}

// try runs the trials that are new, with a scratch folder for the objects that git makes on the way.
func (f *Forecaster) try(trials []trial) error {
	known := f.merges
	f.merges = make(map[git.Pair]git.Merged, len(trials))
	trials = slices.DeleteFunc(slices.Clone(trials), func(t trial) bool {
		merged, ok := known[t.key()]
		if ok {
			f.merges[t.key()] = merged
		}
		return ok
	})
	if len(trials) == 0 {
		return nil
	}
	scratch, err := os.MkdirTemp("", "ccmux-forecast")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	repo := trials[0].one.Repo
	commits := map[*side]string{}
	commitOf := func(s *side) string {
		if _, made := commits[s]; !made {
			commit, err := s.commit(scratch)
			commits[s], s.err = cmp.Or(commit, s.Head), errors.Join(s.err, err)
		}
		return commits[s]
	}
	pairs := make([]git.Pair, len(trials))
	for i, t := range trials {
		if pairs[i] = (git.Pair{Ours: commitOf(t.one), Theirs: t.one.BaseHead}); t.other != nil {
			pairs[i].Theirs = commitOf(t.other)
		}
	}
	outcomes, err := repo.Git().ObjectsIn(scratch, repo).MergeTrees(pairs)
	for i, merged := range outcomes {
		f.merges[trials[i].key()] = merged
	}
	return err
}

// commit is the worktree's HEAD with its contested files as they are on disk.
func (s *side) commit(scratch string) (string, error) {
	if len(s.contested) == 0 {
		return s.Head, nil
	}
	run := s.Git().ObjectsIn(scratch, s.Repo).Env("GIT_INDEX_FILE=" + filepath.Join(scratch, "index")).AsCcmux()
	if err := run.Run("-c", "core.splitIndex=false", "read-tree", s.Head); err != nil {
		return "", err
	}
	if err := run.InputFields(s.contested).Run("-c", "core.splitIndex=false", "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
		return "", err
	}
	tree, err := run.Output("-c", "core.splitIndex=false", "write-tree")
	if err != nil {
		return "", err
	}
	return run.Output("commit-tree", "-p", s.Head, "-m", "uncommitted work", tree)
}
