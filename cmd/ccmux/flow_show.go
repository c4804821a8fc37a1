package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccmux/agent/session"
	"ccmux/internal/text"
	"ccmux/workflow/flow"
)

type nodeJSON struct {
	ID           string      `json:"id"`
	Parents      []string    `json:"parents"`
	Title        string      `json:"title"`
	Status       flow.Status `json:"status"`
	Branch       string      `json:"branch"`
	Path         string      `json:"path"`
	Commit       string      `json:"commit"`
	Conversation string      `json:"conversation"`

	Leaf    bool      `json:"leaf"`
	Job     bool      `json:"jobRunning"`
	Base    string    `json:"base"`
	Size    flow.Size `json:"size"`
	Summary string    `json:"summary"`
	Others  []string  `json:"otherConversations"`
	Remarks []string  `json:"remarks"`
}

func flowShowCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "show [ID | COMMIT]",
		Short:             "Print the graph, one node, or the node behind a commit",
		Example:           "  ccmux flow show\n  ccmux flow show HEAD~3\n  ccmux flow show --json",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeNodes,
		RunE: func(_ *cobra.Command, args []string) error {
			states, err := flowStates(args)
			switch {
			case err != nil:
				return err
			case asJSON:
				return printNodesJSON(states)
			case len(args) > 0:
				printNode(states[0])
			default:
				printGraph(states)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func flowStates(only []string) ([]flow.State, error) {
	f, g, err := loadFlow()
	if err != nil {
		return nil, err
	}
	if len(only) > 0 {
		n, err := f.Find(g, only[0])
		if err != nil {
			return nil, err
		}
		g = flow.Graph{Nodes: []*flow.Node{n}}
	}
	snapshot, err := session.Take(f.Config)
	states := f.States(g, snapshot)
	for i, s := range states {
		if s.Leaf() && s.Title == "" {
			states[i].Title = s.FirstPrompt()
		}
	}
	return states, err
}

func printNodesJSON(states []flow.State) error {
	nodes := make([]nodeJSON, len(states))
	for i, s := range states {
		nodes[i] = nodeJSON{
			ID: s.ID, Parents: append([]string{}, s.Parents...), Title: s.Name(), Status: s.Status, Branch: s.Branch, Path: s.Path,
			Commit: s.Commit, Conversation: s.Conversation, Leaf: s.Leaf(), Job: s.Job.Running(), Base: s.Base, Size: s.Size,
			Summary: s.Summary, Others: append([]string{}, s.Others...), Remarks: append([]string{}, s.Remarks()...),
		}
	}
	return printJSON(nodes)
}

func printGraph(states []flow.State) {
	rows := make([][]string, len(states))
	for i, drawing := range flow.Draw(states) {
		s := states[i]
		// A table folds runs of spaces, but not these.
		lanes := strings.ReplaceAll(drawing.Before+s.Mark()+drawing.After, " ", keptSpace)
		rows[i] = []string{lanes, s.ID, text.Clip(s.Name(), 50), string(s.Status), s.Branch, fmt.Sprintf("%.7s", s.Commit), s.Size.String()}
	}
	fmt.Print(strings.ReplaceAll(table(rows), keptSpace, " "))
}

const keptSpace = "\u2800"

func printNode(s flow.State) {
	printTable(slices.DeleteFunc([][]string{
		{s.ID, s.Name()}, {"status", string(s.Status)}, {"after", strings.Join(s.Parents, ", ")},
		{"branch", s.Branch}, {"worktree", text.Tilde(s.Path)}, {"commit", strings.TrimSpace(s.Commit + " " + s.Size.String())},
		{"conversation", s.Conversation}, {"transcript", text.Tilde(s.Transcript())}, {"also", strings.Join(s.Others, ", ")},
	}, func(row []string) bool { return row[1] == "" }))
	for _, paragraph := range []string{s.Summary, strings.Join(s.Remarks(), "\n")} {
		if paragraph != "" {
			sayf("\n%s", paragraph)
		}
	}
}

func flowLogCommand() *cobra.Command {
	return onNode(&cobra.Command{
		Use: "log ID", Short: "Print the log of a node's jobs", Example: "  ccmux flow log n3", Args: cobra.ExactArgs(1),
	}, func(f flow.Flow, n *flow.Node) error {
		log, err := os.ReadFile(f.LogPath(n.ID))
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s has had no job, so it has no log; `ccmux flow show` lists the nodes", n.ID)
		}
		fmt.Print(text.Plain(string(log)))
		return err
	})
}

func completeNodes(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	var choices []string
	if here, err := requireCheckout(); err == nil {
		g, _ := flow.Flow{Here: here}.Read()
		for _, n := range g.Shown() {
			choices = append(choices, n.ID+"\t"+n.Name())
		}
	}
	return choices, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
