package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"ccmux/agent"
	"ccmux/internal/testenv"
)

const tpm = "/usr/share/tmux-plugin-manager"

// copySource makes a repository of this project's files as they are now.
func copySource(w *testenv.World, dir string) {
	w.T.Helper()
	w.Must(filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		name := strings.TrimPrefix(path, "../")
		leftOut := slices.Contains([]string{".git", ".tools", ".claude", "bin", "dist", "e2e"}, name)
		switch {
		case err != nil:
			return err
		case leftOut && entry.IsDir():
			return filepath.SkipDir
		case leftOut || !entry.Type().IsRegular():
			return nil
		}
		info, err := entry.Info()
		w.Must(err)
		w.Write(filepath.Join(dir, name), w.Read(path))
		return os.Chmod(filepath.Join(dir, name), info.Mode())
	}))
	w.Git(dir, "init", "-q")
	w.Git(dir, "add", "-A")
	w.Git(dir, "commit", "-qm", "ccmux")
}

// withGo lets the world build ccmux, offline, from the modules that built this test.
func withGo(w *testenv.World) {
	w.T.Helper()
	out, err := exec.Command("go", "env", "GOMODCACHE", "GOCACHE", "GOROOT").Output()
	w.Must(err)
	dirs := strings.Split(string(out), "\n")
	w.Script("go", "GOMODCACHE='"+dirs[0]+"' GOCACHE='"+dirs[1]+"' GOPROXY=off exec '"+dirs[2]+`/bin/go' "$@"`)
}

// pluginWorld has no ccmux on PATH, but for the link that the plugin makes.
func pluginWorld(t *testing.T) *testenv.World {
	t.Helper()
	w := testenv.New(t)
	w.Must(os.Remove(filepath.Join(w.BinDir, "ccmux")))
	w.Setenv("PATH", w.BinDir+":"+w.Home+"/.local/bin:/usr/bin:/bin")
	return w
}

// installThroughTPM does what a user does: the plugin line, prefix+I's script, and a reload.
// It starts the tmux session "work" in dir.
func installThroughTPM(w *testenv.World, dir string) (source string) {
	w.T.Helper()
	if !testenv.Exists(tpm) {
		w.T.Skip("needs Debian's tmux-plugin-manager")
	}
	withGo(w)
	source = w.Path("published", "ccmux")
	copySource(w, source)
	conf := filepath.Join(w.Home, ".tmux.conf")
	w.Write(conf, w.Read(conf)+"set -g @plugin 'file://"+source+"'\nrun '"+tpm+"/tpm'\n")
	w.Session("work", dir)
	w.Run(w.Home, tpm+"/bin/install_plugins")
	w.Tmux("source-file", conf)
	w.WaitForPlugin()
	return source
}

func TestT24PluginBuildsLinksAndRebuildsAfterAnUpdate(t *testing.T) {
	t.Parallel()
	w := pluginWorld(t)
	source := installThroughTPM(w, w.Home)
	link := filepath.Join(w.Home, ".local/bin/ccmux")
	if version := w.Run(w.Home, link, "--version"); !strings.Contains(version, w.Git(source, "rev-parse", "--short=12", "HEAD")) {
		t.Errorf("--version does not name the commit: %s", version)
	}

	w.Run(w.Home, link, "setup", "--agent", "claude")
	w.Run(w.Home, link, "focus", "install")
	hooks, err := agent.HookFile{Path: filepath.Join(w.Home, ".claude/settings.json")}.Installed()
	w.Must(err)
	repo := w.Repo("shop")
	w.Write(repo+"/.focus/plan.md", "**Goal:** Ship the cart\n**Level:** MEDIUM\n\n### Task 1: Add a route\n- [ ] done\n")
	// An installed hook hides its failures, so only its answer shows that it ran.
	wantHookToAnswer := func() {
		hook := w.Command(repo, "/bin/sh", "-c", hooks[0].Command)
		hook.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":"UserPromptSubmit","session_id":%q,"cwd":%q}`, uuid.NewString(), repo))
		if answer, _ := hook.Output(); !strings.Contains(string(answer), "Ship the cart") {
			t.Fatalf("the installed hook answered %q", answer)
		}
	}

	updated := w.Commit(source, "NEWS", "news")[:12]
	w.Run(w.Home, tpm+"/bin/update_plugins", "all")
	w.Tmux("source-file", filepath.Join(w.Home, ".tmux.conf"))
	testenv.Eventually(t, "the rebuild", func() bool {
		rebuilt := strings.Contains(w.Run(w.Home, link, "--version"), updated)
		wantHookToAnswer()
		return rebuilt
	})

	w.WaitForPlugin()
	w.Tmux("set", "-g", "@ccmux-link", "off", ";", "source-file", filepath.Join(w.Home, ".tmux.conf"))
	testenv.Eventually(t, "the link to go", func() bool { return !testenv.Exists(link) })
}

// barePlugin is the plugin's scripts alone, in a folder whose name needs quoting.
func barePlugin(w *testenv.World) (load func()) {
	dir := w.Path("my plugins #1", "ccmux")
	for _, script := range []string{"ccmux.tmux", "scripts/build", "scripts/version"} {
		w.WriteScript(filepath.Join(dir, script), w.Read("../"+script))
	}
	return func() { w.Run(w.Home, filepath.Join(dir, "ccmux.tmux")) }
}

func TestT23KeyDuringAndAfterAFailedBuildSaysSo(t *testing.T) {
	t.Parallel()
	w := pluginWorld(t)
	w.Script("go", "tmux wait-for finish; echo no such module >&2; exit 1")
	w.Session("work", w.Home)
	terminal := w.Attach("work", 120, 24)
	barePlugin(w)() // returns although the build cannot end yet
	waitForNotice := func(notice string) {
		testenv.Eventually(t, notice, func() bool { return strings.Contains(w.Tmux("show-options", "-gqv", "@ccmux-notice"), notice) })
		terminal.Press("C-b", "W")
		terminal.WaitFor("ccmux: " + notice)
	}
	waitForNotice("building")
	w.Tmux("wait-for", "-S", "finish")
	waitForNotice("the build failed; see " + w.Home + "/.local/state/ccmux/build.log")
	if log := w.Read(w.Home + "/.local/state/ccmux/build.log"); !strings.Contains(log, "no such module") {
		t.Errorf("the log holds %q", log)
	}
}

func TestPluginKeysGiveWayAndReloadCleanly(t *testing.T) {
	t.Parallel()
	w := testenv.New(t)
	w.Session("work", w.Home)
	load := barePlugin(w)
	w.Tmux("bind", "S", "choose-tree", ";", "set", "-g", "@ccmux-key-next", "off", ";", "set", "-g", "@ccmux-key-visual-editor", "o")
	load()
	w.WaitForPlugin()
	if bin := w.Tmux("show-options", "-gv", "@ccmux-bin"); bin != filepath.Join(w.BinDir, "ccmux") {
		t.Errorf("the plugin uses %s, not the binary on PATH", bin)
	}
	first := w.Tmux("list-keys", "-T", "prefix")
	load()
	if again := w.Tmux("list-keys", "-T", "prefix"); again != first {
		t.Errorf("a reload changed the keys:\n%s", again)
	}

	w.Tmux("set", "-g", "@ccmux-key-worktrees", "'", ";", "set", "-g", "@ccmux-key-picker", "NoSuchKey")
	load()
	for key, want := range map[string]string{"S": "choose-tree", "N": "", "W": "", "'": "--view worktrees", "o": "edit --visual", "E": "select-layout", "R": "review --branch"} {
		if got := w.Try(w.Home, "tmux", "list-keys", "-T", "prefix", key).Stdout; !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("prefix+%s is %q, want %q", key, got, want)
		}
	}
}

func TestPopupKnowsItsClientPaneAndDirectory(t *testing.T) {
	t.Parallel()
	w := pluginWorld(t)
	load := barePlugin(w)
	w.WriteScript(w.Path("my plugins #1/ccmux/bin/ccmux"), `echo "[$*] in [$PWD]"; read -r line`)
	dir := w.Path("C#Sharp's $x")
	w.Must(os.Mkdir(dir, 0o755))
	pane := w.Session("work", strings.ReplaceAll(dir, "#", "##"))
	w.Session("other", w.Home)
	mine, other := w.Attach("work", 160, 40), w.Attach("other", 160, 40)
	load()
	w.WaitForPlugin()
	other.Enter("echo busy")
	other.WaitFor("busy")
	mine.Press("C-b", "W")
	mine.WaitFor("[picker --view worktrees --client " + mine.Client() + " --pane " + pane + "] in [" + dir + "]")
}
