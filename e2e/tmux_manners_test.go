package e2e

import (
	"os"
	"strings"
	"testing"

	"ccmux/internal/testenv"
)

func TestT15AFailingKeyOrHookLeavesThePaneAlone(t *testing.T) {
	d := newDesk(t)
	d.LoadPlugin()
	noisy := d.Script("noisy", `echo out; echo err >&2; echo "$1" >>~/ran; exit 1`)
	d.Tmux("set-option", "-g", "@ccmux-bin", noisy, ";", "set-option", "-g", "assume-paste-time", "0")
	d.screen.Press("C-b", "N", "C-b", "S", "C-b", "R", "C-b", "e", "C-b", "c")
	testenv.Eventually(t, "the keys and a hook to run", func() bool {
		return strings.Count(d.Read(d.Home+"/ran"), "\n") >= 5 && !strings.Contains(d.Tmux("show-messages", "-J"), noisy)
	})
	if modes := d.Tmux("list-panes", "-a", "-F", "#{pane_mode}"); strings.TrimSpace(modes) != "" {
		t.Errorf("the panes are in the modes %q", modes)
	}
}

func TestT20T23ReloadingThePluginAddsNoHookAndKeepsTheUsers(t *testing.T) {
	d := newDesk(t)
	if info, err := os.Stat("../ccmux.tmux"); err != nil || info.Mode()&0o100 == 0 {
		t.Errorf("TPM would not run the plugin: %v, %v", info, err)
	}
	d.Tmux("set-hook", "-g", "client-attached", "set -g @mine yes")
	hooks := func() string {
		d.LoadPlugin()
		return d.Tmux("show-hooks", "-g", ";", "show-hooks", "-gw")
	}
	if first, again := hooks(), hooks(); first != again || !strings.Contains(again, "@mine") || !strings.Contains(again, "looked") {
		t.Errorf("the hooks were\n%s\nand are\n%s", first, again)
	}
}

func TestT21WatchingAttachesNoClient(t *testing.T) {
	d := newDesk(t)
	agent := d.agentIn("alpha", "")
	d.Tmux("set-environment", "-t", "work", "SSH_AUTH_SOCK", "/mine", ";", "set-hook", "-g", "client-attached", "set -g @attached yes")
	d.enterSidebar()
	d.Pane(agent).Enter("@bash ls")
	d.screen.WaitFor("waiting")
	if got := d.Format(d.shell, "#{session_attached} #{@attached} #{SSH_AUTH_SOCK}"); got != "1  /mine" {
		t.Errorf("the clients, the hook's mark and the variable are %q", got)
	}
}
