package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"syscall"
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

var changes struct {
	sync.Mutex
	running int
	// settled is closed when running next falls to zero.
	settled chan struct{}
	hangups chan os.Signal
}

// RideOut keeps the process alive through the loss of its terminal, as when a
// popup closes, until done is called.
func RideOut() (done func()) {
	changes.Lock()
	defer changes.Unlock()
	if changes.running++; changes.running == 1 {
		changes.settled = make(chan struct{})
		changes.hangups = make(chan os.Signal, 1)
		signal.Notify(changes.hangups, syscall.SIGHUP, syscall.SIGPIPE)
	}
	return sync.OnceFunc(func() {
		changes.Lock()
		defer changes.Unlock()
		if changes.running--; changes.running == 0 {
			signal.Stop(changes.hangups)
			close(changes.settled)
		}
	})
}

// Settle waits for every RideOut to end. The program calls it before it exits.
func Settle() {
	changes.Lock()
	settled := changes.settled
	changes.Unlock()
	if settled != nil {
		<-settled
	}
}
