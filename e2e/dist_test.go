package e2e

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

func TestReleasePackages(t *testing.T) {
	t.Parallel()
	builder := testenv.New(t)
	builder.Link("goreleaser")
	builder.Link("dpkg-deb")
	// The man pages and the other systems' builds need modules that the tests do not.
	if out, err := exec.Command("go", "mod", "download").CombinedOutput(); err != nil {
		t.Skipf("needs every module of go.mod: %s", out)
	}
	withGo(builder)
	source := builder.Path("source")
	copySource(builder, source)
	builder.Run(source, "make", "dist")
	dist := filepath.Join(source, "dist")
	if checked := builder.Run(dist, "sha256sum", "--check", "checksums.txt"); strings.Count(checked, ": OK") != 6 {
		t.Errorf("want four archives and two packages, got:\n%s", checked)
	}
	commit := builder.Git(source, "rev-parse", "--short=12", "HEAD")

	use := func(w *testenv.World, dir, binary, plugin string, extras ...string) {
		if version := w.Run(w.Home, binary, "--version"); !strings.Contains(version, commit) {
			w.T.Errorf("--version does not name the commit: %s", version)
		}
		for _, extra := range extras {
			if w.Read(extra) == "" {
				w.T.Errorf("%s is missing", extra)
			}
		}
		w.Session("work", dir)
		w.Tmux("run-shell", plugin)
		w.WaitForPlugin()
	}
	t.Run("archive", func(t *testing.T) {
		mainJob(t, func(w *testenv.World, dir string) {
			w.Run(w.Home, "tar", "-xzf", filepath.Join(dist, "ccmux_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz"))
			top := filepath.Join(w.Home, "ccmux")
			use(w, dir, top+"/bin/ccmux", top+"/ccmux.tmux", top+"/man/ccmux-spawn.1.gz", top+"/completions/ccmux.zsh")
		})
	})
	t.Run("deb", func(t *testing.T) {
		mainJob(t, func(w *testenv.World, dir string) {
			w.Run(w.Home, "dpkg-deb", "--extract", filepath.Join(dist, "ccmux_"+runtime.GOARCH+".deb"), w.Root)
			usr := w.Path("usr")
			w.Setenv("PATH", w.BinDir+":"+usr+"/bin:/usr/bin:/bin")
			use(w, dir, usr+"/bin/ccmux", usr+"/share/ccmux/ccmux.tmux",
				usr+"/share/man/man1/ccmux.1.gz", usr+"/share/bash-completion/completions/ccmux")
		})
	})
}
