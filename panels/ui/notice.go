package ui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"ccmux/agent/spawn"
	"ccmux/internal/text"
)

const toastLife = 8 * time.Second

type notices struct {
	toast []Text
	// toasts counts them, so that a timer clears only its own.
	toasts int
}

// Toast says something in the footer's place, until the next key or for a few seconds.
func (h *Host) Toast(format string, args ...any) {
	h.notify(Strong, fmt.Sprintf(format, args...))
	mine := h.toasts
	time.AfterFunc(toastLife, func() {
		h.Post(func() {
			if h.toasts == mine {
				h.toast = nil
			}
		})
	})
}

// Fail shows an error, if there is one, until the next key, and reports whether there was.
func (h *Host) Fail(err error) bool {
	if err != nil {
		h.notify(Bad, err.Error())
	}
	return err != nil
}

func (h *Host) notify(tone Tone, message string) {
	if h.closed {
		h.tell(message)
	}
	h.toasts++
	h.toast = tone.Lines(message)
}

// tell reaches the user through tmux, once the host has closed.
func (h *Host) tell(message string) { _ = h.Caller.Tell("ccmux: " + text.Line(message)) }

// Copy puts text on the caller's clipboard and says so: what is "the path" or the like.
func (h *Host) Copy(content, what string) {
	h.findCaller()
	caller := h.Caller
	h.Change("Copying", func(func(string)) error { return caller.Copy(content) }, func(err error) {
		if !h.Fail(err) {
			h.Toast("Copied %s.", what)
		}
	})
}

// Jump takes the caller to a pane, and closes the host unless it is persistent.
func (h *Host) Jump(pane string) {
	// A user who has closed the popup has gone on to something else.
	if !h.closed && !h.Fail(h.jump(pane)) && !h.Persistent {
		h.Quit()
	}
}

// Arrive takes the caller to an agent that has just been started, once its notes have been read.
// After a move, a sidebar stays where it is and says what moved.
func (h *Host) Arrive(result spawn.Result) {
	outcome := strings.TrimPrefix(result.Moved+". "+result.String(), ". ")
	jump := func() {
		if result.Moved != "" && (h.Sidebar || h.Errand.Key != "") {
			h.Toast("%s.", result.Moved)
			return
		}
		if h.Persistent || h.closed {
			h.Toast("%s", outcome)
		}
		h.Jump(result.Pane)
	}
	// The settings' warnings were shown when the host opened.
	notes := slices.DeleteFunc(slices.Clone(result.Notes), func(note string) bool { return slices.Contains(h.Config.Warnings, note) })
	if len(notes) == 0 {
		jump()
		return
	}
	h.Hold("Before you go", outcome+"\n\n"+strings.Join(notes, "\n"), jump)
}
