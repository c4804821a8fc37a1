package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"ccmux/internal/config"
	"ccmux/internal/text"
	"ccmux/tmuxctl"
)

// editor is a shell command of the user's own, such as "code --wait", as git takes $EDITOR.
type editor string

func terminalEditor(cfg config.Config) (editor, error) {
	return findEditor("editor.terminal", cmp.Or(cfg.Editor.Terminal, os.Getenv("EDITOR")), "nvim", "vim", "vi")
}

func visualEditor(cfg config.Config) (editor, error) {
	return findEditor("editor.visual", cfg.Editor.Visual, "code", "zed")
}

func findEditor(setting, chosen string, usual ...string) (editor, error) {
	fix := "name one with `ccmux config set --global " + setting + " COMMAND`"
	if e := editor(strings.TrimSpace(chosen)); e != "" {
		if exec.Command("/bin/sh", "-c", `set -- `+string(e)+`; command -v "$1"`).Run() != nil {
			return "", fmt.Errorf("the editor %q is not on PATH; %s", e, fix)
		}
		return e, nil
	}
	for _, name := range usual {
		if path, err := exec.LookPath(name); err == nil {
			return editor(text.Quote(path)), nil
		}
	}
	return "", fmt.Errorf("found no editor (%s); %s", strings.Join(usual, ", "), fix)
}

// argv keeps the arguments out of the shell's hands.
func (e editor) argv(args ...string) []string {
	return append([]string{"/bin/sh", "-c", string(e) + ` "$@"`, "editor"}, args...)
}

// program is the editor's name without its folder or flags.
func (e editor) program() string {
	command, _, _ := strings.Cut(string(e), " -")
	return filepath.Base(strings.Trim(command, `'"`))
}

// runHere gives a program this terminal until it ends.
func runHere(dir string, argv []string) error {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the editor failed: %w; the setting editor.terminal chooses another", err)
	}
	return nil
}

// runInSplit opens a program by the caller's pane, and goes there. The pane
// closes with the program, but after a failure waits for its message to be read.
func runInSplit(split tmuxctl.Split, dir string, argv []string) error {
	site, err := tmuxctl.Place{Target: caller().Pane, Split: split}.Find()
	if err != nil {
		return err
	}
	const linger = `trap : INT; "$@" || { printf 'Enter closes this pane.'; read -r _; }`
	pane, err := site.Open(tmuxctl.Program{Dir: dir, Argv: append([]string{"env", "PATH=" + os.Getenv("PATH"), "/bin/sh", "-c", linger, "ccmux"}, argv...)})
	if err != nil {
		return err
	}
	return caller().Jump(pane.ID)
}

func selfInSplit(split tmuxctl.Split, dir string, args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return runInSplit(split, dir, append([]string{self}, args...))
}

// followPane makes a command that a tmux key started be about that pane's directory.
func followPane() error {
	if !fromKey() || repoFlag != "" {
		return nil
	}
	_, snapshot, err := takeSessions()
	if err != nil {
		return err
	}
	if slices.ContainsFunc(snapshot.Panes, func(p tmuxctl.Pane) bool { return p.ID == caller().Pane && p.Sidebar }) {
		callerFlags.Pane = tmuxctl.Neighbour(caller().Pane)
	}
	if err := os.Chdir(snapshot.PaneCwd(caller().Pane)); err != nil {
		return fmt.Errorf("this pane's directory has gone; change to another: %w", err)
	}
	return nil
}
