package panels

import (
	"context"
	"slices"
	"sync"
	"time"

	"ccmux/internal/git"
	"ccmux/worktree"
)

// status is one answer of git status.
type status struct {
	worktree.Changes
	err   error
	begun time.Time
}

// statuses lets the rows and the classification share one git status a
// worktree. Any goroutine may use it.
type statuses struct {
	mutex  sync.Mutex
	last   map[string]status
	asking map[string]*sync.Mutex
	// pausedUntil keeps a thousand gits from crowding out the user's typing.
	pausedUntil time.Time
}

// typingGap is longer than the time between two keys of a word.
const typingGap = 300 * time.Millisecond

func (s *statuses) pause() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.pausedUntil = time.Now().Add(typingGap)
}

func (s *statuses) pauseLeft() time.Duration {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return time.Until(s.pausedUntil)
}

func (s *statuses) known(path string) (status, bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	answer, ok := s.last[path]
	return answer, ok
}

// read asks git, unless an answer was begun since the given time.
func (s *statuses) read(checkout git.Checkout, since time.Time) status {
	for s.pauseLeft() > 0 {
		time.Sleep(s.pauseLeft())
	}
	turn := s.turnFor(checkout.Path)
	turn.Lock()
	defer turn.Unlock()
	if answer, ok := s.known(checkout.Path); ok && !answer.begun.Before(since) {
		return answer
	}
	answer := status{begun: time.Now()}
	answer.Changes, answer.err = worktree.StatusWithIgnored(checkout)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.last[checkout.Path] = answer
	return answer
}

func (s *statuses) turnFor(path string) *sync.Mutex {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.asking == nil {
		s.last, s.asking = map[string]status{}, map[string]*sync.Mutex{}
	}
	if s.asking[path] == nil {
		s.asking[path] = &sync.Mutex{}
	}
	return s.asking[path]
}

// statusLoader reads the rows on screen, then every other row once, and from
// then on only those on screen.
type statusLoader struct {
	*board
	// asked is when each path was last handed to git, and pending holds those that have not come back.
	asked   map[string]time.Time
	pending map[string]bool
	// rest is how long the rows on screen wait between polls.
	rest     time.Duration
	polled   time.Time
	sweeping bool
	swept    int
}

func newStatusLoader(b *board) statusLoader {
	return statusLoader{board: b, asked: map[string]time.Time{}, pending: map[string]bool{}, rest: shortestRest}
}

// load is called after each paint, with the rows that it showed.
func (l *statusLoader) load(visible []worktree.Worktree) {
	poll := len(l.pending) == 0 && time.Since(l.polled) > l.rest
	due := slices.DeleteFunc(visible, func(w worktree.Worktree) bool {
		// A row that scrolls into view does not wait for the poll.
		return w.Prunable || l.pending[w.Path] || !poll && time.Since(l.asked[w.Path]) < l.rest+2*time.Second
	})
	if len(due) > 0 {
		l.readVisible(due, poll)
	} else if len(l.pending) == 0 {
		l.sweep()
	}
}

func (l *statusLoader) readVisible(due []worktree.Worktree, poll bool) {
	since, meter := time.Now().Add(-shortestRest), startMeter()
	for _, w := range due {
		l.asked[w.Path], l.pending[w.Path] = time.Now(), true
	}
	if poll {
		l.polled = time.Now()
	}
	l.host.Go(func() {
		worktree.Each(due, func(_ int, w worktree.Worktree) {
			before, had := l.statuses.known(w.Path)
			if now := l.statuses.read(w.Checkout, since); !had || !now.same(before) {
				l.host.Post(l.changed)
			}
		})
		rest := meter.rest()
		l.host.Post(func() {
			for _, w := range due {
				delete(l.pending, w.Path)
			}
			if l.changed(); poll {
				l.rest, l.polled = rest, time.Now()
			}
		})
	})
}

func (s status) same(other status) bool {
	return s.String() == other.String() && slices.Equal(s.Ignored, other.Ignored) && (s.err == nil) == (other.err == nil)
}

// sweep reads the rows that have never been on screen, so that the filter and a scroll find them ready.
// It leaves the cores to the classification first, which the user is waiting to see.
func (l *statusLoader) sweep() {
	if l.sweeping || l.swept == l.version || slices.ContainsFunc(l.scope, (*repoState).classifying) {
		return
	}
	var unread []worktree.Worktree
	for _, r := range l.scope {
		for _, w := range r.worktrees {
			if _, known := l.statuses.known(w.Path); !known && !w.Prunable {
				unread = append(unread, w)
			}
		}
	}
	if l.swept = l.version; len(unread) > 0 {
		l.sweeping = true
		shown := l.shown
		l.host.Go(func() { l.readAll(shown, unread) })
	}
}

func (l *statusLoader) readAll(shown context.Context, unread []worktree.Worktree) {
	worktree.Each(unread, func(_ int, w worktree.Worktree) {
		if shown.Err() == nil {
			l.statuses.read(w.Checkout, time.Time{})
		}
	})
	l.host.Post(func() {
		l.sweeping = false
		l.changed()
	})
}
