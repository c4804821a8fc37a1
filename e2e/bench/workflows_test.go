package bench

import (
	"fmt"
	"testing"
	"time"

	"ccmux/internal/testenv"
)

func BenchmarkSources(b *testing.B) {
	for _, items := range []int{20, 2000} {
		b.Run(fmt.Sprint(items), func(b *testing.B) {
			p := newProject(b, 20, 0)
			for n := 1; n <= items; n += 2 {
				p.hub.AddPR(testenv.PR{Number: n, Head: branch(n), Title: fmt.Sprint("Proposal number ", n)})
				p.hub.AddIssue(testenv.Issue{Number: n + 1, Title: fmt.Sprint("Report number ", n+1)})
			}
			of := fmt.Sprintf(", %d PRs and issues", items)
			measure("Source picker, first rows, nothing cached"+of, 5, p.uncached(launch(p.World, p.main, "sources", "Proposal number")))
			whole := launch(p.World, p.main, "sources", fmt.Sprint("pull requests ", items/2), "!refreshing")
			measure("Source picker, every row, nothing cached"+of, 5, p.uncached(whole))
		})
	}
}

func BenchmarkTasks(b *testing.B) {
	for _, files := range []int{20, 2000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			p := newProject(b, files, 5)
			of := fmt.Sprintf(", %d files", files)
			var name string
			ccmux := func(args ...string) time.Duration { return run(p.World, p.main, "ccmux", args...)() }
			compare("`task start`"+of, 11, func() time.Duration {
				name = fresh()
				return p.starting("task", "start", name, "--detach")
			}, p.worktreeAdd(), 0)
			measure("`task resume` of an orphan"+of, 11, func() time.Duration {
				p.Tmux("kill-session", "-t", "="+name)
				testenv.Eventually(b, "its agent to end", func() bool { return p.Try(p.main, "ccmux", "screen", name).Code != 0 })
				return p.starting("task", "resume", name, "--detach")
			})
			measure("`task list`, 12 tasks"+of, 11, run(p.World, p.main, "ccmux", "task", "list"))
			p.Write(p.main+"/.claude/worktrees/"+name+"/notes.txt", "to do")
			took := medians(11,
				func() time.Duration { return ccmux("task", "done", name, "--force") },
				func() time.Duration { return ccmux("worktree", "restore", name) })
			printRow("`task done`, with its undo record"+of, millis(took[0]), "", 0, 0, "")
			printRow("`worktree restore`"+of, millis(took[1]), "", 0, 0, "")
		})
	}
}
