package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/workflow/focus"
)

func verifyTimeoutFlag(cmd *cobra.Command, timeout *time.Duration) {
	typed := cmd.Flags().String("timeout", focus.VerifyTimeout.String(), "stop a Verify command after a `DURATION`, such as 90s or 30m")
	cmd.PreRunE = func(*cobra.Command, []string) (err error) {
		if *timeout, err = parseTimeout(*typed); err == nil && *timeout == 0 {
			return usagef("--timeout must be above zero, as in --timeout 30m")
		}
		return err
	}
}

func focusVerifyCommand() *cobra.Command {
	var timeout time.Duration
	cmd := &cobra.Command{
		Use:     "verify [TASK...]",
		Short:   "Run the tasks' Verify commands",
		Long:    "Run the Verify commands of all tasks, or of those numbered, at the top of the checkout.\nIt fails if one does.",
		Example: "  ccmux focus verify\n  ccmux focus verify 3",
		Args:    cobra.ArbitraryArgs,
		RunE: onPlan(false, func(c git.Checkout, numbers []string) error {
			plan, err := focus.Check(c)
			if err != nil {
				return err
			}
			tasks, err := plan.Pick(numbers...)
			if err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			runs, err := focus.Verify(ctx, c, tasks, timeout, func(run focus.Run) { sayf("%s", run) })
			if failed := focus.Failed(runs); len(failed) > 0 {
				return fmt.Errorf("the Verify of %s failed; mend that and run it again", text.Some(failed, 5))
			}
			return err
		}),
	}
	verifyTimeoutFlag(cmd, &timeout)
	return cmd
}

func focusEvaluateCommand() *cobra.Command {
	evaluator := focus.Evaluator{Progress: func(step string) { notef("%s", step) }}
	cmd := &cobra.Command{
		Use:   "evaluate",
		Short: "Run the Verify commands, and have a fresh agent judge the work",
		Long: "Run the Verify commands, then give the plan and the diff to a fresh agent that can only read.\n" +
			"It records PASS, CHANGES or FAIL, and succeeds only on PASS. A PASS goes stale when the files change.",
		Example: "  ccmux focus evaluate\n  ccmux focus evaluate --task 2",
		RunE: onPlan(true, func(c git.Checkout, _ []string) (err error) {
			if evaluator.Config, err = settingsFor(c.Repo); err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			result, err := evaluator.Evaluate(ctx, c)
			if err != nil {
				return err
			}
			return printEvaluation(result)
		}),
	}
	cmd.Flags().StringVar(&evaluator.Task, "task", "", "judge only task `N`; its PASS does not count for the plan")
	verifyTimeoutFlag(cmd, &evaluator.Timeout)
	return cmd
}

func printEvaluation(result focus.Evaluation) error {
	for _, f := range result.Findings {
		sayf("%s", f)
	}
	if result.Overruled != "" {
		sayf("Verdict: %s (%s)", result.Verdict, result.Overruled)
	} else {
		sayf("Verdict: %s", result.Verdict)
	}
	if result.Verdict != focus.Pass {
		return fmt.Errorf("not passed; the evaluator's whole reply is at the end of %s", focus.LogFile)
	}
	return nil
}
