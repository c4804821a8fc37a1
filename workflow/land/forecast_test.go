package land_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"ccmux/workflow/land"
	"ccmux/worktree"
)

func TestForecastNamesWhatWouldConflict(t *testing.T) {
	s := newShop(t)
	s.Commit(s.repo, "list.txt", "a\nb\nc\nd\ne\nf\ng\n")
	top, bottom, draft := s.Worktree(s.repo, "top"), s.Worktree(s.repo, "bottom"), s.Worktree(s.repo, "draft")
	s.Commit(top, "list.txt", "A\nb\nc\nd\ne\nf\ng\n")
	s.Commit(bottom, "list.txt", "a\nb\nc\nd\ne\nf\nG\n")
	s.Git(s.Worktree(s.repo, "pages"), "switch", "-q", "--orphan", "site")
	s.Commit(s.repo+"-trees/pages", "list.txt", "unrelated\n")

	var forecaster land.Forecaster
	want := func(when string, lines ...string) {
		t.Helper()
		all, objects := s.worktrees(), s.Git(s.repo, "count-objects")
		forecast, err := forecaster.Foresee(all, func(worktree.Worktree) bool { return true })
		s.Must(err)
		var got []string
		for _, w := range all {
			for _, clash := range forecast.Clashes[w.Path] {
				got = append(got, fmt.Sprintf("%s-%s: %s", w.Name, clash.With, strings.Join(clash.Files, ",")))
			}
		}
		if slices.Sort(got); !slices.Equal(got, lines) || len(forecast.Unknown) > 0 {
			t.Errorf("%s: got %q and %v, want %q", when, got, forecast.Unknown, lines)
		}
		if s.Git(s.repo, "count-objects") != objects {
			t.Errorf("%s: the forecast wrote to the repository", when)
		}
	}
	want("with one file edited in different places")

	s.Write(draft+"/list.txt", "x\nb\nc\nd\ne\nf\ng\n")
	want("with an uncommitted edit", "draft-top: list.txt", "top-draft: list.txt")
	s.Write(draft+"/list.txt", "a\nb\nc\nd\ne\nf\nlonger\n")
	want("once that edit has moved", "bottom-draft: list.txt", "draft-bottom: list.txt")
	s.Must(os.Remove(draft + "/list.txt"))
	want("with the file deleted", "bottom-draft: list.txt", "draft-bottom: list.txt", "draft-top: list.txt", "top-draft: list.txt")
	s.Git(draft, "checkout", "list.txt")
	s.Git(draft, "mv", "list.txt", "moved.txt")
	s.Commit(draft, "moved.txt", "x\nb\nc\nd\ne\nf\ng\n")
	want("with the file moved and edited", "draft-top: moved.txt", "top-draft: moved.txt")
	s.Git(draft, "reset", "-q", "--hard", "main")

	s.Commit(top, "docs/api/index.md", "a folder\n")
	s.Write(draft+"/docs", "a file\n")
	want("with a file where another has a folder", "draft-top: docs", "top-draft: docs")
	s.Must(os.Remove(draft + "/docs"))
	s.Commit(s.repo, "docs/api", "a file\n")
	s.Write(draft+"/docs", "a file\n")
	want("with both against the base", "draft-main: docs", "draft-top: docs", "top-draft: docs", "top-main: docs/api")
	s.Must(os.Remove(draft + "/docs"))
	s.Git(s.repo, "reset", "-q", "--hard", "HEAD^")

	s.Commit(s.repo, "cart.js", "the base's own\n")
	want("once the base has moved", "cart-main: cart.js")
	s.Git(top, "merge", "-q", "--no-edit", "main")
	want("once another has merged that base", "cart-main: cart.js")
}
