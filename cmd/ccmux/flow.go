package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/panels/ui"
	"ccmux/picker"
	"ccmux/tmuxctl"
	"ccmux/workflow/flow"
	"ccmux/workflow/land"
)

func init() {
	commands = append(commands, flowCommand)
	configCommands = append(configCommands, configPromptCommand)
}

var flowFlags flow.Options

func flowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "flow",
		Short: "Work in rounds, each a conversation and the commit that it ends in",
		Long: "Open the graph of this repository's rounds. Enter starts a leaf's agent, Tab commits\n" +
			"the round and opens the next, Shift+Tab opens one beside it, and Space and m merge.",
		Example: "  ccmux flow\n  ccmux flow --multitab --repo ~/src/shop",
		RunE:    func(*cobra.Command, []string) error { return showGraph() },
	}
	flags := cmd.PersistentFlags()
	flags.BoolVar(&flowFlags.NoAutoInit, "no-auto-init", false, "do not begin a graph where there is none")
	flags.BoolVar(&flowFlags.Multitab, "multitab", false, "open each agent in a tmux window of its own")
	flags.BoolVar(&flowFlags.Yolo, "yolo", false, "let agents act without asking")
	flags.StringVar(&flowFlags.Bin, "claude-bin", "", "run Claude Code from `PATH`")
	flags.StringVar(&flowFlags.Model, "model", "", "the model `NAME` for commit and merge jobs")
	cmd.AddCommand(flowInitCommand(), flowShowCommand(), flowLogCommand(), flowJobCommand())
	cmd.AddCommand(flowNodeCommands()...)
	return cmd
}

// openFlow finds the graph of the repository that owns the directory.
func openFlow() (f flow.Flow, err error) {
	here, err := requireCheckout()
	if errors.Is(err, git.ErrNotRepo) {
		return f, fmt.Errorf("%w; `ccmux flow init --git` makes one", err)
	} else if err != nil {
		return f, err
	}
	if strings.Contains(flowFlags.Bin, "/") { // agents and jobs run in other directories
		if flowFlags.Bin, err = filepath.Abs(text.ExpandHome(flowFlags.Bin)); err != nil {
			return f, err
		}
	}
	f, err = flow.Open(here, flowFlags)
	for _, warning := range f.Config.Warnings {
		notef("%s", warning)
	}
	return f, err
}

// loadFlow is openFlow with the graph, which it begins if need be.
func loadFlow() (flow.Flow, flow.Graph, error) {
	f, err := openFlow()
	if err != nil {
		return f, flow.Graph{}, err
	}
	g, err := f.Load()
	return f, g, err
}

func showGraph() error {
	f, err := openFlow()
	if err != nil {
		return err
	}
	if !isTerminal(os.Stdin) || !isTerminal(os.Stdout) {
		return errors.New("the graph needs a terminal; `ccmux flow show` prints it")
	}
	if f.Stamp() == "" {
		if _, err := f.Load(); err != nil {
			return err
		}
	}
	host, err := newHost()
	if err != nil {
		return err
	}
	if f.Config.Terminal.Multitab && !tmuxctl.Inside() {
		return graphInTmux(host.Dir)
	}
	host.Config, host.Flow, host.Persistent = f.Config, flowFlags, !fromKey()
	picker.Install(host)
	return picker.Run(host, ui.FlowView)
}

// graphInTmux gives the graph a window, from which the agents' windows can be reached.
func graphInTmux(dir string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	site, err := tmuxctl.Place{}.Find()
	if err != nil {
		return err
	}
	pane, err := site.Open(tmuxctl.Program{
		Argv: slices.Concat([]string{self, "flow"}, flowFlags.Flags()),
		Dir:  dir, Window: "flow", Session: filepath.Base(dir), ServerEnv: os.Environ(),
	})
	if err != nil {
		return err
	}
	return tmuxctl.Attach(pane.ID)
}

func flowInitCommand() *cobra.Command {
	var makeRepo, force bool
	cmd := &cobra.Command{
		Use:     "init [PATH]",
		Short:   "Begin a repository's graph",
		Example: "  ccmux flow init\n  ccmux flow init --git my-work",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				repoFlag = args[0]
			}
			if _, err := git.Locate(workDir()); makeRepo && err != nil {
				if err := git.In(".").Run("init", "--quiet", "--", workDir()); err != nil {
					return err
				}
			}
			return initFlow(force)
		},
	}
	cmd.Flags().BoolVar(&makeRepo, "git", false, "make a git repository if there is none")
	cmd.Flags().BoolVar(&force, "force", false, "begin again, setting the old graph aside")
	return cmd
}

func initFlow(force bool) error {
	f, err := openFlow()
	if err != nil {
		return err
	}
	began, backup, err := f.Init(force)
	switch root := text.Tilde(f.Here.Repo.Root()); {
	case err != nil:
		return err
	case !began:
		sayf("%s has a flow graph already; --force begins it again.", root)
	case backup != "":
		sayf("Began the flow graph of %s again. The old one is in %s.", root, text.Tilde(backup))
	default:
		sayf("Began the flow graph of %s; `ccmux flow` opens it.", root)
	}
	return nil
}

func configPromptCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "prompt commit|merge",
		Short:     "Print what a commit or merge job is told",
		Example:   "  ccmux config prompt commit",
		ValidArgs: []string{"commit", "merge"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(_ *cobra.Command, args []string) error {
			cfg, err := settings()
			switch {
			case err != nil:
			case args[0] == "commit":
				sayf("%s", flow.CommitPrompt(cfg))
			default:
				sayf("%s", land.MergePrompt(cfg))
			}
			return err
		},
	}
}
