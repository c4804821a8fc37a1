package e2e

import (
	"regexp"
	"testing"

	"ccmux/internal/testenv"
)

func wantDiagnosis(w *testenv.World, code int, patterns ...string) {
	w.T.Helper()
	got := w.Try(w.Home, "ccmux", "doctor")
	if got.Code != code {
		w.T.Errorf("exit %d, want %d:\n%s%s", got.Code, code, got.Stdout, got.Stderr)
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(got.Stdout) {
			w.T.Errorf("nothing matches %s in:\n%s", pattern, got.Stdout)
		}
	}
}

func TestDoctorNamesEachProblemWithItsFix(t *testing.T) {
	t.Parallel()
	w := testenv.New(t)
	hub := w.GitHub()
	hub.LogIn()
	wantDiagnosis(w, 1, `broken +claude +the default agent is not on PATH\n +fix: +install it`,
		`note +keys +not checked`, `note +GitHub +not logged in to github.com\n +fix: .*gh auth login`)

	hub.LogIn("github.com")
	w.ScriptedAgent("claude")
	w.Session("work", w.Home)
	w.Tmux("set-option", "-s", "escape-time", "500", ";", "bind-key", "W", "choose-tree")
	wantDiagnosis(w, 0, `ok +claude`, `ok +GitHub +me on github.com`, `ok +PATH`, `note +keys +ccmux has no key`,
		`note +escape-time .*500 ms\n +fix: .*set -s escape-time 10`)

	w.Tmux("set-option", "-s", "escape-time", "10")
	w.LoadPlugin()
	wantDiagnosis(w, 0, `ok +keys +prefix \+ A S N R e\n`, `note +keys +prefix\+W runs .choose-tree.*\n +fix: .*@ccmux-key-worktrees`, `ok +escape-time`)

	w.Configure("worktree.dir = 'trees'")
	wantDiagnosis(w, 1, `broken +settings +worktree.dir .*\n +fix: +add \{name\}`)
	w.Configure("[worktree]\nundoDays = \"many\"\n")
	wantDiagnosis(w, 1, `broken +settings .*config.toml:2`)
}

func TestDoctorRefusesOldPrograms(t *testing.T) {
	t.Parallel()
	w := testenv.New(t)
	w.GitHub()
	w.ScriptedAgent("claude")
	w.Script("git", "echo git version 2.9.5")
	wantDiagnosis(w, 1, `broken +git +2.9.5 is too old\n +fix: +install git 2.39 or newer`, `ok +tmux`)
}
