package main

import (
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/internal/config"
	"ccmux/internal/text"
	"ccmux/prune"
)

func init() { worktreeCommands = append(worktreeCommands, pruneCommand) }

type pruneOptions struct{ dryRun, json, state, endIdle bool }

func pruneCommand() *cobra.Command {
	var options pruneOptions
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Remove finished worktrees, with their branches and panes",
		Long: "Fetch, ask GitHub, and list the worktrees whose work is merged or closed.\n" +
			"Nothing goes until you pick it and confirm; `ccmux worktree restore` undoes it.",
		Example: "  ccmux worktree prune\n  ccmux worktree prune --dry-run --json --repo ~/shop",
		RunE:    func(*cobra.Command, []string) error { return options.run() },
	}
	cmd.Flags().BoolVar(&options.dryRun, "dry-run", false, "show what could go, and remove nothing")
	cmd.Flags().BoolVar(&options.json, "json", false, "with --dry-run, print JSON")
	cmd.Flags().BoolVar(&options.state, "state", false, "also drop missing directories from ~/.claude.json")
	cmd.Flags().BoolVar(&options.endIdle, "end-idle", false, "also offer merged PRs whose agent is idle")
	return cmd
}

func (o pruneOptions) run() error {
	if o.json && !o.dryRun {
		return usagef("--json goes with --dry-run, since a removal is always confirmed by hand")
	}
	requests, err := o.requests()
	if err != nil {
		return err
	}
	proposal, failures := planAll(requests)
	switch {
	case o.json:
		err = o.printJSON(proposal)
	case len(requests) == 0:
		err = o.sweep()
	default:
		err = o.converse(proposal)
	}
	return errors.Join(failures, err)
}

func (o pruneOptions) requests() ([]prune.Request, error) {
	checkout, err := optionalCheckout()
	if err != nil {
		return nil, err
	}
	cfg, err := settingsFor(checkout.Repo)
	if err != nil {
		return nil, err
	}
	sessions, err := session.Take(cfg)
	if err != nil {
		return nil, err
	}
	repos, err := reposInScope(sessions, checkout.Repo)
	if err != nil {
		return nil, err
	}
	if len(repos) == 0 && !o.state {
		_, err := requireCheckout()
		return nil, err
	}
	var requests []prune.Request
	for _, repo := range repos {
		if repo != checkout.Repo { // or a half-removed worktree would pass for a missing one
			settleRepo(repo, o.dryRun)
		}
		requests = append(requests, prune.Request{Repo: repo, Sessions: sessions, EndIdle: o.endIdle, CloseOwnPane: true})
	}
	return requests, nil
}

// planAll plans each repository under its own settings, side by side so that an
// outage is waited for once. A repository that fails does not hold back the others.
func planAll(requests []prune.Request) (all prune.Proposal, failures error) {
	proposals, errs := make([]prune.Proposal, len(requests)), make([]error, len(requests))
	var planning sync.WaitGroup
	for i, r := range requests {
		planning.Go(func() {
			if r.Config, errs[i] = config.Load(r.Repo); errs[i] == nil {
				proposals[i], errs[i] = prune.Plan(r)
			}
			if errs[i] != nil {
				errs[i] = fmt.Errorf("%s: %w", r.Repo.Name(), errs[i])
			}
		})
	}
	planning.Wait()
	for _, proposal := range proposals {
		all.Candidates = append(all.Candidates, proposal.Candidates...)
		all.Skipped = append(all.Skipped, proposal.Skipped...)
		all.Notes = append(all.Notes, proposal.Notes...)
	}
	for _, note := range all.Notes {
		notef("%s", note)
	}
	return all, errors.Join(errs...)
}

func (o pruneOptions) converse(proposal prune.Proposal) error {
	listProposal(proposal)
	if len(proposal.Candidates) == 0 {
		return o.sweep()
	}
	if o.dryRun {
		previewCandidates(proposal.Candidates)
		return o.sweep()
	}
	if !isTerminal(os.Stdin) {
		return fmt.Errorf("%w, or look with --dry-run", errNoTerminal)
	}
	picked, err := pickCandidates(proposal.Candidates)
	if err != nil {
		return err
	}
	agreed, err := confirmRemoval(picked)
	if agreed {
		err = removeWorktrees(picked)
	} else if err == nil && o.state {
		agreed, err = confirm("Still drop missing directories from " + text.Tilde(agent.ProjectsFile()) + "?")
	}
	if !agreed {
		return err
	}
	return errors.Join(err, o.sweep())
}

// sweep does what --state asks for, if it was given.
func (o pruneOptions) sweep() error {
	if !o.state {
		return nil
	}
	forgotten, err := agent.SweepProjects(o.dryRun)
	file, count := text.Tilde(agent.ProjectsFile()), text.Count(len(forgotten.Dirs), "missing directory")
	switch {
	case err != nil:
		return err
	case len(forgotten.Dirs) == 0:
		sayf("Nothing to drop from %s.", file)
	case o.dryRun:
		sayf("Would drop %s from %s:", count, file)
	default:
		sayf("Dropped %s from %s:", count, file)
	}
	for _, dir := range forgotten.Dirs {
		sayf("  %s", text.Line(text.Tilde(dir)))
	}
	if forgotten.Backup != "" {
		sayf("The old file is %s", text.Tilde(forgotten.Backup))
	}
	return nil
}
