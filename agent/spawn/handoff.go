package spawn

import (
	"fmt"
	"strings"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/internal/config"
)

// HandoffPrompt is a session's last reply as a prompt for another, saying where
// it came from. note, which may be empty, is what the user adds.
func HandoffPrompt(from session.Session, note string) (string, error) {
	reply, err := session.LastReply(from)
	if err != nil {
		return "", err
	}
	var prompt strings.Builder
	fmt.Fprintf(&prompt, "This is a handoff from another session: %s, at %s", from, from.Cwd)
	if from.Branch != "" {
		fmt.Fprintf(&prompt, " on the branch %s", from.Branch)
	}
	if from.State == agent.Working || from.State == agent.Waiting {
		prompt.WriteString(". It has not finished its turn")
	}
	fmt.Fprintf(&prompt, ". Its last reply was:\n\n<handoff>\n%s\n</handoff>", strings.ReplaceAll(reply, "</handoff>", "<\\/handoff>"))
	if note != "" {
		note = "\n\n" + note
	}
	// A reply can repeat whatever its agent read, and a branch can be a stranger's.
	return asText(prompt.String()) + note, nil
}

// Handoff passes one session's last reply to another, and returns once that has taken it.
func Handoff(cfg config.Config, from, to session.Session, note string) error {
	if from.ID == to.ID {
		return fmt.Errorf("%s cannot hand off to itself; name another session, or start one with --spawn", from)
	}
	prompt, err := HandoffPrompt(from, note)
	if err != nil {
		return err
	}
	return session.Send(cfg, to, prompt)
}

// HandoffRequest makes a request into one for a new session that takes over
// from another: by default in its directory, or in a worktree cut from its branch.
func HandoffRequest(from session.Session, note string, request Request) (Request, error) {
	here := request.Dir == ""
	if here {
		request.Dir = from.Cwd
	}
	if request.Worktree != nil {
		tree := *request.Worktree
		if request.Worktree = &tree; tree.Name == "" {
			tree.Name, tree.Derived = nameAfter(from, "-handoff"), true
		}
		if here && tree.Base == "" {
			tree.Base = "HEAD"
		}
	}
	var err error
	request.Prompt, err = HandoffPrompt(from, note)
	return request, err
}
