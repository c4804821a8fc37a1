package testenv

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A login shell would read the host's profile, which resets PATH.
const tmuxConfig = `set -s escape-time 0
set -g default-command 'exec "$SHELL"'
set -g status-right ''
`

// Tmux runs a command on the world's tmux server.
func (w *World) Tmux(args ...string) string {
	w.T.Helper()
	return w.Run(w.Home, "tmux", append([]string{"-u"}, args...)...)
}

// Format expands a tmux format for a pane, a window or a session.
func (w *World) Format(target, format string) string {
	w.T.Helper()
	return w.Tmux("display-message", "-p", "-t", target, format)
}

// Session starts a tmux session in dir, running argv or else a shell, and returns its pane's id.
func (w *World) Session(name, dir string, argv ...string) string {
	w.T.Helper()
	return w.Tmux(append([]string{"new-session", "-d", "-P", "-F", "#{pane_id}", "-x", "120", "-y", "40", "-s", name, "-c", dir}, argv...)...)
}

// Window is Session for a further window of an existing tmux session.
func (w *World) Window(session, dir string, argv ...string) string {
	w.T.Helper()
	return w.Tmux(append([]string{"new-window", "-d", "-P", "-F", "#{pane_id}", "-t", "=" + session + ":", "-c", dir}, argv...)...)
}

// KillServer ends the world's tmux server and waits until it has gone.
func (w *World) KillServer() {
	w.T.Helper()
	w.Tmux("kill-server")
	Eventually(w.T, "the tmux server to end", func() bool {
		said := w.Try(w.Home, "tmux", "list-sessions").Stderr
		return strings.Contains(said, "no server running") || strings.Contains(said, "No such file")
	})
}

func (w *World) stopTmux() {
	sockets, _ := filepath.Glob(w.Path("tmux-"+strconv.Itoa(os.Getuid()), "*"))
	for _, socket := range sockets {
		w.Try(w.Root, Need(w.T, "tmux"), "-S", socket, "kill-server")
	}
}

// Screen is somewhere to type and read: a pane of the world's tmux, or a Terminal.
type Screen struct {
	w      *World
	server []string
	pane   string
}

// Pane is the Screen of one of the world's panes.
func (w *World) Pane(id string) *Screen { return &Screen{w: w, pane: id} }

// Terminal opens a terminal window, outside the world's tmux, that runs argv
// or else a shell. It is a pane of a second tmux server, so its Screen shows
// what a user would see, popups and status bar included.
func (w *World) Terminal(width, height int, dir string, argv ...string) *Screen {
	w.T.Helper()
	if len(argv) == 0 {
		argv = []string{"/bin/sh"}
	}
	conf := w.Path("terminal.conf")
	w.Write(conf, "set -g status off\nset -g remain-on-exit on\nset -s escape-time 0\nset -s set-clipboard on\n")
	s := &Screen{w: w, server: []string{"-L", "terminal", "-f", conf}}
	open := []string{"new-session", "-d", "-P", "-F", "#{pane_id}", "-x", strconv.Itoa(width), "-y", strconv.Itoa(height), "-c", dir, "env", "-i"}
	resize := []string{";", "resize-window", "-x", strconv.Itoa(width), "-y", strconv.Itoa(height)} // tmux 3.2 starts at 80x24 regardless
	s.pane = s.tmux(slices.Concat(open, w.Env, argv, resize)...)
	return s
}

// Attach opens a Terminal on one of the world's tmux sessions.
func (w *World) Attach(session string, width, height int) *Screen {
	w.T.Helper()
	s := w.Terminal(width, height, w.Home, "tmux", "attach-session", "-t", "="+session+":")
	Eventually(w.T, "the client to attach", func() bool {
		return strings.Contains(w.Tmux("list-clients", "-F", "#{client_name} "), s.Client()+" ")
	})
	return s
}

func (s *Screen) tmux(args ...string) string {
	s.w.T.Helper()
	return s.w.Tmux(append(append([]string{}, s.server...), args...)...)
}

// Client is the name by which the world's tmux knows a Terminal.
func (s *Screen) Client() string { return s.tmux("display-message", "-p", "-t", s.pane, "#{pane_tty}") }

// Press sends keys by their tmux names, such as "Enter", "C-b" or "x".
func (s *Screen) Press(keys ...string) {
	s.w.T.Helper()
	s.tmux(append([]string{"send-keys", "-t", s.pane}, keys...)...)
}

// Type sends text as it stands.
func (s *Screen) Type(typed string) {
	s.w.T.Helper()
	if rest, ends := strings.CutSuffix(typed, ";"); ends {
		typed = rest + `\;`
	}
	s.tmux("send-keys", "-t", s.pane, "-l", "--", typed)
}

// Enter types a line and presses Enter.
func (s *Screen) Enter(line string) {
	s.w.T.Helper()
	s.Type(line)
	s.Press("Enter")
}

// Paste sends text as a terminal sends a paste.
func (s *Screen) Paste(pasted string) {
	s.w.T.Helper()
	file := s.w.Path("paste")
	s.w.Write(file, pasted)
	s.tmux("load-buffer", "-b", "test", file, ";", "paste-buffer", "-p", "-d", "-b", "test", "-t", s.pane)
}

// Click presses and releases a mouse button (0 left, 2 right) on a cell, counted from 0.
func (s *Screen) Click(button, x, y int) {
	s.Type(fmt.Sprintf("\x1b[<%d;%d;%dM\x1b[<%[1]d;%[2]d;%[3]dm", button, x+1, y+1))
}

// Resize changes the size of a Terminal.
func (s *Screen) Resize(width, height int) {
	s.tmux("resize-window", "-t", s.pane, "-x", strconv.Itoa(width), "-y", strconv.Itoa(height))
}

// Text is what the screen shows now.
func (s *Screen) Text() string {
	s.w.T.Helper()
	return s.tmux("capture-pane", "-p", "-t", s.pane)
}

// Coloured is Text with its escape sequences.
func (s *Screen) Coloured() string { return s.tmux("capture-pane", "-p", "-e", "-t", s.pane) }

// WaitUntil waits for a screen that satisfies holds, and returns it.
func (s *Screen) WaitUntil(what string, holds func(screen string) bool) string {
	s.w.T.Helper()
	var screen string
	if !poll(func() bool { screen = s.Text(); return holds(screen) }) {
		s.w.T.Fatalf("gave up waiting for %s; the screen shows:\n%s", what, screen)
	}
	return screen
}

// WaitFor waits until the screen shows all the texts at once.
func (s *Screen) WaitFor(texts ...string) string {
	s.w.T.Helper()
	return s.WaitUntil(fmt.Sprintf("%q", texts), func(screen string) bool { return containsAll(screen, texts) })
}

// WaitForLine waits until one line shows all the texts.
func (s *Screen) WaitForLine(texts ...string) string {
	s.w.T.Helper()
	return s.WaitUntil(fmt.Sprintf("a line with %q", texts), func(screen string) bool {
		for line := range strings.Lines(screen) {
			if containsAll(line, texts) {
				return true
			}
		}
		return false
	})
}

// WaitGone waits until the screen no longer shows a text.
func (s *Screen) WaitGone(gone string) string {
	s.w.T.Helper()
	return s.WaitUntil(fmt.Sprintf("%q to go", gone), func(screen string) bool { return !strings.Contains(screen, gone) })
}

func containsAll(s string, texts []string) bool {
	for _, wanted := range texts {
		if !strings.Contains(s, wanted) {
			return false
		}
	}
	return true
}
