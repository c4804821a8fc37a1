package worktree

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ccmux/internal/testenv"
)

// A mover is a repository whose main checkout has work to move to the worktree "dest".
type mover struct {
	*testenv.World
	source, dest string
	base         string
	untracked    Untracked
}

func newMover(t *testing.T) *mover {
	w := testenv.New(t).Enter()
	return &mover{World: w, source: w.RandomRepo("shop"), dest: w.Path("trees", "dest")}
}

func (m *mover) write(path, content string) { m.Write(filepath.Join(m.source, path), content) }
func (m *mover) remove(path string)         { m.Must(os.RemoveAll(filepath.Join(m.source, path))) }
func (m *mover) git(args ...string) string  { m.T.Helper(); return m.Git(m.source, args...) }

// meanwhile runs a script in the source once the new worktree is checked out.
func (m *mover) meanwhile(script string) {
	m.WriteScript(filepath.Join(m.source, ".git/hooks/post-checkout"), "unset GIT_DIR GIT_WORK_TREE; cd "+m.source+"\n"+script)
}

func (m *mover) move() (Moved, error) {
	spec := Spec{From: m.Checkout(m.source), Dir: m.Path("trees", "{name}"), Name: filepath.Base(m.dest), Base: m.base}
	_, moved, err := Move(spec, MoveOptions{Untracked: m.untracked})
	if MoveUnfinished(spec.From.Repo) {
		m.T.Errorf("the journal was left: %v", err)
	}
	return moved, err
}

func (m *mover) moves() Moved {
	m.T.Helper()
	moved, err := m.move()
	m.Must(err)
	return moved
}

func (m *mover) movesExactly() {
	m.T.Helper()
	before, stashes := m.Fingerprint(m.source), m.git("stash", "list", "--format=%H")
	moved := m.moves()
	wantState(m.World, m.dest, before)
	m.wantStatus(m.source, "")
	if refs := m.git("for-each-ref", "refs/ccmux"); refs != "" || len(moved.Notes) > 0 || m.git("stash", "list", "--format=%H") != stashes {
		m.T.Errorf("a backup was left (%q), or there are notes: %q", refs, moved.Notes)
	}
}

// fails checks that no worktree or branch remains, and returns the error.
func (m *mover) fails(why string, held bool) error {
	m.T.Helper()
	_, err := m.move()
	if err == nil || !strings.Contains(err.Error(), why) || IsHeld(err) != held {
		m.T.Fatalf("got %v (held: %t), want %q (held: %t)", err, IsHeld(err), why, held)
	}
	if refs := m.git("for-each-ref", "refs/heads/dest", "refs/ccmux"); refs != "" || testenv.Exists(m.dest) {
		m.T.Errorf("the worktree or a ref was left: %s", refs)
	}
	return err
}

func (m *mover) refuses(why string) {
	m.T.Helper()
	before := m.Fingerprint(m.source)
	_ = m.fails(why, false)
	wantState(m.World, m.source, before)
}

func (m *mover) wantStatus(dir, want string) {
	m.T.Helper()
	if got := m.Git(dir, "status", "--porcelain", "-uall"); got != want {
		m.T.Errorf("status of %s is\n%s\nwant\n%s", dir, got, want)
	}
}

func (m *mover) wantFile(dir, path, want string) {
	m.T.Helper()
	if got := m.Read(filepath.Join(dir, path)); got != want {
		m.T.Errorf("%s in %s holds %q, want %q", path, dir, got, want)
	}
}

func (m *mover) wantNote(moved Moved, want string) {
	m.T.Helper()
	if !strings.Contains(strings.Join(moved.Notes, "\n"), want) {
		m.T.Errorf("notes %q lack %q", moved.Notes, want)
	}
}

func (m *mover) addSubmodule() {
	m.git("submodule", "add", "-q", m.Repo("lib"), "sub")
	m.git("commit", "-qm", "Add a submodule")
}

func TestRandomStatesMoveIdentically(t *testing.T) {
	m := newMover(t)
	repo := m.source
	for seed := range uint64(30) {
		t.Log("seed", seed)
		m.source, m.dest = m.Worktree(repo, fmt.Sprint("source", seed)), m.Path("trees", fmt.Sprint("dest", seed))
		m.RandomState(m.source, seed)
		m.movesExactly()
	}
}

func TestRandomStatesMoveIdenticallyOntoALaterCommit(t *testing.T) {
	m := newMover(t)
	repo := m.source
	m.base = m.git("commit-tree", "-p", "HEAD", "-m", "Change nothing", "HEAD^{tree}")
	for seed := range uint64(10) {
		t.Log("seed", seed)
		m.source, m.dest = m.Worktree(repo, fmt.Sprint("source", seed)), m.Path("trees", fmt.Sprint("dest", seed))
		m.RandomState(m.source, 1000+seed)
		m.movesExactly()
	}
}

func TestUntrackedFilesAreMovedCopiedOrLeftAndIgnoredOnesStay(t *testing.T) {
	for mode, want := range map[Untracked]struct{ source, dest, summary string }{
		UntrackedMove:  {"", " M e\n?? new/file", "Moved 1 changed file and 1 untracked file to dest"},
		UntrackedCopy:  {"?? new/file", " M e\n?? new/file", "Moved 1 changed file and copied 1 untracked file to dest"},
		UntrackedLeave: {"?? new/file", " M e", "Moved 1 changed file to dest, and left 1 untracked file"},
	} {
		t.Run(string(mode), func(t *testing.T) {
			m := newMover(t)
			m.Commit(m.source, ".gitignore", ".env\n")
			m.write("e", "edited")
			m.write("new/file", "new")
			m.write(".env", "secret")
			m.untracked = mode
			if got := m.moves().Summary; got != want.summary {
				t.Errorf("summary %q", got)
			}
			m.wantStatus(m.source, want.source)
			m.wantStatus(m.dest, want.dest)
			m.wantFile(m.source, ".env", "secret")
			m.wantFile(m.dest, ".env", "")
		})
	}
}

func TestMoveRefusesANameThatIsTaken(t *testing.T) {
	m := newMover(t)
	m.write("e", "edited")
	m.git("branch", "taken")
	m.dest = m.Path("trees", "taken")
	m.refuses("already exists")
}

func TestM1LateWriteToAMovedFileStopsTheMoveAndParksABackup(t *testing.T) {
	m := newMover(t)
	m.write("e", "edited\n")
	m.write("new", "new")
	m.meanwhile("echo late >> e")
	err := m.fails("e was written to during the move", true)
	m.wantFile(m.source, "e", "edited\nlate\n")
	m.wantStatus(m.source, " M e\n?? new")
	sha := m.git("rev-parse", "stash@{0}")
	if !strings.Contains(err.Error(), "git stash apply --index "+sha) {
		t.Fatalf("no way back in %q", err)
	}
	m.meanwhile("")
	clean := m.Worktree(m.source, "clean")
	m.Git(clean, "stash", "apply", "--index", sha)
	m.wantStatus(clean, " M e\n?? new")
}

func TestM1LateWritesToOtherFilesSurvive(t *testing.T) {
	m := newMover(t)
	m.write("e", "edited")
	m.meanwhile("echo late > a/d; echo late > late")
	m.moves()
	m.wantStatus(m.source, " M a/d\n?? late")
	m.wantStatus(m.dest, " M e")
}

func TestM2EditsHiddenByIndexFlagsStayWithTheirFlags(t *testing.T) {
	m := newMover(t)
	m.git("update-index", "--assume-unchanged", "a/d")
	m.git("update-index", "--skip-worktree", "src/main.go")
	m.write("a/d", "hidden")
	m.write("src/main.go", "hidden")
	want := m.Fingerprint(m.source)
	m.write("e", "edited")
	m.git("add", "e")
	m.moves()
	wantState(m.World, m.source, want)
}

func TestM3FileReplacedByADirectory(t *testing.T) {
	m := newMover(t)
	m.Commit(m.source, ".gitignore", "*.log\n")
	m.remove("e")
	m.write("e/inner", "new")
	m.write("e/run.log", "ignored")
	m.refuses("e/run.log would stay behind")
	m.remove("e/run.log")
	for _, m.untracked = range []Untracked{UntrackedCopy, UntrackedLeave} {
		m.refuses("e/inner would stay behind")
	}
	m.untracked = UntrackedMove
	m.movesExactly()
}

func TestM3IgnoredFolderInPlaceOfATrackedFileIsRefused(t *testing.T) {
	m := newMover(t)
	m.write(".git/info/exclude", "/e/\n")
	m.remove("e")
	m.write("e/db", "mine")
	m.refuses("e would stay behind")
}

func TestM15PrivateFileStaysPrivateInTheSource(t *testing.T) {
	m := newMover(t)
	m.write("e", "secret")
	m.Must(os.Chmod(filepath.Join(m.source, "e"), 0o600))
	m.movesExactly()
	if info, err := os.Stat(filepath.Join(m.source, "e")); err != nil || info.Mode() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestM4FileUntrackedAndThenIgnoredIsNotOverwritten(t *testing.T) {
	for _, path := range []string{"e", "src"} {
		m := newMover(t)
		m.git("rm", "-rq", "--cached", path)
		m.write(".gitignore", path+"\n")
		m.refuses(path + " would stay behind")
	}
}

func TestM5StagedDeletionWithAnUntrackedFileOfThatName(t *testing.T) {
	m := newMover(t)
	m.git("rm", "-q", "e")
	m.write("e", "another")
	m.untracked = UntrackedLeave
	m.refuses("e would stay behind")
	m.untracked = UntrackedMove
	m.movesExactly()
}

func TestM6IntentToAddArrivesAsThat(t *testing.T) {
	m := newMover(t)
	m.write("planned", "new")
	m.write("dropped", "new")
	m.git("add", "-N", "planned", "dropped")
	m.remove("dropped")
	m.movesExactly()
	m.wantStatus(m.dest, " D dropped\n A planned")
}

func TestM7F10NothingToMoveLeavesAnOlderStashAlone(t *testing.T) {
	m := newMover(t)
	m.write("e", "older work")
	m.git("stash")
	older := m.git("stash", "list")
	m.refuses("nothing to move")
	m.write("new", "new")
	m.untracked = UntrackedLeave
	m.refuses("only untracked files")
	if got := m.git("stash", "list"); got != older {
		t.Errorf("the stash list is now %q", got)
	}
}

func TestM8M9F9AnotherWorktreesStashIsNeitherTakenNorDropped(t *testing.T) {
	m := newMover(t)
	sibling := m.Worktree(m.source, "sibling")
	m.Write(filepath.Join(sibling, "a/d"), "theirs")
	m.write("e", "ours")
	m.meanwhile("git -C " + sibling + " stash push -q -m theirs")
	m.moves()
	m.wantStatus(m.dest, " M e")
	if got := m.git("stash", "list", "--format=%s"); got != "On sibling: theirs" {
		t.Errorf("the stash list is %q", got)
	}
}

func TestM9BackupThatCannotBeDroppedIsReported(t *testing.T) {
	m := newMover(t)
	m.write("e", "edited")
	m.meanwhile("touch .git/" + backupRef + ".lock")
	m.wantNote(m.moves(), "git update-ref -d "+backupRef)
	m.wantStatus(m.dest, " M e")
}

func TestM10ContentThatIsOnlyStagedArrives(t *testing.T) {
	m := newMover(t)
	m.write("e", "staged")
	m.write("brief", "staged")
	m.git("add", "e", "brief")
	m.write("e", "committed e\n")
	m.remove("brief")
	m.movesExactly()
}

// withOtherBase commits ten lines, and on the branch "other" changes the first.
func (m *mover) withOtherBase() (rest string) {
	rest = "2\n3\n4\n5\n6\n7\n8\n9\n"
	m.Commit(m.source, "lines", "1\n"+rest)
	m.Commit(m.Worktree(m.source, "other"), "lines", "one\n"+rest)
	m.Commit(m.source, "ahead", "not on the base")
	m.base = "other"
	return rest
}

func TestM10SplitThatIsLostKeepsTheBackup(t *testing.T) {
	m := newMover(t)
	rest := m.withOtherBase()
	m.write("lines", "only staged\n"+rest)
	m.git("add", "lines")
	m.write("lines", "1\n"+rest+"10\n")
	m.wantNote(m.moves(), "run `git add` again")
	m.wantFile(m.dest, "lines", "one\n"+rest+"10\n")
	m.wantStatus(m.dest, " M lines")
	if got := m.git("show", "stash@{0}^2:lines"); !strings.HasPrefix(got, "only staged") {
		t.Errorf("the stash holds %q", got)
	}
}

func TestM11AnotherBaseKeepsTheSplitAndRefusesAConflict(t *testing.T) {
	m := newMover(t)
	rest := m.withOtherBase()
	m.write("lines", "uno\n"+rest)
	m.refuses("conflict with the base other (lines)")
	m.write("lines", "1\n"+rest+"10\n")
	m.git("add", "lines")
	m.write("lines", "1\n"+rest+"10\n11\n")
	m.write("new", "new")
	m.remove("e")
	m.moves()
	m.wantStatus(m.source, "")
	m.wantStatus(m.dest, " D e\nMM lines\n?? new")
	m.wantFile(m.dest, "lines", "one\n"+rest+"10\n11\n")
	m.wantFile(m.dest, "ahead", "")
	if got := m.Git(m.dest, "show", ":lines"); got != "one\n"+rest+"10" {
		t.Errorf("staged: %q", got)
	}
}

func TestM11BaseIsTheSourcesHeadByDefault(t *testing.T) {
	m := newMover(t)
	m.git("checkout", "-q", "--detach")
	m.Commit(m.source, "ahead", "not on main")
	m.write("e", "edited")
	m.movesExactly()
}

func TestM12FileThatIsNoLongerIgnoredIsNamed(t *testing.T) {
	m := newMover(t)
	m.write(".gitignore", ".env\n")
	m.write(".env", "secret")
	m.wantNote(m.moves(), "take care not to commit: .env")
	m.wantFile(m.source, ".env", "secret")
	m.wantFile(m.dest, ".env", "")
}

func TestM13NestedRepositoriesAndSubmodulesStay(t *testing.T) {
	m := newMover(t)
	m.addSubmodule()
	m.write("sub/README.md", "edited")
	m.git("init", "-q", "unborn")
	m.refuses("nothing to move")
	m.Commit(filepath.Join(m.source, "sub"), "more", "more")
	m.write("e", "edited")
	m.refuses("the submodule sub")
	m.git("-C", "sub", "reset", "-q", "HEAD^")
	m.wantNote(m.moves(), "unborn, sub")
	m.wantFile(m.source, "sub/README.md", "edited")
	m.wantStatus(m.dest, " M e")
}

func TestM14SubmoduleRecurseDoesNotBreakTheMove(t *testing.T) {
	m := newMover(t)
	m.addSubmodule()
	m.git("config", "submodule.recurse", "true")
	m.withOtherBase()
	m.write("e", "edited")
	m.moves()
	m.wantStatus(m.source, "")
	m.wantStatus(m.dest, " M e")
}

func TestM15ModesEmptyDirectoriesAndLineEndsArrive(t *testing.T) {
	m := newMover(t)
	m.git("config", "core.autocrlf", "input")
	m.write("dos", "one\r\ntwo\r\n")
	m.write("e", "one\r\ntwo\r\n")
	m.git("add", "e")
	for path, mode := range map[string]os.FileMode{"dos": 0o600, "a/d": 0o755, "src/main.go": 0o600, "src": 0o700} {
		m.Must(os.Chmod(filepath.Join(m.source, path), mode))
	}
	m.Must(os.MkdirAll(filepath.Join(m.source, "hollow/inside"), 0o750))
	m.Must(os.Symlink("nowhere", filepath.Join(m.source, "link")))
	m.movesExactly()
}

func TestM16OperationInProgressIsRefused(t *testing.T) {
	for why, script := range map[string]string{
		"a merge is":                 "git merge other",
		"a rebase is":                "git rebase other",
		"a cherry-pick is":           "git cherry-pick other~",
		"a revert is":                "git revert --no-commit HEAD",
		"a bisect is":                "git bisect start",
		"a cherry-pick or revert is": "git cherry-pick other~ other; git commit -am resolved",
		"unresolved conflicts (e)":   "echo mine > e; git stash; git checkout --detach other; git stash pop",
	} {
		t.Run(why, func(t *testing.T) {
			m := newMover(t)
			other := m.Worktree(m.source, "other")
			m.Commit(other, "e", "theirs")
			m.Commit(other, "more", "theirs")
			m.source = m.Worktree(m.source, "linked")
			m.Commit(m.source, "e", "ours")
			m.Try(m.source, "sh", "-c", script)
			m.write("new", "new")
			m.refuses(why)
		})
	}
}

func TestM17UnbornHeadAndStaleIndexLockAreRefused(t *testing.T) {
	m := newMover(t)
	m.write("e", "edited")
	m.write(".git/index.lock", "theirs")
	m.refuses(".git/index.lock exists")
	m.wantFile(m.source, ".git/index.lock", "theirs")
	m.source = m.Path("unborn")
	m.Git(m.Root, "init", "-q", m.source)
	m.write("new", "new")
	_ = m.fails("has no commit yet", false)
}

func TestM19SameSizeEditAsOldAsTheIndexIsSeen(t *testing.T) {
	m := newMover(t)
	m.git("config", "core.trustctime", "false")
	then := time.Now().Add(-time.Hour)
	backdate := func(path string) { m.Must(os.Chtimes(filepath.Join(m.source, path), then, then)) }
	m.write("e", "first")
	backdate("e")
	m.git("add", "e")
	m.git("commit", "-qm", "First")
	m.write("e", "again")
	backdate("e")
	backdate(".git/index")
	m.movesExactly()
}

func TestM20MoveNeedsNoGitIdentity(t *testing.T) {
	m := newMover(t)
	m.withOtherBase()
	m.Write(filepath.Join(m.Home, ".gitconfig"), "[user]\n\tuseConfigOnly = true\n[commit]\n\tgpgSign = true\n")
	m.write("e", "edited")
	m.moves()
	m.wantStatus(m.dest, " M e")
}

func TestM21CommitOrAddDuringTheMoveIsNotUndone(t *testing.T) {
	for script, want := range map[string]struct{ why, status string }{
		"git commit -qam late": {"went to another commit", ""},
		"git add e":            {"something was staged", "M  e"},
	} {
		m := newMover(t)
		m.write("e", "edited")
		m.meanwhile(script)
		_ = m.fails(want.why, true)
		m.wantStatus(m.source, want.status)
		m.wantFile(m.source, "e", "edited")
	}
}

func TestF11SetupLinkIsNotMoved(t *testing.T) {
	m := newMover(t)
	m.Commit(m.source, ".gitignore", "node_modules/\n")
	m.write("node_modules/left-pad", "code")
	shared := filepath.Join(m.source, "node_modules")
	m.source = m.Worktree(m.source, "linked")
	m.Must(os.Symlink(shared, filepath.Join(m.source, "node_modules")))
	m.refuses("nothing to move")
	m.write("e", "edited")
	m.moves()
	m.wantStatus(m.dest, " M e")
	m.wantFile(m.source, "node_modules/left-pad", "code")
}

func TestMoveDoesNotOverwriteAFileThatAHookMade(t *testing.T) {
	m := newMover(t)
	m.write("new", "ours")
	m.meanwhile("echo theirs > " + m.dest + "/new")
	_ = m.fails("new is in the way", true)
	m.wantFile(m.source, "new", "ours")
}

func TestMoveOutOfASparseCheckout(t *testing.T) {
	m := newMover(t)
	m.git("sparse-checkout", "set", "--sparse-index", "src")
	m.write("src/main.go", "edited")
	m.git("add", "src")
	m.write("a/d", "outside the cone")
	m.moves()
	m.wantStatus(m.source, "")
	m.wantStatus(m.dest, " M a/d\nM  src/main.go")
}
