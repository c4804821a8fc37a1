package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/workflow/focus"
)

func init() { commands = append(commands, focusCommand) }

func focusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "focus",
		Short:   "Keep an agent on its plan, and check the gates",
		Example: "  ccmux focus install\n  ccmux focus status\n  ccmux focus evaluate",
	}
	cmd.AddCommand(focusInstallCommand(), focusUninstallCommand(), focusStatusCommand(), focusCheckCommand(),
		focusVerifyCommand(), focusEvaluateCommand(), focusHandoffCommand(), focusArchiveCommand())
	return cmd
}

// onPlan makes a command that works on the current checkout's plan. One that needs no git works in any folder.
func onPlan(needsGit bool, run func(c git.Checkout, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		c, err := focus.Locate(workDir())
		if err != nil || needsGit {
			if c, err = requireCheckout(); err != nil {
				return err
			}
		}
		if c.Path == "" {
			return errors.New("a bare repository has no plan; change to one of its worktrees")
		}
		if err = run(c, args); err == focus.ErrNoPlan { //nolint:errorlint // a wrapped one has its own advice
			return fmt.Errorf("%w; ask the agent to plan with the focus skill, or see `ccmux focus check --help`", err)
		}
		return err
	}
}

func focusStatusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show the plan's goal, progress and verdict",
		Example: "  ccmux focus status\n  ccmux focus status --json",
		RunE: onPlan(false, func(c git.Checkout, _ []string) error {
			s, err := focus.ReadStatus(c)
			switch {
			case err != nil && !errors.Is(err, focus.ErrNoPlan):
				return err
			case asJSON:
				return printJSON(s)
			case err != nil:
				sayf("There is no plan in %s.", focus.PlanFile)
			default:
				printPlanStatus(s)
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func printPlanStatus(s focus.Status) {
	rows := [][]string{{"Goal", cmp.Or(s.Goal, "not given")}, {"Level", cmp.Or(s.Level, "not given")}, {"Tasks", fmt.Sprintf("%d/%d done", s.Done, s.Total)}}
	if s.Current != "" {
		rows = append(rows, []string{"Current", s.Current})
	}
	rows = append(rows, []string{"Verdict", s.Explained()})
	if s.Last.Overruled != "" {
		rows = append(rows, []string{"", s.Last.Overruled})
	}
	for _, f := range s.Last.Unmet() {
		rows = append(rows, []string{"", f.String()})
	}
	if n := len(s.Plan.Problems); n > 0 {
		rows = append(rows, []string{"Plan", "not ready; `ccmux focus check` lists " + text.Count(n, "problem")})
	}
	printTable(rows)
}

func focusCheckCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check",
		Short: "Check that the plan is complete enough to carry out",
		Long: "Check the plan for a missing field or an open [NEEDS CLARIFICATION], and name the line.\nA plan, in " + focus.PlanFile + `, looks like this:

  **Goal:** Ship the export endpoint
  **Level:** MEDIUM

  ### Task 1: Add the route
  - [ ] done
  - **Files:** api/export.go
  - **Action:** add the handler
  - **Verify:** ` + "`go test ./api`" + `
  - **Done when:** the test passes
  - **Commit:** add the export route`,
		Example: "  ccmux focus check",
		RunE: onPlan(false, func(c git.Checkout, _ []string) error {
			plan, err := focus.Check(c)
			if err == nil {
				sayf("The plan is ready: %s, %s, %s.", plan.Level, text.Count(len(plan.Tasks), "task"), text.Count(len(plan.Requirements), "requirement"))
			}
			return err
		}),
	}
}

func focusHandoffCommand() *cobra.Command {
	var handoff focus.Handoff
	cmd := &cobra.Command{
		Use:   "handoff",
		Short: "Commit a handoff for the next fresh conversation",
		Long: "Add a block to the journal and commit the journal and the memory, and nothing else.\n" +
			"The next fresh conversation in this worktree is given the block, once.",
		Example: "  ccmux focus handoff\n  ccmux focus handoff --next 'Test the CSV case' --note 'Streaming broke gzip'",
		RunE: onPlan(true, func(c git.Checkout, _ []string) error {
			entry, err := handoff.Write(c)
			if err == nil {
				sayf("%s\n%s", entry.Text, entry.Where())
			}
			return err
		}),
	}
	cmd.Flags().StringVar(&handoff.Next, "next", "", "the exact next action, as `TEXT` (default: from the plan)")
	cmd.Flags().StringArrayVar(&handoff.Notes, "note", nil, "`TEXT` that the files do not show; may be repeated")
	return cmd
}

func focusArchiveCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "archive",
		Short:   "Commit the plan's record to the journal, and delete the plan",
		Example: "  ccmux focus archive",
		RunE: onPlan(true, func(c git.Checkout, _ []string) error {
			archived, err := focus.Archive(c)
			if err == nil {
				sayf("%s\n%s\nThe plan is deleted; a copy is in %s.", archived.Text, archived.Where(), text.Tilde(archived.Copy))
			}
			return err
		}),
	}
}
