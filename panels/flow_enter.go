package panels

import (
	"errors"
	"os"
	"os/exec"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"ccmux/agent/spawn"
	"ccmux/internal/text"
	"ccmux/panels/ui"
	"ccmux/tmuxctl"
	"ccmux/workflow/flow"
)

func (v *flowView) open(s flow.State) {
	if s.Leaf() {
		v.enter(s.ID)
	} else {
		v.readNode(s)
	}
}

func (v *flowView) enter(id string) {
	var entry flow.Entry
	v.change("Opening "+id, func(f flow.Flow) (_ *flow.Node, err error) {
		entry, err = f.Enter(id)
		return nil, err
	}, func(*flow.Node) {
		if !entry.Warns() {
			v.start(entry)
			return
		}
		v.host.Confirm("Switch worktree?", ui.Plain.Lines(id+" is in "+text.Tilde(entry.Node.Path)+"."), "switch", func() { v.start(entry) })
	})
}

// inPopup reports whether this terminal is no place for an agent, which would end when the popup closes.
func (v *flowView) inPopup() bool {
	return v.host.Caller.Client != "" || tmuxctl.Inside() && os.Getenv("TMUX_PANE") == ""
}

func (v *flowView) start(entry flow.Entry) {
	retry := func() { v.start(entry) }
	if entry.InPlace() && !v.inPopup() {
		err := v.host.Suspend(func() error {
			err := entry.RunHere()
			if _, ran := errors.AsType[*exec.ExitError](err); ran { // the graph would cover what it printed
				ui.AwaitEnter()
			}
			discardInput(entry.Quarantine())
			return err
		})
		if !v.host.AskTrust(err, retry) {
			v.host.Fail(err)
		}
		return
	}
	var result spawn.Result
	beside := v.host.Caller.Pane
	v.changing = true
	v.host.Change("Starting "+entry.Node.Agent, func(func(string)) (err error) {
		result, err = entry.Open(beside)
		return err
	}, func(err error) {
		switch v.changing = false; {
		case v.host.AskTrust(err, retry), v.host.Fail(err):
		case entry.Follows() && tmuxctl.Inside():
			v.host.Arrive(result)
		default:
			v.host.Toast("%s", result)
		}
	})
}

// discardInput swallows one Ctrl+C too many, and the terminal's late answers to the agent, which would be read as keys.
func discardInput(quiet time.Duration) {
	fd := int(os.Stdin.Fd())
	before, err := term.MakeRaw(fd)
	if err != nil {
		return
	}
	defer func() { _ = term.Restore(fd, before) }()
	for end := time.Now().Add(quiet); time.Now().Before(end); {
		var readable unix.FdSet
		readable.Set(fd)
		// macOS cannot poll a terminal.
		if ready, _ := unix.Select(fd+1, &readable, nil, nil, new(unix.NsecToTimeval(max(time.Until(end), 0).Nanoseconds()))); ready > 0 {
			if n, _ := unix.Read(fd, make([]byte, 256)); n <= 0 {
				return
			}
		}
	}
}
