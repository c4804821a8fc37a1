package testenv

import (
	"os"
	"path/filepath"
)

// RealClaude puts the real Claude Code client on the world's PATH, or skips
// the test. The client talks only to the returned Model, and trusts the given
// folders and their worktrees. Call it before the world's tmux starts.
//
// Start the client with --permission-mode manual to get permission dialogs.
func (w *World) RealClaude(trusted ...string) *Model {
	w.T.Helper()
	w.Link("claude")
	model, url := w.startModel()
	w.Setenv("ANTHROPIC_BASE_URL", url)
	w.Setenv("ANTHROPIC_AUTH_TOKEN", "made-up-token")
	w.Setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
	w.Setenv("CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL", "1")
	w.Setenv("DISABLE_AUTOUPDATER", "1")

	type project struct {
		Trusted bool `json:"hasTrustDialogAccepted"`
	}
	projects := map[string]project{}
	for _, dir := range trusted {
		projects[dir] = project{Trusted: true}
	}
	w.Write(filepath.Join(w.Home, ".claude.json"), `{"hasCompletedOnboarding":true,"projects":`+toJSON(projects)+"}")
	return model
}

// ScriptedAgent puts a light program of this name on the world's PATH, for
// tests where any occupant of a pane will do. See scripted.go for what it does.
func (w *World) ScriptedAgent(name string) {
	w.T.Helper()
	self, err := os.Executable()
	w.Must(err)
	w.Must(os.MkdirAll(scriptedDir(w.Home, name), 0o755))
	w.Must(os.Symlink(self, filepath.Join(w.BinDir, name)))
}
