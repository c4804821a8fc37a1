package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// A flag with this annotation may be given without its value. The annotation
// holds what it then gets and, if not just any word can be its value, those that can.
const optionalValue = "optional value"

// fillOptionalValues writes each such flag that stands bare as --flag=value.
// pflag's own optional values cannot follow a space.
func fillOptionalValues(root *cobra.Command, args []string) []string {
	cmd, _, err := root.Find(args)
	if err != nil {
		return args
	}
	args = slices.Clone(args)
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		name, isFlag := strings.CutPrefix(args[i], "--")
		flag := cmd.Flag(name)
		if !isFlag || flag == nil || flag.NoOptDefVal != "" {
			continue
		}
		if values := flag.Annotations[optionalValue]; len(values) == 0 || i+1 < len(args) && isValue(args[i+1], values[1:]) {
			i++
		} else {
			args[i] += "=" + values[0]
		}
	}
	return args
}

func isValue(word string, allowed []string) bool {
	return !strings.HasPrefix(word, "-") && (len(allowed) == 0 || slices.Contains(allowed, strings.ToLower(word)))
}
