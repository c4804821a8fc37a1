package focus

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/worktree"
)

const (
	handoffEntry = "Handoff"
	nextLabel    = "Exact next action"
	noteLabel    = "Note"
	placeLabel   = "Position"
)

// Handoff is what one conversation leaves for the next.
type Handoff struct {
	// Next is the exact next action. Without one, the plan supplies it.
	Next string
	// Notes hold what the files do not show: decisions, dead ends, things to beware of.
	Notes []string
}

// Write commits the handoff to the journal, where the next fresh conversation gets it.
func (h Handoff) Write(c git.Checkout) (Entry, error) {
	s, err := ReadStatus(c)
	planned := err == nil
	if !planned && !errors.Is(err, ErrNoPlan) {
		return Entry{}, err
	} else if !planned && strings.TrimSpace(h.Next) == "" {
		return Entry{}, fmt.Errorf("%w to take the next action from; give it with --next", ErrNoPlan)
	}
	unlock, err := lock(c)
	if err != nil {
		return Entry{}, err
	}
	defer unlock()
	if err := errors.Join(os.MkdirAll(pathIn(c, folder), 0o777), ignoreWorkingFiles(c)); err != nil {
		return Entry{}, err
	}
	changes, err := worktree.Status(c)
	if err != nil {
		return Entry{}, err
	}
	h.keepUnread(c, s.Plan.position())
	block := fmt.Sprintf("## %s %s\n\n", handoffEntry, time.Now().Format(time.DateTime))
	add := func(label, value string) {
		if value = text.Line(value); value != "" {
			block += fmt.Sprintf("- **%s:** %s\n", label, value)
		}
	}
	add(nextLabel, cmp.Or(strings.TrimSpace(h.Next), s.nextAction()))
	for _, note := range h.Notes {
		add(noteLabel, note)
	}
	if planned {
		add(goalField, oneLine(s.Goal, 300))
		add(placeLabel, s.Plan.position())
		add("Verdict", s.Explained())
	}
	last, _ := c.Git().Output("rev-list", "-n1", "--no-commit-header", "--format=%h %s", "HEAD", "--")
	add("Last commit", oneLine(last, 120))
	if changes.Dirty() {
		add("Uncommitted", "there are changes; see `git status`")
	}
	if len(block) > journalTail/2 {
		return Entry{}, fmt.Errorf("the handoff is over %s; put the detail in a file, and name it in a note", text.Size(journalTail/2))
	}
	entry, err := addToJournal(c, block, "hand off "+cmp.Or(s.Current, s.Goal, "the work"))
	if written := lastHandoff(c); err == nil && written != nil {
		err = os.RemoveAll(receipt(c, written))
	}
	return entry, err
}

// keepUnread carries over what an agent wrote for this same point, and nobody has been given yet.
func (h *Handoff) keepUnread(c git.Checkout, position string) {
	var earlier Handoff
	same := false
	for _, l := range unreadHandoff(c) {
		switch label, value := cutLabel(l.text); label {
		case words(nextLabel):
			earlier.Next = value
		case words(noteLabel):
			earlier.Notes = append(earlier.Notes, value)
		case words(placeLabel):
			same = value == position
		}
	}
	if same && h.Next == "" {
		h.Next, h.Notes = earlier.Next, append(earlier.Notes, h.Notes...)
	}
}

func (s Status) nextAction() string {
	switch open := s.Plan.Open(); {
	case len(s.Plan.Problems) > 0:
		return "Run `ccmux focus check` and mend the plan."
	case len(open) > 0:
		return fmt.Sprintf("Carry out %s (%s), then run `ccmux focus verify %s`.", oneLine(open[0].String(), 160), oneLine(open[0].Action, 400), open[0].Number)
	case s.Verdict == Pass:
		return "The plan has passed. Merge it, or run `ccmux focus archive` and open a pull request."
	case s.Verdict == Changes || s.Verdict == Fail:
		return "Mend what the evaluator found (`ccmux focus status` lists it), then run `ccmux focus evaluate`."
	}
	return "Run `ccmux focus evaluate`."
}

// ResumePrompt starts a fresh agent on a handoff, whether or not it has the hooks.
func ResumePrompt(c git.Checkout, handoff Entry) string {
	return fmt.Sprintf("Resume from the last Handoff block in %s, beginning with its %s. The plan is %s.", pathIn(c, handoff.File), nextLabel, PlanFile)
}

// lastHandoff is the branch's newest, unless a plan has been archived since.
func lastHandoff(c git.Checkout) []line {
	_, own := journalFiles(c)
	for _, file := range own[:min(len(own), 2)] {
		for _, entry := range slices.Backward(readEntries(c, file)) {
			if isEntry(entry, handoffEntry) {
				return entry
			} else if isEntry(entry, archivedEntry) {
				return nil
			}
		}
	}
	return nil
}

// receipt names the file that says a handoff has been given out. It goes by the
// first two lines, since a later note may be typed beneath the block.
func receipt(c git.Checkout, handoff []line) string {
	sum := sha256.Sum256([]byte(handoff[0].raw + handoff[min(1, len(handoff)-1)].raw))
	return statePath(c, fmt.Sprintf("handoff-%x", sum[:8]))
}

func unreadHandoff(c git.Checkout) []line {
	if handoff := lastHandoff(c); handoff != nil {
		if _, err := os.Stat(receipt(c, handoff)); err != nil {
			return handoff
		}
	}
	return nil
}

// takeHandoff gives an unread handoff to just one caller.
func takeHandoff(c git.Checkout) []line {
	handoff := lastHandoff(c)
	if handoff == nil || os.MkdirAll(filepath.Dir(receipt(c, handoff)), 0o700) != nil {
		return nil
	}
	file, err := os.OpenFile(receipt(c, handoff), os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil
	}
	_ = file.Close()
	return handoff
}
