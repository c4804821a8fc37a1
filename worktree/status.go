package worktree

import (
	"fmt"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"ccmux/internal/git"
	"ccmux/internal/store"
	"ccmux/internal/text"
)

// Changes is a checkout's uncommitted work. A link that set-up made is not work.
type Changes struct {
	// A file in conflict counts as modified. A wholly untracked folder counts once.
	Staged, Modified, Untracked int
	// Ignored is filled in by StatusWithIgnored. A folder ends in a slash.
	Ignored []string
}

// Dirty reports whether there is anything uncommitted.
func (c Changes) Dirty() bool { return c.Staged+c.Modified+c.Untracked > 0 }

// String gives "1 staged, 2 modified", and nothing for a clean tree.
func (c Changes) String() string {
	var parts []string
	for _, kind := range []struct {
		count int
		word  string
	}{{c.Staged, "staged"}, {c.Modified, "modified"}, {c.Untracked, "untracked"}} {
		if kind.count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", kind.count, kind.word))
		}
	}
	return strings.Join(parts, ", ")
}

// Status asks git, in one process, whatever the user's settings hide. An error means unknown, never clean.
func Status(checkout git.Checkout) (Changes, error) { return status(checkout, "no") }

// StatusWithIgnored also lists what is ignored.
func StatusWithIgnored(checkout git.Checkout) (Changes, error) { return status(checkout, "matching") }

func status(checkout git.Checkout, ignored string) (Changes, error) {
	var changes Changes
	// Checkouts are read side by side, where git's own threads only add to the cost.
	fields, err := checkout.Git().Fields("-c", "core.preloadIndex=false", "-c", "index.threads=1", "status", "--porcelain", "-z",
		"--untracked-files=normal", "--ignore-submodules=none", "--ignored="+ignored)
	if err != nil {
		if !store.Exists(checkout.Path) {
			err = fmt.Errorf("%s is missing", text.Tilde(checkout.Path))
		}
		return changes, err
	}
	for i := 0; i < len(fields); i++ {
		if len(fields[i]) < 4 {
			return Changes{}, fmt.Errorf("git status gave an entry that ccmux cannot read: %q", fields[i])
		}
		code, path := fields[i][:2], fields[i][3:]
		if strings.ContainsAny(code, "RC") {
			i++ // the name it had before
		}
		if isNew := code == "??" || code == "!!"; !isNew || !IsSetupLink(checkout, path) {
			changes.add(code, path)
		}
		if code[1] != 'D' || ignored == "no" {
			continue
		}
		if is, err := ignoredInPlace(checkout, path); err != nil {
			return Changes{}, err
		} else if is {
			changes.add("!!", path+"/")
		}
	}
	return changes, nil
}

func (c *Changes) add(code, path string) {
	switch {
	case code == "!!":
		c.Ignored = append(c.Ignored, path)
	case code == "??":
		c.Untracked++
	case code == "AA", code == "DD", strings.Contains(code, "U"):
		c.Modified++
	default:
		if code[0] != ' ' {
			c.Staged++
		}
		if code[1] != ' ' {
			c.Modified++
		}
	}
}

// Each calls visit for every worktree, in order and as many at once as keeps the cores busy, and waits for them all.
func Each(worktrees []Worktree, visit func(i int, w Worktree)) {
	var group errgroup.Group
	group.SetLimit(min(2*runtime.NumCPU(), 16))
	for i, w := range worktrees {
		group.Go(func() error { visit(i, w); return nil })
	}
	_ = group.Wait()
}
