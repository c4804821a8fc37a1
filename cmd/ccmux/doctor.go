package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

func init() { commands = append(commands, doctorCommand) }

// health is how much a finding matters.
type health string

const (
	fine   health = "✓ ok"
	advice health = "! note"
	broken health = "✗ broken"
)

// finding is one line of the doctor's report. Any but a fine one has a fix.
type finding struct {
	health             health
	subject, what, fix string
}

func finef(subject, format string, args ...any) finding {
	return finding{health: fine, subject: subject, what: fmt.Sprintf(format, args...)}
}

// adviceFrom parts an error into its cause and its next step.
func adviceFrom(subject string, err error) finding {
	what, fix, _ := strings.Cut(err.Error(), "; ")
	return finding{advice, subject, what, cmp.Or(fix, "try again later")}
}

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Check the set-up, and give the fix for each problem",
		Long:    "Check the set-up, and give the fix for each problem. It exits 1 if something is broken, and 0 for mere advice.",
		Example: "  ccmux doctor",
		RunE: func(*cobra.Command, []string) error {
			checks := []func() []finding{checkVersions, checkPath, checkSettings, checkHooks, checkFlow, checkTmuxServer, checkGitHub}
			var all []finding
			for _, check := range checks {
				findings := check()
				printFindings(findings)
				all = append(all, findings...)
			}
			if slices.ContainsFunc(all, func(f finding) bool { return f.health == broken }) {
				return errReported
			}
			return nil
		},
	}
}

func printFindings(findings []finding) {
	for _, f := range findings {
		sayf("%-9s %-12s %s", f.health, f.subject, f.what)
		if f.fix != "" {
			sayf("%-9s %-12s %s", "", "fix:", f.fix)
		}
	}
}
