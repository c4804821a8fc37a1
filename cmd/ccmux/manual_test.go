package main

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"ccmux/internal/testenv"
)

func TestManualListsEveryCommandWithAnExample(t *testing.T) {
	var page strings.Builder
	var describe func(*cobra.Command)
	describe = func(parent *cobra.Command) {
		for _, cmd := range parent.Commands() {
			if cmd.Hidden || parent.Name() == "completion" {
				continue
			}
			if cmd.Example == "" {
				t.Errorf("%s has no example", cmd.CommandPath())
			}
			fmt.Fprintf(&page, "\n## `%s %s`\n\n%s\n\n```\n%s\n", parent.CommandPath(), cmd.Use, wrapProse(cmp.Or(cmd.Long, cmd.Short+".")), cmd.Example)
			if flags := cmd.LocalFlags().FlagUsages(); flags != "" {
				page.WriteString("\n" + flags)
			}
			page.WriteString("```\n")
			describe(cmd)
		}
	}
	describe(rootCommand())
	testenv.GeneratedPage(t, "../../docs/commands.md", page.String())
}
