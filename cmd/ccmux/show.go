package main

import (
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/internal/config"
	"ccmux/internal/text"
)

func init() { commands = append(commands, showCommand) }

func showCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "show",
		Short: "List the agents running in tmux, by repository, waiting ones first",
		Example: `  ccmux show
  ccmux show --json | jq -r '.[] | select(.state == "waiting") | .pane'`,
		RunE: func(*cobra.Command, []string) error {
			sessions, err := sessionsToShow(session.Take)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(shownSessions(sessions))
			}
			printSessions(sessions)
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// sessionsToShow is every session, or with --repo those of that repository.
func sessionsToShow(take func(config.Config) (session.Snapshot, error)) ([]session.Session, error) {
	_, snapshot, err := takeSessionsBy(take)
	if err != nil || repoFlag == "" {
		return snapshot.Sessions, err
	}
	checkout, err := requireCheckout()
	return snapshot.Of(checkout.Repo), err
}

func printSessions(sessions []session.Session) {
	if len(sessions) == 0 {
		notef("No agent is running in tmux. Start one in any pane, or with `ccmux spawn`.")
		return
	}
	var rows [][]string
	for _, s := range sessions {
		rows = append(rows, []string{s.ID, s.Pane.ID, s.Glyph() + " " + s.Word(), s.Group(), s.Name(), s.Agent.Name, text.Age(s.Since), fit(text.Line(s.Detail()), 60)})
	}
	width, _, err := term.GetSize(int(os.Stdout.Fd()))
	for line := range strings.SplitSeq(strings.TrimSuffix(table(rows), "\n"), "\n") {
		if err == nil && width > 0 {
			line = fit(line, width)
		}
		sayf("%s", line)
	}
}

type shownSession struct {
	ID           string      `json:"id"`
	Agent        string      `json:"agent"`
	State        agent.State `json:"state"`
	Done         bool        `json:"done"`
	WaitingFor   string      `json:"waitingFor"`
	Since        time.Time   `json:"since,omitzero"`
	Pane         string      `json:"pane"`
	TmuxSession  string      `json:"tmuxSession"`
	PID          int         `json:"pid"`
	Name         string      `json:"name"`
	Cwd          string      `json:"cwd"`
	Repo         string      `json:"repo"`
	Branch       string      `json:"branch"`
	Conversation string      `json:"conversation"`
	Transcript   string      `json:"transcript"`
	Prompt       string      `json:"prompt"`
}

func shownSessions(sessions []session.Session) []shownSession {
	shown := make([]shownSession, len(sessions))
	for i, s := range sessions {
		shown[i] = shownSession{
			ID: s.ID, Agent: s.Agent.Name, State: s.State, Done: s.Done, WaitingFor: s.WaitingFor, Since: s.Since.UTC(),
			Pane: s.Pane.ID, TmuxSession: s.Pane.SessionName, PID: s.PID,
			Name: s.Name(), Cwd: s.Cwd, Repo: s.Checkout.Repo.Root(), Branch: s.Branch,
			Conversation: s.Conversation, Transcript: s.Transcript, Prompt: s.Prompt,
		}
	}
	return shown
}
