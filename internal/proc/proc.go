// Package proc reads the machine's processes, and stops them.
package proc

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"time"

	"ccmux/internal/text"
)

// Process is a live process. Ids are reused, so one is known across time by
// PID and Start together.
type Process struct {
	PID    int
	Parent int
	// Start is the kernel's own stamp: ticks since boot on Linux, microseconds since 1970 on macOS.
	Start uint64
	// Name is the kernel's short name for it, cut at 15 or 16 bytes.
	Name string
	// Terminal is the device number of its controlling terminal, or 0.
	Terminal int
	// Foreground means that keys typed on its terminal go to its process group.
	Foreground bool
	Suspended  bool
}

// Stamp is what is stored of a process, to know it again. The zero Stamp is no process.
type Stamp struct {
	PID   int    `json:"pid"`
	Start uint64 `json:"start"`
}

// Stamp tells the process from a later one with the same id.
func (p Process) Stamp() Stamp { return Stamp{PID: p.PID, Start: p.Start} }

// Alive reports whether this very process still runs.
func (s Stamp) Alive() bool {
	now, ok := Find(s.PID)
	return ok && s.PID != 0 && now.Start == s.Start
}

// Alive is that of its Stamp.
func (p Process) Alive() bool { return p.Stamp().Alive() }

// Getenv reads a variable of the environment that the process was started with.
func (p Process) Getenv(name string) string {
	for _, variable := range p.Environ() {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// Ancestors lists a process and then its parents, nearest first.
func Ancestors(pid int) []Process {
	var line []Process
	for p, ok := Find(pid); ok && !slices.Contains(line, p); p, ok = Find(p.Parent) {
		line = append(line, p)
	}
	return line
}

// Under lists the processes whose working directory is dir or lies beneath it.
// dir must have its symlinks resolved.
func Under(dir string) ([]Process, error) {
	table, err := List()
	return table.Under(dir), err
}

// Under lists the table's processes whose working directory is dir or lies
// beneath it. The kernel hides that of another user's process.
func (t Table) Under(dir string) []Process {
	return slices.DeleteFunc(t.All(), func(p Process) bool {
		cwd, err := p.Cwd()
		return err != nil || !text.Within(cwd, dir)
	})
}

// Stop asks processes to end, kills those that outlast grace, and returns once all have gone.
func Stop(grace time.Duration, processes ...Process) error {
	// A suspended process acts on SIGTERM only once it is continued.
	if err := errors.Join(signal(processes, syscall.SIGTERM), signal(processes, syscall.SIGCONT)); err != nil {
		return err
	}
	if EndWithin(grace, processes...) {
		return nil
	}
	if err := signal(processes, syscall.SIGKILL); err != nil {
		return err
	}
	EndWithin(5*time.Second, processes...)
	if at := slices.IndexFunc(processes, Process.Alive); at >= 0 {
		return fmt.Errorf("%s (pid %d) outlived SIGKILL; it may be stuck on a disk or a network mount", processes[at].Name, processes[at].PID)
	}
	return nil
}

func signal(processes []Process, sig syscall.Signal) error {
	for _, p := range processes {
		if !p.Alive() {
			continue
		}
		if err := syscall.Kill(p.PID, sig); err != nil && !errors.Is(err, syscall.ESRCH) {
			return fmt.Errorf("stop %s (pid %d): %w", p.Name, p.PID, err)
		}
	}
	return nil
}

// EndWithin waits for processes to end, and reports whether all did.
func EndWithin(patience time.Duration, processes ...Process) bool {
	for deadline := time.Now().Add(patience); slices.ContainsFunc(processes, Process.Alive); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
