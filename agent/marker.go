package agent

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"ccmux/internal/proc"
	"ccmux/internal/store"
	"ccmux/internal/text"
)

// longestNote bounds the texts in a marker, which is read for every listing.
const longestNote = 2000

// Marker is what one process has last told its hook, or was started with. Its zero value has been told nothing.
type Marker struct {
	// Start tells the process from a later one with its id.
	Start uint64 `json:"start"`
	// State is empty until an event gives one. Since is when that came.
	State State     `json:"state,omitempty"`
	Since time.Time `json:"since,omitzero"`
	// Finished means that the last turn came to its end, and was not interrupted.
	Finished   bool   `json:"finished,omitempty"`
	WaitingFor string `json:"waitingFor,omitempty"`
	Prompt     string `json:"prompt,omitempty"`

	Conversation string `json:"conversation,omitempty"`
	Transcript   string `json:"transcript,omitempty"`
	// Fresh means that the conversation began empty, and not from a resume or a fork.
	Fresh bool `json:"fresh,omitempty"`
	// Flags are joined by NULs, which keeps a Marker comparable.
	Flags string `json:"flags,omitempty"`
}

// KeptFlags is FlagsToKeep for an agent that hides its command line.
func (m Marker) KeptFlags() []string {
	if m.Flags == "" {
		return nil
	}
	return strings.Split(m.Flags, "\x00")
}

// FirstMarker holds what a command line tells, for an agent that will hide it. For any other it is zero.
func (a Agent) FirstMarker(argv []string) Marker {
	if !a.HidesArgs {
		return Marker{}
	}
	return Marker{Conversation: a.Resumed(argv), Flags: strings.Join(a.FlagsToKeep(argv), "\x00")}
}

// Leave makes a FirstMarker that of a process that has just been started.
func (m Marker) Leave(pid int) error {
	p, alive := proc.Find(pid)
	if !alive || m == (Marker{}) || ReadMarker(p) != (Marker{}) {
		return nil
	}
	SweepMarkers() // without hooks nothing else would
	m.Start = p.Start
	return markerFile(pid).SaveFleeting(m)
}

func markerDir() string { return filepath.Join(store.UserDir(), "markers") }

func markerFile(pid int) store.File[Marker] {
	return store.File[Marker]{Path: filepath.Join(markerDir(), strconv.Itoa(pid)+".json"), Version: 1}
}

// ReadMarker gives the zero Marker for a process that has none, or none that can be read.
func ReadMarker(p proc.Process) Marker {
	if m, err := markerFile(p.PID).Load(); err == nil && m.Start == p.Start {
		return m
	}
	return Marker{}
}

// Mark lays an event over a process's marker.
func (a Agent) Mark(p proc.Process, e Event) (before, after Marker, err error) {
	before = ReadMarker(p)
	after = a.next(before, e, time.Now().Round(0))
	if after.Start = p.Start; after != before {
		err = markerFile(p.PID).SaveFleeting(after)
	}
	return before, after, err
}

func (a Agent) next(m Marker, e Event, now time.Time) Marker {
	kind := e.Kind()
	if kind == Ignored || kind == Ended {
		return m
	}
	if e.Subagent == "" && e.Conversation != "" {
		if e.Conversation != m.Conversation {
			m = Marker{Flags: m.Flags, Conversation: e.Conversation, Fresh: e.Source == "startup" || e.Source == "clear"}
		}
		m.Transcript = cmp.Or(e.Transcript, m.Transcript)
	}
	m.Flags = cmp.Or(a.FirstMarker(e.Argv).Flags, m.Flags)
	enter := func(state State, waitingFor string) {
		m.State, m.Since, m.Finished, m.WaitingFor = state, now, kind == Finished, text.Clip(waitingFor, longestNote)
	}
	switch {
	case kind == Prompted:
		enter(Working, "")
		m.Prompt = cmp.Or(text.Clip(byAPerson(e.Prompt), longestNote), m.Prompt)
	case kind == Progressed && m.State != Working:
		enter(Working, "")
	case kind == Asked && (m.State != Waiting || e.Notification != "permission_prompt"): // that one is a reminder
		enter(Waiting, e.question())
	case kind == Finished, kind == Interrupted, kind == Started && m.State == "" && a.HooksTellAll():
		enter(Idle, "")
	}
	return m
}

// SweepMarkers removes the markers of processes that have gone.
func SweepMarkers() {
	entries, _ := os.ReadDir(markerDir())
	for _, entry := range entries {
		id, _, _ := strings.Cut(entry.Name(), ".")
		pid, _ := strconv.Atoi(id)
		if _, alive := proc.Find(pid); !alive {
			_ = os.Remove(filepath.Join(markerDir(), entry.Name()))
		}
	}
}

// Caller finds the agent whose hook this process is. It trusts no variable,
// since a headless run inherits those of the session that started it.
func (t Table) Caller(name string) (Agent, proc.Process, bool) {
	const deepest = 8
	p, found := proc.Find(os.Getppid())
	for depth := 0; found && depth < deepest; depth++ {
		if a, headless, ok := t.Identify(p.Argv()); ok {
			// Copilot and Cursor run Claude Code's hooks as well as their own.
			return a, p, !headless && p.Terminal != 0 && (strings.EqualFold(a.Name, name) || a.Hooks == name)
		}
		p, found = proc.Find(p.Parent)
	}
	return Agent{}, proc.Process{}, false
}

// markerLead is how far a hook can be ahead of the screen.
const markerLead = time.Second

// Weigh settles a state between a marker and the screen. The marker counts for
// more, but no event tells of a dialog that the user opened or, for most
// agents, of Esc or an answer. So a screen that has had time to catch up can overrule it.
func (a Agent) Weigh(m Marker, screen State) State {
	switch {
	case m.State == "":
		return screen
	case screen == Unknown || time.Since(m.Since) < markerLead:
		return m.State
	case screen == Waiting || m.State != Idle && !a.HooksTellAll():
		return screen
	}
	return m.State
}
