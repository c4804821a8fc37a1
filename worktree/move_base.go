package worktree

import (
	"fmt"
	"slices"
	"strings"

	"ccmux/internal/git"
	"ccmux/internal/text"
)

// A carry is a snapshot's changes merged, in memory, onto another commit.
type carry struct {
	base string
	// files and index are the merged trees.
	files, index string
	// altered holds the paths where files differs from the source.
	altered map[string]bool
	// splitLost means that the staged changes would not merge by themselves, so nothing arrives staged.
	splitLost bool
}

// carryOnto refuses changes that conflict with the base.
func (s *draft) carryOnto(choice Choice) (*carry, error) {
	run := s.checkout.Git().AsCcmux()
	files, err := s.filesTree()
	if err != nil {
		return nil, err
	}
	c := &carry{base: choice.Commit}
	var conflicts []string
	if c.files, conflicts, err = s.mergeTrees(run, c.base, files); err != nil {
		return nil, err
	} else if conflicts != nil {
		return nil, fmt.Errorf("the changes conflict with the base %s (%s); leave the base out to keep the commit they were made on",
			strings.TrimPrefix(strings.TrimPrefix(choice.Base, heads), remotes), text.Some(conflicts, 3))
	}
	if c.index, conflicts, err = s.mergeTrees(run, c.base, s.index); err == nil && conflicts != nil {
		c.splitLost = true
		c.index, err = run.Output("rev-parse", c.base+"^{tree}")
	}
	if err != nil {
		return nil, err
	}
	altered, err := run.Fields("diff-tree", "-r", "-z", "--name-only", files, c.files)
	c.altered = pathSet(altered)
	return c, err
}

// filesTree is the working files as git would commit them, through its filters, which is what can be merged.
func (s *draft) filesTree() (string, error) {
	scratch, err := copyIndex(s.checkout)
	if err != nil {
		return "", err
	}
	defer scratch.remove()
	if err := scratch.run.InputFields(markPaths(s.marked(markGone))).Run("update-index", "--force-remove", "-z", "--stdin"); err != nil {
		return "", err
	}
	written := markPaths(s.marked(markFile, markLink))
	if err := scratch.run.InputFields(written).Run("-c", "core.safecrlf=false", "update-index", "--add", "--replace", "-z", "--stdin"); err != nil {
		return "", err
	}
	return scratch.run.Output("write-tree")
}

// mergeTrees gives both sides Head as their parent, so that only the uncommitted changes are carried.
func (s *draft) mergeTrees(run git.Runner, base, tree string) (merged string, conflicts []string, err error) {
	args := []string{"-c", "merge.directoryRenames=false", "merge-tree", "--write-tree", "-z", "--name-only", "--no-messages"}
	for _, side := range []string{base + "^{tree}", tree} {
		commit, err := run.Output("commit-tree", "-p", s.Head, "-m", "ccmux", side)
		if err != nil {
			return "", nil, err
		}
		args = append(args, commit)
	}
	fields, err := run.Fields(args...)
	if len(fields) > 1 && git.SaidNo(err) {
		return "", fields[1:], nil
	} else if err != nil {
		return "", nil, err
	}
	return fields[0], nil, nil
}

// lay lets git write the merged files, and gives the snapshot that remains to
// be laid: the exact bytes of those that the merge left alone, and the index.
func (c *carry) lay(s Snapshot, dest git.Checkout) (Snapshot, error) {
	rest := Snapshot{Head: c.base, index: c.index}
	for _, m := range s.marks {
		isFlag := slices.Contains([]markKind{markAssumed, markSkipped}, m.kind)
		switch {
		case m.kind == markGone, isFlag:
		case !c.altered[m.path], m.kind == markIntent:
			m.inHead, m.inIndex = true, false
			rest.marks = append(rest.marks, m)
		case m.kind != markLink && m.kind != markDir && unusual(m.perm):
			rest.marks = append(rest.marks, mark{kind: markPerm, path: m.path, perm: m.perm})
		}
	}
	return rest, dest.Git().Run("read-tree", "-m", "-u", "--no-sparse-checkout", c.base, c.files)
}
