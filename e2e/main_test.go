// Package e2e drives the built binary against real git and a real tmux server.
package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ccmux/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// TestScripts runs each script in a world of its own, with $WORK as its first directory.
func TestScripts(t *testing.T) {
	t.Parallel()
	scripts, err := filepath.Glob("testdata/scripts/*.txtar")
	if err != nil || len(scripts) == 0 {
		t.Fatalf("no scripts found: %v", err)
	}
	for _, script := range scripts {
		w := testenv.New(t)
		w.Must(os.Mkdir(w.Path("work"), 0o755))
		testscript.Run(t, testscript.Params{
			Files:               []string{script},
			WorkdirRoot:         w.Path("work"),
			RequireExplicitExec: true,
			Setup: func(env *testscript.Env) error {
				env.Vars = append([]string{"WORK=" + env.WorkDir}, w.Env...)
				return nil
			},
		})
	}
}
