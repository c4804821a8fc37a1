package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

// client is a real agent other than Claude Code, with the ways in which it differs from the rest.
type client struct {
	*fleet
	name       string
	asks       string
	forks      bool
	busy       string
	interrupts []string
}

func eachClient(t *testing.T, test func(c client)) {
	t.Parallel()
	for _, c := range []client{
		{name: "codex", asks: "Bash: touch ", forks: true, busy: "esc to interrupt", interrupts: []string{"Escape"}},
		{name: "opencode", asks: "bash: touch ", forks: true, busy: "esc interrupt", interrupts: []string{"Escape", "Escape"}},
		{name: "gemini", asks: "Shell: touch ", busy: "esc to cancel", interrupts: []string{"Escape"}},
		{name: "pi", forks: true, busy: "Working...", interrupts: []string{"Escape"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			c.fleet = &fleet{World: testenv.New(t)}
			c.repo = c.Repo("shop")
			c.model = c.RealAgent(c.name, c.repo)
			c.shell = c.Session("work", c.repo)
			test(c)
		})
	}
}

// shows does not wait for a conversation, which an agent without hooks may never name.
func (f *fleet) shows(pane, state string) fleetRow {
	f.T.Helper()
	return f.until(pane, state, func(r fleetRow) bool { return r.State == state })
}

func (c client) notified(ending string) {
	c.T.Helper()
	testenv.Eventually(c.T, "a notification that ends "+ending, func() bool { return strings.Contains(c.Read(c.Path("home", "notices")), ending+"\n") })
}

// touch has the agent make a file, and approves that if it asks.
func (c client) touch(pane, file string, hooked bool) {
	c.T.Helper()
	c.ccmux("send", pane, "@bash touch "+file)
	if c.asks != "" {
		c.until(pane, "asking", func(r fleetRow) bool { return r.State == "waiting" && (!hooked || r.WaitingFor == c.asks+file) })
		if hooked {
			c.notified(" is waiting|" + c.asks + file)
		}
		c.Pane(pane).WaitUntil("its dialog", func(screen string) bool {
			return strings.Contains(screen, "Allow once") || strings.Contains(screen, "Yes, proceed")
		})
		c.refuses(1, "is waiting for you", "send", pane, "yes")
		c.Pane(pane).Press("Enter")
	}
	c.ccmux("wait", pane, "--for", "idle", "--timeout", "2m")
}

// fork goes into a new worktree, where the agent can.
func (c client) fork(pane, prompt string) fleetStart {
	if c.name != "opencode" {
		return c.spawn("--fork", pane, "--worktree", "copy", "--prompt", prompt)
	}
	c.refuses(1, "would go on changing files in ~/shop", "spawn", "--fork", pane, "--worktree", "copy")
	c.refuses(1, "drops a first prompt", "spawn", "--fork", pane, "--prompt", prompt)
	fork := c.spawn("--fork", pane)
	c.shows(fork.Pane, "idle")
	c.Pane(fork.Pane).WaitFor("ECHO:", "ctrl+p commands")
	c.ccmux("send", fork.Pane, prompt)
	return fork
}

func TestRealAgentsWithHooks(t *testing.T) {
	eachClient(t, func(c client) {
		c.Configure(logNotices)
		c.ccmux("setup", "--agent", c.name)
		const first = "--first $(id) claude"
		pane := c.spawn(c.name, "--prompt", first).Pane
		if c.name == "codex" {
			c.equal("the dialog about new hooks", c.shows(pane, "waiting").WaitingFor, "start-up dialog")
			c.Pane(pane).Press("Down", "Enter")
		}
		original := c.reaches(pane, "done")
		c.equal("agent and prompt", []string{original.Agent, original.Prompt}, []string{c.name, first})
		c.notified(c.name + " in main has finished|" + first)
		c.Has(c.ccmux("last", pane), "ECHO: ", first)

		c.touch(pane, "made", true)
		c.equal("the tool ran", testenv.Exists(filepath.Join(c.repo, "made")), true)
		c.Has(c.ccmux("last", pane, "--turns", "2"), "ECHO: ", "@bash touch made", "DONE")

		c.ccmux("send", pane, "@hold on")
		c.model.WaitFor("@hold on")
		c.equal("prompt", c.reaches(pane, "working").Prompt, "@hold on")
		c.Pane(pane).WaitFor(c.busy) // a hook can be ahead of the screen, which takes Esc only once it shows this
		for i, key := range c.interrupts {
			if i > 0 {
				c.Pane(pane).WaitFor("again to interrupt")
			}
			c.Pane(pane).Press(key)
		}
		c.reaches(pane, "idle")

		if c.forks {
			fork := c.fork(pane, "in the fork")
			c.Has(c.model.WaitFor("in the fork").Messages, "touch made")
			if c.reaches(fork.Pane, "done").Conversation == original.Conversation {
				c.T.Error("the fork shares the original's conversation")
			}
			c.touch(fork.Pane, "forked", true)
			c.equal("the fork works in its directory", testenv.Exists(filepath.Join(fork.Cwd, "forked")), true)
			c.ccmux("kill", fork.Pane)
		} else {
			c.refuses(1, "does not know how gemini forks", "spawn", "--fork", pane)
		}

		c.ccmux("restart", pane)
		c.equal("conversation after a restart", c.reaches(pane, "idle").Conversation, original.Conversation)
		c.equal("reply after a restart", c.ccmux("last", pane), "DONE")
		c.KillServer()
		testenv.Eventually(c.T, "the session to count as lost", func() bool { return strings.Contains(c.ccmux("resurrect", "--dry-run"), "Would") })
		c.ccmux("resurrect")
		c.equal("conversation after a reboot", c.reaches("%0", "idle").Conversation, original.Conversation)
		c.ccmux("send", "%0", "back again")
		c.Has(c.model.WaitFor("back again").Messages, "touch made")
		c.ccmux("wait", "%0", "--timeout", "2m")
		c.Has(c.ccmux("last", "%0"), "ECHO: back again")
	})
}

// Pi erases its command line, and with no hooks tells nobody what it was.
func TestRealPiComesBackWithItsFlagsWithoutHooks(t *testing.T) {
	f := bareFleet(t)
	f.repo = f.Repo("shop")
	f.model = f.RealAgent("pi", f.repo)
	f.Session("work", f.repo)
	pane := f.spawn("pi", "--prompt", "first", "--", "--tools", "read").Pane
	f.Pane(pane).WaitFor("ECHO: first")
	f.shows(pane, "idle")
	reboot := func() {
		f.KillServer()
		f.Has(f.ccmux("resurrect"), "Brought back pi")
		f.shows("%0", "idle")
	}
	reboot()
	f.ccmux("send", "%0", "@hold second")
	f.equal("its tools", f.model.WaitFor("second").Tools, []string{"read"})
	f.model.Release()
	f.ccmux("wait", "%0", "--timeout", "2m")
	f.ccmux("kill", "%0")

	stored, _ := filepath.Glob(filepath.Join(f.Home, ".pi/agent/sessions/*/*.jsonl"))
	_, id, _ := strings.Cut(strings.TrimSuffix(filepath.Base(stored[0]), ".jsonl"), "_")
	f.shows(f.spawn("pi", "--resume", id).Pane, "idle")
	reboot()
	f.equal("conversation", f.reaches("%0", "idle").Conversation, id)
	f.equal("its reply", f.ccmux("last", "%0"), "ECHO: first")
}

func TestAnUntriedAgentSaysSo(t *testing.T) {
	f := robotFleet(t, "")
	f.Script("copilot", hookedAgent)
	started := f.spawn("copilot", "--prompt", "hello")
	f.Has(strings.Join(started.Notes, "\n"), "untried with copilot")
	f.Pane(started.Pane).WaitFor("started with: --interactive=hello")
	f.equal("agent", f.shows(started.Pane, "unknown").Agent, "copilot")
}

func TestRealAgentsWithoutHooks(t *testing.T) {
	eachClient(t, func(c client) {
		pane := c.spawn(c.name, "--prompt", "@hold first").Pane
		c.model.WaitFor("@hold first")
		c.equal("agent", c.shows(pane, "working").Agent, c.name)
		c.model.Release()
		c.until(pane, "done", func(r fleetRow) bool { return r.Done })
		if c.asks != "" {
			c.touch(pane, "made", false)
		}
		if c.name != "codex" {
			c.refuses(1, "ccmux setup", "last", pane)
		} else if testenv.Exists("/proc/self/fd") {
			c.equal("reply", c.ccmux("last", pane), "DONE")
		}

		c.Pane(pane).Type("half a thought")
		c.Pane(pane).WaitFor("half a thought")
		c.refuses(1, "unsent input", "send", pane, "more")
	})
}
