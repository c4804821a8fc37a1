package prune

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"ccmux/agent/session"
	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/proc"
	"ccmux/internal/text"
	"ccmux/worktree"
)

// Removal is a worktree that a caller wants gone, and what the caller allows.
// Nothing in it waives the main checkout, a lock, a nested repository, work in
// a submodule, someone else's process, the recheck or the undo record.
type Removal struct {
	// Worktree is removed only while its branch and Head are still these.
	Worktree worktree.Worktree
	// Reason says why it goes, such as "PR merged #100".
	Reason string
	// DeleteBranch deletes the branch, merged or not: the proof is the caller's.
	DeleteBranch bool
	// AllowDirty lets uncommitted work go into the undo record.
	AllowDirty bool
	// AllowMissing unregisters a worktree whose directory is not there.
	AllowMissing bool
	// Unattended means that nobody confirms, so nothing may go that undo cannot bring back.
	Unattended bool

	// Stop holds the agents that may be stopped, if they are still idle.
	Stop []session.Session
	// StopBusy stops them in any state.
	StopBusy bool
	// TmuxSession is the id of a tmux session to close, whatever runs in it.
	TmuxSession string
	// CloseOwnPane treats the pane that this process runs in as the bare shell that it is about to be.
	CloseOwnPane bool

	// EmptyParentsBelow is a folder beneath which the worktree's parents go too, once empty.
	EmptyParentsBelow string
	// Notes go and come back with the worktree.
	Notes []Note
}

// Note is a small state file of the caller's, such as a task's record. The
// gate deletes the file at Path, if there is one, and Restore writes Data there.
type Note struct {
	Path string `json:"path"`
	Data []byte `json:"data"`
}

// Inspection is what a Removal would take with it, and what stands in its way.
// DeleteBranch, AllowDirty and Unattended may be changed after inspecting.
type Inspection struct {
	Removal
	Work
	// Ignored holds the gitignored files and folders that would be deleted.
	Ignored []Ignored
	// Panes holds the panes that would be closed.
	Panes []ClosingPane
	// Blockers holds what no permission overrides.
	Blockers []string

	undoDays int
	missing  bool
	// stopAtOnce holds those to stop that are this process's own ancestors.
	stop, stopAtOnce []proc.Process
	// hungUp holds those that are in the worktree, and end because their pane closes.
	hungUp     []proc.Process
	agents     []string // by session id
	submodules []string
	links      []string
	// keepsSubmodules means that a new clone of a submodule might lack some of its commits.
	keepsSubmodules bool
	// abandoned counts those of them that were made here, and that only a reflog reaches.
	abandoned int
}

// Refusal says why the gate would refuse, or is empty if it would not.
func (in Inspection) Refusal() string {
	switch lost := in.IgnoredPaths(Lost); {
	case len(in.Blockers) > 0:
		return in.Blockers[0]
	case in.Dirty() && !in.AllowDirty:
		return "it has uncommitted work (" + in.Summary() + ")"
	case in.Unattended && len(lost) > 0:
		return fmt.Sprintf("ignored %s would be too big to bring back; confirm the removal, or raise worktree.undoIgnoredMB", text.Some(lost, 3))
	}
	return ""
}

func (in *Inspection) block(format string, args ...any) {
	if why := fmt.Sprintf(format, args...); !slices.Contains(in.Blockers, why) {
		in.Blockers = append(in.Blockers, why)
	}
}

// Inspector inspects any number of removals, from any number of goroutines,
// against one reading of the machine's processes.
type Inspector struct {
	occupants occupants
	mounts    []string
	status    func(git.Checkout) (worktree.Changes, error)
	// thorough also searches disposable and tracked folders, which is too slow for a list.
	thorough bool
}

// NewInspector reads the process table.
func NewInspector(sessions session.Snapshot) (*Inspector, error) {
	table, err := proc.List()
	return &Inspector{occupants: readOccupants(sessions, table), mounts: readMountPoints(), status: worktree.StatusWithIgnored}, err
}

// Inspect changes nothing, and costs two git processes unless there are
// submodules or a detached HEAD. all is every worktree of the repository.
// Whatever cannot be established is a blocker.
func (i *Inspector) Inspect(cfg config.Config, all []worktree.Worktree, r Removal) Inspection {
	in := Inspection{Removal: r, undoDays: cfg.Worktree.UndoDays}
	if in.checkIdentity(all); len(in.Blockers) > 0 {
		return in
	}
	for _, point := range i.mounts {
		if text.Within(point, r.Worktree.Path) {
			in.blockOnMount(cmp.Or(strings.TrimPrefix(point[len(r.Worktree.Path):], "/"), "it"))
		}
	}
	i.occupants.sort(&in)
	if err := (reading{&in, i, cfg.Worktree}).contents(); err != nil {
		in.block("its state is unknown: %v", err)
	}
	return in
}

// Inspect is for a caller with a single removal. It is as thorough as the gate.
func Inspect(cfg config.Config, r Removal) (Inspection, error) {
	var inspector *Inspector
	var occupied errgroup.Group
	occupied.Go(func() error {
		sessions, err := session.Take(cfg)
		if err == nil {
			inspector, err = NewInspector(sessions) // the snapshot's own table lacks most of what has no terminal
		}
		return err
	})
	all, err := worktree.List(r.Worktree.Repo)
	if err = cmp.Or(err, occupied.Wait()); err != nil {
		return Inspection{}, err
	}
	at := slices.IndexFunc(all, func(wt worktree.Worktree) bool { return wt.Path == r.Worktree.Path })
	if at < 0 {
		return Inspection{}, fmt.Errorf("%s is not a worktree of %s", text.Tilde(r.Worktree.Path), r.Worktree.Repo.Name())
	}
	if now := all[at]; now.Head != r.Worktree.Head || now.Branch != r.Worktree.Branch {
		return Inspection{}, errHeadMoved
	}
	r.Worktree = all[at]
	inspector.thorough = true
	return inspector.Inspect(cfg, all, r), nil
}

// checkIdentity establishes that the directory is this linked worktree, and only that.
func (in *Inspection) checkIdentity(all []worktree.Worktree) {
	wt := in.Worktree
	in.missing = absent(wt.Path)
	found, err := git.Locate(wt.Path)
	switch {
	case wt.Main || text.Within(wt.Repo.CommonDir, wt.Path):
		in.block("it is the main checkout")
	case in.undoDays < 1:
		in.block("worktree.undoDays is %d, and every removal keeps a record; set it to 1 or more", in.undoDays)
	case wt.Locked:
		in.block("it is %s; `git worktree unlock %s` releases it", Pinned(wt), text.Quote(wt.Path))
	case filepath.Dir(wt.GitDir) != filepath.Join(wt.Repo.CommonDir, "worktrees"):
		in.block("git's entry for it cannot be found; run `git worktree repair`")
	case in.missing && !in.AllowMissing:
		in.block("its directory is missing, and may be on a disk that is not mounted")
	case !in.missing && (err != nil || found.Path != wt.Path || found.GitDir != wt.GitDir):
		in.block("its .git file is missing or leads elsewhere; run `git worktree repair`")
	}
	for _, other := range all {
		if other.Path != wt.Path && text.Within(other.Path, wt.Path) {
			in.block("the worktree %s is inside it", text.Tilde(other.Path))
		}
	}
}
