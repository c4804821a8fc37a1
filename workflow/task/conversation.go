package task

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/internal/git"
	"ccmux/internal/text"
)

func uuid5(name string) string { return uuid.NewSHA1(uuid.NameSpaceDNS, []byte(name)).String() }

func (t Task) claudeDir() string { return cmp.Or(t.ClaudeDir, agent.ClaudeDir()) }

// ownConversation is the id that project/branch always comes to. Where a
// namesake has that one, the project's whole path stands in for its name.
func (t Task) ownConversation(tasks []Task, running []session.Session) string {
	subject := "/" + cmp.Or(t.Branch, t.Name)
	plain, salted := uuid5(t.Project()+subject), uuid5(t.Root()+subject)
	transcript := agent.FindTranscript(t.claudeDir(), t.Path, plain)
	if agent.FindTranscript(t.claudeDir(), t.Path, salted) != "" || transcript != "" && !t.wrote(transcript) ||
		slices.ContainsFunc(tasks, func(other Task) bool { return other.Conversation == plain && other.Root() != t.Root() }) ||
		slices.ContainsFunc(running, func(s session.Session) bool { return s.Conversation == plain && !t.covers(s.Cwd) }) {
		return salted
	}
	return plain
}

// wrote reports whether a transcript comes from the task's project.
func (t Task) wrote(transcript string) bool {
	return filepath.Base(filepath.Dir(transcript)) == agent.ProjectFolder(t.Path) || t.covers(agent.LastDirectory(transcript))
}

func (t Task) covers(dir string) bool {
	if dir == "" || t.IsWorkspace() {
		return dir == t.Path
	}
	if checkout, err := git.Locate(dir); err == nil {
		return checkout.Repo == t.Repo
	}
	return text.Within(dir, t.Root())
}

// latestConversation follows the task across /clear and /resume: it is the
// last one held in its worktree. In a workspace, whose folder others share,
// only what was seen running in its tmux session counts.
func (t Task) latestConversation(a agent.Agent, lost session.Seen) string {
	if !a.KeepsClaudeFiles() {
		return cmp.Or(lost.Conversation, t.Conversation)
	}
	if t.IsWorkspace() {
		if agent.FindTranscript(t.claudeDir(), t.Path, lost.Conversation) != "" {
			return lost.Conversation
		}
		return t.Conversation
	}
	since := t.Started
	// Its own transcript is in another folder if the agent went on into a worktree of its own.
	if info, err := os.Stat(agent.FindTranscript(t.claudeDir(), t.Path, t.Conversation)); err == nil && info.ModTime().After(since) {
		since = info.ModTime()
	}
	own := agent.ProjectFolder(t.Path)
	for _, stored := range agent.StoredIn(t.claudeDir(), func(folder string) bool { return folder == own }) {
		if stored.Changed.After(since) && stored.Interactive() && !t.strayed(stored) {
			return stored.ID
		}
	}
	return t.Conversation
}

// strayed is true of a conversation from another directory that shares the folder, as a/b does with a-b.
func (t Task) strayed(stored agent.Stored) bool {
	checkout, err := git.Locate(agent.LastDirectory(stored.Transcript))
	return err == nil && checkout.Path != t.Path && agent.ProjectFolder(checkout.Path) == agent.ProjectFolder(t.Path)
}

// linkedConversation is the newest one that opened a pull request, in the main
// checkout or in a worktree where the task's would be. It is empty if there is none.
func (t Task) linkedConversation(url string) string {
	root, beside := agent.ProjectFolder(t.Root()), agent.ProjectFolder(filepath.Dir(t.Path))
	near := func(folder string) bool { return strings.HasPrefix(folder, root) || strings.HasPrefix(folder, beside) }
	for _, stored := range agent.StoredIn(t.claudeDir(), near) {
		if stored.LinksTo(url) {
			return stored.ID
		}
	}
	return ""
}
