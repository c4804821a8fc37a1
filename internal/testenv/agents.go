package testenv

import (
	"fmt"
	"path/filepath"
)

// RealAgent puts the real codex, opencode, gemini or pi on the world's PATH, or
// skips the test. It talks only to the returned Model, asks before it runs a
// command if it can ask, and trusts one folder. Call it before the world's tmux starts.
func (w *World) RealAgent(name, trusted string) *Model {
	w.T.Helper()
	w.Link(name)
	w.Link("node")
	model, url := w.startModel()
	write := func(path, format string, args ...any) {
		w.Write(filepath.Join(w.Home, path), fmt.Sprintf(format, args...))
	}
	switch name {
	case "codex":
		w.Setenv("STAND_IN_KEY", "made-up-token")
		write(".codex/config.toml", codexSettings, url, trusted)
	case "opencode":
		for _, feature := range []string{"AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"} {
			w.Setenv("OPENCODE_DISABLE_"+feature, "1")
		}
		w.Setenv("OPENCODE_EXPERIMENTAL_DISABLE_FILEWATCHER", "1")
		write(".config/opencode/opencode.json", openCodeSettings, url)
		// It would try to install this at every start, and wait for that before it loads a plugin.
		write(".config/opencode/node_modules/.keep", "")
		write(".config/opencode/package-lock.json", `{"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}`)
	case "gemini":
		w.Setenv("GEMINI_API_KEY", "made-up-token")
		w.Setenv("GOOGLE_GEMINI_BASE_URL", url)
		write(".gemini/settings.json", geminiSettings)
		write(".gemini/trustedFolders.json", `{%q: "TRUST_FOLDER"}`, trusted)
	case "pi":
		w.Setenv("PI_OFFLINE", "1")
		w.Setenv("PI_TELEMETRY", "0")
		write(".pi/agent/models.json", piModels, url)
		write(".pi/agent/settings.json", `{"defaultProvider": "stand-in", "defaultModel": "echo"}`)
	}
	return model
}

const codexSettings = `model = "echo"
model_provider = "stand-in"
approval_policy = "on-request"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false

[model_providers.stand-in]
name = "Stand-in"
base_url = "%s/v1"
env_key = "STAND_IN_KEY"

[projects.%q]
trust_level = "trusted"
`

const openCodeSettings = `{
  "model": "stand-in/echo", "enabled_providers": ["stand-in"], "autoupdate": false, "share": "disabled", "snapshot": false,
  "permission": {"bash": "ask"}, "agent": {"title": {"disable": true}},
  "provider": {"stand-in": {"npm": "@ai-sdk/anthropic", "options": {"baseURL": "%s/v1", "apiKey": "made-up-token"}, "models": {"echo": {}}}}
}`

const geminiSettings = `{
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "model": {"name": "gemini-2.5-flash"},
  "tools": {"useRipgrep": false}
}
`

const piModels = `{"providers": {"stand-in": {"baseUrl": %q, "api": "anthropic-messages", "apiKey": "made-up-token", "models": [{"id": "echo"}]}}}`
