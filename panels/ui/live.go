package ui

import (
	"context"
	"slices"
	"time"

	"ccmux/agent/session"
	"ccmux/internal/git"
	"ccmux/worktree"
)

// live is what the views share.
type live struct {
	// Snapshot is the latest one. While SnapshotErr is set it is empty, and means "unknown".
	Snapshot    session.Snapshot
	SnapshotErr error
	// Repo is the repository that the panels are about: that of the selected session, or else Here's. It may be zero.
	Repo git.Repo
	// All widens the panels from Repo to every repository in scope.
	All bool

	known        []git.Repo
	relook       chan struct{}
	stopWatching context.CancelFunc
}

// Scoper is a view whose selection decides the host's Repo.
type Scoper interface{ Scope() git.Repo }

func (h *Host) followScope() {
	if h.current == nil {
		return
	}
	if scoper, ok := h.current.view.(Scoper); ok {
		h.Repo = scoper.Scope()
	}
}

// Repos lists the repositories that a panel shows now, Repo first.
func (h *Host) Repos() []git.Repo {
	candidates := []git.Repo{h.Repo}
	if h.All || h.Repo.CommonDir == "" {
		candidates = slices.Concat(candidates, []git.Repo{h.Here.Repo}, h.Snapshot.Repos(), h.known)
	}
	return git.Distinct(candidates)
}

// ScopeKey switches between one repository and all of them.
func (h *Host) ScopeKey() Key {
	return Key{Keys: "tab", Help: "Show one repository, or all of them",
		Why: func() string {
			if h.Repo.CommonDir == "" {
				return "Every repository is shown, since none is selected."
			}
			return ""
		},
		Do: func() {
			h.All = !h.All
			h.refresh()
		}}
}

// ScopeStatus is the Status of a tab that has the ScopeKey.
func (h *Host) ScopeStatus() Text {
	switch {
	case h.Repo.CommonDir == "":
		return Dim.Text("all repos")
	case h.All:
		return Dim.Text("all repos · tab for " + h.Repo.Name())
	}
	return Dim.Text(h.Repo.Name() + " · tab for all")
}

func (h *Host) firstLook(view string) {
	h.Snapshot, h.SnapshotErr = session.Take(h.Config)
	h.findRail()
	h.Repo, h.relook = h.Here.Repo, make(chan struct{}, 1)
	if view != SessionsView && h.Repo.CommonDir == "" {
		h.setKnown(worktree.KnownRepos())
	}
}

func (h *Host) setKnown(repos []git.Repo, err error) {
	if !h.Fail(err) {
		h.known = repos
	}
}

// Relook asks for a fresh snapshot at once.
func (h *Host) Relook() {
	select {
	case h.relook <- struct{}{}:
	default:
	}
}

func (h *Host) watch() {
	if h.stopWatching != nil {
		h.stopWatching()
	}
	var awake context.Context
	awake, h.stopWatching = context.WithCancel(context.Background())
	Load(h, worktree.KnownRepos, h.setKnown)
	h.Go(func() {
		session.Watch(awake, h.Config, h.relook, func(snapshot session.Snapshot, err error) {
			h.Post(func() {
				if awake.Err() == nil {
					before := h.Snapshot.Panes
					h.Snapshot, h.SnapshotErr = snapshot, err
					h.refresh()
					h.mindPanes(before)
				}
			})
		})
	})
	h.Go(func() {
		for {
			select {
			case <-awake.Done():
				return
			case <-time.After(time.Second):
				h.Post(h.refresh)
			}
		}
	})
}

func (h *Host) refresh() {
	h.followScope()
	for _, e := range h.views {
		if !h.closed && (!h.Sidebar || e == h.current) {
			e.view.Refresh()
		}
	}
}

// Sleep stops all polling until Wake.
func (h *Host) Sleep() {
	if h.hide(); h.stopWatching != nil {
		h.stopWatching()
	}
}

// Wake undoes Sleep.
func (h *Host) Wake() {
	h.asleep = false
	h.watch()
	h.show()
}
