// Package picker is ccmux's face: the list of sessions, its preview and the
// new-session dialog. It also hosts the panels.
package picker

import (
	"os"

	"ccmux/panels"
	"ccmux/panels/ui"
)

// Install gives a host every view.
func Install(host *ui.Host) {
	host.NewSession = func(dir string) { openNew(host, dir) }
	host.Add(ui.SessionsView, newSessions(host))
	panels.Add(host)
}

// Run shows a view of an installed host until the user closes it.
func Run(host *ui.Host, view string) error {
	// Its directory may be a worktree that it is asked to remove.
	if err := os.Chdir("/"); err != nil {
		return err
	}
	return host.Run(view)
}
