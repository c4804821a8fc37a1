package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestTopHelpListsEachCommandOnce(t *testing.T) {
	root := rootCommand()
	listed := map[*cobra.Command]int{}
	for _, group := range topGroups {
		for _, cmd := range group.commands(root) {
			listed[cmd]++
		}
	}
	for _, cmd := range offered(root) {
		if listed[cmd] != 1 {
			t.Errorf("topGroups has %s %d times", cmd.Name(), listed[cmd])
		}
	}
	if listed[root] > 0 {
		t.Error("topGroups names a command that does not exist")
	}
}

func TestHelpFitsAnOrdinaryTerminal(t *testing.T) {
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		for line := range strings.SplitSeq(helpText(cmd), "\n") {
			if len(line) > helpWidth {
				t.Errorf("%s: too wide: %s", cmd.CommandPath(), line)
			}
		}
		for _, sub := range offered(cmd) {
			if sub.Name() != "completion" { // cobra's own text
				check(sub)
			}
		}
	}
	check(rootCommand())
}

func TestOtherWordsLeadToRealCommands(t *testing.T) {
	for _, other := range otherWords {
		root := rootCommand()
		cmd, rest, _ := root.Find(strings.Fields(other.meant))
		cmd.InitDefaultVersionFlag()
		if len(rest) > 0 && cmd.Flag(strings.TrimPrefix(rest[0], "--")) == nil {
			t.Errorf("there is no `ccmux %s`", other.meant)
		}
	}
}
