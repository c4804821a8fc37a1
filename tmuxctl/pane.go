package tmuxctl

import (
	"errors"
	"slices"
	"time"
)

// Pane is one tmux pane. Ids are reused after a restart, so a pane is known
// across time by Server and ID together.
type Pane struct {
	ID          string // %3
	Server      int    // the tmux server's process id
	PID         int
	WindowID    string // @2
	SessionID   string // $1
	SessionName string
	Title       string
	Dead        bool
	Sidebar     bool // one of ccmux's own
	Zoomed      bool // its window shows the active pane alone
	// Watched means that it is the active pane of a window that a client shows.
	Watched  bool
	Activity time.Time // the last output in its window
	// LookedAt and Unseen are ccmux's own notes; see MarkLooked and MarkUnseen.
	LookedAt time.Time
	Unseen   string
	// SessionDir is where its tmux session was started, and Task is that session's note; see MarkTask.
	SessionDir string
	Task       string

	wasWatched bool
}

const watchedFormat = "#{&&:#{pane_active},#{window_active_clients}}"

var paneColumns = []column[Pane]{
	{"#{pane_id}", func(p *Pane, v string) { p.ID = v }},
	{"#{pid}", func(p *Pane, v string) { p.Server = number(v) }},
	{"#{pane_pid}", func(p *Pane, v string) { p.PID = number(v) }},
	{"#{window_id}", func(p *Pane, v string) { p.WindowID = v }},
	{"#{session_id}", func(p *Pane, v string) { p.SessionID = v }},
	{"#{session_name}", func(p *Pane, v string) { p.SessionName = v }},
	{"#{pane_title}", func(p *Pane, v string) { p.Title = v }},
	{"#{pane_dead}", func(p *Pane, v string) { p.Dead = v == "1" }},
	{sidebarFormat, func(p *Pane, v string) { p.Sidebar = v == "1" }},
	{"#{window_zoomed_flag}", func(p *Pane, v string) { p.Zoomed = v == "1" }},
	{watchedFormat, func(p *Pane, v string) { p.Watched = v == "1" }},
	{"#{window_activity}", func(p *Pane, v string) { p.Activity = moment(v) }},
	{"#{" + lookedOption + "}", func(p *Pane, v string) { p.LookedAt = time.UnixMilli(int64(number(v))) }},
	{"#{" + unseenOption + "}", func(p *Pane, v string) { p.Unseen = v }},
	{"#{session_path}", func(p *Pane, v string) { p.SessionDir = v }},
	{"#{" + taskOption + "}", func(p *Pane, v string) { p.Task = v }},
	{"#{" + watchedOption + "}", func(p *Pane, v string) { p.wasWatched = v == "true" }},
}

// Panes lists every pane once. With no server running there are none.
func Panes() ([]Pane, error) {
	listed, err := list(command{"list-panes", "-a"}, paneColumns)
	if errors.Is(err, ErrNoServer) {
		return nil, nil
	}
	// Grouped sessions and linked windows list a pane more than once.
	seen := make(map[string]bool, len(listed))
	panes := listed[:0]
	for _, pane := range listed {
		if !seen[pane.ID] {
			seen[pane.ID] = true
			panes = append(panes, pane)
		}
	}
	return panes, err
}

// BeforeClosing moves away any client that would be detached when a pane closes.
func BeforeClosing(id string) error {
	panes, err := list(command{"list-panes", "-s", "-t", id}, paneColumns)
	if err != nil || len(panes) == 0 || slices.ContainsFunc(panes, func(p Pane) bool { return p.ID != id && !p.Sidebar }) {
		return err
	}
	return evacuate(panes[0].SessionID)
}
