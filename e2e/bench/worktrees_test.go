package bench

import (
	"fmt"
	"testing"
	"time"
)

func BenchmarkWorktrees(b *testing.B) {
	for _, size := range []struct {
		worktrees, files, rounds int
		budgeted                 float64
	}{{5, 2000, 11, 0}, {100, 2000, 11, 1}, {1000, 20, 3, 0}} {
		b.Run(fmt.Sprint(size.worktrees), func(b *testing.B) {
			p := newProject(b, size.files, size.worktrees)
			of := fmt.Sprintf(", %d worktrees of %d files", size.worktrees, size.files)
			refs := baseline{"`git worktree list` + `for-each-ref`", timed(func() {
				p.Git(p.main, "worktree", "list", "--porcelain")
				p.Git(p.main, "for-each-ref")
			})}
			prune := run(p.World, p.main, "ccmux", "worktree", "prune", "--dry-run")
			classified := p.uncached(launch(p.World, p.main, "worktrees", fmt.Sprint(size.worktrees*3/5, " removable"), "!looking for"))
			compare("Worktrees panel, first rows"+of, 2*size.rounds+1, launch(p.World, p.main, "worktrees", "feature-0"), refs, 5*size.budgeted)
			compare("Worktrees panel, classified"+of, size.rounds, classified, p.statusLoop(), size.budgeted)
			compare("`prune --dry-run`"+of, size.rounds, prune, p.statusLoop(), size.budgeted)
			amount("GitHub requests for the panel"+of, p.requests(classified), 3*size.budgeted, "")
			amount("GitHub requests for `prune --dry-run`"+of, p.requests(prune), 3*size.budgeted, "")
			compare("`worktree list`"+of, size.rounds, run(p.World, p.main, "ccmux", "worktree", "list"), p.statusLoop(), 0.6*size.budgeted)
		})
	}
}

// fresh gives a name that has not been used.
func fresh() string { return fmt.Sprint("new-", time.Now().UnixNano()) }

func (p *project) worktreeAdd() baseline {
	return baseline{"`git worktree add`", timed(func() {
		name := fresh()
		p.Git(p.main, "worktree", "add", "-q", "-b", name, p.Path("trees", name))
	})}
}

func BenchmarkSpawn(b *testing.B) {
	for _, size := range []struct {
		files    int
		budgeted float64
	}{{20, 0}, {2000, 1}} {
		b.Run(fmt.Sprint(size.files), func(b *testing.B) {
			p := newProject(b, size.files, 5)
			of := fmt.Sprintf(", %d files", size.files)
			compare("`spawn --worktree`"+of, 21, func() time.Duration {
				return p.starting("spawn", "--detach", "--worktree", fresh())
			}, p.worktreeAdd(), 1.4*size.budgeted)
			compare("`spawn --worktree --with-changes`"+of, 21, func() time.Duration {
				p.Write(p.main+"/src/1/1.go", "staged")
				p.Git(p.main, "add", "src/1/1.go")
				p.Write(p.main+"/src/2/2.go", "modified")
				p.Write(p.main+"/new.go", "untracked")
				return p.starting("spawn", "--detach", "--worktree", fresh(), "--with-changes")
			}, p.worktreeAdd(), 2.5*size.budgeted)
		})
	}
}
