package bench

import (
	"fmt"
	"testing"
	"time"

	"ccmux/internal/testenv"
)

// filterKey times one key that narrows a list, and takes it back.
func filterKey(t *terminal, key, narrowed, whole string) sample {
	return func() time.Duration {
		defer t.respond("\x7f", whole)
		return t.respond(key, narrowed)
	}
}

func BenchmarkLongLists(b *testing.B) {
	b.Run("worktrees", func(b *testing.B) {
		p := newProject(b, 20, 1000)
		t := view(p.World, insideTmux(p.World), p.main, "picker", "--view", "worktrees")
		defer t.close()
		t.waitFor("feature-0")
		t.respond("/feature-", "1000 found")
		measure("One key of the filter, 1,000 worktrees, while they are classified", 11, filterKey(t, "z", " 0 found", "1000 found"))
		t.waitFor("600 removable", "!looking for")
		measure("One key of the filter, 1,000 worktrees", 21, filterKey(t, "z", " 0 found", "1000 found"))
	})
	b.Run("sources", func(b *testing.B) {
		p := newProject(b, 20, 0)
		p.github.Delay(0)
		for n := 1; n <= 1000; n++ {
			title := fmt.Sprintf("Make the checkout page remember step %d of the form", n)
			p.hub.AddPR(testenv.PR{Number: n, Head: branch(n), Title: title, Checks: "SUCCESS"})
			p.hub.AddIssue(testenv.Issue{Number: 1000 + n, Title: title})
		}
		t := view(p.World, insideTmux(p.World), p.main, "picker", "--view", "sources")
		defer t.close()
		t.waitFor("pull requests 1000", "!refreshing")
		t.respond("/checkout form", "2000 found")
		measure("One key of the filter, 2,000 pull requests and issues", 21, filterKey(t, "z", " 0 found", "2000 found"))
		measure("Source picker from the cache, 2,000 pull requests and issues", 11, launch(p.World, p.main, "sources", "pull requests 1000"))
	})
}
