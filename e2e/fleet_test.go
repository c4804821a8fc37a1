package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

// fleet is a world with one repository, shop, and a shell in it in the tmux session work.
type fleet struct {
	*testenv.World
	repo, shell string
	model       *testenv.Model
}

type fleetRow struct {
	ID, Agent, State, WaitingFor, Pane, TmuxSession           string
	Name, Cwd, Repo, Branch, Conversation, Transcript, Prompt string
	Done                                                      bool
	PID                                                       int
}

type fleetStart struct {
	Pane, Cwd, Branch string
	Running, Resumed  bool
	Notes             []string
}

func scriptedFleet(t *testing.T) *fleet {
	t.Parallel()
	f := &fleet{World: testenv.New(t)}
	f.repo = f.Repo("shop")
	f.ScriptedAgent("claude")
	f.shell = f.Session("work", f.repo)
	return f
}

func realFleet(t *testing.T) *fleet {
	t.Parallel()
	f := &fleet{World: testenv.New(t)}
	f.repo = f.Repo("shop")
	f.model = f.RealClaude(f.repo)
	f.shell = f.Session("work", f.repo)
	t.Cleanup(func() {
		if t.Failed() {
			for _, row := range f.rows() {
				t.Logf("%s shows:\n%s", row.Pane, f.Pane(row.Pane).Text())
			}
		}
	})
	return f
}

func (f *fleet) ccmux(args ...string) string {
	f.T.Helper()
	return f.Ccmux(f.repo, args...)
}

func (f *fleet) decode(into any, args ...string) {
	f.T.Helper()
	f.Must(json.Unmarshal([]byte(f.ccmux(args...)), into))
}

func (f *fleet) spawn(args ...string) (started fleetStart) {
	f.T.Helper()
	f.decode(&started, append([]string{"spawn", "--json", "--detach"}, args...)...)
	return started
}

// start is spawn, and then a wait for the agent to reach a state.
func (f *fleet) start(state string, args ...string) fleetRow {
	f.T.Helper()
	return f.reaches(f.spawn(args...).Pane, state)
}

// byHand types a command line into a new shell.
func (f *fleet) byHand(dir, line string) string {
	pane := f.Window("work", dir)
	f.Pane(pane).Enter(line)
	return pane
}

func (f *fleet) rows() (rows []fleetRow) {
	f.T.Helper()
	f.decode(&rows, "show", "--json")
	return rows
}

func (f *fleet) until(pane, what string, holds func(fleetRow) bool) (row fleetRow) {
	f.T.Helper()
	reached := false
	defer func() {
		if !reached {
			f.T.Logf("its row is %+v, and its pane shows:\n%s", row, f.Try(f.Home, "tmux", "capture-pane", "-p", "-t", pane).Stdout)
		}
	}()
	testenv.Eventually(f.T, pane+" to be "+what, func() bool {
		rows := f.rows()
		if at := slices.IndexFunc(rows, func(r fleetRow) bool { return r.Pane == pane }); at >= 0 {
			row = rows[at]
			reached = holds(row)
		}
		return reached
	})
	return row
}

// reaches waits for a state that the agent itself has reported. "done" and "idle" exclude each other.
func (f *fleet) reaches(pane, word string) fleetRow {
	f.T.Helper()
	return f.until(pane, word, func(r fleetRow) bool {
		return r.Conversation != "" && (r.Done && word == "done" || !r.Done && r.State == word)
	})
}

func (f *fleet) refuses(code int, saying string, args ...string) {
	f.T.Helper()
	if got := f.Try(f.repo, "ccmux", args...); got.Code != code || !strings.Contains(got.Stderr, saying) {
		f.T.Errorf("ccmux %.200q: got %+v, want exit %d and %q", args, got, code, saying)
	}
}

func (f *fleet) equal(what string, got, want any) {
	f.T.Helper()
	if fmt.Sprintf("%#v", got) != fmt.Sprintf("%#v", want) {
		f.T.Errorf("%s: got %#.400v, want %#.400v", what, got, want)
	}
}

// launchOf is how the scripted agent of a pane was last started.
func (f *fleet) launchOf(pane string) (found testenv.Launch) {
	f.T.Helper()
	pid := f.until(pane, "running", func(r fleetRow) bool { return r.Conversation != "" }).PID
	testenv.Eventually(f.T, "the agent to log its start", func() bool {
		return slices.ContainsFunc(f.WaitForLaunches("claude", 1), func(l testenv.Launch) bool { found = l; return l.PID == pid })
	})
	return found
}
