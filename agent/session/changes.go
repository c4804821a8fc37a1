package session

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"ccmux/agent"
	"ccmux/internal/proc"
	"ccmux/tmuxctl"
)

// These checks let a watcher that has nothing to report stay nearly free.

type fileStamp struct{ size, modified int64 }

// stampFiles describes the files that the last snapshot was read from.
func (w *watcher) stampFiles() []fileStamp {
	var stamps []fileStamp
	for _, s := range w.last.Sessions {
		paths := []string{s.Transcript, filepath.Join(s.Checkout.GitDir, "HEAD")}
		if s.ClaudeDir != "" {
			paths[0] = cmp.Or(s.Transcript, agent.UsualTranscript(s.ClaudeDir, s.Cwd, s.Conversation))
			paths = append(paths, agent.StatusFile(s.ClaudeDir, s.PID))
		}
		for _, path := range paths {
			if info, err := os.Stat(path); err == nil {
				stamps = append(stamps, fileStamp{info.Size(), info.ModTime().UnixNano()})
			}
		}
	}
	return stamps
}

// processesChanged reports whether one in a pane has come or gone.
func (w *watcher) processesChanged() bool {
	before := w.inPanes()
	table, err := proc.OnTerminals(w.table, w.server.PID)
	w.table = table
	return err != nil || !slices.Equal(before, w.inPanes())
}

// inPanes takes any terminal for a pane while there is no server.
func (w *watcher) inPanes() []proc.Process {
	all := w.table.All()
	if len(w.panes) > 0 {
		all = w.table.Descendants(w.panes[0].Server)
	}
	return slices.DeleteFunc(all, func(p proc.Process) bool { return p.Terminal == 0 })
}

// screensChanged asks tmux only if some state is read from a pane.
func (w *watcher) screensChanged() bool {
	if !slices.ContainsFunc(w.last.Sessions, Session.onScreen) {
		return false
	}
	before := w.panes
	panes, err := tmuxctl.Panes()
	if err != nil {
		w.listed = time.Time{} // the next look is a full one, and reports it
		return false
	}
	w.panes = panes
	// tmux dates a window's output only to the second.
	return !slices.Equal(before, panes) || slices.ContainsFunc(w.last.Sessions, func(s Session) bool {
		return s.onScreen() && w.joined.Sub(s.Pane.Activity) < 2*time.Second
	})
}
