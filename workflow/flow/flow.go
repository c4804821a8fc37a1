package flow

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/store"
	"ccmux/internal/text"
	"ccmux/workflow/land"
	"ccmux/worktree"
)

// Options are the flags of ccmux flow.
type Options struct {
	NoAutoInit, Multitab, Yolo bool
	Bin, Model                 string
}

// Apply lays the options over the settings.
func (o Options) Apply(cfg *config.Config) error {
	var errs []error
	for _, flag := range []struct {
		given            bool
		name, key, value string
	}{
		{o.NoAutoInit, "--no-auto-init", "startup.autoInit", "false"},
		{o.Multitab, "--multitab", "terminal.multitab", "true"},
		{o.Bin != "", "--claude-bin", "agents.claude.bin", o.Bin},
		{o.Model != "", "--model", "agents.claude.model", o.Model},
	} {
		if flag.given {
			errs = append(errs, cfg.Override(flag.key, flag.value, flag.name))
		}
	}
	return errors.Join(errs...)
}

// Flags gives the options back as a command line.
func (o Options) Flags() []string {
	return []string{
		fmt.Sprint("--no-auto-init=", o.NoAutoInit), fmt.Sprint("--multitab=", o.Multitab), fmt.Sprint("--yolo=", o.Yolo),
		"--claude-bin=" + o.Bin, "--model=" + o.Model,
	}
}

// Flow is one repository's graph, as seen from one of its checkouts.
type Flow struct {
	Here   git.Checkout
	Config config.Config
	// Watch is whoever waits for its commits.
	Watch   land.Watch
	options Options
}

// Open reads the settings. It runs no git.
func Open(here git.Checkout, options Options) (Flow, error) {
	cfg, err := config.Load(here.Repo)
	if err == nil {
		err = options.Apply(&cfg)
	}
	return Flow{Here: here, Config: cfg, options: options}, err
}

func (f Flow) file() store.File[Graph] {
	return store.File[Graph]{Path: f.Here.Repo.StatePath("flow", "graph.json"), Version: 1}
}

// Stamp changes whenever the stored graph does.
func (f Flow) Stamp() string {
	info, err := os.Stat(f.file().Path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// Read gives the graph as it is stored, and runs no git. It has no nodes before Init.
func (f Flow) Read() (Graph, error) {
	g, err := f.file().Load()
	if err != nil {
		return Graph{}, err
	}
	if err := g.check(); err != nil {
		return Graph{}, fmt.Errorf("%s is damaged (%w); repair it, or begin again with `ccmux flow init --force`", f.file().Path, err)
	}
	f.resolvePaths(g)
	return g, nil
}

func (f Flow) resolvePaths(g Graph) {
	for _, n := range g.Nodes {
		if n.Path != "" && !filepath.IsAbs(n.Path) {
			n.Path = filepath.Join(f.Here.Repo.Root(), n.Path)
		}
	}
}

// save writes paths from the repository's top where it can, so that the folder may be moved.
func (f Flow) save(g Graph) error {
	root, stored := f.Here.Repo.Root(), Graph{Nodes: make([]*Node, len(g.Nodes))}
	for i, n := range g.Nodes {
		if stored.Nodes[i] = new(*n); text.Within(n.Path, root) {
			stored.Nodes[i].Path = "." + strings.TrimPrefix(n.Path, root)
		}
	}
	return f.file().Save(stored)
}

// change alters the graph under the repository's lock. It is saved even if alter
// fails, since a commit that was made on the way must not be forgotten.
func (f Flow) change(alter func(*Graph) error) error {
	unlock, err := f.Here.Repo.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	return f.changeLocked(alter)
}

func (f Flow) changeLocked(alter func(*Graph) error) error {
	g, err := f.Read()
	if err != nil {
		return err
	}
	if len(g.Nodes) == 0 {
		if !f.Config.Startup.AutoInit {
			return fmt.Errorf("%s has no flow graph; begin one with `ccmux flow init`", f.Here.Repo.Name())
		}
		if err := f.plant(&g); err != nil {
			return err
		}
	}
	for _, n := range g.Nodes {
		f.settle(n)
	}
	known := len(g.Nodes)
	err = alter(&g)
	unsaved := f.save(g)
	for _, n := range g.Nodes[known:] {
		if unsaved != nil && n.made != nil && n.Pane == "" && !n.Job.Running() {
			err = errors.Join(err, n.made.Rollback())
		}
	}
	return errors.Join(err, unsaved)
}

// Load is Read after bringing the graph up to date: it begins one if it may, and
// takes note of jobs that were killed and merges that were finished by hand.
func (f Flow) Load() (Graph, error) {
	g, err := f.Read()
	if err != nil || len(g.Nodes) > 0 && !f.unsettled(g) {
		return g, err
	}
	lock := f.Here.Repo.TryLock // whoever holds it settles the graph anyway
	if len(g.Nodes) == 0 {
		lock = f.Here.Repo.Lock
	}
	unlock, err := lock()
	if unlock == nil {
		return g, err
	}
	defer unlock()
	begun := len(g.Nodes) > 0
	if err := f.changeLocked(func(settled *Graph) error { g = *settled; return nil }); !begun {
		return g, err
	}
	return g, nil // what a full disk kept from being stored is settled again at the next look
}

// Init begins a graph, and reports whether it did. With force, one that is there is kept in the file named.
func (f Flow) Init(force bool) (began bool, backup string, err error) {
	unlock, err := f.Here.Repo.Lock()
	if err != nil {
		return false, "", err
	}
	defer unlock()
	old, err := f.Read()
	if !force && (err != nil || len(old.Nodes) > 0) {
		return false, "", err
	}
	for _, n := range old.Nodes {
		if n.Job.Runner.Alive() {
			return false, "", errJobRuns(n)
		}
	}
	var g Graph
	if err := f.plant(&g); err != nil {
		return false, "", err
	}
	dir := filepath.Dir(f.file().Path)
	backup = dir + time.Now().Format("-20060102-150405.000")
	if err := os.Rename(dir, backup); errors.Is(err, fs.ErrNotExist) {
		backup = ""
	} else if err != nil {
		return false, "", err
	}
	if err = f.save(g); err != nil && backup != "" {
		_ = os.Remove(dir) // the empty one that saving made
		return false, "", errors.Join(err, os.Rename(backup, dir))
	}
	return err == nil, backup, err
}

// plant adds the first node, in the main checkout.
func (f Flow) plant(g *Graph) error {
	c := worktree.SetupSource(f.Here)
	if c.Path == "" {
		return fmt.Errorf("%s is bare, and has no checkout to begin in; run this in one of its worktrees", f.Here.Repo.Name())
	}
	head, err := c.HeadCommit()
	if err != nil {
		return err
	}
	g.add(&Node{Path: c.Path, Branch: c.Branch(), Base: head})
	// Claude Code keeps one person's permissions there, which no automatic commit should take.
	return cmp.Or(worktree.Exclude(c.Repo, ".claude/settings.local.json"), f.keep(head))
}

const keptRefs = "refs/ccmux/flow/"

// keep holds a commit against git gc, whatever becomes of its branch.
func (f Flow) keep(commit string) error {
	if commit == "" {
		return nil
	}
	return f.Here.Repo.Git().Run("update-ref", keptRefs+commit, commit)
}
