package agent

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// State is what a session is doing.
type State string

// The states. Unknown means that nothing gave evidence of another.
const (
	Working State = "working"
	Waiting State = "waiting"
	Idle    State = "idle"
	Unknown State = "unknown"
)

// footLines is how much of a screen, not counting blank lines, can speak of the present.
const footLines = 12

// TitleState reads the state from a pane's title.
func (a Agent) TitleState(title string) State {
	return stateOf(title, a.WaitingTitle, a.WorkingTitle, a.IdleTitle)
}

// ScreenState reads the state from the bottom of a screen.
func (a Agent) ScreenState(screen string) State {
	return stateOf(foot(screen), a.WaitingScreen, a.WorkingScreen, a.IdleScreen)
}

// AtStartupDialog reports whether the screen shows a dialog that comes before the agent reports anything.
func (a Agent) AtStartupDialog(screen string) bool { return matches(a.StartupScreen, foot(screen)) }

// AtBlankScreen reports whether the screen is that of a conversation with nothing in it.
func (a Agent) AtBlankScreen(screen string) bool { return matches(a.BlankScreen, screen) }

// HasDraft reports whether the line up to the cursor shows unsent text.
func (a Agent) HasDraft(beforeCursor string) bool { return matches(a.DraftLine, beforeCursor) }

// CanStash reports whether a draft can be set aside without overwriting another.
func (a Agent) CanStash(screen string) bool {
	return len(a.StashKeys) > 0 && !matches(a.StashedScreen, foot(screen))
}

// ReadsScreen reports whether a screen could add to the state known so far.
func (a Agent) ReadsScreen(known State) bool {
	if known == Unknown {
		return len(a.StartupScreen)+len(a.WaitingScreen)+len(a.WorkingScreen)+len(a.IdleScreen) > 0
	}
	return known != Waiting && len(a.StartupScreen) > 0 || known == Idle && len(a.WaitingScreen) > 0
}

// Check reports a pattern that is not a regular expression.
func (a Agent) Check() error {
	patterns := slices.Concat(a.PadPrompt, a.WaitingTitle, a.WorkingTitle, a.IdleTitle,
		a.StartupScreen, a.WaitingScreen, a.WorkingScreen, a.IdleScreen, a.BlankScreen, a.DraftLine, a.StashedScreen)
	for _, pattern := range patterns {
		if _, err := compile(pattern); err != nil {
			return fmt.Errorf("the pattern %q under [agents.%s] is not a regular expression (%w); correct it in the settings", pattern, a.Name, err)
		}
	}
	return nil
}

func stateOf(shown string, waiting, working, idle []string) State {
	switch {
	case matches(waiting, shown):
		return Waiting
	case matches(working, shown):
		return Working
	case matches(idle, shown):
		return Idle
	}
	return Unknown
}

func foot(screen string) string {
	lines := slices.DeleteFunc(strings.Split(screen, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	return strings.Join(lines[max(0, len(lines)-footLines):], "\n")
}

func matches(patterns []string, shown string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		re, err := compile(pattern)
		return err == nil && re.MatchString(shown)
	})
}

var compiled sync.Map

// compile makes a pattern ignore case, with ^ and $ at each line.
func compile(pattern string) (*regexp.Regexp, error) {
	if re, ok := compiled.Load(pattern); ok {
		return re.(*regexp.Regexp), nil
	}
	re, err := regexp.Compile("(?im)" + pattern)
	if err == nil {
		compiled.Store(pattern, re)
	}
	return re, err
}
