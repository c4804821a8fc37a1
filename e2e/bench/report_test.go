// Package bench times the built binary against real git and tmux, beside the
// work that no tool could avoid. It reports, and never fails on a figure.
package bench

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"ccmux/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// sample does a piece of work once, and says how long the part that counts took.
type sample func() time.Duration

// baseline is the work that a budget is a multiple of.
type baseline struct {
	name   string
	sample sample
}

func timed(work func()) sample {
	return func() time.Duration {
		start := time.Now()
		work()
		return time.Since(start)
	}
}

// run times a program from its start to its end.
func run(w *testenv.World, dir, program string, args ...string) sample {
	return timed(func() { w.Run(dir, program, args...) })
}

// medians takes the samples in turn, so that a slow spell falls on all alike. The first round only warms up.
func medians(rounds int, samples ...sample) []time.Duration {
	times := make([][]time.Duration, len(samples))
	for round := range rounds + 1 {
		for i, take := range samples {
			if took := take(); round > 0 {
				times[i] = append(times[i], took)
			}
		}
	}
	middle := make([]time.Duration, len(samples))
	for i := range times {
		slices.Sort(times[i])
		middle[i] = times[i][rounds/2]
	}
	return middle
}

// compare reports work as a multiple of its baseline. A budget of 0 is none.
func compare(name string, rounds int, work sample, base baseline, budget float64) {
	took := medians(rounds, work, base.sample)
	ratio := float64(took[0]) / float64(took[1])
	printRow(name, millis(took[0]), fmt.Sprintf("%.2f× %s (%s)", ratio, base.name, millis(took[1])), ratio, budget, "×")
}

// measure reports work that has no baseline.
func measure(name string, rounds int, work sample) {
	printRow(name, millis(medians(rounds, work)[0]), "", 0, 0, "")
}

// amount reports a figure that has a limit of its own.
func amount(name string, value, budget float64, unit string) {
	printRow(name, fmt.Sprintf("%.3g%s", value, unit), "", value, budget, unit)
}

func millis(d time.Duration) string {
	if d < 10*time.Millisecond {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%.0f ms", d.Seconds()*1000)
}

// printRow writes a row of a Markdown table: work, figure, baseline, budget.
func printRow(name, figure, against string, value, budget float64, unit string) {
	verdict := ""
	if budget > 0 && value <= budget {
		verdict = fmt.Sprintf("%g%s, met", budget, unit)
	} else if budget > 0 {
		verdict = fmt.Sprintf("%g%s, **missed**", budget, unit)
	}
	fmt.Printf("| %s | %s | %s | %s |\n", name, figure, against, verdict)
}
