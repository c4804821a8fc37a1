package picker

import (
	"slices"

	"ccmux/agent/session"
	"ccmux/agent/spawn"
	"ccmux/panels/ui"
)

func (v *sessions) Keys() []ui.Key {
	return slices.Concat([]ui.Key{
		v.enterKey(),
		{Keys: "1 2 3 4 5 6 7 8 9", Shown: "1-9", Help: "Jump to the session with that number", Do: v.jumpToNumber},
		{Keys: "n", Footer: "new", Menu: "New session", Help: "Start an agent, in the row's directory", Roomy: true, Do: v.newSession},
		v.onSession(ui.Key{Keys: "F", Footer: "fork", Menu: "Fork", Help: "Fork the conversation into a second session", Roomy: true},
			refusal(spawn.CanFork), func(s session.Session) { openFork(v.host, s) }),
	}, v.viewKeys(), v.List.Keys()[:1], []ui.Key{
		{Keys: "P", Footer: "preview", Menu: "Preview", Help: "Show or hide the preview of the pane", Roomy: true, Why: v.needRow, Do: func() { v.preview.open = !v.preview.open }},
		v.onSession(ui.Key{Keys: "i", Footer: "type", Menu: "Type into it", Help: "Type into the session from here, until " + stopTyping, Roomy: true}, whyNoTyping, v.startTyping),
		{Keys: "K", Help: "Scroll the preview up", Why: v.needPreview, Do: func() { v.preview.pane.Page(-1) }},
		{Keys: "J", Help: "Scroll the preview down", Why: v.needPreview, Do: func() { v.preview.pane.Page(1) }},
		v.onSession(ui.Key{Keys: "d", Menu: "Review changes", Help: "Review the uncommitted change in git's pager", Roomy: true}, whyNoCheckout, v.review),
		v.onSession(ui.Key{Keys: "y", Menu: "Copy last reply", Help: "Copy the agent's last reply"}, nil, v.copyReply),
		v.onSession(ui.Key{Keys: "m", Menu: "Move changes", Help: "Move the uncommitted changes to a new worktree", Roomy: true, Offered: v.hasChanges},
			whyNoCheckout, v.move),
		v.onSession(ui.Key{Keys: "r", Menu: "Restart", Help: "Restart the agent on the same conversation"}, refusal(spawn.CanRestart), v.restart),
		{Keys: "R", Help: "Bring back the sessions lost when tmux last stopped", Do: v.resurrect},
		v.onSession(ui.Key{Keys: "x", Footer: "stop", Menu: "Stop", Help: "Stop the agent, after a confirmation"}, nil, v.stop),
		v.handoffKey(),
		{Keys: "space", Help: "Collapse or open the group", Why: v.needRow, Do: v.ToggleFold},
		{Keys: "H", Help: "Hide or show idle sessions", Do: v.toggleIdle},
	}, v.List.Keys()[1:])
}

func (v *sessions) enterKey() ui.Key {
	const help = "Jump to the session, or resume the task; on a group, collapse or open it"
	if row, ok := v.Current(); ok && row.Level == ui.Group {
		return ui.Key{Keys: "enter", Footer: "fold", Menu: "Collapse or open", Help: help, Do: v.ToggleFold}
	}
	if s, ok := v.selectedTask(); ok {
		return ui.Key{Keys: "enter", Footer: "resume", Menu: "Resume", Help: help, Do: func() { v.resumeTask(s) }}
	}
	return v.onSession(ui.Key{Keys: "enter", Footer: "jump", Menu: "Jump", Help: help}, nil, v.jump)
}

// viewKeys gives the host's keys for the other views a place in the footer and the menu.
func (v *sessions) viewKeys() []ui.Key {
	var keys []ui.Key
	for _, key := range v.host.CommonKeys() {
		switch key.Keys {
		case "W":
			key.Footer, key.Menu = "worktrees", "Worktrees"
		case "N":
			key.Footer = "sources"
		default:
			continue
		}
		keys = append(keys, key)
	}
	return keys
}

// onSession completes a key that acts on the selected session. why, which may be nil, can rule a session out.
func (v *sessions) onSession(key ui.Key, why func(session.Session) string, do func(session.Session)) ui.Key {
	key.Why = func() string {
		s, ok := v.selected()
		switch _, isTask := v.selectedTask(); {
		case isTask:
			return "That is for an agent running here. Enter resumes this task."
		case !ok && v.needRow() == "":
			return "That is for a session; move down to one."
		case !ok || why == nil:
			return v.needRow()
		}
		return why(s)
	}
	key.Do = func() {
		s, _ := v.selected()
		do(s)
	}
	return key
}

func (v *sessions) needRow() string {
	if _, ok := v.Current(); !ok {
		return "No session is selected; n starts one."
	}
	return ""
}

func (v *sessions) needPreview() string {
	if !v.preview.open {
		return "The preview is hidden; P shows it."
	}
	return ""
}

func refusal(can func(session.Session) error) func(session.Session) string {
	return func(s session.Session) string {
		if err := can(s); err != nil {
			return err.Error()
		}
		return ""
	}
}

func whyNoTyping(s session.Session) string {
	if !s.Foreground {
		return "Keys would not reach the agent: something else has its pane. Enter jumps there."
	}
	return ""
}

func whyNoCheckout(s session.Session) string {
	if s.Checkout.Path == "" {
		return "This session is not in a git checkout."
	}
	return ""
}

func (v *sessions) hasChanges() bool {
	s, _ := v.selected()
	return v.changes.dirty(v.host, s.Checkout)
}
