package proc

import (
	"encoding/binary"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

// From sys/proc.h and sys/param.h.
const (
	stopped  = 4
	zombie   = 5
	noDevice = -1
)

// One call gives every process, so nothing is worth leaving out.
func scanTerminals(Table, int) ([]Process, error) { return scan() }

func scan() ([]Process, error) {
	infos, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	all := make([]Process, 0, len(infos))
	for i := range infos {
		if p, ok := fromKernel(&infos[i]); ok {
			all = append(all, p)
		}
	}
	return all, err
}

// Find reads one process. A zombie counts as gone.
func Find(pid int) (Process, bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return Process{}, false
	}
	return fromKernel(info)
}

func fromKernel(info *unix.KinfoProc) (Process, bool) {
	p := Process{
		PID:        int(info.Proc.P_pid),
		Parent:     int(info.Eproc.Ppid),
		Start:      uint64(info.Proc.P_starttime.Nano() / 1000),
		Name:       unix.ByteSliceToString(info.Proc.P_comm[:]),
		Foreground: info.Eproc.Pgid == info.Eproc.Tpgid,
		Suspended:  info.Proc.P_stat == stopped,
	}
	if info.Eproc.Tdev != noDevice {
		p.Terminal = int(info.Eproc.Tdev)
	}
	return p, p.PID > 0 && info.Proc.P_stat != zombie
}

// Crowded is false, since macOS gives no count of the threads that want to run just now.
func Crowded() bool { return false }

// Started is Start on the wall clock.
func (p Process) Started() time.Time { return time.UnixMicro(int64(p.Start)) }

// Argv is the command line, or nothing where it cannot be read.
func (p Process) Argv() []string {
	argv, _ := p.arguments()
	return argv
}

// Environ is the environment that the process was started with, or nothing where it cannot be read.
func (p Process) Environ() []string {
	_, environ := p.arguments()
	return environ
}

// arguments reads a count, the executable's path, padding, the arguments and the environment.
func (p Process) arguments() (argv, environ []string) {
	raw, err := unix.SysctlRaw("kern.procargs2", p.PID)
	if err != nil || len(raw) < 4 {
		return nil, nil
	}
	_, rest, _ := strings.Cut(string(raw[4:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	count := min(int(binary.NativeEndian.Uint32(raw)), len(words))
	return words[:count:count], slices.DeleteFunc(words[count:], func(word string) bool { return word == "" })
}

// Cwd is the working directory.
func (p Process) Cwd() (string, error) { return (&process.Process{Pid: int32(p.PID)}).Cwd() }
