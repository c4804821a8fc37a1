package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

// showsArguments is an editor that shows how it was started, and ends on Enter.
const showsArguments = `echo "$(basename "$0") in $(basename "$PWD"):"; printf '[%s]\n' "$@"; read -r _`

func changedWorktree(w *testenv.World) string {
	repo := w.Repo("shop")
	w.Commit(repo, "gone.txt", "x")
	w.Commit(repo, "sub/modified.txt", "x")
	tree := w.Worktree(repo, "cart")
	w.Commit(repo, "on-main.txt", "x")
	w.Commit(tree, "committed.txt", "x")
	w.Write(filepath.Join(tree, "staged.txt"), "x")
	w.Git(tree, "add", "staged.txt")
	w.Write(filepath.Join(tree, "sub/modified.txt"), "y")
	w.Write(filepath.Join(tree, "+!touch ran $(x).txt"), "x")
	w.Must(os.Remove(filepath.Join(tree, "gone.txt")))
	return tree
}

func TestReviewListsEachSpanFromAnyFolder(t *testing.T) {
	t.Parallel()
	w := testenv.New(t)
	tree := changedWorktree(w)
	for flags, want := range map[string]string{
		"":         "+!touch ran $(x).txt\nstaged.txt\nsub/modified.txt",
		"--staged": "staged.txt",
		"--branch": "+!touch ran $(x).txt\ncommitted.txt\nstaged.txt\nsub/modified.txt",
	} {
		if got := w.Ccmux(filepath.Join(tree, "sub"), strings.Fields("review "+flags)...); got != want {
			t.Errorf("review %s listed\n%s\nwant\n%s", flags, got, want)
		}
	}
	if got := w.Try(filepath.Join(w.Home, "shop"), "ccmux", "review"); got.Code != 1 || !strings.Contains(got.Stderr, "no uncommitted changes") {
		t.Errorf("a clean tree gave %+v", got)
	}
}

func TestReviewSplitsOnlyForFourFilesOrFewer(t *testing.T) {
	t.Parallel()
	w := testenv.New(t)
	w.Script("nvim", showsArguments)
	tree := changedWorktree(w)
	w.Terminal(80, 24, tree, "ccmux", "review", "--branch").
		WaitFor("[-O]\n[./+!touch ran $(x).txt]\n[./committed.txt]\n[./staged.txt]\n[./sub/modified.txt]")
	w.Write(filepath.Join(tree, "the-fifth.txt"), "x")
	if screen := w.Terminal(80, 24, tree, "ccmux", "review", "--branch").WaitFor("[./the-fifth.txt]"); strings.Contains(screen, "[-O]") {
		t.Errorf("five files were split:\n%s", screen)
	}
}

func TestReviewAndEditKeysOpenPanesThatCloseWithTheEditor(t *testing.T) {
	t.Parallel()
	w := testenv.New(t)
	w.Script("ed it", showsArguments)
	w.Setenv("EDITOR", "'ed it' --flag")
	tree := changedWorktree(w)
	w.Session("work", filepath.Join(tree, "sub"))
	w.Tmux("set-option", "-g", "@ccmux-key-review-working", "E")
	w.LoadPlugin()
	terminal := w.Attach("work", 120, 30)
	for _, step := range []struct{ key, shows, at string }{
		{"R", "[./committed.txt]", "right"},
		{"E", "[./staged.txt]", "below"},
		{"e", "[.]", "right"},
	} {
		terminal.Press("C-b", step.key)
		terminal.WaitFor("ed it in "+filepath.Base(tree), "[--flag]", step.shows)
		testenv.Eventually(t, "the editor's pane to have the focus, "+step.at, func() bool {
			return w.Format("work:", "#{?pane_at_left,#{?pane_at_top,,below},right}") == step.at
		})
		terminal.Press("Enter")
		terminal.WaitGone("[--flag]")
	}
	w.Git(tree, "add", "-A")
	w.Git(tree, "commit", "-qm", "all")
	terminal.Press("C-b", "E")
	terminal.WaitFor("no uncommitted changes to review")
}

func TestVisualEditorIsChosenInOrder(t *testing.T) {
	t.Parallel()
	w := testenv.New(t)
	w.Setenv("PATH", w.BinDir)
	tree := changedWorktree(w)
	if got := w.Try(tree, "ccmux", "edit", "--visual"); got.Code != 1 || !strings.Contains(got.Stderr, "editor.visual") {
		t.Errorf("with no editor: %+v", got)
	}
	for _, name := range []string{"zed", "code", "own"} {
		w.Script(name, fmt.Sprintf(`echo %s "$@" >%s`, name, w.Path("opened")))
		if name == "own" {
			w.Setenv("CF_VISUAL_EDITOR", "own")
		}
		w.Ccmux(filepath.Join(tree, "sub"), "edit", "--visual")
		if got := w.Read(w.Path("opened")); got != name+" "+tree+"\n" {
			t.Errorf("with %s installed last, it ran %q", name, got)
		}
	}
	w.Script("own", "echo no display; exit 1")
	if got := w.Try(tree, "ccmux", "edit", "--visual"); got.Code != 1 || !strings.Contains(got.Stderr, "no display") {
		t.Errorf("a failing editor gave %+v", got)
	}
}

func TestEditAndReviewReachARemoteTask(t *testing.T) {
	w, repo, sshd := remoteWorld(t)
	far := sshd.Far
	far.Script("own-editor", showsArguments)
	far.Write(far.Home+"/.profile", far.Read(far.Home+"/.profile")+"export EDITOR=own-editor\n")
	w.Configure(`providers.ssh.host = "devbox"`)
	task := startTask(w, repo, "cart", "--remote")
	task.screen(w).WaitFor("scripted agent")
	w.Tmux("set-option", "-g", "@ccmux-key-visual-editor", "o")
	w.LoadPlugin()
	terminal := w.Attach(task.TmuxSession, 120, 30)
	for _, step := range [][2]string{
		{"zed", "zed://ssh/devbox" + task.Path},
		{"code", "--open-url vscode://vscode-remote/ssh-remote+devbox" + task.Path + "?windowId=_blank"},
	} {
		w.Script(step[0], `echo "$@" >`+w.Path("opened"))
		terminal.Press("C-b", "o")
		testenv.Eventually(t, step[1], func() bool { return w.Read(w.Path("opened")) == step[1]+"\n" })
	}
	far.Commit(task.Path, "made-there.txt", "x")
	for _, step := range [][2]string{{"R", "[./made-there.txt]"}, {"e", "[.]"}} {
		terminal.Press("C-b", step[0])
		terminal.WaitFor("own-editor in "+filepath.Base(task.Path), step[1])
		testenv.Eventually(t, "the editor's pane to have the focus", func() bool { return w.Format("=cart:", "#{pane_at_left}") == "0" })
		terminal.Press("Enter")
		testenv.Eventually(t, "the pane to close", func() bool { return w.Format("=cart:", "#{window_panes}") == "1" })
	}
	sshd.Cut()
	terminal.Press("C-b", "e")
	terminal.WaitFor("devbox cannot be reached", "Enter closes this pane")
}
