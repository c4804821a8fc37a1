package land_test

import (
	"path/filepath"
	"strings"
	"testing"

	"ccmux/internal/config"
	"ccmux/internal/testenv"
	"ccmux/workflow/land"
	"ccmux/worktree"
)

// shop has a worktree, cart, with two commits, and a main that has moved on.
type shop struct {
	*testenv.World
	repo, cart string
}

func newShop(t *testing.T) shop {
	s := shop{World: testenv.New(t).Enter()}
	s.repo = s.Repo("shop")
	s.Commit(s.repo, ".gitignore", "*.env\n")
	s.cart = s.Worktree(s.repo, "cart")
	s.Commit(s.cart, "cart.js", "one\n")
	s.Commit(s.cart, "cart.js", "two\n")
	s.Commit(s.repo, "main.js", "main\n")
	return s
}

func (s shop) worktrees() []worktree.Worktree {
	c := s.Checkout(s.repo)
	all, err := worktree.List(c.Repo)
	s.Must(err)
	return all
}

func (s shop) land(method land.Method) (land.Landed, error) {
	cart, _ := worktree.Find(s.worktrees(), "cart")
	return land.Land(config.Defaults(), land.Request{Worktree: cart, Method: method})
}

// state is all that a refusal must leave as it was.
func (s shop) state() string {
	state := s.Git(s.repo, "for-each-ref") + s.Git(s.repo, "worktree", "list")
	for _, dir := range []string{s.repo, s.cart} {
		state += s.Git(dir, "status", "--ignored") + s.Git(dir, "diff", "HEAD") + s.Read(dir+"/prod.env")
	}
	return state
}

func TestEachMethodLandsWhetherOrNotTheBaseIsCheckedOut(t *testing.T) {
	for method, history := range map[land.Method]string{
		land.ByMerge:  "Merge branch 'cart' into main\nChange main.js\nChange .gitignore",
		land.BySquash: "cart\nChange main.js\nChange .gitignore",
		land.ByRebase: "Change cart.js\nChange cart.js\nChange main.js",
	} {
		for _, checkedOut := range []string{"main", "other"} {
			t.Run(string(method)+" from "+checkedOut, func(t *testing.T) {
				s := newShop(t)
				s.Git(s.repo, "switch", "-q", "-C", checkedOut)
				s.Git(s.repo, "tag", "main", "HEAD^")
				s.Write(s.repo+"/notes.txt", "untracked, and not in the way\n")
				landed, err := s.land(method)
				s.Must(err)
				s.WantGit(s.repo, history, "log", "-3", "--first-parent", "--format=%s", "refs/heads/main")
				s.WantGit(s.repo, "two", "show", "refs/heads/main:cart.js")
				s.WantGit(s.repo, "?? notes.txt", "status", "--short")
				if inStep := testenv.Exists(s.repo + "/cart.js"); landed.Commits != 2 || inStep != (checkedOut == "main") || len(s.worktrees()) != 2 {
					t.Errorf("%s; the checkout has the file: %v", landed, inStep)
				}
				if again, err := s.land(method); err != nil || again.Commits != 0 || again.Tip != landed.Tip {
					t.Errorf("a second time: %s, %v", again, err)
				}
			})
		}
	}
}

func TestABaseThatTrailsItsRemoteCatchesUpFirst(t *testing.T) {
	s := newShop(t)
	s.Origin(s.repo)
	s.Git(s.repo, "reset", "-q", "--hard", "HEAD^")
	s.Git(s.cart, "rebase", "-q", "origin/main")
	_, err := s.land(land.BySquash)
	s.Must(err)
	s.WantGit(s.repo, "cart.js", "diff", "--name-only", "main^", "main")
	s.WantGit(s.repo, s.Git(s.repo, "rev-parse", "origin/main"), "rev-parse", "main^")
}

func TestARefusalChangesNothing(t *testing.T) {
	rejecting := func(hook string) func(shop) {
		return func(s shop) {
			s.WriteScript(filepath.Join(s.repo, ".git/hooks", hook), "echo lint says no >&2; exit 1")
		}
	}
	for name, c := range map[string]struct {
		method  land.Method
		arrange func(shop)
		says    string
	}{
		"a conflict":       {land.ByMerge, func(s shop) { s.Commit(s.repo, "cart.js", "other\n") }, "conflicts with main in cart.js"},
		"a dirty worktree": {land.ByMerge, func(s shop) { s.Write(s.cart+"/new.js", "x") }, "uncommitted changes (new.js)"},
		"a dirty base":     {land.BySquash, func(s shop) { s.Write(s.repo+"/main.js", "x") }, "uncommitted changes (main.js)"},
		"a detached HEAD":  {land.ByMerge, func(s shop) { s.Git(s.cart, "switch", "-q", "--detach") }, "on no branch"},
		"a paused bisect":  {land.ByMerge, func(s shop) { s.Git(s.repo, "bisect", "start") }, "bisect paused"},
		"a merge hook":     {land.ByMerge, rejecting("pre-merge-commit"), "lint says no"},
		"a hook on squash": {land.BySquash, rejecting("pre-commit"), "lint says no"},
		"a hook on rebase": {land.ByRebase, rejecting("pre-rebase"), "lint says no"},
		"a failing signer": {land.ByMerge, func(s shop) {
			s.Git(s.repo, "config", "commit.gpgSign", "true")
			s.Git(s.repo, "config", "gpg.program", "false")
		}, "sign"},
		"an ignored file": {land.ByMerge, func(s shop) {
			s.Write(s.repo+"/prod.env", "precious\n")
			s.Write(s.cart+"/prod.env", "sample\n")
			s.Git(s.cart, "add", "-f", "prod.env")
			s.Git(s.cart, "commit", "-qm", "Add a sample")
		}, "overwrite prod.env"},
		"an edit in a merge commit, which a rebase leaves out": {land.ByRebase, func(s shop) {
			s.Git(s.cart, "merge", "--no-commit", "main")
			s.Commit(s.cart, "glue.js", "what the merge needed\n")
			s.Commit(s.repo, "later.js", "x\n")
		}, "would lose what its merge commits did to glue.js"},
		"a conflict in one commit of a rebase": {land.ByRebase, func(s shop) { s.Commit(s.repo, "cart.js", "two\n") }, "one of its commits conflicts"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			c.arrange(s)
			before := s.state()
			if _, err := s.land(c.method); err == nil || !strings.Contains(err.Error(), c.says) {
				t.Errorf("got %v, want %q", err, c.says)
			}
			if after := s.state(); after != before {
				t.Errorf("it was\n%s\nand is\n%s", before, after)
			}
		})
	}
}

func TestARefusedMergeKeepsWhatWasStagedMeanwhile(t *testing.T) {
	for method, hook := range map[land.Method]string{land.ByMerge: "pre-merge-commit", land.BySquash: "pre-commit"} {
		t.Run(string(method), func(t *testing.T) {
			s := newShop(t)
			s.WriteScript(filepath.Join(s.repo, ".git/hooks", hook), "echo new >new.js; echo edited >main.js; git add new.js main.js; touch cart.js; exit 1")
			if _, err := s.land(method); err == nil || strings.Contains(err.Error(), "put back") {
				t.Errorf("got %v", err)
			}
			s.WantGit(s.repo, "M  main.js\nA  new.js", "status", "--short")
		})
	}
}

func TestARefusedMergeTakesBackTheCatchingUpToo(t *testing.T) {
	s := newShop(t)
	s.Origin(s.repo)
	s.Git(s.repo, "reset", "-q", "--hard", "HEAD^")
	s.WriteScript(s.repo+"/.git/hooks/pre-merge-commit", "exit 1")
	before := s.state()
	if _, err := s.land(land.ByMerge); err == nil || s.state() != before {
		t.Errorf("got %v; it was\n%s\nand is\n%s", err, before, s.state())
	}
}

func TestABaseThatIsSwitchedDuringTheRebaseIsLeftAlone(t *testing.T) {
	s := newShop(t)
	was := s.Git(s.repo, "rev-parse", "main")
	s.WriteScript(s.repo+"/.git/hooks/pre-rebase", "unset GIT_DIR; git -C "+s.repo+" switch -qc other")
	if _, err := s.land(land.ByRebase); err == nil || !strings.Contains(err.Error(), "changed meanwhile") {
		t.Errorf("got %v", err)
	}
	s.WantGit(s.repo, was+"\n"+was, "rev-parse", "main", "other")
}
