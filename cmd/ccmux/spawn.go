package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"ccmux/agent/spawn"
	"ccmux/internal/text"
	"ccmux/tmuxctl"
)

func init() { commands = append(commands, spawnCommand) }

// spawnOptions each add flags to spawn, and return what those make of a request before it is started.
var spawnOptions []func(*cobra.Command) func(*spawn.Request) error

func spawnCommand() *cobra.Command {
	var where destination
	var prompt, promptFile, fork, resume string
	cmd := &cobra.Command{
		Use:   "spawn [AGENT] [flags] [-- AGENT ARGS]",
		Short: "Start or fork an agent, here or in a new worktree",
		Example: `  ccmux spawn --worktree --prompt "fix the flicker in the cart"
  ccmux spawn --worktree login --base develop --split v
  ccmux spawn --fork self --worktree
  ccmux spawn claude --detach --json -- --model opus`,
		Args: func(cmd *cobra.Command, args []string) error {
			if own, _ := aroundDash(cmd, args); len(own) > 1 {
				return fmt.Errorf("unexpected %q: give a prompt with --prompt, and the agent's own arguments after --", own[1])
			}
			return nil
		},
	}
	cmd.ValidArgsFunction = firstArgument(completeAgents)
	flags := cmd.Flags()
	flags.StringVar(&prompt, "prompt", "", "the agent's first prompt, as `TEXT`")
	flags.StringVar(&promptFile, "prompt-file", "", "read the first prompt from `FILE`, or from standard input for -")
	flags.StringVar(&fork, "fork", "", "continue a copy of the conversation of the session `REF`, which is left as it is")
	flags.StringVar(&resume, "resume", "", "continue the conversation `ID`")
	cmd.MarkFlagsMutuallyExclusive("prompt", "prompt-file")
	cmd.MarkFlagsMutuallyExclusive("fork", "resume")
	_ = cmd.RegisterFlagCompletionFunc("fork", completeRefs)
	where.declare(cmd)
	var steps []func(*spawn.Request) error
	for _, option := range spawnOptions {
		steps = append(steps, option(cmd))
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request, err := where.request(cmd, "prompt-file", "fork", "resume")
		if err != nil {
			return err
		}
		own, agentArgs := aroundDash(cmd, args)
		request.Agent, request.Args, request.Prompt, request.Resume = strings.Join(own, ""), agentArgs, prompt, resume
		if err := cmp.Or(readPrompt(&request, promptFile), findFork(&request, fork)); err != nil {
			return err
		}
		for _, step := range steps {
			if err := step(&request); err != nil {
				return err
			}
		}
		return where.start(request)
	}
	return cmd
}

func aroundDash(cmd *cobra.Command, args []string) (before, after []string) {
	if at := cmd.ArgsLenAtDash(); at >= 0 {
		return args[:at], args[at:]
	}
	return args, nil
}

func readPrompt(request *spawn.Request, path string) (err error) {
	if path == "" {
		return nil
	}
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(text.ExpandHome(path)); err != nil {
			return fmt.Errorf("read the prompt: %w; check the path after --prompt-file", err)
		}
		defer file.Close()
	}
	content, err := io.ReadAll(io.LimitReader(text.Decoded(file), spawn.LongestPrompt+1))
	if err != nil {
		return fmt.Errorf("read the prompt: %w", err)
	}
	if request.Prompt = string(content); strings.TrimSpace(request.Prompt) == "" {
		return fmt.Errorf("%s holds no prompt; leave out --prompt-file to start without one", file.Name())
	}
	return nil
}

func findFork(request *spawn.Request, ref string) error {
	if ref == "" {
		return nil
	}
	cfg, err := settings()
	if err != nil {
		return err
	}
	source, err := spawn.Source(cfg, request.Agent, ref, caller())
	request.Fork = &source
	return err
}

// destination holds the flags that say where a new agent goes.
type destination struct {
	cwd, worktree, base, split, target string
	detach, asJSON                     bool
}

func (d *destination) declare(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&d.cwd, "cwd", "", "start in `DIR`")
	flags.StringVar(&d.worktree, "worktree", "", "start in the worktree `[NAME]`, made if need be; named after the prompt if left out")
	flags.StringVar(&d.base, "base", "", "cut a new worktree from this `BRANCH`, tag or commit, not from the default branch")
	flags.StringVar(&d.split, "split", "", "open beside or below this pane (`[h|v]`, by default h), not in a new window")
	flags.StringVar(&d.target, "target", "", "split this `PANE`, or open in its tmux session")
	flags.BoolVar(&d.detach, "detach", false, "stay where you are")
	flags.BoolVar(&d.asJSON, "json", false, "print JSON")
	_ = cmd.MarkFlagDirname("cwd")
	_ = cmd.RegisterFlagCompletionFunc("worktree", completeWorktrees)
	_ = cmd.RegisterFlagCompletionFunc("base", completeBranches)
	_ = cmd.RegisterFlagCompletionFunc("split", completeWords("h", "v"))
	_ = flags.SetAnnotation("worktree", optionalValue, []string{""})
	_ = flags.SetAnnotation("split", optionalValue, []string{"h", "h", "v"})
}

// request also refuses an empty value, as an unset shell variable gives, for its own flags and those named.
func (d *destination) request(cmd *cobra.Command, needValues ...string) (spawn.Request, error) {
	request := spawn.Request{
		Dir:   cmp.Or(d.cwd, repoFlag),
		Place: tmuxctl.Place{Target: cmp.Or(d.target, caller().Pane), Split: tmuxctl.Split(strings.ToLower(d.split))},
	}
	if err := refuseEmpty(cmd, append(needValues, "cwd", "base", "split", "target")...); err != nil {
		return request, err
	}
	if split := request.Place.Split; split != tmuxctl.NoSplit && split != tmuxctl.Beside && split != tmuxctl.Below {
		return request, usagef("--split takes h or v, not %q", d.split)
	}
	if cmd.Flag("worktree").Changed {
		request.Worktree = &spawn.Worktree{Name: d.worktree, Base: d.base}
	}
	return request, nil
}

func (d *destination) start(request spawn.Request) error {
	if d.base != "" && request.Worktree == nil {
		return usagef("--base says where a new worktree starts; add --worktree")
	}
	result, err := askingTrust(func() (spawn.Result, error) { return spawn.Start(request) })
	if err != nil {
		return err
	}
	if err := printSpawned(result, d.asJSON); err != nil || d.detach {
		return err
	}
	return reveal(result.Pane)
}

func printSpawned(result spawn.Result, asJSON bool) error {
	for _, note := range result.Notes {
		notef("%s", note)
	}
	if asJSON {
		return printJSON(result)
	}
	if result.Moved != "" {
		sayf("%s", result.Moved)
	}
	sayf("%s", result)
	return nil
}
