package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

// desk is a user in a shell in the repository shop, in the tmux session work.
type desk struct {
	*testenv.World
	shop, shell string
	screen      *testenv.Screen
}

func newDesk(t *testing.T, prepare ...func(*testenv.World)) *desk {
	t.Helper()
	t.Parallel()
	d := &desk{World: testenv.New(t)}
	d.ScriptedAgent("claude")
	for _, step := range prepare {
		step(d.World)
	}
	d.shop = d.Repo("shop")
	d.shell = d.Session("work", d.shop)
	d.screen = d.Attach("work", 80, 24)
	return d
}

// agentIn starts an agent in a new worktree of that name, and returns its pane once it has taken its prompt.
func (d *desk) agentIn(name, prompt string) string {
	d.T.Helper()
	return d.agentAt(d.Worktree(d.shop, name), prompt)
}

func (d *desk) agentAt(dir, prompt string) string {
	d.T.Helper()
	pane := d.Window("work", dir, "claude", "--", prompt)
	d.Pane(pane).WaitUntil("the agent to settle", func(screen string) bool {
		return strings.Contains(screen, ">") || strings.Contains(screen, "Working") || strings.Contains(screen, "proceed")
	})
	return pane
}

// popup opens the picker as the key binding does, from a pane.
func (d *desk) popup(from string) *testenv.Screen {
	d.T.Helper()
	open := []string{"display-popup", "-EE", "-c", d.screen.Client(), "-w", "100%", "-h", "100%", "-d", d.shop,
		filepath.Join(d.BinDir, "ccmux"), "picker", "--client", d.screen.Client(), "--pane", from}
	cmd := d.Command(d.Home, "tmux", open...)
	d.Must(cmd.Start())
	go func() { _ = cmd.Wait() }()
	d.screen.WaitFor("Sessions")
	return d.screen
}

func (d *desk) paneOf(client *testenv.Screen) string {
	for line := range strings.Lines(d.Tmux("list-clients", "-F", "#{client_name} #{pane_id}")) {
		if pane, ok := strings.CutPrefix(strings.TrimSpace(line), client.Client()+" "); ok {
			return pane
		}
	}
	return ""
}

func (d *desk) waitToBeIn(pane string) {
	d.T.Helper()
	testenv.Eventually(d.T, "the client to be in "+pane, func() bool { return d.paneOf(d.screen) == pane })
}

func waitForOrder(s *testenv.Screen, texts ...string) {
	s.WaitUntil(fmt.Sprintf("%q in that order", texts), func(screen string) bool {
		for _, text := range texts {
			var found bool
			if _, screen, found = strings.Cut(screen, text); !found {
				return false
			}
		}
		return true
	})
}
