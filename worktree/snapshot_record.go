package worktree

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ccmux/internal/git"
	"ccmux/internal/store"
)

// record stores the draft, in two git processes however much there is.
func (s *draft) record(ref, message string) (Snapshot, error) {
	var script importScript
	if err := s.storeFiles(); err != nil {
		return Snapshot{}, err
	}
	if err := s.storeLinks(&script); err != nil {
		return Snapshot{}, err
	}
	const staged, untracked, whole = ":1", ":2", ":3"
	script.commit(staged, s.manifest(), s.Head)
	script.tree(s.index)
	script.commit(untracked, "ccmux snapshot untracked files")
	for _, m := range s.marked(markFile, markLink) {
		if !m.inIndex {
			script.change(m)
		}
	}
	script.commit(whole, message, s.Head, staged, untracked)
	script.tree(s.index)
	for _, m := range append(s.marked(markGone), s.marked(markFile, markLink)...) {
		if m.inIndex {
			script.change(m)
		}
	}
	fmt.Fprintf(&script, "\nreset %s\n\n", importBranch)
	if ref != "" {
		fmt.Fprintf(&script, "reset %s\nfrom %s\n\n", ref, whole)
	}
	fmt.Fprintf(&script, "get-mark %s\ndone\n", whole)
	var err error
	s.Commit, err = s.checkout.Git().Input(script.String()).Output("-c", "core.ignoreCase=false", "fast-import", "--quiet", "--done", "--force")
	return s.Snapshot, err
}

func (s *draft) storeFiles() error {
	var paths strings.Builder
	var files []*mark
	for i, m := range s.marks {
		if m.kind == markFile {
			paths.WriteString(git.Quote(m.path) + "\n")
			files = append(files, &s.marks[i])
		}
	}
	if len(files) == 0 {
		return nil
	}
	blobs, err := s.checkout.Git().Input(paths.String()).Lines("hash-object", "-w", "--no-filters", "--stdin-paths")
	for i, blob := range blobs {
		files[i].blob = blob
	}
	return err
}

func (s *draft) storeLinks(script *importScript) error {
	for i, m := range s.marks {
		if m.kind != markLink {
			continue
		}
		target, err := os.Readlink(filepath.Join(s.checkout.Path, m.path))
		var hashErr error
		s.marks[i].blob, hashErr = blobID(s.Head, int64(len(target)), strings.NewReader(target))
		if err := cmp.Or(err, hashErr); err != nil {
			return err
		}
		fmt.Fprintf(script, "blob\ndata %d\n%s\n", len(target), target)
	}
	return nil
}

// flushObjects does for the snapshot's ref and loose objects what git, as it comes, does only for a pack.
func (s Snapshot) flushObjects(c git.Checkout, ref string) error {
	ids, err := c.Git().Lines("rev-list", "--objects", "--no-object-names", "--missing=allow-any", s.Commit, "--not", s.Head)
	var files []string
	for _, id := range ids {
		files = append(files, filepath.Join("objects", id[:2], id[2:]))
	}
	if ref != "" && !store.Exists(filepath.Join(c.Repo.CommonDir, "reftable")) {
		files = append(files, ref)
	}
	return cmp.Or(err, store.Flush(c.Repo.CommonDir, files))
}

// importScript is input for git fast-import, which needs no identity from the user's config.
type importScript struct{ strings.Builder }

// importBranch is reset before the import ends, so git never writes it.
const importBranch = "refs/ccmux/import"

func (script *importScript) commit(name, message string, parents ...string) {
	fmt.Fprintf(script, "reset %[1]s\ncommit %[1]s\nmark %s\ncommitter ccmux <ccmux@localhost> %d +0000\ndata %d\n%s\n",
		importBranch, name, time.Now().Unix(), len(message), message)
	verb := "from"
	for _, parent := range parents {
		fmt.Fprintf(script, "%s %s\n", verb, parent)
		verb = "merge"
	}
}

func (script *importScript) tree(id string) { fmt.Fprintf(script, "M 040000 %s \"\"\n", id) }

func (script *importScript) change(m mark) {
	if m.kind == markGone {
		fmt.Fprintf(script, "D %s\n", git.Quote(m.path))
	} else {
		fmt.Fprintf(script, "M %s %s %s\n", m.gitMode(), m.blob, git.Quote(m.path))
	}
}
