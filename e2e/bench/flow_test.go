package bench

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"
)

func BenchmarkFlow(b *testing.B) {
	for _, nodes := range []int{10, 1000} {
		b.Run(fmt.Sprint(nodes), func(b *testing.B) { flowOf(b, nodes) })
	}
}

func flowOf(b *testing.B, nodes int) {
	of := fmt.Sprintf(", %d nodes", nodes)
	p := newProject(b, 2000, 10)
	p.startAgents(0, 10)
	p.FlowGraph(p.main, nodes)
	graph := launch(p.World, p.main, "flow", fmt.Sprint("round ", nodes), "? help")
	picker := launch(p.World, p.main, "sessions", "Sessions 10", "? help")
	base := p.listPanes()
	took := medians(41, graph, picker, base.sample)
	ratio := float64(took[0]) / float64(took[2])
	against := fmt.Sprintf("%.2f× %s (%s); the picker, with 10 sessions, takes %s", ratio, base.name, millis(took[2]), millis(took[1]))
	printRow("Launch to a flow graph"+of, millis(took[0]), against, ratio, 8, "×")

	p.Configure("agents.claude.disableJobs = true")
	edits := 0
	edited := func(commit sample) sample {
		return func() time.Duration {
			edits++
			p.Write(filepath.Join(p.main, "round.txt"), fmt.Sprintln(edits))
			return commit()
		}
	}
	plain := baseline{"`git add -A` and `git commit`", edited(run(p.World, p.main, "sh", "-c", "git add -A && git commit -qm round"))}
	compare("`flow next`"+of, 11, edited(run(p.World, p.main, "ccmux", "flow", "next")), plain, 0)
}
