package session

import (
	"testing"

	"ccmux/internal/proc"
	"ccmux/internal/testenv"
)

func TestAHookFindsOnlyTheTmuxOfItsOwnHome(t *testing.T) {
	w := testenv.New(t).Enter()
	agent := w.Command(w.Home, "sleep", "600")
	agent.Env = append(agent.Env, "TMUX=made-up,1,0")
	w.Must(agent.Start())
	defer func() { _ = agent.Process.Kill(); _ = agent.Wait() }()
	pid := agent.Process.Pid
	testenv.Eventually(t, "its environment", func() bool { return proc.Process{PID: pid}.Getenv("TMUX") != "" })
	if got := tmuxAbove(pid); got != "made-up,1,0" {
		t.Errorf("in its own home: got %q", got)
	}
	t.Setenv("HOME", w.Path("another"))
	if got := tmuxAbove(pid); got != "" {
		t.Errorf("in another home: got %q", got)
	}
}
