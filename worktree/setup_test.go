package worktree_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccmux/internal/testenv"
	"ccmux/worktree"
)

func TestWorktreeincludeCopiesWhatMatchesAndIsIgnored(t *testing.T) {
	const clean = "# secrets\n.env*\n!.env.prod\n\ncerts/\nnotes\nlink\n"
	for name, content := range map[string]string{
		"clean":    clean,
		"CR":       strings.ReplaceAll(clean, "\n", "\r"),
		"as saved": "\ufeff" + strings.ReplaceAll(strings.TrimPrefix(clean, "# secrets\n"), "\n", " \r\n"),
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.Commit(p.dir, ".gitignore", ".env*\ncerts\nlink\n*.log\n")
			p.Write(filepath.Join(p.dir, ".worktreeinclude"), content)
			wanted := map[string]bool{".env": true, "api/.env.local": true, "certs/a/key": true, ".env.prod": false, "notes": false, "x.log": false}
			for file := range wanted {
				p.Write(filepath.Join(p.dir, file), file)
			}
			p.Must(os.Chmod(filepath.Join(p.dir, ".env"), 0o600))
			p.Must(os.Symlink(".env", filepath.Join(p.dir, "link")))
			p.Write(filepath.Join(p.create(worktree.Spec{Name: "earlier"}).Path, ".env"), "")
			made := p.create(worktree.Spec{Name: "fix"})
			p.Must(worktree.Furnish(made.Checkout, worktree.SetupSource(made.Checkout), nil))

			for file, copied := range wanted {
				expect(t, file, p.Read(filepath.Join(made.Path, file)) == file, copied)
			}
			expect(t, "a symlink", testenv.Exists(filepath.Join(made.Path, "link")), false)
			expect(t, "another worktree's files", testenv.Exists(filepath.Join(made.Path, ".claude")), false)
			info, err := os.Stat(filepath.Join(made.Path, ".env"))
			p.Must(err)
			expect(t, "mode", info.Mode().Perm(), 0o600)
		})
	}
}

func TestF11ASetupLinkIsNeitherWorkNorCommitted(t *testing.T) {
	p := newProject(t)
	p.Commit(p.dir, ".gitignore", "node_modules/\n")
	p.Commit(p.dir, "web/app.js", "")
	for _, dir := range []string{"node_modules", "web/node_modules", "my data"} {
		p.Write(filepath.Join(p.dir, dir, "file"), dir)
	}
	made := p.create(worktree.Spec{Name: "fix"})
	p.Must(worktree.Furnish(made.Checkout, p.at(p.dir), []string{"node_modules/", "./web/node_modules", "my data", "missing", "web"}))
	expect(t, "through the link", p.Read(filepath.Join(made.Path, "web/node_modules/file")), "web/node_modules")
	p.Git(made.Path, "add", "-A")
	expect(t, "after add -A", p.Git(made.Path, "status", "--porcelain"), "")
	expect(t, "the real folder stays in sight", p.Git(p.dir, "status", "--porcelain"), `?? "my data/"`)

	p.Must(os.Symlink(filepath.Join(p.dir, "README.md"), filepath.Join(made.Path, "own-link")))
	for _, exclude := range []string{p.Read(filepath.Join(p.dir, ".git/info/exclude")), ""} { // Claude Code writes none
		p.Write(filepath.Join(p.dir, ".git/info/exclude"), exclude)
		changes, err := worktree.StatusWithIgnored(made.Checkout)
		p.Must(err)
		expect(t, "changes", changes.String()+strings.Join(changes.Ignored, " "), "1 untracked")
	}
}

func TestSetupWritesNothingOutsideTheWorktree(t *testing.T) {
	p := newProject(t)
	outside := p.Path("outside")
	p.Must(os.Mkdir(outside, 0o755))
	p.Commit(p.dir, ".gitignore", ".env\n")
	p.Git(p.dir, "switch", "-q", "-c", "linked")
	p.Must(os.Symlink(outside, filepath.Join(p.dir, "api")))
	p.Git(p.dir, "add", "api")
	p.Git(p.dir, "commit", "-q", "-m", "Link api")
	p.Git(p.dir, "switch", "-q", "main")
	p.Write(filepath.Join(p.dir, "api/.env"), "secret")
	p.Write(filepath.Join(p.dir, ".worktreeinclude"), ".env")

	err := worktree.Furnish(p.create(worktree.Spec{Name: "linked"}).Checkout, p.at(p.dir), []string{"../shop"})
	if err == nil || !strings.Contains(err.Error(), "api/.env was not copied") || !strings.Contains(err.Error(), "../shop was not linked") {
		t.Errorf("got %v", err)
	}
	expect(t, "written outside", testenv.Exists(filepath.Join(outside, ".env")), false)
}
