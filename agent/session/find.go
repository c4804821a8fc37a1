package session

import (
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"path/filepath"
	"slices"

	"ccmux/agent"
	"ccmux/internal/proc"
)

// occupant is a process on a terminal, with what has been learnt about it.
type occupant struct {
	identified bool
	agent      *agent.Agent // nil for any other program
	headless   bool
	flags      []string
	resumed    string

	claudeDir string
	// status is the last state file that could be read.
	status    agent.Status
	hasStatus bool
}

// identity changes when an id is reused, and when a process becomes another program.
type identity struct {
	pid   int
	start uint64
	name  string
}

func identify(p proc.Process) identity { return identity{p.PID, p.Start, p.Name} }

// occupantOf learns who a process is, once, and reads its state file afresh.
func (t *tracker) occupantOf(p proc.Process) *occupant {
	o := cmp.Or(t.occupants[identify(p)], &occupant{})
	known := o.identified
	if !known {
		argv := p.Argv()
		o.identified = len(argv) > 0 // in the middle of an exec it has its new name and no arguments yet
		if a, headless, ok := t.agents.Identify(argv); ok {
			o.agent = &t.agents[slices.IndexFunc(t.agents, func(listed agent.Agent) bool { return listed.Name == a.Name })]
			o.headless, o.flags, o.resumed, o.claudeDir = headless, a.FlagsToKeep(argv), a.Resumed(argv), t.claudeDir
		}
	}
	if o.agent != nil && o.agent.KeepsClaudeFiles() && !o.headless {
		o.readStatus(p)
		if !o.hasStatus && !known {
			o.claudeDir = claudeDirOf(p)
			o.readStatus(p)
		}
		o.headless = o.status.Headless()
	}
	return o
}

func (o *occupant) readStatus(p proc.Process) {
	status, err := agent.ReadStatus(o.claudeDir, p)
	switch {
	case err == nil:
		o.status, o.hasStatus = status, true
	case errors.Is(err, fs.ErrNotExist):
		o.status, o.hasStatus = agent.Status{}, false
	default:
		// The conversation is still the last one read, but the state has to come from the screen.
		o.status.Status = ""
	}
}

func claudeDirOf(p proc.Process) string {
	dir := agent.ClaudeDirIn(p.Getenv)
	if cwd, err := p.Cwd(); err == nil && !filepath.IsAbs(dir) {
		return filepath.Join(cwd, dir)
	}
	return dir
}

// sighting is an agent among the processes, before it is matched with a pane.
type sighting struct {
	*occupant
	// chain is its wrappers and itself, outermost first.
	chain []proc.Process
	// main is the one that keeps the state file, or else the outermost.
	main proc.Process
}

// sight finds the agents at or below a process. What an agent starts is its own affair, even another agent.
func (t *tracker) sight(p proc.Process, met map[identity]*occupant) []sighting {
	if _, again := met[identify(p)]; again || p.Terminal == 0 {
		return nil
	}
	o := t.occupantOf(p)
	met[identify(p)] = o
	if o.agent == nil {
		var below []sighting
		for _, child := range t.table.Children(p.PID) {
			below = append(below, t.sight(child, met)...)
		}
		return below
	}
	if o.headless {
		return nil
	}
	s := sighting{occupant: o, chain: []proc.Process{p}, main: p}
	if !o.hasStatus {
		t.unwrap(&s, met)
	}
	return []sighting{s}
}

// unwrap follows a launcher script down to the program that it runs.
func (t *tracker) unwrap(s *sighting, met map[identity]*occupant) {
	for _, child := range t.table.Children(s.main.PID) {
		if child.Terminal != s.main.Terminal {
			continue
		}
		for _, inner := range t.sight(child, met) {
			if inner.agent.Name != s.agent.Name {
				continue
			}
			s.chain = slices.Concat(s.chain, inner.chain)
			if inner.hasStatus {
				s.occupant, s.main = inner.occupant, inner.main
				return
			}
		}
	}
}

func (s sighting) id() string {
	hash := fnv.New32a()
	fmt.Fprint(hash, s.chain[0].PID, s.chain[0].Start)
	return fmt.Sprintf("%08x", hash.Sum32())
}
