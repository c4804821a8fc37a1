package ui

import (
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"
	"time"

	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/tmuxctl"
)

const (
	// railGCPercent keeps the heap near 1 MB, where the default lets it reach 4.
	railGCPercent = 30
	// shedAfter spares a user who flips between two windows a fresh start each time.
	shedAfter = 5 * time.Second
)

// rail is the state of a sidebar, or of a popup opened from one.
type rail struct {
	// railPane is the sidebar's pane. The Caller's is then the one beside it.
	railPane string
	// tended means that it is one of those in every window, which are woken when they come into view.
	tended bool
	asleep bool
	// handedOver is set while its popup is open. Keys typed ahead were meant for that.
	handedOver    bool
	closeWhenDone bool
}

// RunRail is Run for the sidebar that a window has been given. One that nobody
// has seen yet reads nothing, so a hundred windows do not take a hundred snapshots.
func (h *Host) RunRail() error {
	// It waits nearly all the time, and there are many of it. More threads would only spin and hold memory.
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(railGCPercent)
	woken, resized := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(woken, tmuxctl.WakeSignal)
	signal.Notify(resized, syscall.SIGWINCH)
	go func() {
		for range resized {
			tend()
		}
	}()
	h.Fail(tmuxctl.SetApart(h.Caller.Pane))
	if front, err := tmuxctl.InFront(h.Caller.Pane); err == nil && !front {
		<-woken
	} else {
		go tend() // tmux has no hook for a rotation, and its resize may have come before the handler
	}
	h.tended = true
	h.Go(func() {
		for range woken {
			h.Post(func() {
				if h.asleep {
					h.Wake()
				} else {
					h.Relook()
				}
			})
		}
	})
	return h.Run(SessionsView)
}

// tend runs apart from this pane, which it may close and open again. It has
// nobody to tell of a failure, and the next change tries again.
func tend() {
	self, _ := os.Executable()
	cmd := exec.Command(self, "sidebar", "--tend")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	_ = cmd.Run()
}

func (h *Host) rouse() {
	if h.asleep {
		h.Wake()
	}
}

func (h *Host) pane(id string) (tmuxctl.Pane, bool) {
	if at := slices.IndexFunc(h.Snapshot.Panes, func(p tmuxctl.Pane) bool { return p.ID == id }); at >= 0 {
		return h.Snapshot.Panes[at], true
	}
	return tmuxctl.Pane{}, false
}

// mindPanes puts a hidden sidebar to sleep, and makes up for hooks that did not run.
func (h *Host) mindPanes(before []tmuxctl.Pane) {
	switch own, listed := h.pane(h.railPane); {
	case !h.tended || !listed:
	case !own.InView(h.Snapshot.Panes):
		h.asleep = true
		h.Sleep()
		h.Go(func() {
			tend() // which wakes it again, if it has come into view since the snapshot
			debug.FreeOSMemory()
			time.Sleep(shedAfter)
			if front, err := tmuxctl.InFront(own.ID); err == nil && !front {
				h.Post(h.shed)
			}
		})
	case !slices.EqualFunc(before, h.Snapshot.Panes, func(a, b tmuxctl.Pane) bool { return a.ID == b.ID }):
		h.Go(tend)
	}
}

// shed starts a sleeping sidebar afresh as one that nobody has seen, which needs half the
// memory. Its last picture stays in the pane. One that the user has arranged is left as it is.
func (h *Host) shed() {
	view, _ := h.current.view.(interface{ Untouched() bool })
	if self, err := os.Executable(); err == nil && h.asleep && !h.busy() && !h.handedOver && view != nil && view.Untouched() {
		_ = syscall.Exec(self, os.Args, os.Environ()) // if the program has gone, this one sleeps on
	}
}

// findRail makes a host that was opened from a sidebar act as if from the pane beside that.
func (h *Host) findRail() {
	if from, _ := h.pane(h.Caller.Pane); !from.Sidebar && !h.Sidebar && h.Errand.Key == "" {
		return
	}
	h.railPane = h.Caller.Pane
	if h.findNeighbour(); !h.Sidebar {
		if cfg, err := config.Load(h.Here.Repo); !h.Fail(err) {
			h.Config = cfg
		}
	}
}

func (h *Host) findNeighbour() {
	neighbour := tmuxctl.Neighbour(h.railPane)
	if neighbour == "" {
		return
	}
	h.Caller.Pane = neighbour
	if dir, err := git.Resolve(h.Snapshot.PaneCwd(neighbour)); err == nil {
		h.Dir = dir
		h.Here, _ = git.Locate(dir) // zero outside a repository
	}
}

// findCaller asks who is using a sidebar now. It outlives clients, and several may show it.
func (h *Host) findCaller() {
	if h.Sidebar {
		h.Caller.Client = tmuxctl.ClientIn(h.railPane)
		h.findNeighbour()
	}
}

// jump first takes the focus out of a sidebar, where it would be found on coming back to the window.
func (h *Host) jump(pane string) error {
	if h.findCaller(); h.railPane != "" {
		_ = tmuxctl.Focus(h.Caller.Pane) // it may have closed
	}
	return h.Caller.Jump(pane)
}
