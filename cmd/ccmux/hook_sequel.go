package main

import (
	"encoding/json"
	"os"
	"syscall"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/internal/config"
	"ccmux/internal/git"
)

// sequelFlag stands in place of the agent's name, in the process that a hook leaves behind.
const sequelFlag = "--sequel"

// hear writes the event's marker, and leaves all slower work to a process that the agent does not wait for.
func hear(name string, event agent.Event) {
	cfg, _ := config.Load(git.Repo{}) // broken settings give the defaults, and every other command reports them
	sequel, due := session.Hear(cfg, name, event)
	if !due {
		return
	}
	self, _ := os.Executable()
	encoded, _ := json.Marshal(sequel)
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return
	}
	// In the agent's directory it would count as an occupant of the worktree.
	_, _ = syscall.ForkExec(self, []string{"ccmux", "hook", sequelFlag, string(encoded)}, &syscall.ProcAttr{
		Dir: "/", Env: os.Environ(), Files: []uintptr{null.Fd(), null.Fd(), null.Fd()}, Sys: &syscall.SysProcAttr{Setsid: true},
	})
}

func runSequel(encoded string) {
	var sequel session.Sequel
	if json.Unmarshal([]byte(encoded), &sequel) != nil {
		return
	}
	var checkout git.Checkout
	if cwd, err := sequel.Process.Cwd(); err == nil {
		checkout, _ = git.Locate(cwd)
	}
	cfg, err := config.Load(checkout.Repo)
	if err != nil { // a mistake in one repository's settings must not silence the user's notifications
		cfg, _ = config.Load(git.Repo{})
	}
	widenPath()
	_ = sequel.Run(cfg) // nobody is there to read an error
}
