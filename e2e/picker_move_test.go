package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"ccmux/internal/testenv"
)

// dirty gives the repository's main checkout an edit and a new file.
func (d *desk) dirty() {
	d.Write(filepath.Join(d.shop, "README.md"), "edited\n")
	d.Write(filepath.Join(d.shop, "new.txt"), "new\n")
}

func TestMoveChangesFromTheMenu(t *testing.T) {
	d := newDesk(t)
	d.agentAt(d.shop, "")
	d.Worktree(d.shop, "taken")
	s := d.popup(d.shell)
	s.Press("m")
	s.WaitFor("main has no uncommitted changes to move")
	s.Press(".")
	if menu := s.WaitFor("Restart"); strings.Contains(menu, "Move changes") {
		t.Errorf("a clean checkout is offered a move:\n%s", menu)
	}
	d.dirty()
	s.WaitFor("Move changes")
	s.Press("m")
	if dialog := s.WaitFor("1 modified", "1 untracked", "New worktree", "● Move"); strings.Contains(dialog, "This checkout") {
		t.Errorf("the destination is not locked:\n%s", dialog)
	}
	s.Type("go on")
	s.Press("Tab")
	s.Enter("taken")
	s.WaitUntil("the refusal, under the name and as a toast", func(screen string) bool { return strings.Count(screen, "already") == 2 })
	s.Type("-not")
	s.Press("Tab", "Right", "Enter")

	launch := d.WaitForLaunches("claude", 2)[1]
	d.waitToLeave(d.shell)
	if there := d.Git(launch.Dir, "status", "--porcelain"); filepath.Base(launch.Dir) != "taken-not" || !slices.Contains(launch.Args, "go on") || len(strings.Fields(there)) != 4 {
		t.Errorf("started with %q in %s, which has\n%s", launch.Args, launch.Dir, there)
	}
	if left := d.Git(d.shop, "status", "--porcelain", "--", "*.*", ":!.claude"); left != "?? new.txt" {
		t.Errorf("the source has %q, not just its copy of the untracked file", left)
	}
}

func TestMoveIsRefusedWhileTheAgentWorks(t *testing.T) {
	d := newDesk(t)
	d.agentAt(d.shop, "@hold on")
	d.dirty()
	before := d.Fingerprint(d.shop)
	s := d.popup(d.shell)
	s.Press("m")
	s.WaitFor("Untracked")
	s.Press("Enter")
	s.WaitFor("is working on these changes", "Untracked")
	if d.Fingerprint(d.shop) != before {
		t.Error("the checkout changed")
	}
}

func TestMoveOutcomesThatNeedAttentionAreHeld(t *testing.T) {
	for name, c := range map[string]struct {
		hook string
		says []string
	}{
		"the source is written to": {`echo more >>"$HOME/shop/README.md"`, []string{"nothing was moved", "git stash"}},
		"the agent cannot start":   {`tmux kill-pane -t %0`, []string{"the changes moved to the worktree flicker", "ccmux spawn --cwd"}},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.agentAt(d.shop, "")
			d.dirty()
			d.WriteScript(filepath.Join(d.shop, ".git/hooks/post-checkout"), c.hook)
			s := d.popup(d.shell)
			s.Press("m")
			s.WaitFor("Untracked")
			s.Type("flicker")
			s.Press("Tab", "Tab", "Tab", "Right", "Enter")
			held := s.WaitFor("The move needs your attention", "any key")
			held = strings.Join(strings.Fields(strings.ReplaceAll(held, "│", " ")), " ")
			for _, phrase := range c.says {
				if !strings.Contains(held, phrase) {
					t.Errorf("%q is missing from %s", phrase, held)
				}
			}
			s.Press("Space")
			s.WaitGone("needs your attention")
		})
	}
}

func TestRestartKeepsTheConversationAndAsksIfBusy(t *testing.T) {
	d := newDesk(t)
	d.agentIn("alpha", "")
	beta := d.agentIn("beta", "@hold migrate")
	d.agentIn("gamma", "")
	s := d.popup(beta)
	s.Press("r")
	s.WaitFor("Restart beta?")
	s.Press("y")
	if again := d.WaitForLaunches("claude", 4)[3]; !slices.Contains(again.Args, "--resume") || filepath.Base(again.Dir) != "beta" {
		t.Errorf("restarted with %q in %s", again.Args, again.Dir)
	}
	s.WaitForLine("▌", "idle", "beta", "migrate")
	s.Press("g", "r")
	d.WaitForLaunches("claude", 5)
}

func TestEmptyPickerOffersToBringSessionsBack(t *testing.T) {
	d := newDesk(t)
	d.agentIn("alpha", "remember me")
	d.Ccmux(d.Home, "show")
	agent := d.WaitForLaunches("claude", 1)[0]
	d.KillServer()
	testenv.Eventually(t, "the agent to end", func() bool { return syscall.Kill(agent.PID, 0) != nil })
	s := d.Terminal(80, 24, d.shop, "ccmux")
	s.WaitFor("R  bring back 1 session lost when tmux last stopped")
	s.Press("R")
	s.WaitForLine("idle", "alpha", "remember me")
	s.Press("R")
	s.WaitFor("There is no lost session")
}
