package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"ccmux/agent/session"
	"ccmux/internal/text"
)

func init() { commands = append(commands, sendCommand) }

func sendCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "send REF [TEXT]",
		Short: "Give a session a prompt, and return once it is taken",
		Long: `Give a session a prompt, and return once it is taken. Without TEXT, read it from
standard input. A session that is waiting, or whose state is unknown, is refused.

` + refHelp,
		Example: `  ccmux send rate-limit "now add a test" && ccmux wait rate-limit
  git diff | ccmux send reviewer`,
		Args:              cobra.RangeArgs(1, 2),
		ValidArgsFunction: completeRef,
		RunE: func(cmd *cobra.Command, args []string) error {
			prompt, err := textToSend(args[1:])
			if err != nil {
				return err
			}
			cfg, sessions, err := awaitSessions(cmd.Context(), args[:1])
			if err != nil {
				return err
			}
			return session.Send(cfg, sessions[0], prompt)
		},
	}
}

func textToSend(args []string) (string, error) {
	if len(args) == 1 && args[0] != "-" {
		return args[0], nil
	}
	if len(args) == 0 && isTerminal(os.Stdin) {
		return "", usagef("give the text as an argument, or pipe it in; see `ccmux send --help`")
	}
	raw, err := io.ReadAll(io.LimitReader(os.Stdin, session.MaxPrompt+1))
	if err != nil || len(raw) > session.MaxPrompt {
		return string(raw), err // Send refuses it for its length
	}
	return text.Decode(raw)
}
