package panels

import (
	"syscall"
	"time"
)

const (
	// shortestRest is a little under the host's tick, so that no tick is missed.
	shortestRest = 700 * time.Millisecond
	longestRest  = 30 * time.Second
	// restFactor keeps a poll to about a fiftieth of a core, however large the repository.
	restFactor = 50
)

// meter measures a poll in processor time, so that a busy machine does not make the list lag further.
type meter time.Duration

func startMeter() meter { return meter(processorTime()) }

// rest is how long to wait before the same poll runs again.
func (m meter) rest() time.Duration {
	return min(max(restFactor*(processorTime()-time.Duration(m)), shortestRest), longestRest)
}

func processorTime() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		if syscall.Getrusage(who, &usage) == nil {
			total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		}
	}
	return total
}
