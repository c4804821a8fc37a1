package focus

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"ccmux/internal/git"
	"ccmux/internal/text"
)

// ownCommits begins the subject of each commit that Focus makes.
const ownCommits = "focus: "

// journalSuffix follows the date in the names of a branch's journal files.
func journalSuffix(c git.Checkout) string {
	name := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '_' {
			return r
		}
		return '-'
	}, cmp.Or(c.Branch(), "detached"))
	return "-" + strings.ToValidUTF8(name[:min(len(name), 200)], "") + ".md"
}

// journalFile is today's, for the checkout's branch.
func journalFile(c git.Checkout) string {
	return journalDir + "/" + time.Now().Format(time.DateOnly) + journalSuffix(c)
}

// Entry is something that was added to the journal.
type Entry struct {
	// File is relative to the checkout.
	File, Text string
	// Committed is false where the project has git ignore the journal.
	Committed bool
}

// addToJournal appends an entry and commits the journal and the memory,
// leaving whatever else is staged. If that fails, the entry is taken back.
func addToJournal(c git.Checkout, entry, subject string) (Entry, error) {
	added := Entry{File: journalFile(c), Text: entry}
	if err := ignoreWorkingFiles(c); err != nil {
		return added, err
	}
	undo, err := appendTo(c, added.File, entry)
	if err != nil {
		return added, fmt.Errorf("write the journal: %w", err)
	}
	if added.Committed, err = commitRecord(c, ownCommits+oneLine(subject, 64)); err != nil {
		return added, errors.Join(fmt.Errorf("commit the journal: %w; nothing was changed, so mend that and try again", err), undo())
	}
	return added, nil
}

func commitRecord(c git.Checkout, subject string) (bool, error) {
	run := c.Git().Env("GIT_LITERAL_PATHSPECS=1")
	fresh, err := run.Fields("ls-files", "-z", "--others", "--exclude-standard", "--", journalDir, memoryFile)
	if err != nil {
		return false, err
	}
	staged, err := run.Fields("diff", "--cached", "--name-only", "-z", "--diff-filter=AM", "--no-renames", "--", journalDir, memoryFile)
	if err != nil {
		return false, err
	}
	changed, err := run.Fields("ls-files", "-z", "--modified", "--", journalDir, memoryFile)
	paths := slices.Concat(fresh, staged, changed)
	if err != nil || len(paths) == 0 {
		return false, err
	}
	if len(fresh) > 0 {
		if err := run.Run(append([]string{"add", "--intent-to-add", "--sparse", "--"}, fresh...)...); err != nil {
			return false, err
		}
	}
	// The variable would reach the project's hooks, so each path says for itself that it is literal.
	for i, path := range paths {
		paths[i] = ":(literal)" + path
	}
	err = c.Git().Run(append([]string{"commit", "--quiet", "--only", "-m", subject, "--"}, paths...)...)
	if err != nil && len(fresh) > 0 {
		err = errors.Join(err, run.Run(append([]string{"update-index", "--force-remove", "--"}, fresh...)...))
	}
	return err == nil, err
}

// journalFiles lists the journal's files, newest first, and on one day the checkout's own first.
func journalFiles(c git.Checkout) (all, own []string) {
	if info, err := os.Lstat(pathIn(c, journalDir)); err != nil || !info.IsDir() {
		return nil, nil
	}
	entries, _ := os.ReadDir(pathIn(c, journalDir))
	suffix, dated := journalSuffix(c), len(time.DateOnly)
	newestDay := ""
	for _, entry := range slices.Backward(entries) {
		name := entry.Name()
		if !entry.Type().IsRegular() || len(name) < dated || !isDigit(name[0]) || !strings.HasSuffix(name, ".md") {
			continue
		}
		newestDay = cmp.Or(newestDay, name[:dated])
		file := journalDir + "/" + name
		if all = append(all, file); name[dated:] == suffix {
			if own = append(own, file); name[:dated] == newestDay {
				all[0], all[len(all)-1] = file, all[0]
			}
		}
	}
	return all, own
}

// journalTail is as much of a journal's end as is ever quoted from.
const journalTail = 32 << 10

func readTail(c git.Checkout, name string) string {
	file, err := os.OpenInRoot(c.Path, name)
	if err != nil {
		return ""
	}
	defer file.Close()
	_, err = file.Seek(-journalTail, io.SeekEnd)
	cut := err == nil
	raw, _ := io.ReadAll(file)
	content, _ := text.Decode(raw)
	if cut {
		_, content, _ = strings.Cut(content, "\n")
	}
	return content
}

// readEntries splits the end of a journal file at its headings. It takes no
// notice of code blocks, since one left open would hide every later entry.
func readEntries(c git.Checkout, file string) (entries [][]line) {
	for raw := range strings.Lines(readTail(c, file)) {
		l := readMarkers(strings.TrimSpace(raw), 0)
		if _, fence := cutFence(l.text); fence != "" || l.text == "" {
			continue
		}
		if len(entries) == 0 || l.heading == 1 || l.heading == 2 {
			entries = append(entries, nil)
		}
		entries[len(entries)-1] = append(entries[len(entries)-1], l)
	}
	return entries
}

func isEntry(entry []line, kind string) bool {
	first, _, _ := strings.Cut(words(entry[0].text), " ")
	return entry[0].heading > 0 && strings.EqualFold(first, kind)
}

// Where says in a sentence what became of the entry.
func (e Entry) Where() string {
	if e.Committed {
		return "Committed to " + e.File + "."
	}
	return "Written to " + e.File + ", and not committed, since git ignores it."
}
