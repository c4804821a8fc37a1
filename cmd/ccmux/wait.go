package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ccmux/agent"
	"ccmux/agent/session"
)

func init() { commands = append(commands, waitCommand) }

func waitCommand() *cobra.Command {
	var state, timeout string
	cmd := &cobra.Command{
		Use:   "wait REF...",
		Short: "Wait until sessions have stopped working",
		Long: `Wait until every one of the sessions is idle or waiting for you, and print their
states. Fail if one of them ends, or if the time runs out.

` + refHelp,
		Example: `  ccmux wait rate-limit search-api
  ccmux wait rate-limit --for idle --timeout 10m`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeRefs,
		RunE: func(cmd *cobra.Command, refs []string) error {
			want := agent.State(strings.ToLower(state))
			if want != "" && want != agent.Idle && want != agent.Waiting {
				return usagef("--for takes idle or waiting, not %q", state)
			}
			ctx := cmd.Context()
			if timeout != "" {
				limit, err := parseTimeout(timeout)
				if err != nil {
					return err
				}
				var cancel context.CancelFunc
				ctx, cancel = context.WithTimeout(ctx, limit)
				defer cancel()
			}
			return waitFor(ctx, refs, want)
		},
	}
	cmd.Flags().StringVar(&state, "for", "", "wait for this `STATE` only: idle or waiting")
	cmd.Flags().StringVar(&timeout, "timeout", "", "give up after a `DURATION`, such as 90s or 10m")
	_ = cmd.RegisterFlagCompletionFunc("for", completeWords("idle", "waiting"))
	return cmd
}

// parseTimeout takes a bare number as seconds, as timeout(1) does.
func parseTimeout(typed string) (time.Duration, error) {
	unit := ""
	if _, err := strconv.ParseFloat(typed, 64); err == nil {
		unit = "s"
	}
	limit, err := time.ParseDuration(typed + unit)
	if err != nil || limit < 0 {
		return 0, usagef("--timeout takes a duration such as 90s or 10m, not %q", typed)
	}
	return limit, nil
}

func waitFor(ctx context.Context, refs []string, want agent.State) error {
	cfg, sessions, err := awaitSessions(ctx, refs)
	if err != nil {
		return err
	}
	sessions, err = session.Wait(ctx, cfg, sessions, want)
	if errors.Is(err, context.DeadlineExceeded) {
		var states []string
		for _, s := range sessions {
			states = append(states, fmt.Sprintf("%s is %s", s, s.State))
		}
		return fmt.Errorf("timed out: %s; wait again, or look with `ccmux screen REF`", strings.Join(states, ", "))
	} else if err != nil {
		return err
	}
	var rows [][]string
	for i, s := range sessions {
		rows = append(rows, []string{refs[i], string(s.State), s.WaitingFor})
	}
	printTable(rows)
	return nil
}
