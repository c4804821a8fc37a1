package ui

import (
	"context"
	"time"

	"ccmux/internal/git"
)

// live is what the views share.
type live struct {
	// Repo is the repository that the panels are about: that of the selected session, or else Here's. It may be zero.
	Repo git.Repo
	// All widens the panels from Repo to every repository in scope.
	All bool

	stopWatching context.CancelFunc
}

// Repos lists the repositories that a panel shows now.
func (h *Host) Repos() []git.Repo {
	if h.Repo.CommonDir == "" {
		return nil
	}
	return []git.Repo{h.Repo}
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

func (h *Host) firstLook() { h.Repo = h.Here.Repo }

func (h *Host) watch() {
	var awake context.Context
	awake, h.stopWatching = context.WithCancel(context.Background())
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
	for _, e := range h.views {
		if !h.closed {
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
	h.Sleep()
	h.watch()
	h.show()
}
