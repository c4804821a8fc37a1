// Package testenv builds throwaway worlds for tests, benchmarks and the demo:
// a home, a tmux server and an environment that inherit nothing from the
// machine. It is not part of the ccmux binary.
package testenv

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// World is a machine of one test's own.
type World struct {
	T testing.TB
	// Root holds everything. It is short, to leave room for socket names.
	Root string
	Home string
	// BinDir comes first on PATH, for programs that the test supplies.
	BinDir string
	// Env is the whole environment of each program that the world runs.
	Env []string
}

// hostPath is read before any test can replace the environment.
var hostPath = os.Getenv("PATH")

const gitConfig = `[user]
	name = Test
	email = test@example.invalid
[init]
	defaultBranch = main
[protocol "file"]
	allow = always
[gc]
	auto = 0
[maintenance]
	auto = false
`

// New makes a world, which ends with the test.
func New(t testing.TB) *World {
	t.Helper()
	w := &World{T: t}
	root, err := os.MkdirTemp("/tmp", "ccmux")
	w.Must(err)
	w.Root, err = filepath.EvalSymlinks(root)
	w.Must(err)
	w.Home, w.BinDir = w.Path("home"), w.Path("bin")
	for _, dir := range []string{w.Home, w.BinDir, w.Path("tmp")} {
		w.Must(os.Mkdir(dir, 0o755))
	}
	// The git and tmux under test are the host's first; none of its agents is on PATH.
	w.Link("git")
	w.Link("tmux")
	w.Env = []string{
		"HOME=" + w.Home,
		"PATH=" + w.BinDir + ":/usr/bin:/bin",
		"TMPDIR=" + w.Path("tmp"),
		"TMUX_TMPDIR=" + w.Root,
		"SHELL=/bin/sh",
		"TERM=xterm-256color",
		"LANG=C.UTF-8",
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_ALLOW_PROTOCOL=file",
		// A client would look for the user's keyring on the usual bus.
		"DBUS_SESSION_BUS_ADDRESS=unix:path=" + w.Path("no-bus"),
		"GORACE=atexit_sleep_ms=0 log_path=" + w.Path("race"),
	}
	if binary != "" {
		w.Must(os.Symlink(binary, filepath.Join(w.BinDir, "ccmux")))
	}
	w.Write(filepath.Join(w.Home, ".gitconfig"), gitConfig)
	w.Write(filepath.Join(w.Home, ".tmux.conf"), tmuxConfig)
	t.Cleanup(w.end)
	return w
}

func (w *World) end() {
	w.stopTmux()
	races, _ := filepath.Glob(w.Path("race.*"))
	for _, race := range races {
		w.T.Error(w.Read(race))
	}
	// Dying agents may still be writing, and a test may have left read-only folders.
	Eventually(w.T, "the world's folder to be removed", func() bool {
		_ = filepath.WalkDir(w.Root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				_ = os.Chmod(path, 0o700)
			}
			return nil
		})
		return os.RemoveAll(w.Root) == nil
	})
}

// Enter makes the world this process's own environment, for a test that calls
// ccmux's packages directly. Such a test cannot be parallel.
func (w *World) Enter() *World {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		w.T.Setenv(name, value) // restores it afterwards
		w.Must(os.Unsetenv(name))
	}
	for _, variable := range w.Env {
		name, value, _ := strings.Cut(variable, "=")
		w.T.Setenv(name, value)
	}
	return w
}

// Setenv sets a variable for the programs started from now on.
func (w *World) Setenv(name, value string) {
	w.Env = slices.DeleteFunc(w.Env, func(v string) bool { return strings.HasPrefix(v, name+"=") })
	w.Env = append(w.Env, name+"="+value)
	if os.Getenv("HOME") == w.Home {
		w.T.Setenv(name, value)
	}
}

// Need returns the path of one of the host's programs, or skips the test.
func Need(t testing.TB, program string) string {
	t.Helper()
	for _, dir := range filepath.SplitList(hostPath) {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			return path
		}
	}
	t.Skipf("needs %s on PATH", program)
	return ""
}

// Link puts one of the host's programs on the world's PATH, or skips the test.
func (w *World) Link(program string) {
	w.T.Helper()
	w.Must(os.Symlink(Need(w.T, program), filepath.Join(w.BinDir, program)))
}

// Script puts a shell script on the world's PATH, in place of any program of that name.
func (w *World) Script(name, body string) string {
	w.T.Helper()
	path := filepath.Join(w.BinDir, name)
	w.WriteScript(path, body)
	return path
}

// WriteScript makes an executable shell script, such as a git hook.
func (w *World) WriteScript(path, body string) {
	w.T.Helper()
	_ = os.Remove(path) // never write through a link to the host's program
	w.Write(path, "#!/bin/sh\n"+body+"\n")
	w.Must(os.Chmod(path, 0o755))
}

// Must fails the test on an error.
func (w *World) Must(err error) {
	w.T.Helper()
	if err != nil {
		w.T.Fatal(err)
	}
}

// Path names something under Root.
func (w *World) Path(parts ...string) string { return filepath.Join(w.Root, filepath.Join(parts...)) }

// Write makes a file and its folders.
func (w *World) Write(path, content string) {
	w.T.Helper()
	w.Must(os.MkdirAll(filepath.Dir(path), 0o755))
	// A child that another test forked meanwhile would hold the file open, and running it would fail as busy.
	syscall.ForkLock.RLock()
	err := os.WriteFile(path, []byte(content), 0o644)
	syscall.ForkLock.RUnlock()
	w.Must(err)
}

// Read returns a file's content, or "" if it does not exist.
func (w *World) Read(path string) string {
	w.T.Helper()
	content, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		w.Must(err)
	}
	return string(content)
}

// Exists reports whether anything, even a broken symlink, is at path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Configure writes the user's ccmux settings.
func (w *World) Configure(toml string) {
	w.Write(filepath.Join(w.Home, ".config/ccmux/config.toml"), toml)
}
