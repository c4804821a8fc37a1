package bench

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"
)

func BenchmarkFlow(b *testing.B) {
	p := newProject(b, 2000, 10)
	p.startAgents(0, 10)
	p.FlowGraph(p.main, 1000)
	graph := launch(p.World, p.main, "flow", "round 1000", "? help")
	picker := launch(p.World, p.main, "sessions", "Sessions 10", "? help")
	base := p.listPanes()
	took := medians(41, graph, picker, base.sample)
	ratio := float64(took[0]) / float64(took[2])
	against := fmt.Sprintf("%.2f× %s (%s); the picker, with 10 sessions, takes %s", ratio, base.name, millis(took[2]), millis(took[1]))
	printRow("Launch to a flow graph, 1,000 nodes", millis(took[0]), against, ratio, 8, "×")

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
	compare("`flow next`, 1,000 nodes", 11, edited(run(p.World, p.main, "ccmux", "flow", "next")), plain, 0)
}
