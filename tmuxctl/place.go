package tmuxctl

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Split says how a new pane shares its target's window.
type Split string

const (
	NoSplit Split = "" // it gets a window of its own
	Beside  Split = "h"
	Below   Split = "v"
)

// Place is where a new pane goes. The zero Place is a new window in the tmux
// session last in use, or in a new one if there is none.
type Place struct {
	// Target is the pane to split, or one in whose tmux session to open a window.
	Target string
	Split  Split
	// Session, in place of a Target, names a tmux session exactly. It is made if it is missing.
	Session string
	// SessionEnv holds NAME=value variables for a tmux session that is made.
	SessionEnv []string
}

// Program is what a new pane runs.
type Program struct {
	// Argv has at least two words, or tmux would hand it to a shell.
	Argv []string
	Dir  string
	// Window names a new window. Without it tmux names the window after what runs there.
	Window string
	// Session names a new tmux session, where the Place names none.
	Session string
	// ServerEnv is the environment of the tmux server, should this start it.
	ServerEnv []string
}

// Site is a Place that has been found to exist.
type Site struct {
	place     Place
	sessionID string
}

// SessionName reduces a name to what tmux stores unchanged.
func SessionName(name string) string {
	return cmp.Or(regexp.MustCompile(`[^\pL\pN_-]`).ReplaceAllString(name, "_"), "ccmux")
}

// FindPane looks up any tmux target, such as %3 or work:1.0.
func FindPane(target string) (Pane, error) {
	t := newTable(paneColumns)
	// display-message alone would answer for some other pane.
	out, err := run(command{"show-options", "-p", "-t", target, "-A", "remain-on-exit"}, command{"display-message", "-p", "-t", target, t.format()})
	if err != nil {
		return Pane{}, fmt.Errorf("there is no tmux pane %s (%w)", target, err)
	}
	_, row, _ := strings.Cut(out, "\n")
	panes, err := t.parse(row)
	if err != nil || len(panes) != 1 {
		return Pane{}, cmp.Or(err, fmt.Errorf("there is no tmux pane %s", target))
	}
	return panes[0], nil
}

// Find checks a Place, so that a wrong one is refused before anything is made for it.
func (p Place) Find() (Site, error) {
	if p.Target != "" && p.Session == "" {
		pane, err := FindPane(p.Target)
		p.Target = pane.ID
		return Site{place: p, sessionID: pane.SessionID}, err
	}
	sessions, err := Sessions()
	if p.Session != "" {
		sessions = slices.DeleteFunc(sessions, func(s Session) bool { return s.Name != p.Session })
	}
	if len(sessions) == 0 {
		return Site{place: p}, err
	}
	p.Target = sessions[0].ID + ":"
	return Site{place: p, sessionID: sessions[0].ID}, nil
}

// Open starts a program in a new pane, and moves nobody's focus.
func (s Site) Open(program Program) (Pane, error) {
	if s.sessionID != "" && s.place.Split != NoSplit {
		return open(command{"split-window", "-" + string(s.place.Split), "-t", s.place.Target}, program)
	}
	if s.sessionID != "" {
		return open(command{"new-window", "-t", s.sessionID + ":"}.withFlag("-n", literal(program.Window)), program)
	}
	name := cmp.Or(s.place.Session, SessionName(program.Session))
	create := command{"new-session", "-s", literal(name)}.withFlag("-n", literal(program.Window))
	for _, variable := range s.place.SessionEnv {
		create = append(create, "-e", variable)
	}
	pane, err := open(create, program)
	// A server that was on its way out takes the request with it.
	for try := 0; try < 10 && errors.Is(err, ErrNoServer); try++ {
		time.Sleep(50 * time.Millisecond)
		pane, err = open(create, program)
	}
	if err != nil && strings.Contains(err.Error(), "duplicate session") { // someone else has just made it
		return Site{sessionID: "=" + name}.Open(program)
	}
	return pane, err
}

func open(create command, program Program) (Pane, error) {
	t := newTable(paneColumns)
	create = slices.Concat(create, command{"-d", "-P", "-F", t.format(), "-c", literal(program.Dir), "--"}, program.Argv)
	// A server keeps its first directory for life, and would pin a worktree.
	out, err := runAdjusted(func(cmd *exec.Cmd) { cmd.Dir, cmd.Env = "/", program.ServerEnv }, create)
	if err != nil {
		return Pane{}, err
	}
	panes, err := t.parse(out)
	if err != nil || len(panes) != 1 {
		return Pane{}, cmp.Or(err, fmt.Errorf("tmux %s opened no pane", create[0]))
	}
	return panes[0], nil
}

// Respawn ends whatever runs in a pane and starts a program in its place.
func Respawn(pane string, program Program) error {
	_, err := run(append(command{"respawn-pane", "-k", "-t", pane, "-c", literal(program.Dir), "--"}, program.Argv...))
	return err
}

// KeepOpen stops a pane from closing when its program ends, until the returned function is called.
func KeepOpen(pane string) (release func(), err error) {
	_, err = run(command{"set-option", "-p", "-t", pane, "remain-on-exit", "on"})
	return func() { _, _ = run(command{"set-option", "-p", "-u", "-t", pane, "remain-on-exit"}) }, err
}
