package tmuxctl

import (
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Client is a terminal attached to tmux.
type Client struct {
	Name      string
	SessionID string
	Pane      string // the pane it has in focus
	Activity  time.Time
	// Focused is false once its terminal has said that the user is elsewhere, which needs the focus-events option.
	Focused bool

	terminal string // empty in control mode
}

var clientColumns = []column[Client]{
	{"#{client_name}", func(c *Client, v string) { c.Name = v }},
	{"#{?client_control_mode,,#{client_tty}}", func(c *Client, v string) { c.terminal = v }},
	{"#{session_id}", func(c *Client, v string) { c.SessionID = v }},
	{"#{pane_id}", func(c *Client, v string) { c.Pane = v }},
	{"#{client_activity}", func(c *Client, v string) { c.Activity = moment(v) }},
	{"#{||:#{m:*focused*,#{client_flags}},#{m:3.2*,#{version}}}", func(c *Client, v string) { c.Focused = v == "1" }}, // 3.2 may not tell
}

// Clients lists the attached terminals, the last one typed in first.
func Clients() ([]Client, error) {
	clients, err := list(command{"list-clients"}, clientColumns)
	slices.SortStableFunc(clients, func(a, b Client) int { return b.Activity.Compare(a.Activity) })
	return clients, err
}

// Jump shows a pane to the caller. With no client attached, it makes the pane
// the one that the next client to attach to its tmux session will see.
func (c Caller) Jump(pane string) error {
	_, err := run(
		command{"select-window", "-t", pane},
		command{"select-pane", "-Z", "-t", pane},
		command{"switch-client", "-Z", "-t", pane}.withFlag("-c", c.Client),
	)
	if err != nil && c.Client == "" && strings.Contains(err.Error(), "no current client") {
		return nil
	}
	return err
}

// Attach replaces this process with a tmux client that shows the pane.
func Attach(pane string) error {
	return become(command{"select-window", "-t", pane}, command{"select-pane", "-t", pane}, command{"attach-session", "-t", pane})
}

func become(commands ...command) error {
	args, err := arguments(commands)
	if err != nil {
		return err
	}
	path, err := exec.LookPath("tmux")
	if err != nil {
		return err
	}
	return fmt.Errorf("start tmux: %w", syscall.Exec(path, append([]string{"tmux"}, args...), os.Environ()))
}

// Tell shows a line in the caller's status bar.
func (c Caller) Tell(message string) error {
	shown := strings.NewReplacer("#", "##", "%", "%%").Replace(message)
	tell := command{"display-message", "-d", "4000"}
	_, err := run(append(tell.withFlag("-c", c.Client), "--", shown))
	if err != nil && c.Client != "" && serverIs("3.2") { // its -c is broken, but it finds a client by the asker's pane
		_, err = runAdjusted(func(cmd *exec.Cmd) { cmd.Env = append(os.Environ(), "TMUX_PANE="+c.Pane) }, append(tell, "--", shown))
	}
	return err
}

// Copy puts text on the caller's clipboard, and in a tmux buffer for terminals that have none.
func (c Caller) Copy(content string) error {
	load := command{"load-buffer", "-w"}.withFlag("-t", c.Client)
	// With ncurses 6.5 or later, -w sends nothing in 3.4, and before that crashes the server with every agent in it.
	if serverIs("3.2", "3.3", "3.4") && c.writeClipboard(content) {
		load = command{"load-buffer"}
	}
	_, err := runWithInput(content, append(load, "-"))
	return err
}

// writeClipboard sends OSC 52 straight to the caller's terminal, and reports whether it could.
func (c Caller) writeClipboard(content string) bool {
	clients, _ := Clients()
	at := slices.IndexFunc(clients, func(client Client) bool { return c.Client == "" || client.Name == c.Client })
	if at < 0 {
		return false
	}
	terminal, err := os.OpenFile(clients[at].terminal, os.O_WRONLY|syscall.O_NOCTTY, 0)
	if err != nil {
		return false
	}
	defer terminal.Close()
	_ = terminal.SetWriteDeadline(time.Now().Add(5 * time.Second)) // its connection may have stalled
	_, err = terminal.WriteString("\x1b]52;c;" + base64.StdEncoding.EncodeToString([]byte(content)) + "\a")
	return err == nil
}

// evacuate moves a tmux session's clients to the one last in use, if there is another.
func evacuate(sessionID string) error {
	clients, err := Clients()
	if err != nil {
		return err
	}
	clients = slices.DeleteFunc(clients, func(c Client) bool { return c.SessionID != sessionID })
	if len(clients) == 0 {
		return nil
	}
	sessions, err := Sessions()
	sessions = slices.DeleteFunc(sessions, func(s Session) bool { return s.ID == sessionID })
	if len(sessions) == 0 {
		return err
	}
	var moves []command
	for _, client := range clients {
		moves = append(moves, command{"switch-client", "-c", client.Name, "-t", sessions[0].ID})
	}
	_, err = run(moves...)
	return err
}
