package bench

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/creack/pty"
	"github.com/hinshun/vt10x"

	"ccmux/internal/testenv"
)

// terminal runs a program on an emulated screen, which can be watched without the delay and the load of polling tmux.
type terminal struct {
	w       *testenv.World
	cmd     *exec.Cmd
	keys    *os.File
	screen  vt10x.Terminal
	painted chan struct{}
}

const columns, lines = 140, 40

func openTerminal(w *testenv.World, cmd *exec.Cmd) *terminal {
	t := &terminal{w: w, cmd: cmd, screen: vt10x.New(vt10x.WithSize(columns, lines)), painted: make(chan struct{}, 1)}
	var err error
	t.keys, err = pty.StartWithSize(cmd, &pty.Winsize{Cols: columns, Rows: lines})
	w.Must(err)
	go func() {
		for output := bufio.NewReaderSize(t.keys, 1<<16); t.screen.Parse(output) == nil; {
			select {
			case t.painted <- struct{}{}:
			default:
			}
		}
	}()
	return t
}

// attach opens a terminal on the tmux session "work".
func attach(w *testenv.World) *terminal {
	w.Tmux("set-option", "-g", "assume-paste-time", "0") // or the prefix and its key would pass for a paste
	t := openTerminal(w, w.Command(w.Home, "tmux", "-u", "attach-session", "-t", "=work:"))
	w.T.Cleanup(t.close)
	t.waitFor("[work]")
	return t
}

// insideTmux gives the variables that a program has in a pane of the tmux session "work".
func insideTmux(w *testenv.World) []string {
	return strings.Fields(w.Tmux("display-message", "-p", "-t", "=work:", "TMUX=#{socket_path},#{pid},0 TMUX_PANE=#{pane_id}"))
}

// view opens one of ccmux's screens.
func view(w *testenv.World, inside []string, dir string, args ...string) *terminal {
	cmd := w.Command(dir, "ccmux", args...)
	cmd.Env = append(cmd.Env, inside...)
	return openTerminal(w, cmd)
}

// launch times a screen from the start of its process until it shows the texts.
func launch(w *testenv.World, dir, name string, texts ...string) sample {
	inside := insideTmux(w)
	return func() time.Duration {
		start := time.Now()
		t := view(w, inside, dir, "picker", "--view", name)
		defer t.close()
		t.waitFor(texts...)
		return time.Since(start)
	}
}

func (t *terminal) press(keys string) {
	_, err := t.keys.WriteString(keys)
	t.w.Must(err)
}

// respond times keys until the screen shows the texts.
func (t *terminal) respond(keys string, texts ...string) time.Duration {
	start := time.Now()
	t.press(keys)
	t.waitFor(texts...)
	return time.Since(start)
}

// waitFor waits for all the texts at once. One that begins with ! must be absent.
func (t *terminal) waitFor(texts ...string) {
	t.w.T.Helper()
	giveUp := time.After(time.Minute)
	for {
		screen, shown := t.screen.String(), true
		for _, text := range texts {
			text, absent := strings.CutPrefix(text, "!")
			shown = shown && strings.Contains(screen, text) != absent
		}
		if shown {
			return
		}
		select {
		case <-t.painted:
		case <-giveUp:
			t.w.T.Fatalf("gave up waiting for %q; the screen shows:\n%s", texts, screen)
		}
	}
}

func (t *terminal) close() {
	_ = t.cmd.Process.Kill()
	_ = t.cmd.Wait()
	_ = t.keys.Close()
}
