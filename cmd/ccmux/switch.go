package main

import (
	"github.com/spf13/cobra"

	"ccmux/agent/session"
)

func init() { commands = append(commands, switchCommand) }

func switchCommand() *cobra.Command {
	var next bool
	cmd := &cobra.Command{
		Use:   "switch REF | --next",
		Short: "Jump to a session, or to the next one that needs you",
		Long:  "Jump to a session. From outside tmux, attach to it.\n\n" + refHelp,
		Example: `  ccmux switch rate-limit
  ccmux switch --next`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeRef,
		RunE: func(_ *cobra.Command, args []string) error {
			if next == (len(args) == 1) {
				return usagef("give either a REF or --next; see `ccmux switch --help`")
			}
			if next {
				return switchToNext()
			}
			s, err := resolveSession(args[0])
			if err != nil {
				return err
			}
			return visit(s)
		},
	}
	cmd.Flags().BoolVar(&next, "next", false, "go to the session that has waited longest, or else to one that is done")
	return cmd
}

func switchToNext() error {
	_, snapshot, err := takeSessions()
	if err != nil {
		return err
	}
	for _, s := range remoteSessions(snapshot) {
		if s.Pane.ID != "" {
			snapshot.Sessions = append(snapshot.Sessions, s)
		}
	}
	s, ok := snapshot.Only(namedRepo()).Next(caller().Pane)
	if ok && s.Pane.ID != caller().Pane {
		return visit(s)
	}
	message := "No session needs you."
	if ok {
		message = "No other session needs you."
	}
	if caller().Client != "" { // a key binding has no terminal to print on
		return caller().Tell(message)
	}
	notef("%s", message)
	return nil
}

// visit marks the result first, since attaching never returns.
func visit(s session.Session) error {
	if err := session.MarkLooked(s); err != nil {
		return err
	}
	return reveal(s.Pane.ID)
}
