package github

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"ccmux/internal/git"
	"ccmux/internal/store"
	"ccmux/internal/text"
)

const (
	freshFor    = time.Minute
	firstRetry  = 10 * time.Second
	longestWait = 15 * time.Minute
	// A watcher looks at the file more often while another process is filling it.
	idlePoll, loadingPoll = time.Second, 100 * time.Millisecond
)

// Cached is the last known value, which a failed refresh leaves in place.
type Cached[T any] struct {
	Value T `json:"value"`
	// At is when GitHub gave Value. While it is zero, an empty Value means "unknown".
	At time.Time `json:"at,omitzero"`
	// Loading means that more is on its way.
	Loading bool `json:"loading,omitempty"`
	// Problem is why the last refresh fell short.
	Problem *Error `json:"problem,omitempty"`

	Failures int       `json:"failures,omitempty"`
	Due      time.Time `json:"due,omitzero"`
}

// Notice is the line to show with Value, or in its place. It is "" when all is well.
func (c Cached[T]) Notice() string {
	switch {
	case c.Problem != nil && c.At.IsZero():
		return c.Problem.Message
	case c.Problem != nil:
		return fmt.Sprintf("%s (showing the answer from %s ago)", c.Problem.Message, text.Age(c.At))
	case c.At.IsZero():
		return "asking GitHub…"
	}
	return ""
}

// OffGitHub reports whether the repository has nothing to do with GitHub, which is no failure.
func (c Cached[T]) OffGitHub() bool {
	return c.Problem != nil && slices.Contains([]Kind{NoRemote, LocalOnly, UnknownHost}, c.Problem.Kind)
}

func (c Cached[T]) isDue() bool {
	// No wait is this long, unless the clock was set back.
	wait := time.Until(c.Due)
	return wait <= 0 || wait > 2*time.Hour
}

// settle records how a refresh ended, and when the next one is due.
func (c *Cached[T]) settle(err error, fresh time.Duration) {
	c.Loading = false
	if err == nil {
		c.Problem, c.Failures, c.Due = nil, 0, time.Now().Add(fresh)
		return
	}
	c.Problem = asError(err)
	wait := min(firstRetry<<min(c.Failures, 10), longestWait)
	switch c.Problem.Kind {
	case NoRemote, LocalOnly, UnknownHost, LoggedOut: // the user may be fixing it right now
		wait = min(wait, freshFor)
	case RateLimited:
		wait = max(wait, freshFor, time.Until(c.Problem.RetryAt))
	case Partial:
		wait = max(wait, fresh)
	}
	c.Failures, c.Due = c.Failures+1, time.Now().Add(wait)
}

// Feed is one of GitHub's answers about a repository, kept in a file that all
// ccmux processes share. Whichever finds it due asks for them all.
type Feed[T any] struct {
	repo git.Repo
	file store.File[entry[T]]
	// fetch hands each better value to publish, and says how long the last stays fresh.
	fetch func(ctx context.Context, p Project, old T, publish func(T)) (time.Duration, error)
}

type entry[T any] struct {
	Base   Repo      `json:"base"`
	Cached Cached[T] `json:"cached"`
}

// cacheFile goes by the local repository, so that reading it needs no process.
func cacheFile[T any](repo git.Repo, name string) store.File[entry[T]] {
	id := sha256.Sum256([]byte(repo.CommonDir))
	return store.File[entry[T]]{Path: filepath.Join(store.CacheDir(), "github", fmt.Sprintf("%x-%s.json", id[:8], name)), Version: 1}
}

// Cached reads one file, and asks nobody.
func (f Feed[T]) Cached() Cached[T] { return f.load().Cached }

func (f Feed[T]) load() entry[T] {
	stored, err := f.file.Load()
	if err != nil { // the next refresh replaces it
		return entry[T]{}
	}
	return stored
}

// Expire makes the answer due now, for every watcher, unless a rate limit is in force.
func (f Feed[T]) Expire() {
	if unlock, _ := store.TryLock(f.file.Path + ".lock"); unlock != nil {
		defer unlock()
		if stored := f.load(); stored.Cached.Problem == nil || time.Now().After(stored.Cached.Problem.RetryAt) {
			stored.Cached.Due = time.Time{}
			_ = f.file.Save(stored)
		}
	}
}

// Watch calls show with the cached answer at once, then with each change,
// whichever process fetched it, until ctx ends. Run it in a goroutine, and
// only while the answer is on screen.
func (f Feed[T]) Watch(ctx context.Context, show func(Cached[T])) {
	var current Cached[T]
	var seen os.FileInfo
	update := func(c Cached[T]) { current = c; show(c) }
	for first := true; ctx.Err() == nil; first = false {
		if now, err := os.Stat(f.file.Path); first || err == nil && !sameVersion(seen, now) {
			seen = now
			update(f.Cached())
		}
		pause := idlePoll
		if current.isDue() && !f.refresh(ctx, update) {
			pause = loadingPoll
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}

func sameVersion(a, b os.FileInfo) bool {
	return a != nil && os.SameFile(a, b) && a.ModTime().Equal(b.ModTime()) && a.Size() == b.Size()
}

// refresh reports false if it left the work to another process.
func (f Feed[T]) refresh(ctx context.Context, show func(Cached[T])) bool {
	unlock, err := store.TryLock(f.file.Path + ".lock")
	if unlock != nil {
		defer unlock()
	} else if err == nil {
		return false
	}
	stored := f.load()
	if !stored.Cached.isDue() {
		return false
	}
	// A cache that cannot be written costs the other processes a request, and this one nothing.
	publish := func() { _ = f.file.Save(stored); show(stored.Cached) }
	fresh := freshFor
	project, err := Resolve(f.repo)
	if project.Base != stored.Base && KindOf(err) != Failed {
		stored = entry[T]{Base: project.Base}
	}
	if err == nil {
		fresh, err = f.fetch(ctx, project, stored.Cached.Value, func(value T) {
			stored.Cached = Cached[T]{Value: value, At: time.Now(), Loading: true, Failures: stored.Cached.Failures}
			publish()
		})
	}
	if ctx.Err() == nil {
		stored.Cached.settle(err, fresh)
		publish()
	}
	return true
}
