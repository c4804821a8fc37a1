//go:build manpages

package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
)

// The tag keeps the Markdown renderer, and its cost at start-up, out of the released binary.
func init() {
	commands = append(commands, func() *cobra.Command {
		return &cobra.Command{
			Use:    "manpages DIR",
			Hidden: true,
			Args:   cobra.ExactArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error {
				cmd.Root().DisableAutoGenTag = true
				return doc.GenManTree(cmd.Root(), &doc.GenManHeader{Source: "ccmux"}, args[0])
			},
		}
	})
}
