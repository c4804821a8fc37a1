package prune

import (
	"testing"

	"ccmux/internal/testenv"
)

// A commit's subject ends its line of the reflog, and must not pass for another entry.
func FuzzReflogKeepsAnySubject(f *testing.F) {
	f.Add("add the cart")
	f.Add("reset: moving to main@{1}\n\nbranch: Reset \xff\r")
	f.Fuzz(func(t *testing.T, subject string) {
		w := testenv.New(t).Enter()
		dir := w.Repo("shop")
		w.Git(dir, "switch", "--quiet", "-c", "cart")
		w.Git(dir, "commit", "--quiet", "--allow-empty", "-m", testenv.FileName(subject))
		c := w.Checkout(dir)
		logs, err := readReflogs(c.Repo, []string{"cart"})
		if log := logs["cart"]; err != nil || len(log) != 2 || !log.committed() || log[1].commit != w.Git(dir, "rev-parse", "HEAD") {
			t.Fatalf("got %q: %v", logs, err)
		}
	})
}
