package main

import (
	"context"
	"os"
	"os/signal"
	"strings"

	"github.com/spf13/cobra"

	"ccmux/agent/session"
	"ccmux/internal/text"
	"ccmux/workflow/flow"
	"ccmux/workflow/land"
)

func flowNodeCommands() []*cobra.Command {
	return []*cobra.Command{
		flowEnterCommand(), flowNextCommand(), flowMergeCommand(), flowUndoCommand(),
		onNode(&cobra.Command{
			Use: "sibling [ID]", Short: "Open a round beside a node, in a worktree of its own",
			Example: "  ccmux flow sibling\n  ccmux flow enter \"$(ccmux flow sibling n2)\"", Args: cobra.MaximumNArgs(1),
		}, func(f flow.Flow, n *flow.Node) error { return announce(f.Sibling(n.ID)) }),
		onNode(&cobra.Command{
			Use: "fork ID", Short: "Open a round at a sealed node, with a copy of its conversation",
			Example: "  ccmux flow enter \"$(ccmux flow fork n1)\"", Args: cobra.ExactArgs(1),
		}, func(f flow.Flow, n *flow.Node) error { return announce(f.Fork(n.ID)) }),
		onNode(&cobra.Command{
			Use: "drop ID", Short: "Drop a leaf, with its worktree if that is its own", Example: "  ccmux flow drop n4", Args: cobra.ExactArgs(1),
		}, dropNode),
		onNode(&cobra.Command{
			Use: "stop ID", Short: "End a node's job", Example: "  ccmux flow stop n3", Args: cobra.ExactArgs(1),
		}, func(f flow.Flow, n *flow.Node) error {
			if err := f.Stop(n.ID); err != nil {
				return err
			}
			return remark(f, n.ID)
		}),
	}
}

// onNode gives a command the node that its argument names, or else the leaf of this worktree.
func onNode(cmd *cobra.Command, do func(flow.Flow, *flow.Node) error) *cobra.Command {
	cmd.ValidArgsFunction = completeNodes
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		f, g, err := loadFlow()
		if err != nil {
			return err
		}
		var n *flow.Node
		if len(args) == 0 {
			n, err = f.Current(g)
		} else {
			n, err = g.Get(args[0])
		}
		if err != nil {
			return err
		}
		return do(f, n)
	}
	return cmd
}

// announce prints a new node's id alone as the result, for a script to take.
func announce(n *flow.Node, err error) error {
	if err != nil {
		return err
	}
	notef("Opened %s in %s.", n.ID, text.Tilde(n.Path))
	if n.Note != "" {
		notef("%s", n.Note)
	}
	sayf("%s", n.ID)
	return nil
}

// remark tells how a node stands after a change.
func remark(f flow.Flow, id string) error {
	g, err := f.Read()
	if err != nil {
		return err
	}
	n, err := g.Get(id)
	if err == nil {
		notef("%s", strings.Join(append([]string{n.Standing()}, n.Job.Outcome...), "\n"))
	}
	return err
}

// watchCommits says what a slow commit waits for, and has Ctrl+C stop git too, which has no terminal to get it from.
func watchCommits(f *flow.Flow) (done func()) {
	ctx, done := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, done) // a second Ctrl+C ends ccmux itself
	f.Watch = land.Watch{Stop: ctx, Slow: func(waitsFor string) { notef("Waiting for %s…", waitsFor) }}
	return done
}

func flowNextCommand() *cobra.Command {
	var message string
	cmd := onNode(&cobra.Command{
		Use:   "next [ID]",
		Short: "Commit a leaf's round and open the next",
		Long: "Commit everything that is not ignored, at once and with a plain message, and print the\n" +
			"id of the next node. A job then writes the real message and runs tests.commands.",
		Example: "  ccmux flow next\n  ccmux flow next n4 --message 'fix: round the total'",
		Args:    cobra.MaximumNArgs(1),
	}, func(f flow.Flow, n *flow.Node) error {
		defer watchCommits(&f)()
		next, err := f.Next(n.ID, strings.TrimSpace(message))
		if err == nil && n.Leaf() {
			err = remark(f, n.ID)
		}
		return announce(next, err)
	})
	cmd.Flags().StringVarP(&message, "message", "m", "", "commit with this `TEXT`, and have no agent reword it")
	return cmd
}

func flowMergeCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "merge ID ID...",
		Short:             "Commit some nodes and merge them into a new one",
		Example:           "  ccmux flow merge n2 n3",
		Args:              cobra.MinimumNArgs(2),
		ValidArgsFunction: completeNodes,
		RunE: func(_ *cobra.Command, args []string) error {
			f, err := openFlow()
			if err != nil {
				return err
			}
			defer watchCommits(&f)()
			merged, err := f.Merge(args)
			if err == nil {
				err = remark(f, merged.ID)
			}
			return announce(merged, err)
		},
	}
}

func flowEnterCommand() *cobra.Command {
	var detach bool
	cmd := onNode(&cobra.Command{
		Use: "enter [ID]", Short: "Start or resume a leaf's agent, or show a sealed node",
		Example: "  ccmux flow enter n2\n  ccmux flow enter n3 --detach", Args: cobra.MaximumNArgs(1),
	}, func(f flow.Flow, n *flow.Node) error {
		if !n.Leaf() {
			printNode(f.StateOf(n, session.Snapshot{}))
			notef("\n%s is sealed; `ccmux flow fork %[1]s` goes on from its conversation.", n.ID)
			return nil
		}
		_, err := askingTrust(func() (struct{}, error) { return struct{}{}, enterNode(f, n.ID, detach) })
		return err
	})
	cmd.Flags().BoolVar(&detach, "detach", false, "start it in a new window, and stay where you are")
	return cmd
}

func enterNode(f flow.Flow, id string, detach bool) error {
	entry, err := f.Enter(id)
	if err != nil {
		return err
	}
	if !detach && entry.Warns() {
		if yes, err := confirm("Switch to " + text.Tilde(entry.Node.Path) + "?"); !yes {
			return err
		}
	}
	if !detach && entry.InPlace() && isTerminal(os.Stdin) && isTerminal(os.Stdout) {
		return entry.RunHere()
	}
	result, err := entry.Open(caller().Pane)
	if err != nil {
		return err
	}
	if sayf("%s", result); detach || !entry.Follows() {
		return nil
	}
	return reveal(result.Pane)
}

func dropNode(f flow.Flow, n *flow.Node) error {
	dropping, err := f.PlanDrop(n.ID)
	if err != nil {
		return err
	}
	sayf("%s", strings.Join(dropping.Lines(), "\n"))
	if yes, err := confirm("Proceed?"); !yes {
		sayf("Nothing was dropped.")
		return err
	}
	warnings, err := f.Drop(dropping)
	if err == nil {
		sayf("%s", strings.Join(append(warnings, "Dropped "+n.ID+"; `ccmux flow undo` brings it back."), "\n"))
	}
	return err
}

func flowUndoCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "undo [ID]",
		Short:   "Bring back a dropped node, by default the last",
		Example: "  ccmux flow undo",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			f, err := openFlow()
			if err != nil {
				return err
			}
			back, warnings, err := f.Undo(strings.ToLower(strings.Join(args, "")))
			if err == nil {
				sayf("%s", strings.Join(append(warnings, back.ID+" is back."), "\n"))
			}
			return err
		},
	}
}

func flowJobCommand() *cobra.Command {
	return &cobra.Command{
		Use:     flow.JobCommand + " ID",
		Short:   "Run in the background: do the job that a node was given",
		Example: "  ccmux flow job n3",
		Hidden:  true,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			f, err := openFlow()
			if err != nil {
				return err
			}
			return f.RunJob(cmd.Context(), args[0], os.Stdout)
		},
	}
}
