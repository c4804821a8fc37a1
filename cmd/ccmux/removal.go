package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ccmux/internal/git"
	"ccmux/internal/store"
	"ccmux/internal/text"
	"ccmux/prune"
)

// confirmAndRemove names everything that will go, asks, and removes it.
func confirmAndRemove(inspections []prune.Inspection) error {
	if agreed, err := confirmRemoval(inspections); !agreed {
		return err
	}
	return removeWorktrees(inspections)
}

func confirmRemoval(inspections []prune.Inspection) (agreed bool, err error) {
	if len(inspections) > 0 {
		sayf("%s", strings.Join(prune.Confirmation(inspections), "\n"))
		agreed, err = confirm("Proceed?")
	}
	if !agreed && err == nil {
		sayf("Nothing was removed.")
	}
	return agreed, err
}

// removeWorktrees passes worktrees through the gate and reports on each. It fails if any was kept.
func removeWorktrees(inspections []prune.Inspection) error {
	defer store.RideOut()() // whatever reads the report may have been stopped
	cwd, _ := git.Resolve(".")
	var meter progressMeter
	outcomes := prune.Apply(inspections, meter.show)
	meter.clear()
	sayf("%s", strings.Join(prune.Report(outcomes), "\n"))
	for _, o := range outcomes {
		if o.Err == nil && text.Within(cwd, o.Worktree.Path) {
			notef("Your shell's directory has gone; run: %s", text.Quote("cd", o.Worktree.Repo.Root()))
		}
	}
	if slices.ContainsFunc(outcomes, func(o prune.Outcome) bool { return o.Err != nil }) {
		return errReported
	}
	return nil
}

// progressMeter rewrites one line of a terminal. Anywhere else it adds a line every few seconds.
type progressMeter struct {
	drawn bool
	last  time.Time
}

func (m *progressMeter) show(p prune.Progress) {
	switch {
	case isTerminal(os.Stderr):
		// Wrapping is off meanwhile, or a long line could not be taken back.
		fmt.Fprint(os.Stderr, "\r\x1b[K\x1b[?7l", p, "\x1b[?7h")
		m.drawn = true
	case m.last.IsZero():
		m.last = time.Now()
	case time.Since(m.last) > 2*time.Second:
		m.last = time.Now()
		notef("%s", p)
	}
}

func (m *progressMeter) clear() {
	if m.drawn {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}

// recoverRepo settles an interrupted removal or move before a command runs. It
// leaves that to the next command where nobody would see the report, and to a view, which shows its own.
func recoverRepo(cmd *cobra.Command) {
	for c := cmd; c.HasParent(); c = c.Parent() {
		if c.Hidden || c.Parent() == c.Root() && slices.Contains([]string{"status", "completion", "help", "picker", "sidebar"}, c.Name()) {
			return
		}
	}
	if !cmd.HasParent() || fromKey() {
		return
	}
	checkout, _ := git.Locate(workDir()) // outside a repository there is nothing to settle
	dryRun, _ := cmd.Flags().GetBool("dry-run")
	settleRepo(checkout.Repo, dryRun)
}

func settleRepo(repo git.Repo, dryRun bool) {
	var notices []string
	if dryRun {
		notices = prune.Interrupted(repo)
	} else {
		var meter progressMeter
		notices = prune.Recover(repo, meter.show)
		meter.clear()
	}
	for _, notice := range notices {
		notef("%s", notice)
	}
}
