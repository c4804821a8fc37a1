package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/prune"
	"ccmux/worktree"
)

func init() { worktreeCommands = append(worktreeCommands, restoreCommand) }

func restoreCommand() *cobra.Command {
	var as string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "restore [NAME]",
		Short: "Bring back a removed worktree, or list those that can come back",
		Long: `Bring back a removed worktree with its branch, its uncommitted work and its
ignored files. Nothing newer is ever overwritten.

NAME is the worktree's name, its branch, or an id from the list. With no NAME,
list what can come back.`,
		Example:           "  ccmux worktree restore\n  ccmux worktree restore login-fix\n  ccmux worktree restore login-fix --as login-old",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: firstArgument(completeRecords),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 && as != "" {
				return usagef("--as needs the NAME of a removed worktree; `ccmux worktree restore` lists them")
			}
			records, err := undoRecords()
			switch {
			case err != nil:
				return err
			case len(args) > 0:
				return restoreNamed(records, args[0], as, asJSON)
			case asJSON:
				return printJSON(records)
			}
			printRecords(records)
			return nil
		},
	}
	cmd.Flags().StringVar(&as, "as", "", "bring back a copy called `NAME`, on a new branch")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// undoRecords lists the current repository's records or, outside one, those of every repository that ccmux knows.
func undoRecords() ([]prune.Record, error) {
	checkout, err := optionalCheckout()
	repos := []git.Repo{checkout.Repo}
	if err == nil && checkout.Repo.CommonDir == "" {
		repos, err = worktree.KnownRepos()
	}
	if err != nil {
		return nil, err
	}
	records, damaged := prune.Records(repos...)
	if damaged != nil {
		notef("%s", damaged)
	}
	return records, nil
}

func printRecords(records []prune.Record) {
	if len(records) == 0 {
		sayf("Nothing to restore: no worktree was removed, or its record has expired.")
		return
	}
	var rows [][]string
	for _, r := range records {
		repo := ""
		if slices.ContainsFunc(records, func(other prune.Record) bool { return other.Repo != r.Repo }) {
			repo = r.Repo.Name()
		}
		rows = append(rows, []string{r.ID, repo, r.Name, "removed " + text.Age(r.Removed) + " ago", r.Expires.Local().Format("kept until Jan 2"), cmp.Or(r.Holds(), "its commits")})
	}
	printTable(rows)
}

func restoreNamed(records []prune.Record, name, as string, asJSON bool) error {
	record, found := prune.FindRecord(records, name)
	if !found {
		return fmt.Errorf("no removed worktree is called %q; `ccmux worktree restore` lists those that can come back", name)
	}
	if slices.ContainsFunc(records, func(r prune.Record) bool { return r.Name == name && r.Repo != record.Repo }) {
		return fmt.Errorf("several repositories had a worktree called %q; give its id, or --repo DIR", name)
	}
	var meter progressMeter
	restored, err := prune.Restore(record, as, meter.show)
	meter.clear()
	if err != nil {
		return err
	}
	if asJSON {
		return printJSON(restored)
	}
	sayf("%s", strings.Join(restored.Lines(), "\n"))
	return nil
}

func completeRecords(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	records, _ := undoRecords()
	for _, r := range records {
		names = append(names, cobra.CompletionWithDesc(text.Line(r.Name), "removed "+text.Age(r.Removed)+" ago"))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
