package worktree_test

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccmux/internal/config"
	"ccmux/internal/testenv"
	"ccmux/worktree"
)

func (p project) tryCreate(spec worktree.Spec) (worktree.Created, error) {
	if spec.From.GitDir == "" {
		spec.From = p.at(p.dir)
	}
	spec.Dir = cmp.Or(spec.Dir, config.Defaults().Worktree.Dir)
	return worktree.Create(spec)
}

func (p project) create(spec worktree.Spec) worktree.Created {
	p.T.Helper()
	made, err := p.tryCreate(spec)
	p.Must(err)
	return made
}

// refuse also checks that nothing is left behind.
func (p project) refuse(spec worktree.Spec, because string) {
	p.T.Helper()
	state := func() string {
		folders, _ := filepath.Glob(filepath.Join(p.dir, ".claude*"))
		return p.Git(p.dir, "for-each-ref") + p.Git(p.dir, "worktree", "list") + p.Git(p.dir, "config", "-l") + strings.Join(folders, " ")
	}
	before := state()
	if _, err := p.tryCreate(spec); err == nil || !strings.Contains(err.Error(), because) {
		p.T.Errorf("%+v: got %v, want an error with %q", spec, err, because)
	}
	expect(p.T, "the repository", state(), before)
}

func TestG9F18ANewBranchIsCutFromTheDefaultAndTracksNothing(t *testing.T) {
	p := newProject(t)
	p.Origin(p.dir)
	main := p.Git(p.dir, "rev-parse", "HEAD")
	p.Git(p.dir, "switch", "-q", "-c", "topic")
	p.Commit(p.dir, "a", "1")
	p.Git(p.dir, "config", "branch.autoSetupMerge", "always")
	p.Write(filepath.Join(p.dir, ".git/config.lock"), "")
	for name, base := range map[string]string{"plain": "", "remote": "origin/main"} {
		made := p.create(worktree.Spec{Name: name, Base: base})
		expect(t, "path", made.Path, filepath.Join(p.dir, ".claude/worktrees", name))
		expect(t, "head", p.Git(made.Path, "rev-parse", "HEAD"), main)
		expect(t, "upstream", p.named(name).Upstream, "")
	}
	expect(t, "status of the main checkout", p.Git(p.dir, "status", "--porcelain"), "")
}

func TestABaseIsRememberedThroughARenameUntilItGoes(t *testing.T) {
	p := newProject(t)
	p.Commit(p.Worktree(p.dir, "develop"), "a", "1")
	made := p.create(worktree.Spec{Name: "fix", Base: "develop"})
	p.Git(made.Path, "branch", "-m", "renamed")
	expect(t, "base", p.named("renamed").Base, "refs/heads/develop")
	expect(t, "ahead", p.named("renamed").Ahead, 0)
	p.Git(p.dir, "branch", "-m", "develop", "other")
	expect(t, "base", p.named("renamed").Base, "refs/heads/main")
	expect(t, "ahead", p.named("renamed").Ahead, 1)
}

func TestF17ABranchBeatsATagOfItsName(t *testing.T) {
	p := newProject(t)
	p.Git(p.dir, "tag", "f")
	tip := p.Commit(p.dir, "a", "1")
	p.Git(p.dir, "branch", "f")
	expect(t, "as a base", p.Git(p.create(worktree.Spec{Name: "g", Base: "f"}).Path, "rev-parse", "HEAD"), tip)
	opened := p.create(worktree.Spec{Name: "f"})
	expect(t, "as a name", p.Git(opened.Path, "rev-parse", "HEAD")+p.Git(opened.Path, "status", "--porcelain"), tip)

	p.Origin(p.dir)
	p.Git(p.dir, "branch", "origin/main", "HEAD~")
	p.refuse(worktree.Spec{Name: "h", Base: "origin/main"}, "ambiguous")
	expect(t, "in full", p.create(worktree.Spec{Name: "h", Base: "refs/remotes/origin/main"}).Head, tip)
}

func TestF59ATypedNameOpensAndADerivedOneIsNumbered(t *testing.T) {
	p := newProject(t)
	p.Origin(p.dir)
	byHand := p.Worktree(p.dir, "fix")
	p.Git(p.dir, "branch", "fix-2")
	p.Git(p.dir, "push", "-q", "origin", "main:fix-3")
	p.Write(filepath.Join(p.dir, ".claude/worktrees/fix-4/notes"), "mine")

	opened := p.create(worktree.Spec{Name: "fix"})
	expect(t, "opened", opened.Path, byHand)
	p.Must(opened.Rollback())
	expect(t, "survives a rollback", testenv.Exists(byHand), true)
	expect(t, "derived", p.create(worktree.Spec{Name: "fix", Derived: true}).Branch, "fix-5")
	p.refuse(worktree.Spec{Name: "fix", Fresh: true}, "already exists")
	p.refuse(worktree.Spec{Name: "fix-2", Fresh: true}, "already exists")
	p.refuse(worktree.Spec{Name: "fix-4"}, "in the way")

	p.Must(p.create(worktree.Spec{Name: "fix-2"}).Rollback())
	p.Git(p.dir, "rev-parse", "--verify", "refs/heads/fix-2")
	p.create(worktree.Spec{Name: "fix-3"})
	expect(t, "a remote's branch", p.named("fix-3").Upstream, "refs/remotes/origin/fix-3")
}

func TestG7WhatCannotBeMadeIsRefusedFirst(t *testing.T) {
	p := newProject(t)
	p.Git(p.dir, "branch", "feat")
	p.Git(p.dir, "branch", "fix/a")
	p.refuse(worktree.Spec{Name: "feat/x"}, "beside the branch feat")
	p.refuse(worktree.Spec{Name: "feat/x", Derived: true}, "beside the branch feat")
	p.refuse(worktree.Spec{Name: "fix"}, "beside the branch fix/a")
	p.refuse(worktree.Spec{Name: "../up"}, "cannot name a worktree")
	p.refuse(worktree.Spec{Name: "x", Base: "--help"}, "not a branch, tag or commit")
	p.refuse(worktree.Spec{Name: "x", Dir: "{main}/trees"}, "add {name}")
	p.refuse(worktree.Spec{Name: "x", Dir: "{main}/.git/{name}"}, "git's own folder")
	expect(t, "an odd but legal name", p.create(worktree.Spec{Name: "$(x);#y"}).Checkout.Branch(), "$(x);#y")

	p.Git(p.Home, "init", "-q", "empty")
	project{p.World, filepath.Join(p.Home, "empty")}.refuse(worktree.Spec{Name: "x"}, "no commit")
}

func TestARemotesBranchIsNotHiddenAndAHalfMadeWorktreeIsNotOpened(t *testing.T) {
	p := newProject(t)
	p.Git(p.dir, "update-ref", "refs/remotes/origin/theirs", "HEAD")
	p.Git(p.dir, "worktree", "lock", "--reason", "initializing", p.create(worktree.Spec{Name: "half"}).Path)
	p.refuse(worktree.Spec{Name: "origin/theirs"}, "name the worktree theirs")
	p.refuse(worktree.Spec{Name: "half"}, "has not finished")
}

func TestG10AFailedAddIsRolledBack(t *testing.T) {
	p := newProject(t)
	p.Origin(p.dir)
	p.Git(p.dir, "push", "-q", "origin", "main:theirs")
	p.Git(p.dir, "branch", "older")
	p.WriteScript(filepath.Join(p.dir, ".git/hooks/post-checkout"), "echo no licence >&2; touch junk; exit 1")
	for _, name := range []string{"new/deep", "older", "theirs"} {
		p.refuse(worktree.Spec{Name: name}, "no licence")
	}
}

func TestF20BareLayouts(t *testing.T) {
	for gitDir, want := range map[string]string{
		"proj/.bare": "proj/.claude/worktrees/fix",
		"proj/.git":  "proj/.claude/worktrees/fix",
		"proj.git":   "proj-worktrees/fix",
	} {
		t.Run(gitDir, func(t *testing.T) {
			p := newProject(t)
			p.Git(p.dir, "clone", "-q", "--bare", p.dir, p.Path(gitDir))
			if p.dir = p.Path(strings.TrimSuffix(gitDir, "/.git")); gitDir == "proj/.bare" {
				p.dir = p.Path("proj")
				p.Write(p.Path("proj/.git"), "gitdir: ./.bare\n")
			}
			made := p.create(worktree.Spec{Name: "fix"})
			expect(t, "from the root", made.Path, p.Path(want))
			expect(t, "from a worktree", p.create(worktree.Spec{From: made.Checkout, Name: "fix", Derived: true}).Path, p.Path(want+"-2"))
			expect(t, "listed", len(p.list()), 2)
			expect(t, "none is main", p.list()[0].Main, false)
		})
	}
}

func TestWorktreeDirTemplates(t *testing.T) {
	p := newProject(t)
	p.Commit(p.dir, "src/code", "1")
	p.Must(os.Mkdir(p.Path("disk"), 0o755))
	p.Must(os.Symlink(p.Path("disk"), filepath.Join(p.Home, "link")))
	for _, c := range []struct{ name, template, want string }{
		{"a", "~/link/{repo}/{name}", p.Path("disk/shop/a")},
		{"b", "../{repo}-{name}", p.dir + "-b"},
		{"c", "{main}/{name}", p.dir + "/c"},
		{"d", "{main}/src/{name}", p.dir + "/src/d"},
	} {
		p.create(worktree.Spec{Name: c.name, Dir: c.template})
		expect(t, c.template, p.named(c.name).Path, c.want)
	}
	p.Write(filepath.Join(p.dir, "src/new"), "")
	expect(t, "only the user's own file shows", p.Git(p.dir, "status", "--porcelain"), "?? src/new")
}
