package proc

import (
	"bytes"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"ccmux/internal/store"
)

// tick is the unit of times in /proc, whatever the kernel's own frequency.
const tick = 10 * time.Millisecond

func scan() ([]Process, error) {
	pids, err := pids()
	all := make([]Process, 0, len(pids))
	for _, pid := range pids {
		if p, ok := Find(pid); ok {
			all = append(all, p)
		}
	}
	return all, err
}

// scanTerminals reads each session's leader, and its other members only if the leader has a terminal.
// Asking for a process's session costs a small fraction of reading it.
func scanTerminals(known Table, also int) ([]Process, error) {
	pids, err := pids()
	var all []Process
	leaderOf := make([]int, len(pids))
	// 0 stands for those read already, and for the kernel's own threads.
	detached := map[int]bool{0: true}
	for i, pid := range pids {
		if leader, _ := unix.Getsid(pid); leader != pid && pid != also {
			leaderOf[i] = leader
			continue
		}
		p, ok := known.Get(pid)
		if !ok || p.Terminal != 0 {
			p, ok = Find(pid)
		}
		if ok {
			all, detached[pid] = append(all, p), p.Terminal == 0
		}
	}
	for i, pid := range pids {
		if !detached[leaderOf[i]] {
			if p, ok := Find(pid); ok {
				all = append(all, p)
			}
		}
	}
	return all, err
}

func pids() ([]int, error) {
	dir, err := os.Open("/proc")
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(-1)
	pids := make([]int, 0, len(names))
	for _, name := range names {
		if name[0] <= '9' {
			pid, _ := strconv.Atoi(name)
			pids = append(pids, pid)
		}
	}
	return pids, err
}

// Find reads one process. A zombie counts as gone.
func Find(pid int) (Process, bool) {
	// os.ReadFile would make three times the system calls, for each process on the machine.
	fd, err := unix.Open(file(pid, "stat"), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return Process{}, false
	}
	defer unix.Close(fd)
	var buffer [1024]byte
	n, err := unix.Read(fd, buffer[:])
	if err != nil {
		return Process{}, false
	}
	return parseStat(pid, buffer[:n])
}

// parseStat reads the line that proc_pid_stat(5) describes. The name may hold spaces and brackets.
func parseStat(pid int, line []byte) (Process, bool) {
	open, shut := bytes.IndexByte(line, '('), bytes.LastIndexByte(line, ')')
	if open < 0 || shut < open {
		return Process{}, false
	}
	const state, parent, group, terminal, foreground, start = 0, 1, 2, 4, 5, 19
	var fields [start + 1]string
	rest := strings.TrimPrefix(string(line[shut+1:]), " ")
	for i := range fields {
		fields[i], rest, _ = strings.Cut(rest, " ")
	}
	p := Process{PID: pid, Name: string(line[open+1 : shut]), Foreground: fields[group] == fields[foreground], Suspended: fields[state] == "T"}
	p.Parent, _ = strconv.Atoi(fields[parent])
	p.Terminal, _ = strconv.Atoi(fields[terminal])
	var err error
	p.Start, err = strconv.ParseUint(fields[start], 10, 64)
	return p, err == nil && fields[state] != "Z" && fields[state] != "X"
}

// Crowded reports whether more threads want to run just now than there are cores, besides the caller.
func Crowded() bool {
	raw, _ := store.ReadSmall("/proc/loadavg")
	var average float64
	var runnable int
	_, _ = fmt.Sscanf(string(raw), "%f %f %f %d/", &average, &average, &average, &runnable)
	return runnable-1 > runtime.NumCPU()
}

// Started is Start on the wall clock.
func (p Process) Started() time.Time {
	var uptime unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime)
	return time.Now().Add(time.Duration(p.Start)*tick - time.Duration(uptime.Nano())).Round(0)
}

// Argv is the command line, or nothing where it cannot be read.
func (p Process) Argv() []string { return words(file(p.PID, "cmdline")) }

// Environ is the environment that the process was started with, or nothing where it cannot be read.
func (p Process) Environ() []string { return words(file(p.PID, "environ")) }

// Cwd is the working directory, even if that has been deleted.
func (p Process) Cwd() (string, error) {
	cwd, err := os.Readlink(file(p.PID, "cwd"))
	if was, marked := strings.CutSuffix(cwd, " (deleted)"); marked {
		if _, err := os.Lstat(cwd); err != nil {
			return was, nil
		}
	}
	return cwd, err
}

func file(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

func words(path string) []string {
	raw, _ := store.ReadSmall(path)
	if raw = bytes.TrimRight(raw, "\x00"); len(raw) == 0 {
		return nil
	}
	return strings.Split(string(raw), "\x00")
}
