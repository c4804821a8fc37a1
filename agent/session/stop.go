package session

import (
	"time"

	"ccmux/internal/proc"
	"ccmux/internal/store"
	"ccmux/tmuxctl"
)

// StopGrace leaves an agent time to run its closing hooks and save its conversation.
const StopGrace = 4 * time.Second

// exitPatience is for an agent that is ending by itself, which nothing cuts short.
const exitPatience = 15 * time.Second

// ParkedGoesOn is what to say of a Parked session that is stopped.
const ParkedGoesOn = "Its conversation is in a background job, which goes on; `claude agents` lists those."

// Stop ends a session's agent and returns once it has gone. Its pane stays if
// a shell is there to take over, and its conversation can be resumed.
func Stop(s Session) error {
	// With the keys going to the pane's first process, no shell is waiting behind the agent.
	if root, _ := proc.Find(s.Pane.PID); s.Foreground && root.Foreground {
		_ = tmuxctl.BeforeClosing(s.Pane.ID) // at worst a client is detached
	}
	return StopInPlace(s)
}

// StopInPlace is Stop for a caller that keeps the pane open.
func StopInPlace(s Session) error {
	// The caller may be a tool of this very agent, or live in its pane.
	defer store.RideOut()()
	// An unreadable record is no reason to leave an agent running; listings report it.
	_ = Forget(s.ID)
	if err := proc.Stop(StopGrace, s.Processes...); err != nil {
		return err
	}
	_ = Forget(s.ID) // a view may have noted it again while it was closing
	return nil
}
