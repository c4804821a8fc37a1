package store

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

// lastWords is how long a process whose SIGTERM was put off has to report and end by itself.
const lastWords = time.Second

var changes struct {
	sync.Mutex
	running int
	// settled is closed when running next falls to zero.
	settled chan struct{}
}

// RideOut keeps the process alive until done is called, through all that tmux
// does to a popup that it closes: SIGTERM, a hang-up, and output that leads
// nowhere. SIGTERM is only put off.
func RideOut() (done func()) { return RideOutThen(func() {}) }

// RideOutThen is RideOut for a caller that must know when SIGTERM comes. It calls terminated from another goroutine.
func RideOutThen(terminated func()) (done func()) {
	hangups, terms := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP, syscall.SIGPIPE)
	signal.Notify(terms, syscall.SIGTERM)
	over := make(chan struct{})
	go func() {
		if _, came := <-terms; came {
			terminated()
			<-over
			time.Sleep(lastWords)
			_ = syscall.Kill(os.Getpid(), syscall.SIGTERM) // another change that is under way puts it off again
		}
	}()
	changes.Lock()
	defer changes.Unlock()
	if changes.running++; changes.running == 1 {
		changes.settled = make(chan struct{})
	}
	return sync.OnceFunc(func() {
		signal.Stop(hangups)
		signal.Stop(terms)
		close(terms)
		close(over)
		changes.Lock()
		defer changes.Unlock()
		if changes.running--; changes.running == 0 {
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
