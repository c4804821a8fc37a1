package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"ccmux/internal/testenv"
)

// removalWorld has a merged worktree, fix, that holds work of every kind.
type removalWorld struct {
	*testenv.World
	repo, dir, work string
}

func newRemovalWorld(t *testing.T) *removalWorld {
	w := &removalWorld{World: testenv.New(t)}
	w.repo = w.Path("home/shop")
	w.dir = w.repo + "-trees/fix"
	w.Run(w.Home, "sh", "-ec", `git init -q shop; cd shop; echo .env > .gitignore; echo a > flagged; git add .; git commit -qm Start
		git worktree add -q -b fix ../shop-trees/fix; cd ../shop-trees/fix
		echo fix > file; git add file; git commit -qm Fix; git -C ../../shop merge -q --no-ff -m Merge fix
		git config branch.fix.description mine
		echo staged > file; git add file; echo unstaged >> file; echo new > new; echo KEY=made-up > .env
		git update-index --assume-unchanged flagged; echo hidden > flagged`)
	w.Write(filepath.Join(w.Home, ".claude.json"), fmt.Sprintf(`{"projects":{%q:{},"/other":{}}}`, w.dir))
	w.work = w.state(w.dir)
	return w
}

func (w *removalWorld) state(dir string) string {
	if !testenv.Exists(filepath.Join(dir, ".git")) {
		return ""
	}
	return w.Git(dir, "rev-parse", "HEAD") + w.Fingerprint(dir)
}

// pruneWithGit says yes to everything. A killed ccmux has the shell's code for that, 137.
func (w *removalWorld) pruneWithGit(script string) (result testenv.Result, calls int) {
	calls = withScriptBeforeGit(w.World, script, "worktree prune", func(command string) {
		screen := w.Terminal(200, 50, w.repo, "sh", "-c", `sh -c "$0"; echo "exit $? ended"; exec cat`, command)
		screen.Press("a", "Enter", "y", "Enter", "y", "Enter")
		result.Stdout = strings.TrimSpace(screen.WaitFor(" ended"))
		_, err := fmt.Sscanf(result.Stdout[strings.LastIndex(result.Stdout, "exit "):], "exit %d", &result.Code)
		w.Must(err)
	})
	return result, calls
}

func (w *removalWorld) removed() *removalWorld {
	if result, _ := w.pruneWithGit(""); testenv.Exists(w.dir) {
		w.T.Fatalf("not removed: %+v", result)
	}
	return w
}

// wantNothingLost settles what was interrupted, restores if need be, and finds the worktree as it was.
func (w *removalWorld) wantNothingLost(result testenv.Result) {
	w.T.Helper()
	pending, _ := filepath.Glob(w.repo + "/.git/ccmux/undo/*.pending")
	report := nextCommandReports(w.World, w.repo)
	if len(pending) > 0 && !strings.Contains(report, "interrupted") {
		w.T.Errorf("the next command said %q", report)
	}
	if !testenv.Exists(w.dir) {
		w.Git(w.repo, "gc", "-q", "--prune=now")
		w.Ccmux(w.repo, "worktree", "restore", "fix")
	}
	if got := w.state(w.dir); got != w.work || w.Git(w.dir, "branch", "--show-current") != "fix" || w.Git(w.repo, "config", "branch.fix.description") != "mine" {
		w.T.Fatalf("after %+v and %q it holds\n%s", result, report, got)
	}
	trash, _ := filepath.Glob(w.repo + "-trees/.ccmux-trash-*")
	if refs := w.Git(w.repo, "for-each-ref", "refs/ccmux"); len(trash) > 0 || refs != "" {
		w.T.Errorf("%q and %q are left after %+v and %q", trash, refs, result, report)
	}
	if projects := w.Read(filepath.Join(w.Home, ".claude.json")); !json.Valid([]byte(projects)) || !strings.Contains(projects, "/other") {
		w.T.Errorf("~/.claude.json holds %q", projects)
	}
}

func beforeEachGitCallOfARemoval(t *testing.T, test func(w *removalWorld, n int)) {
	result, calls := newRemovalWorld(t).pruneWithGit("")
	forEachCall(t, result, calls, func(t *testing.T, n int) { test(newRemovalWorld(t), n) })
}

func TestRemovalKilledBeforeEachGitCallLosesNothing(t *testing.T) {
	t.Parallel()
	beforeEachGitCallOfARemoval(t, func(w *removalWorld, n int) {
		result, _ := w.pruneWithGit(killAtCall(n))
		if result.Code != 137 {
			w.T.Fatalf("it was not killed: %+v", result)
		}
		w.wantNothingLost(result)
	})
}

func TestDiskThatFillsBeforeEachGitCallOfARemovalLosesNothing(t *testing.T) {
	t.Parallel()
	fill := fillDiskAtCall(t)
	beforeEachGitCallOfARemoval(t, func(w *removalWorld, n int) {
		result, _ := w.pruneWithGit(fill(n))
		if said := strings.ToLower(result.Stdout); !strings.Contains(said, "file too large") && !strings.Contains(said, "kept fix") {
			w.T.Errorf("it does not say that a write failed: %+v", result)
		}
		w.wantNothingLost(result)
	})
}

func TestRemovalRidesOutTheClosingOfItsPopup(t *testing.T) {
	t.Parallel()
	w := newRemovalWorld(t)
	result, _ := w.pruneWithGit(`case "$*" in *fast-import*) kill -TERM $ccmux; kill -HUP $ccmux; esac`)
	if !strings.Contains(result.Stdout, "Removed fix and its branch") {
		t.Fatalf("it did not finish: %+v", result)
	}
	w.wantNothingLost(result)
}

func TestRemovalWhoseDecisionCannotBeJournalledPutsTheWorktreeBack(t *testing.T) {
	t.Parallel()
	w := newRemovalWorld(t)
	result, _ := w.pruneWithGit(`case "$*" in *fast-import*) for j in ` + w.repo + `/.git/ccmux/undo/*.pending; do rm $j; mkdir $j; done; esac`)
	if result.Code != 1 || !strings.Contains(result.Stdout, "Kept fix") || w.state(w.dir) != w.work {
		t.Fatalf("it was not kept: %+v", result)
	}
	w.wantNothingLost(result)
}

func TestRestoreCutShortBeforeEachGitCallLosesNothing(t *testing.T) {
	t.Parallel()
	restore := func(w *removalWorld, script string) (result testenv.Result, calls int) {
		calls = withScriptBeforeGit(w.World, script, "worktree restore fix", func(command string) { result = w.Try(w.repo, "sh", "-c", command) })
		return result, calls
	}
	undisturbed, calls := restore(newRemovalWorld(t).removed(), "")
	for name, script := range map[string]func(int) string{"killed": killAtCall, "disk full": fillDiskAtCall(t)} {
		t.Run(name, func(t *testing.T) {
			forEachCall(t, undisturbed, calls, func(t *testing.T, n int) {
				w := newRemovalWorld(t).removed()
				result, _ := restore(w, script(n))
				report, dir := nextCommandReports(w.World, w.repo), w.dir
				if _, advice, advised := strings.Cut(report, "run `ccmux "); advised {
					command, _, _ := strings.Cut(advice, "`")
					args := strings.Fields(command)
					w.Ccmux(w.repo, args...)
					dir = filepath.Join(w.repo+"-trees", args[len(args)-1])
				} else if !testenv.Exists(dir) {
					w.Ccmux(w.repo, "worktree", "restore", "fix")
				}
				if got := w.state(dir); got != w.work {
					t.Errorf("after %+v and %q it holds\n%s", result, report, got)
				}
			})
		})
	}
}

func TestFullDiskLeavesClaudesProjectsFileAsItWas(t *testing.T) {
	t.Parallel()
	w := testenv.New(t)
	file := filepath.Join(w.Home, ".claude.json")
	before := fmt.Sprintf(`{"history": %q, "projects": {%q: {}}}`, strings.Repeat("x", 4000), w.Path("gone"))
	w.Write(file, before)
	for _, blocks := range []string{"0", "2"} {
		result := w.Try(w.Home, "sh", "-c", "ulimit -f "+blocks+"; exec ccmux worktree prune --state")
		litter, _ := filepath.Glob(filepath.Join(w.Home, "*.claude.json?*"))
		if result.Code != 1 || !strings.Contains(result.Stderr, "file too large") || w.Read(file) != before || len(litter) > 0 {
			t.Errorf("with room for %s blocks: %+v, left %q", blocks, result, litter)
		}
	}
}

func TestF38RemovalOutlivesThePaneThatItRunsIn(t *testing.T) {
	t.Parallel()
	w := newRemovalWorld(t)
	w.Session("home", w.repo)
	w.Session("fix", w.dir)
	screen := w.Attach("fix", 80, 24)
	screen.Enter("ccmux worktree prune")
	screen.WaitFor("Prune which?")
	screen.Press("a", "Enter", "y", "Enter")
	screen.WaitFor("closes pane", "Proceed?")
	screen.Enter("y")
	screen.WaitFor("Removed fix and its branch")
	if at := w.Tmux("list-clients", "-F", "#{session_name}"); at != "home" || testenv.Exists(w.dir) {
		t.Errorf("the client is in %q, or the worktree is left", at)
	}
	w.wantNothingLost(testenv.Result{})
}

func TestRestoreListsRefusesAndBringsBack(t *testing.T) {
	t.Parallel()
	w := newRemovalWorld(t).removed()
	if list := w.Ccmux(w.repo, "worktree", "restore"); !strings.Contains(list, "1 staged, 1 modified, 1 untracked, 1 hidden edit; ignored: .env") {
		t.Errorf("the list:\n%s", list)
	}
	if result := w.Try(w.repo, "ccmux", "worktree", "restore", "other"); result.Code != 1 || !strings.Contains(result.Stderr, `no removed worktree is called "other"`) {
		t.Errorf("got %+v", result)
	}
	if out := w.Ccmux(w.Home, "worktree", "restore", "fix", "--repo", w.repo); !strings.HasPrefix(out, "Restored fix to ~/shop-trees/fix") || w.state(w.dir) != w.work {
		t.Errorf("got %s", out)
	}
	if list := w.Ccmux(w.repo, "worktree", "restore", "--json"); list != "[]" {
		t.Errorf("the record is left: %s", list)
	}
}

func TestP18ReadOnlyFoldersGoAndComeBack(t *testing.T) {
	t.Parallel()
	w := newRemovalWorld(t)
	w.Run(w.dir, "sh", "-ec", `echo cache > ../../shop/.git/info/exclude
		for d in cache/module sealed; do mkdir -p $d; echo data > $d/file; chmod 555 $d; done`)
	w.work = w.state(w.dir)
	var user *syscall.Credential
	if os.Getuid() == 0 { // permissions do not bind root
		user = &syscall.Credential{Uid: 65534, Gid: 65534}
		w.Run(w.BinDir, "sh", "-ec", "cp -L ccmux copy; mv copy ccmux; chown -Rh 65534:65534 ..")
		w.Git(w.Home, "config", "--global", "safe.directory", "*")
	}
	screen := w.Terminal(80, 24, w.Home, "sleep", "600")
	screen.Press("a", "Enter", "y", "Enter", "y", "Enter")
	terminal, err := os.OpenFile(screen.Client(), os.O_RDONLY|syscall.O_NOCTTY, 0)
	w.Must(err)
	defer terminal.Close()
	for _, args := range []string{"worktree prune", "worktree restore fix"} {
		cmd := w.Command(w.repo, "ccmux", strings.Fields(args)...)
		cmd.Stdin, cmd.SysProcAttr = terminal, &syscall.SysProcAttr{Credential: user}
		if out, err := cmd.CombinedOutput(); err != nil || strings.Contains(string(out), "denied") {
			t.Fatalf("%s: %v\n%s", args, err, out)
		}
	}
	w.wantNothingLost(testenv.Result{})
}
