package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"ccmux/internal/testenv"
)

// withScriptBeforeGit gives run a shell command that is ccmux with these
// arguments, and counts its git calls. The script comes before each, and has
// the call's number in $n and the id of that ccmux in $ccmux.
func withScriptBeforeGit(w *testenv.World, script, args string, run func(command string)) (calls int) {
	dir, err := os.MkdirTemp(w.Root, "calls")
	w.Must(err)
	git := testenv.Need(w.T, "git")
	w.Script("git", fmt.Sprintf(`git=%[1]s; read ccmux < %[2]s.pid; n=1
while [ -d %[2]s/$n ] || ! mkdir %[2]s/$n 2>/dev/null; do [ -d %[2]s/$n ] || exit 1; n=$((n+1)); done
trap ': > %[2]s/$n/done' EXIT
%[3]s
$git "$@"`, git, dir, script))
	run("echo $$ > " + dir + ".pid; exec ccmux " + args)
	testenv.Eventually(w.T, "git to end", func() bool {
		ended, _ := filepath.Glob(dir + "/*/done") // first, or a late call could stand in for one that still runs
		started, _ := filepath.Glob(dir + "/*")
		calls = len(started)
		return len(ended) == calls
	})
	w.Script("git", "exec "+git+` "$@"`)
	return calls
}

func killAtCall(n int) string {
	return fmt.Sprintf(`[ $n -lt %[1]d ] || { [ $n -gt %[1]d ] || kill -9 $ccmux; exit 1; }`, n)
}

// fillDiskAtCall gives scripts that make every write to a file fail, in ccmux and in git, from the nth call on.
func fillDiskAtCall(t *testing.T) func(n int) string {
	prlimit := testenv.Need(t, "prlimit")
	return func(n int) string {
		return fmt.Sprintf(`[ $n -lt %d ] || { %s --pid $ccmux --fsize=0; ulimit -f 0; trap '' XFSZ; }`, n, prlimit)
	}
}

// forEachCall runs a test for each git call of a run that was left undisturbed.
func forEachCall(t *testing.T, undisturbed testenv.Result, calls int, test func(t *testing.T, n int)) {
	if undisturbed.Code != 0 || calls < 10 {
		t.Fatalf("an undisturbed run made %d git calls: %+v", calls, undisturbed)
	}
	for n := 1; n <= calls; n++ {
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			t.Parallel()
			test(t, n)
		})
	}
}

// nextCommandReports gives what the next command in a repository says, and finds that the one after has nothing to add.
func nextCommandReports(w *testenv.World, repo string) string {
	w.T.Helper()
	result := w.Try(repo, "ccmux", "worktree", "list")
	if again := w.Try(repo, "ccmux", "worktree", "list"); result.Code != 0 || again.Stderr != "" {
		w.T.Fatalf("not settled by one command: %+v, then %+v", result, again)
	}
	return result.Stderr
}
