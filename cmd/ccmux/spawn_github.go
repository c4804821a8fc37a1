package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"ccmux/agent/spawn"
	"ccmux/internal/github"
	"ccmux/worktree"
)

func init() { spawnOptions = append(spawnOptions, topicFlags) }

func topicFlags(cmd *cobra.Command) func(*spawn.Request) error {
	cmd.Flags().String("pr", "", "start in the worktree of the pull request `N|URL`, made if need be")
	cmd.Flags().String("issue", "", "start in the worktree of the issue `N|URL`, made if need be")
	cmd.MarkFlagsMutuallyExclusive("pr", "issue")
	return func(request *spawn.Request) error {
		for _, name := range []string{"pr", "issue"} {
			if flag := cmd.Flag(name); flag.Changed {
				ref, err := github.ParseRef(flag.Value.String())
				if err != nil {
					return usagef("--%s: %v", name, err)
				}
				request.Topic = &spawn.Topic{Ref: ref, IsPR: name == "pr"}
				if request.Worktree == nil {
					request.Worktree = &spawn.Worktree{Base: cmd.Flag("base").Value.String()}
				}
			}
		}
		return nil
	}
}

// askingTrust runs start, and again if it stopped at a fork's tree that the user then accepts.
func askingTrust[T any](start func() (T, error)) (T, error) {
	for {
		result, err := start()
		untrusted, stopped := errors.AsType[*worktree.UntrustedError](err)
		if !stopped || !isTerminal(os.Stdin) {
			return result, err
		}
		notef("%s\nRead them at %s/files", untrusted.Warning(), untrusted.URL)
		if yes, _ := confirm(untrusted.Question()); !yes {
			return result, errors.New("no agent was started")
		}
		if err := untrusted.Approve(); err != nil {
			return result, err
		}
	}
}
