package session

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"ccmux/internal/config"
	"ccmux/internal/testenv"
)

// watched starts a Watch, and gives a function that waits for what it shows.
func watched(t *testing.T, cfg config.Config) func(what string, holds func([]Session) bool) {
	ctx, cancel := context.WithCancel(t.Context())
	var latest atomic.Pointer[Snapshot]
	var watching sync.WaitGroup
	watching.Go(func() { Watch(ctx, cfg, nil, func(s Snapshot, _ error) { latest.Store(&s) }) })
	t.Cleanup(func() { cancel(); watching.Wait() })
	return func(what string, holds func([]Session) bool) {
		t.Helper()
		testenv.Eventually(t, what, func() bool { s := latest.Load(); return s != nil && holds(s.Sessions) })
	}
}

func showing(words ...string) func([]Session) bool {
	return func(sessions []Session) bool {
		return slices.EqualFunc(sessions, words, func(s Session, word string) bool { return s.Word() == word })
	}
}

func TestWatchFollowsASessionFromBeforeItsServerToItsEnd(t *testing.T) {
	w := testenv.New(t).Enter()
	w.ScriptedAgent("claude")
	repo := w.Repo("shop")
	await := watched(t, config.Defaults())
	await("an empty list", showing())
	pane := w.Pane(w.Session("work", repo))
	for _, step := range [][2]string{{"claude", "idle"}, {"@hold", "working"}, {"", "done"}, {"@bash ls", "waiting"}, {"", "done"}} {
		pane.Enter(step[0])
		await(step[1], showing(step[1]))
	}
	w.Git(repo, "switch", "-q", "-c", "other")
	await("the new branch", func(s []Session) bool { return s[0].Branch == "other" })
	pane.Enter("/exit")
	await("its end", showing())
}

func TestWatchFollowsAnAgentThatHasOnlyAScreen(t *testing.T) {
	w := testenv.New(t).Enter()
	w.Script("plain", `while read -r line; do printf '\033[2J\033[Hnow %s\n' "$line"; done`)
	cfg := config.Defaults()
	cfg.Agents["plain"] = config.Agent{WorkingScreen: []string{"now busy"}, IdleScreen: []string{"now ready"}}
	pane := w.Pane(w.Session("work", w.Home, "env", "plain"))
	await := watched(t, cfg)
	await("no state", showing("unknown"))
	for _, step := range [][2]string{{"ready", "idle"}, {"busy", "working"}, {"ready", "done"}} {
		pane.Enter(step[0])
		await(step[1], showing(step[1]))
	}
}
