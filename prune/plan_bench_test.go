package prune

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"ccmux/internal/testenv"
)

// BenchmarkPlan reports Plan's time as a multiple of running git status in each worktree in turn.
func BenchmarkPlan(b *testing.B) {
	for _, size := range []struct{ worktrees, files int }{{100, 2000}, {100, 20}, {1000, 20}} {
		b.Run(fmt.Sprintf("%d worktrees of %d files", size.worktrees, size.files), func(b *testing.B) {
			w := newGitHubPlanWorld(b)
			dirs := w.populate(size.worktrees, size.files)
			w.github.Delay(150 * time.Millisecond)
			var baseline time.Duration
			for range 2 { // the first round refreshes the indexes
				start := time.Now()
				for _, dir := range dirs {
					w.Git(dir, "status", "--porcelain")
				}
				baseline = time.Since(start)
			}
			for b.Loop() {
				p, err := Plan(w.request())
				if err != nil || len(p.Candidates) != size.worktrees*3/5 || len(p.Notes) > 0 {
					b.Fatalf("%d candidates, notes %q, %v", len(p.Candidates), p.Notes, err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(baseline), "x-status")
			b.ReportMetric(float64(len(w.github.Requests()))/float64(b.N), "requests")
		})
	}
}

// populate adds pushed worktrees, a fifth each with a merged PR, squashed, merged, with an open PR and unmerged.
func (w *planWorld) populate(worktrees, files int) (dirs []string) {
	var stream strings.Builder
	commit := func(branch, parents, file string) {
		fmt.Fprintf(&stream, "commit refs/heads/%s\ncommitter T <t@example.invalid> now\ndata %d\n%[1]s\n%[3]s", branch, len(branch), parents)
		fmt.Fprintf(&stream, "M 644 inline %s\ndata %d\n%[1]s\n", file, len(file))
	}
	commit("main", "from refs/heads/main^0\n", "start")
	for i := range files {
		fmt.Fprintf(&stream, "M 644 inline src/%d/%d.go\ndata 2\nx\n", i%50, i)
	}
	commit("start", "from refs/heads/main\n", "start")
	commit("main", "from refs/heads/start\n", "later")
	for i := range worktrees {
		branch := fmt.Sprint("b", i)
		commit(branch, "from refs/heads/start\n", branch)
		if i%5 < 2 {
			commit("main", "", branch)
		} else if i%5 == 2 {
			commit("main", "merge refs/heads/"+branch+"\n", branch)
		}
	}
	load := w.Command(w.main, "git", "fast-import", "--quiet", "--date-format=now")
	load.Stdin = strings.NewReader(stream.String())
	w.Must(load.Run())
	w.Git(w.main, "push", "-q", "-u", "--all", "origin")
	for i := range worktrees {
		branch := fmt.Sprint("b", i)
		dirs = append(dirs, w.Path("trees", branch))
		w.Git(w.main, "worktree", "add", "-q", dirs[i], branch)
		if state := map[int]string{0: "MERGED", 3: "OPEN"}[i%5]; state != "" {
			w.hub.AddPR(testenv.PR{Number: i + 1, Head: branch, State: state, OID: w.Git(dirs[i], "rev-parse", "HEAD")})
		}
	}
	return dirs
}
