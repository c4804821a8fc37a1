package ui

import (
	"errors"

	"ccmux/worktree"
)

// AskTrust reports whether err stopped an agent at a fork's tree. If so it asks the user, and on a yes calls retry.
func (h *Host) AskTrust(err error, retry func()) bool {
	untrusted, stopped := errors.AsType[*worktree.UntrustedError](err)
	if !stopped || h.closed {
		return false
	}
	lines := append(Plain.Lines(untrusted.Warning()), nil, Dim.Text("Read them at "+untrusted.URL+"/files"))
	h.Confirm(untrusted.Question(), lines, "start", func() {
		h.Change("Noting your answer", func(func(string)) error { return untrusted.Approve() }, func(err error) {
			if !h.Fail(err) {
				retry()
			}
		})
	})
	return true
}
