package session

import (
	"fmt"
	"os"
	"slices"

	"ccmux/agent"
	"ccmux/internal/proc"
)

// Elsewhere stands a session in for each Claude Code client that no row shows, because it runs
// in another tmux server or in none. The one that ran this command is left out.
func (s Snapshot) Elsewhere(claudeDir string) Snapshot {
	server, _ := s.server()
	own := proc.Ancestors(os.Getpid())
	var found []*Session
	for p, status := range agent.Clients(claudeDir) {
		hungUp := p.Terminal == 0 && status.Job == "" && status.Entrypoint == "cli" // its pane has closed, and it is ending
		if !hungUp && !status.Headless() && !among(own, p.PID) && !among(proc.Ancestors(p.PID), server.PID) {
			found = append(found, &Session{PID: p.PID, State: status.State(), Cwd: status.Cwd, Conversation: status.Conversation})
		}
	}
	return standIns(found)
}

func among(processes []proc.Process, pid int) bool {
	return slices.ContainsFunc(processes, func(p proc.Process) bool { return p.PID == pid })
}

// Outsider names a session of Elsewhere in a message.
func (s Session) Outsider() string {
	return fmt.Sprintf("a claude outside this tmux server (pid %d)", s.PID)
}

// QuietElsewhere refuses a checkout in which a client of Elsewhere is in the middle of a turn.
func (s Snapshot) QuietElsewhere(path string) error {
	for _, other := range s.Elsewhere(agent.ClaudeDir()).In(path) {
		if other.State == agent.Working || other.State == agent.Waiting {
			return fmt.Errorf("%s is %s there; let it finish its turn, or stop it", other.Outsider(), other.State)
		}
	}
	return nil
}
