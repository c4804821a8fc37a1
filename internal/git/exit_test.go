package git_test

import (
	"testing"

	"ccmux/internal/git"
	"ccmux/internal/testenv"
)

func TestG8AFailureIsUnknownAndNeverANo(t *testing.T) {
	w := testenv.New(t).Enter()
	shop := w.Repo("shop")
	w.Commit(shop, "file", "later")
	for ancestor, want := range map[string]struct{ yes, unknown bool }{"HEAD~": {yes: true}, "HEAD": {}, "nowhere": {unknown: true}} {
		if yes, err := git.In(shop).Ask("merge-base", "--is-ancestor", ancestor, "HEAD~"); yes != want.yes || (err != nil) != want.unknown {
			t.Errorf("%s: got %v, %v", ancestor, yes, err)
		}
	}
}
