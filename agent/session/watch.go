package session

import (
	"context"
	"iter"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"ccmux/agent"
	"ccmux/internal/config"
	"ccmux/internal/store"
)

const (
	pollEvery = time.Second
	// For a moment after a change the polls come faster, since the transcript lags the state file.
	pollAfterChange = 100 * time.Millisecond
	// Asking tmux costs more than the rest of a poll, so a quiet spell asks it this seldom.
	relistEvery = 10 * time.Second
)

// Watch calls show with a first snapshot and then whenever the sessions or
// panes change, or cannot be read, until ctx ends. A value on nudge, which may
// be nil, asks for a fresh look at once. show runs on Watch's goroutine.
func Watch(ctx context.Context, cfg config.Config, nudge <-chan struct{}, show func(Snapshot, error)) {
	var shown *Snapshot
	for snapshot, err := range snapshots(ctx, cfg, pollEvery, nudge) {
		if err != nil {
			shown = nil
			show(Snapshot{}, err)
		} else if shown == nil || !shown.same(snapshot) {
			shown = &snapshot
			own := snapshot
			own.Sessions = slices.Clone(snapshot.Sessions) // a view may sort its copy
			show(own, nil)
		}
	}
}

func (s Snapshot) same(other Snapshot) bool {
	return slices.Equal(s.Panes, other.Panes) && slices.Equal(s.Warnings, other.Warnings) && reflect.DeepEqual(s.Sessions, other.Sessions)
}

// snapshots yields one at once, even if ctx has ended, and then one for every poll, nudge and change of a state file.
func snapshots(ctx context.Context, cfg config.Config, every time.Duration, nudge <-chan struct{}) iter.Seq2[Snapshot, error] {
	return func(yield func(Snapshot, error) bool) {
		w := &watcher{tracker: newTracker(cfg)}
		// Where the kernel has no watches to spare, the poll alone will do.
		if files, err := fsnotify.NewWatcher(); err == nil {
			// Closing waits for the kernel, and the caller may be on its way out.
			defer func() { go files.Close() }()
			w.files, w.events, w.failures = files, files.Events, files.Errors
		}
		_ = os.MkdirAll(nudgeDir(), 0o700) // without it a look is noticed a few seconds later
		w.follow(nudgeDir())
		w.follow(agent.StatusDir(w.claudeDir))
		for why := nudged; ; {
			fresh, err := w.look(why)
			more := yield(w.last, err)
			if fresh {
				w.note(w.last)
			}
			if !more {
				return
			}
			if why = w.pause(ctx, every, nudge); ctx.Err() != nil {
				return
			}
		}
	}
}

type watcher struct {
	*tracker
	files    *fsnotify.Watcher
	events   <-chan fsnotify.Event
	failures <-chan error
	last     Snapshot
	stamps   []fileStamp
	listed   time.Time
	joined   time.Time
	changed  time.Time
	// recordErr is why the record of the sessions last seen could not be kept.
	recordErr error
}

// cause is why a watcher looks, which says how much it must read again.
type cause int

const (
	polled cause = iota
	fileWritten
	nudged
)

// pause waits for the next reason to look.
func (w *watcher) pause(ctx context.Context, interval time.Duration, nudge <-chan struct{}) cause {
	if time.Since(w.changed) <= settling {
		interval = min(interval, pollAfterChange)
	}
	for poll := time.After(interval); ; {
		select {
		case <-ctx.Done():
			return polled
		case <-poll:
			return polled
		case <-nudge:
			return nudged
		case <-w.failures:
		case event := <-w.events:
			if strings.HasSuffix(event.Name, ".json") {
				w.changed = time.Now()
				return w.drain(event)
			}
		}
	}
}

// drain takes the rest of a burst: one rewrite is a write and a truncation.
func (w *watcher) drain(event fsnotify.Event) cause {
	why := fileWritten
	for over := time.After(time.Millisecond); ; {
		if filepath.Dir(event.Name) == nudgeDir() {
			why = nudged
		}
		select {
		case event = <-w.events:
		case <-over:
			return why
		}
	}
}

// look reads no more than it must, and reports whether the snapshot is a new one.
func (w *watcher) look(why cause) (fresh bool, err error) {
	stamps, now := w.stampFiles(), time.Now()
	relist := why == nudged || now.Sub(w.listed) > relistEvery || w.processesChanged()
	if !relist {
		if !w.screensChanged() && why == polled && slices.Equal(stamps, w.stamps) {
			return false, nil
		}
		sessions := w.newReading().finish()
		// Whether a new result counts as seen depends on where the user is now.
		if relist = slices.ContainsFunc(sessions, w.newlyDone); !relist {
			w.last = w.judge(sessions)
		}
	}
	if relist {
		w.listed = now
		if w.last, err = w.take(askForPanes()); err != nil {
			w.listed = time.Time{}
		}
	}
	w.stamps, w.joined = stamps, now
	w.last.warn(w.recordErr)
	return true, err
}

func (w *watcher) newlyDone(s *Session) bool {
	before := w.previous[s.ID]
	return s.State == agent.Idle && s.hasUnseenResult() && (before == nil || !before.Done)
}

// note does the slower work that can wait until the snapshot has been shown.
func (w *watcher) note(snapshot Snapshot) {
	dirs := map[string]bool{w.claudeDir: true}
	for _, s := range snapshot.Sessions {
		dirs[s.ClaudeDir] = true
		if !s.settled() {
			w.changed = s.Since
		}
	}
	delete(dirs, "")
	for dir := range dirs {
		w.follow(agent.StatusDir(dir))
	}
	record, err := seenFile().Load()
	if w.recordErr = err; err == nil {
		w.recordErr = remember(snapshot, record, shutdownGrace)
	}
}

// follow is tried at every poll, since a folder of state files appears only with the first client.
func (w *watcher) follow(dir string) {
	if w.files != nil && !slices.Contains(w.files.WatchList(), dir) {
		_ = w.files.Add(dir)
	}
}

func nudgeDir() string { return filepath.Join(store.UserDir(), "nudge") }

// Nudge makes every Watch, in any process, look again at once. If it cannot, their polls catch up.
func Nudge() { _ = os.WriteFile(filepath.Join(nudgeDir(), "nudge.json"), nil, 0o600) }
