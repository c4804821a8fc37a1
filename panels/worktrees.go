package panels

import (
	"slices"
	"strconv"

	"github.com/gdamore/tcell/v2"

	"ccmux/panels/ui"
	"ccmux/prune"
	"ccmux/worktree"
)

// tree is a row of the Worktrees panel.
type tree struct {
	worktree.Worktree
	in *repoState
}

func (t tree) state() *repoState { return t.in }

// worktreesView is the Worktrees panel.
type worktreesView struct {
	page[tree]
	loader statusLoader
	// placed is set once the cursor has been put on the caller's checkout.
	placed bool
	// lastRemoved holds the ids of the records that u brings back without asking.
	lastRemoved []string
	inspecting  bool
	// removals counts those under way.
	removals int
}

func newWorktreesView(b *board) *worktreesView {
	return &worktreesView{page: newPage[tree](b, ui.WorktreesView, treeColumns()...), loader: newStatusLoader(b)}
}

func (v *worktreesView) Tab() ui.Tab {
	tab, count := ui.Tab{Title: "Worktrees", Status: v.scopeStatus()}, 0
	for _, r := range v.scope {
		switch {
		case r.listErr != nil:
			tab.Count = "?"
			return tab
		case !r.listed():
			return tab
		}
		count += len(r.worktrees)
	}
	tab.Count = strconv.Itoa(count)
	return tab
}

// Refresh also serves the tabs' counts while no panel is on screen.
func (v *worktreesView) Refresh() {
	if v.host.Showing(v.name) || !v.onScreen() {
		v.refresh()
	}
}

func (v *worktreesView) Draw(c ui.Canvas) {
	if v.stale(c.Width, shortestRest) {
		v.setRows(v.rows())
		if !v.placed && v.Len() > 0 {
			v.placed = true
			v.Select(v.host.Here.Path)
		}
	}
	v.draw(c, v.tally(), 3, v.details)
	v.secondPass()
}

func (v *worktreesView) Type(event *tcell.EventKey) bool {
	taken := v.List.Type(event)
	if taken {
		v.statuses.pause()
	}
	return taken
}

// secondPass starts what is slow, once the rows are on screen.
func (v *worktreesView) secondPass() {
	if !v.onScreen() {
		return
	}
	var visible []worktree.Worktree
	for _, t := range v.OnScreen() {
		visible = append(visible, t.Worktree)
	}
	v.loader.load(visible)
	for _, r := range v.scope {
		r.followBranches()
		r.classify()
		r.foresee()
	}
}

func (v *worktreesView) Keys() []ui.Key {
	return v.keys(slices.Concat(
		[]ui.Key{v.onRow(ui.Key{Keys: "enter", Footer: "open", Menu: "Open", Help: "Jump to the worktree's agent, or start one there"}, whyMissing, v.open)},
		v.removalKeys(),
		[]ui.Key{
			{Keys: "u", Footer: "undo", Help: "Bring back what was removed last", Do: v.undo},
			v.onRow(ui.Key{Keys: "d", Footer: "review", Menu: "Review the branch", Help: "Review what the branch changed since it left its base, in git's pager"}, whyMissing, v.review),
			v.onRow(ui.Key{Keys: "y", Footer: "copy", Menu: "Copy the path", Help: "Copy the worktree's path"}, nil, func(t tree) { v.host.Copy(t.Path, "the path") }),
			v.mergeKey(),
			v.viewKey(ui.Key{Keys: "l right", Footer: "PRs", Help: "Show the pull requests"}, ui.PRsView),
			v.sourcesKey(),
			v.onRow(ui.Key{Keys: "p", Footer: "pin", Menu: "Pin or unpin", Help: "Pin the worktree so that nothing removes it, or unpin it"}, whyNoPin, v.togglePin),
			v.onRow(ui.Key{Keys: "o", Menu: "Open on GitHub", Help: "Open its pull request or issue in the browser"}, whyNoLink, func(t tree) { v.browse(t.link()) }),
			v.viewKey(ui.Key{Keys: "U", Help: "List the removed worktrees that can come back"}, removedName),
		},
	)...)
}

func whyMissing(t tree) string {
	if t.Prunable {
		return "Its directory, or the .git file in it, is missing."
	}
	return ""
}

func (v *worktreesView) open(t tree) {
	if !v.jumpInto(t.Path) {
		v.host.NewSession(t.Path)
	}
}

func (v *worktreesView) review(t tree) {
	var diff worktree.Diff
	var empty bool
	v.host.Change("Comparing "+t.Name, func(func(string)) (err error) {
		if diff, err = worktree.BranchDiff(t.Worktree); err == nil {
			empty, err = diff.Empty()
		}
		return err
	}, func(err error) {
		defer diff.Close()
		switch {
		case v.host.Fail(err):
		case empty:
			v.host.Toast("%s has changed nothing since it left its base.", t.Name)
		default:
			v.host.Page(diff.Git, diff.Args...)
		}
	})
}

func whyNoPin(t tree) string {
	if t.Main {
		return "The main checkout is never removed, so it needs no pin."
	}
	return ""
}

func (v *worktreesView) togglePin(t tree) {
	set := func(doing, done string, alter func(worktree.Worktree) error) {
		v.host.Change(doing+" "+t.Name, func(func(string)) error { return alter(t.Worktree) }, func(err error) {
			if t.in.reclassifySoon(); !v.host.Fail(err) {
				v.host.Toast(done, t.Name)
			}
		})
	}
	unpin := func() { set("Unpinning", "Unpinned %s.", prune.Unpin) }
	switch {
	case !t.Locked:
		set("Pinning", "Pinned %s; nothing removes it until p unpins it.", prune.Pin)
	case prune.IsPin(t.Worktree):
		unpin()
	default:
		v.host.Confirm("Unlock "+t.Name+"?", ui.Plain.Lines("It is "+prune.Pinned(t.Worktree)+", and not by ccmux. Whatever locked it may still need it."), "unlock", unpin)
	}
}

// link is the URL of its pull request, or else of what it was made for.
func (t tree) link() string {
	if pr, ok := t.in.prOf(t.Worktree); ok {
		return pr.URL
	}
	return t.in.holders.Link(t.Worktree)
}

func whyNoLink(t tree) string {
	if t.link() == "" {
		return "No pull request or issue is known for " + t.Name + "."
	}
	return ""
}
