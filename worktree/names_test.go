package worktree_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"ccmux/worktree"
)

func TestCheckNameAgreesWithGit(t *testing.T) {
	p, random := newProject(t), rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "b", "é", "fix", "HEAD", "/", "/", ".", ".lock", "-", "@", "{", " ", "~", "$", "#", `\`, "\t"}
	for range 300 {
		name := ""
		for range 1 + random.IntN(4) {
			name += pieces[random.IntN(len(pieces))]
		}
		if name != "@" { // git takes it as a branch, and then reads it as HEAD
			expect(t, name, worktree.CheckName(name) == nil, p.Try(p.dir, "git", "check-ref-format", "--branch", name).Code == 0)
		}
	}
}

func FuzzSlugIsAName(f *testing.F) {
	for words, want := range map[string]string{
		"Fix the flicker in the cart's badge, please": "fix-the-flicker-in-the",
		"  /review --all\n":                           "review-all",
		"Don't log ÜBER-secrets":                      "dont-log-über-secrets",
		strings.Repeat("修", 50):                       strings.Repeat("修", 13),
		"?!":                                          "",
	} {
		expect(f, words, worktree.Slug(words), want)
		f.Add(words)
	}
	f.Fuzz(func(t *testing.T, words string) {
		if slug := worktree.Slug(words); slug != "" && worktree.CheckName(slug) != nil {
			t.Error(worktree.CheckName(slug))
		}
	})
}
