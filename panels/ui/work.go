package ui

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime/debug"
	"slices"
	"sync"

	"ccmux/internal/store"
)

type work struct {
	mutex  sync.Mutex
	posted []func()
	nudge  chan struct{}

	changes []*change
	running sync.WaitGroup
	closed  bool
}

type change struct{ doing string }

// Post runs f on the UI goroutine, after whatever was posted before it, and
// then paints. Any goroutine may call it, and it never blocks.
func (h *Host) Post(f func()) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.posted = append(h.posted, f)
	select {
	case h.nudge <- struct{}{}:
	default:
	}
}

// startWork starts the one goroutine that waits on tview. Nothing waits for it, since it hangs once tview has stopped.
func (h *Host) startWork() {
	nudge := make(chan struct{}, 1)
	h.mutex.Lock()
	h.nudge = nudge
	h.mutex.Unlock()
	go func() {
		for range nudge {
			h.app.QueueUpdate(func() {
				// A hidden window that is written to is flagged, for a user who monitors activity.
				if h.runPosted(); !h.asleep {
					h.app.ForceDraw()
				}
			})
		}
	}()
}

func (h *Host) runPosted() {
	h.mutex.Lock()
	posted := h.posted
	h.posted = nil
	h.mutex.Unlock()
	for _, f := range posted {
		f()
	}
}

// Go runs f in the background. If it panics, the terminal is put right first.
func (h *Host) Go(f func()) {
	go func() {
		defer func() {
			if fault := recover(); fault != nil {
				stack := debug.Stack()
				h.Post(func() { panic(fmt.Sprintf("%v\n%s", fault, stack)) })
			}
		}()
		f()
	}()
}

// Load reads something in the background, and gives done the result on the UI goroutine.
func Load[T any](h *Host, read func() (T, error), done func(T, error)) {
	h.Go(func() {
		value, err := read()
		h.Post(func() { done(value, err) })
	})
}

// Change is Load for work that alters something. The footer says what it is
// doing, and what it passes to progress. It runs to its end even if the host
// or its popup closes; done's toasts and held messages then go to tmux's status line.
func (h *Host) Change(doing string, alter func(progress func(string)) error, done func(error)) {
	c, settled := &change{doing: doing}, store.RideOutThen(func() { h.Post(h.Quit) })
	h.changes = append(h.changes, c)
	h.running.Add(1)
	h.Go(func() {
		defer h.running.Done()
		err := errors.New("it was interrupted")
		defer func() {
			h.Post(func() {
				defer settled()
				h.changes = slices.DeleteFunc(h.changes, func(other *change) bool { return other == c })
				done(err)
				h.Relook()
				h.refresh()
			})
		}()
		err = alter(func(step string) { h.Post(func() { c.doing = step }) })
	})
}

func (h *Host) finishChanges() {
	for len(h.changes) > 0 {
		fmt.Fprintln(os.Stderr, printable(h.changes[0].doing)+"…")
		h.running.Wait()
		h.runPosted()
	}
}

// Suspend lends the terminal to something else, such as a pager or an agent, until run returns.
func (h *Host) Suspend(run func() error) (err error) {
	if h.closed {
		return nil
	}
	// Ctrl-C is for the borrower.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	h.Sleep()
	h.app.Suspend(func() { err = run() })
	if h.frame.lost {
		h.Quit()
		return err
	}
	h.Wake()
	return err
}

// Exec is Suspend for one program.
func (h *Host) Exec(cmd *exec.Cmd) error {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return h.Suspend(cmd.Run)
}
