package proc

import (
	"cmp"
	"fmt"
	"slices"
)

// Table is the processes of one moment, without zombies.
type Table struct {
	all      []Process // by PID
	children map[int][]Process
}

// List reads every process.
func List() (Table, error) { return tableOf(scan()) }

// OnTerminals is a cheaper List for a caller that needs only the processes that
// have a terminal, and the one whose id is also. Any other may be left out, or
// carried over unread from known.
func OnTerminals(known Table, also int) (Table, error) { return tableOf(scanTerminals(known, also)) }

func tableOf(all []Process, err error) (Table, error) {
	if err != nil {
		return Table{}, fmt.Errorf("list processes: %w", err)
	}
	slices.SortFunc(all, func(a, b Process) int { return cmp.Compare(a.PID, b.PID) })
	children := make(map[int][]Process)
	for _, p := range all {
		if p.Parent != p.PID {
			children[p.Parent] = append(children[p.Parent], p)
		}
	}
	return Table{all: all, children: children}, nil
}

// All lists the processes by id.
func (t Table) All() []Process { return slices.Clone(t.all) }

// Get finds a process by its id.
func (t Table) Get(pid int) (Process, bool) {
	at, ok := slices.BinarySearchFunc(t.all, pid, func(p Process, pid int) int { return cmp.Compare(p.PID, pid) })
	if !ok {
		return Process{}, false
	}
	return t.all[at], true
}

// Children lists the processes that pid is the parent of.
func (t Table) Children(pid int) []Process { return slices.Clip(t.children[pid]) }

// Descendants lists everything below pid, parents before their children.
func (t Table) Descendants(pid int) []Process {
	found := slices.Clone(t.children[pid])
	// An id reused during the scan could close a loop, hence the second bound.
	for i := 0; i < len(found) && len(found) <= len(t.all); i++ {
		found = append(found, t.children[found[i].PID]...)
	}
	return found
}
