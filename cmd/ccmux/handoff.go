package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"ccmux/agent/spawn"
)

func init() { commands = append(commands, handoffCommand) }

func handoffCommand() *cobra.Command {
	var where destination
	var toNew bool
	var agentName, note string
	cmd := &cobra.Command{
		Use:   "handoff FROM [TO | --spawn]",
		Short: "Pass a session's last reply to another session, or to a new one",
		Long:  "Pass a session's last reply to another session, or to a new one, saying where it came from.\nFROM and TO are each a REF.\n\n" + refHelp,
		Example: `  ccmux handoff planner builder --note "carry out this plan"
  ccmux handoff self --spawn --worktree`,
		Args:              cobra.MatchAll(cobra.RangeArgs(1, 2), func(cmd *cobra.Command, args []string) error { return checkHandoff(cmd, args, toNew) }),
		ValidArgsFunction: completeRefs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !toNew {
				return handOff(cmd.Context(), args, note)
			}
			request, err := where.request(cmd)
			if err != nil {
				return err
			}
			from, err := resolveSession(args[0])
			if err != nil {
				return err
			}
			request.Agent, request.Dir = agentName, where.cwd
			if request, err = spawn.HandoffRequest(from, note, request); err != nil {
				return err
			}
			return where.start(request)
		},
	}
	cmd.Flags().StringVar(&note, "note", "", "add `TEXT` of your own after the reply")
	cmd.Flags().BoolVar(&toNew, "spawn", false, "start a new session for it, by default in FROM's directory")
	cmd.Flags().StringVar(&agentName, "agent", "", "the `AGENT` of the new session")
	where.declare(cmd)
	return cmd
}

func checkHandoff(cmd *cobra.Command, args []string, toNew bool) error {
	if toNew == (len(args) == 2) {
		return errors.New("give either a session to hand off to, or --spawn")
	}
	for _, name := range []string{"agent", "cwd", "worktree", "base", "split", "target", "json"} {
		if !toNew && cmd.Flag(name).Changed {
			return fmt.Errorf("--%s is about a new session, so it needs --spawn", name)
		}
	}
	return nil
}

func handOff(ctx context.Context, refs []string, note string) error {
	cfg, sessions, err := awaitSessions(ctx, refs)
	if err != nil {
		return err
	}
	from, to := sessions[0], sessions[1]
	if err := spawn.Handoff(cfg, from, to, note); err != nil {
		return err
	}
	sayf("Handed the last reply of %s to %s.", from, to)
	return nil
}
