package tmuxctl

import (
	"crypto/rand"
	"strconv"
	"strings"
)

// Capture says how to read a pane.
type Capture struct {
	Colour  bool // keep the escape sequences for colour and style
	History int  // lines of scrollback to include
}

// Screen returns what a pane shows, without the blank lines at its foot.
func (c Capture) Screen(pane string) (string, error) {
	out, err := run(c.command(pane))
	return strings.TrimRight(out, " \n"), err
}

func (c Capture) command(pane string) command {
	capture := command{"capture-pane", "-p", "-t", pane}
	if c.Colour {
		capture = append(capture, "-e")
	}
	if c.History > 0 {
		capture = append(capture, "-S", strconv.Itoa(-c.History))
	}
	return capture
}

// screensPerCall keeps a call under tmux's limit of 16 KB of arguments.
const screensPerCall = 150

// Screens is Screen for many panes in one call. A pane that has gone is left out.
func (c Capture) Screens(panes []string) map[string]string {
	screens := make(map[string]string, len(panes))
	end := rand.Text()[:12]
	for len(panes) > 0 {
		batch := panes[:min(len(panes), screensPerCall)]
		var commands []command
		for _, pane := range batch {
			commands = append(commands, c.command(pane), command{"display-message", "-p", end})
		}
		// tmux stops at the first pane that it cannot find, so carry on after that one.
		out, _ := run(commands...)
		shown := strings.Split(out, end+"\n")
		shown = shown[:len(shown)-1]
		for i, screen := range shown {
			screens[batch[i]] = strings.TrimRight(screen, " \n")
		}
		panes = panes[min(len(shown)+1, len(batch)):]
	}
	return screens
}

// Cursor returns a pane's screen, and the part of the cursor's line that is to its left.
func Cursor(pane string) (screen, before string, err error) {
	out, err := run(command{"display-message", "-p", "-t", pane, "#{cursor_x}\n#{cursor_y}"}, Capture{}.command(pane))
	lines := strings.Split(out, "\n")
	if err != nil || len(lines) < 3 {
		return "", "", err
	}
	x, y, lines := number(lines[0]), number(lines[1]), lines[2:]
	// tmux leaves out the spaces at the end of a line.
	line := []rune(lines[min(y, len(lines)-1)] + strings.Repeat(" ", x))
	return strings.Join(lines, "\n"), string(line[:x]), nil
}

// Paste gives a pane text as a terminal's paste would.
func Paste(pane, content string) error {
	buffer := "ccmux-" + rand.Text()[:8]
	_, err := runWithInput(content, leaveModes(pane),
		command{"load-buffer", "-b", buffer, "-"},
		command{"paste-buffer", "-p", "-d", "-b", buffer, "-t", pane})
	return err
}

// Press sends keys by their tmux names, such as "Enter" or "C-c".
func Press(pane string, keys ...string) error {
	_, err := run(leaveModes(pane), append(command{"send-keys", "-t", pane, "--"}, keys...))
	return err
}

// Type sends text as if it were typed.
func Type(pane, typed string) error {
	_, err := run(leaveModes(pane), command{"send-keys", "-t", pane, "-l", "--", typed})
	return err
}

// Copy mode would swallow keys, and strip a paste of its brackets.
func leaveModes(pane string) command { return command{"copy-mode", "-q", "-t", pane} }
