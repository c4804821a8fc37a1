package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

const helpWidth = 80

type commandGroup struct{ title, names string }

// topGroups arranges the top-level help, with what a newcomer needs first.
var topGroups = []commandGroup{
	{"See who needs you", "picker sidebar show switch status"},
	{"Start and stop agents", "spawn restart kill resurrect"},
	{"Review, land and clear away", "worktree review edit"},
	{"Drive an agent from a script", "send wait last screen handoff"},
	{"Workflows", "task flow focus"},
	{"Set up", "doctor setup config trust completion"},
}

// addHelp replaces cobra's help, which neither wraps its lines nor refuses an unknown topic.
func addHelp(root *cobra.Command) {
	root.SetHelpFunc(func(cmd *cobra.Command, _ []string) { fmt.Print(helpText(cmd)) })
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Hidden, help.Args = true, cobra.ArbitraryArgs
	help.RunE = func(_ *cobra.Command, args []string) error {
		cmd, rest, _ := root.Find(args)
		if len(rest) > 0 {
			return misuse(cmd, unknownCommand(cmd, rest[0]))
		}
		return cmd.Help()
	}

	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Short, completion.Long = "Print the completion script for a shell", ""
	completion.Example = "  source <(ccmux completion bash)\n  ccmux completion fish | source"
}

func helpText(cmd *cobra.Command) string {
	sections := []string{wrapProse(cmp.Or(cmd.Long, cmd.Short+"."))}
	add := func(title, body string) {
		if body != "" {
			sections = append(sections, title+":\n"+strings.TrimRight(body, "\n"))
		}
	}
	usage := "  " + cmd.UseLine()
	if cmd.HasAvailableSubCommands() {
		usage += "\n  " + cmd.CommandPath() + " COMMAND [--help]"
	}
	add("Usage", usage)
	add("Examples", cmd.Example)
	if cmd.HasParent() {
		add("Commands", commandList(cmd, cmd.Commands()))
	} else {
		for _, group := range topGroups {
			add(group.title, commandList(cmd, group.commands(cmd)))
		}
	}
	add("Flags", cmd.LocalFlags().FlagUsagesWrapped(helpWidth))
	add("Inherited flags", cmd.InheritedFlags().FlagUsagesWrapped(helpWidth))
	return strings.Join(sections, "\n\n") + "\n"
}

func (g commandGroup) commands(root *cobra.Command) (members []*cobra.Command) {
	for name := range strings.FieldsSeq(g.names) {
		cmd, _, _ := root.Find([]string{name})
		members = append(members, cmd)
	}
	return members
}

func commandList(parent *cobra.Command, members []*cobra.Command) string {
	width := 0
	for _, cmd := range offered(parent) {
		width = max(width, len(cmd.Name()))
	}
	var list strings.Builder
	for _, cmd := range members {
		if !cmd.Hidden {
			fmt.Fprintf(&list, "  %-*s  %s\n", width, cmd.Name(), cmd.Short)
		}
	}
	return list.String()
}

// offered are the subcommands that a user is meant to type.
func offered(cmd *cobra.Command) []*cobra.Command {
	return slices.DeleteFunc(slices.Clone(cmd.Commands()), func(sub *cobra.Command) bool { return sub.Hidden })
}

// wrapProse fills each paragraph to helpWidth, and leaves an indented one as it is.
func wrapProse(prose string) string {
	paragraphs := strings.Split(strings.TrimSpace(prose), "\n\n")
	for i, paragraph := range paragraphs {
		if strings.HasPrefix(paragraph, " ") || strings.HasPrefix(paragraph, "\t") {
			continue
		}
		var lines []string
		for word := range strings.FieldsSeq(paragraph) {
			if last := len(lines) - 1; last >= 0 && len(lines[last])+1+len(word) <= helpWidth {
				lines[last] += " " + word
			} else {
				lines = append(lines, word)
			}
		}
		paragraphs[i] = strings.Join(lines, "\n")
	}
	return strings.Join(paragraphs, "\n\n")
}
