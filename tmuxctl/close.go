package tmuxctl

import (
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"ccmux/internal/proc"
)

// Vacate moves the clients that closing these panes would detach to the tmux
// session last in use. If none would be left, it opens one in the refuge
// directory. It returns the clients that were in a pane or were moved.
func Vacate(ids []string, refuge string) ([]Caller, error) {
	panes, err := list(command{"list-panes", "-a"}, paneColumns)
	if err != nil {
		return nil, err
	}
	survives := map[string]bool{}
	for _, pane := range panes {
		survives[pane.SessionID] = survives[pane.SessionID] || !pane.Sidebar && !slices.Contains(ids, pane.ID)
	}
	clients, err := Clients()
	if err != nil {
		return nil, err
	}
	var displaced []Caller
	var target string
	for _, client := range clients {
		if !survives[client.SessionID] {
			if target == "" {
				if target, err = survivor(survives, refuge); err != nil {
					return nil, err
				}
			}
			if _, err := run(command{"switch-client", "-c", client.Name, "-t", target}); err != nil {
				return nil, err
			}
		}
		if !survives[client.SessionID] || slices.Contains(ids, client.Pane) {
			displaced = append(displaced, Caller{Client: client.Name})
		}
	}
	return displaced, nil
}

func survivor(survives map[string]bool, refuge string) (string, error) {
	sessions, err := Sessions()
	if err != nil {
		return "", err
	}
	if at := slices.IndexFunc(sessions, func(s Session) bool { return survives[s.ID] }); at >= 0 {
		return sessions[at].ID, nil
	}
	id, err := run(command{"new-session", "-d", "-P", "-F", "#{session_id}", "-c", literal(refuge)})
	return strings.TrimSpace(id), err
}

// ClosePanes closes those of the panes that are still open. Call Vacate first.
// If this process runs in one, it waits for that pane's shell to end: the shell's
// hang-up reaches the whole job, and would kill a git that was being started just then.
func ClosePanes(ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	panes, _ := Panes() // without a server there is no shell to wait for
	ownShells := slices.DeleteFunc(proc.Ancestors(os.Getppid()), func(ancestor proc.Process) bool {
		return !slices.ContainsFunc(panes, func(p Pane) bool { return p.PID == ancestor.PID && slices.Contains(ids, p.ID) })
	})
	defer proc.EndWithin(time.Second, ownShells...)
	var failures error
	for _, id := range ids {
		_, err := run(command{"kill-pane", "-t", id})
		failures = errors.Join(failures, err)
	}
	if failures == nil {
		return nil
	}
	// A pane closes by itself when its program ends, and the server with its last pane.
	open, _ := Panes()
	if slices.ContainsFunc(open, func(p Pane) bool { return slices.Contains(ids, p.ID) }) {
		return failures
	}
	return nil
}
