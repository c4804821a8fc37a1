package agent

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"ccmux/internal/config"
)

// capture is a pane of a real client. Its file is named AGENT-STATE[-NOTE].txt and begins with the pane's title.
type capture struct {
	name, state, title, screen string
	agent                      Agent
}

func captures(t *testing.T) (all []capture) {
	paths, _ := filepath.Glob("testdata/screens/*.txt")
	for _, path := range paths {
		raw, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		c := capture{name: strings.TrimSuffix(filepath.Base(path), ".txt")}
		parts := strings.Split(c.name, "-")
		c.agent, c.state = builtIn(parts[0]), parts[1]
		c.title, c.screen, _ = strings.Cut(string(raw), "\n")
		all = append(all, c)
	}
	if len(all) == 0 {
		t.Fatal("no screens found")
	}
	return all
}

func (c capture) read(screen string) string {
	if c.agent.AtStartupDialog(screen) {
		return "startup"
	}
	return string(c.agent.ScreenState(screen))
}

func TestCapturedScreens(t *testing.T) {
	t.Parallel()
	for _, c := range captures(t) {
		if got := c.read(c.screen); got != c.state {
			t.Errorf("%s: the screen reads as %s", c.name, got)
		}
		// No title tells of a start-up dialog or a menu.
		blind := c.state == "startup" || strings.HasSuffix(c.name, "-menu")
		if got := c.agent.TitleState(c.title); got != Unknown && string(got) != c.state && !blind {
			t.Errorf("%s: the title reads as %s", c.name, got)
		}
	}
}

func TestWhatHasScrolledUpSaysNothingOfTheState(t *testing.T) {
	t.Parallel()
	all := captures(t)
	rapid.Check(t, func(t *rapid.T) {
		c := rapid.SampledFrom(all).Draw(t, "screen")
		above := rapid.SampledFrom(all).Draw(t, "above").screen + strings.Repeat("\nsome output", footLines)
		if got := c.read(above + "\n" + c.screen + strings.Repeat("\n ", rapid.IntRange(0, 50).Draw(t, "blank"))); got != c.state {
			t.Fatalf("%s reads as %s", c.name, got)
		}
	})
}

func TestBlankScreens(t *testing.T) {
	t.Parallel()
	for _, c := range captures(t) {
		if c.agent.AtBlankScreen(c.screen) && c.state != "startup" {
			t.Errorf("%s is taken for an empty conversation", c.name)
		}
	}
	const box = "\n────\n Shift+Tab to accept edits\n▄▄▄▄\n >   Type your message or @path/to/file\n▀▀▀▀"
	for _, above := range []string{"\n   ? for shortcuts", " ▝▀\n\n\n   ? for shortcuts", "4. Be specific for the best results\n\n Executing Hook: x"} {
		if !builtIn("gemini").AtBlankScreen(above + box) {
			t.Errorf("%q is taken for history", above)
		}
	}
}

func TestTitles(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		agent, title string
		want         State
	}{
		{"codex", "[ . ] Action Required | shop", Waiting},
		{"codex", "⠙ topic | shop", Working},
		{"codex", "action required by legal | shop", Unknown},
		{"gemini", "✋  Action Required (shop)", Waiting},
		{"gemini", "✦  Working… (Ready)", Working},
		{"gemini", "◇  Ready (working)", Idle},
		{"omp", "π ! fix", Waiting},
		{"omp", "π > fix", Idle},
		{"claude", "✳ Claude Code", Unknown},
	} {
		if got := builtIn(c.agent).TitleState(c.title); got != c.want {
			t.Errorf("%s %q: got %s", c.agent, c.title, got)
		}
	}
}

func TestAShellIsNoAgentsIdleScreen(t *testing.T) {
	t.Parallel()
	for _, a := range All(config.Defaults()) {
		if err := a.Check(); err != nil {
			t.Error(err)
		}
		for _, screen := range []string{"", "$ ls\nREADME.md\n$ ", "Overwrite? [y/n] "} {
			if got := a.ScreenState(screen); got != Unknown {
				t.Errorf("%s reads %q as %s", a.Name, screen, got)
			}
		}
	}
}

func TestAMarkerOutranksTheScreenUnlessItCanBeStuck(t *testing.T) {
	t.Parallel()
	const fresh, old = -time.Minute, time.Minute
	for name, c := range map[string]struct {
		agent        string
		marker       State
		age          time.Duration
		screen, want State
	}{
		"no marker":                    {"codex", "", old, Working, Working},
		"the screen says nothing":      {"cursor", Working, time.Hour, Unknown, Working},
		"the screen lags":              {"codex", Working, fresh, Idle, Working},
		"F51 Esc fired no hook":        {"claude", Working, old, Idle, Idle},
		"F51 an answer fired no hook":  {"claude", Waiting, old, Working, Working},
		"a reply looks like a spinner": {"codex", Idle, old, Working, Idle},
		"a plugin hears of Esc":        {"pi", Working, old, Idle, Working},
		"the user opened a menu":       {"pi", Idle, old, Waiting, Waiting},
	} {
		if got := builtIn(c.agent).Weigh(Marker{State: c.marker, Since: time.Now().Add(-c.age)}, c.screen); got != c.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
