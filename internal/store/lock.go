package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockPatience = 5 * time.Minute
	lockRetry    = 4 * time.Millisecond
)

// Lock waits for an exclusive lock, which the kernel frees if the process
// dies. It is not re-entrant.
func Lock(path string) (unlock func(), err error) {
	lock, err := openLock(path)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, lockRetry); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another ccmux has held %s for %s; try again when it has finished", path, lockPatience)
	} else if err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}

// TryLock is Lock without the wait: unlock is nil when someone else holds it.
func TryLock(path string) (unlock func(), err error) {
	lock, err := openLock(path)
	if err != nil {
		return nil, err
	}
	if held, err := lock.TryLock(); !held {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}

func openLock(path string) (*flock.Flock, error) {
	return flock.New(path), os.MkdirAll(filepath.Dir(path), 0o700)
}

// LockChange takes a lock with Lock or TryLock, and rides out a closing popup for as long as it is held.
func LockChange(path string, take func(path string) (func(), error)) (unlock func(), err error) {
	done := RideOut()
	release, err := take(path)
	if release == nil {
		done()
		return nil, err
	}
	return func() { release(); done() }, nil
}
