package prune

import (
	"cmp"
	"os"
	"runtime"
	"sync"

	"ccmux/internal/store"
)

// erase deletes a tree, read-only folders included, calling deleted for each
// file, one call at a time. It unlinks a symlink and never follows one.
func erase(path string, deleted func()) error {
	info, err := os.Lstat(path)
	if err != nil {
		return store.UnlessMissing(err)
	}
	e := &eraser{deleted: deleted, helpers: make(chan struct{}, min(2*runtime.NumCPU(), 8))}
	if info.IsDir() {
		e.folder(path)
	} else {
		e.file(path)
	}
	return e.failure
}

func discard(path string) error { return erase(path, func() {}) }

// An eraser empties several folders at once, since the kernel takes the deletions in one folder in turn.
type eraser struct {
	helpers chan struct{}

	sync.Mutex
	deleted func()
	failure error
}

func (e *eraser) folder(path string) {
	_ = os.Chmod(path, 0o700) // if this matters, the deletion fails and says so
	entries, err := os.ReadDir(path)
	var inner sync.WaitGroup
	for _, entry := range entries {
		child := path + "/" + entry.Name()
		if !entry.IsDir() {
			e.file(child)
			continue
		}
		select {
		case e.helpers <- struct{}{}:
			inner.Go(func() { e.folder(child); <-e.helpers })
		default:
			e.folder(child)
		}
	}
	inner.Wait()
	e.note(cmp.Or(err, os.Remove(path)))
}

func (e *eraser) file(path string) {
	e.Lock()
	e.deleted()
	e.Unlock()
	e.note(os.Remove(path))
}

func (e *eraser) note(err error) {
	e.Lock()
	defer e.Unlock()
	e.failure = cmp.Or(e.failure, store.UnlessMissing(err))
}
