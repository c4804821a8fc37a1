package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ccmux/agent"
	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/github"
	"ccmux/internal/text"
	"ccmux/tmuxctl"
	"ccmux/worktree"
)

// slowEscape is the escape-time, in milliseconds, past which Esc feels late.
const slowEscape = 50

func checkVersions() []finding {
	return []finding{
		finef("ccmux", "%s", buildVersion()),
		checkVersion("tmux", tmuxctl.Version, 3, 2),
		checkVersion("git", git.Version, 2, 39),
	}
}

func checkVersion(program string, ask func() (string, error), oldest ...int) finding {
	fix := fmt.Sprintf("install %s %d.%d or newer", program, oldest[0], oldest[1])
	version, err := ask()
	if err != nil {
		return finding{broken, program, err.Error(), fix}
	}
	found := make([]int, 2)
	if _, err := fmt.Sscanf(strings.TrimPrefix(version, "next-"), "%d.%d", &found[0], &found[1]); err != nil {
		return finding{advice, program, version + " is not a version that ccmux can judge", fix}
	}
	if slices.Compare(found, oldest) < 0 {
		return finding{broken, program, version + " is too old", fix}
	}
	return finef(program, "%s", version)
}

func checkPath() []finding {
	self, _ := os.Executable()
	self, _ = filepath.EvalSymlinks(self)
	found, err := exec.LookPath("ccmux")
	target, _ := filepath.EvalSymlinks(found)
	linked, _ := filepath.EvalSymlinks(text.ExpandHome("~/.local/bin/ccmux"))
	switch {
	case err != nil && linked == self:
		return []finding{{advice, "PATH", "ccmux is not on PATH", "add ~/.local/bin to PATH in your shell's profile"}}
	case err != nil:
		return []finding{{advice, "PATH", "ccmux is not on PATH", "add " + text.Tilde(filepath.Dir(self)) + " to PATH in your shell's profile"}}
	case target != self:
		return []finding{{advice, "PATH", text.Tilde(found) + " is another copy of ccmux", "remove it, or make it a link to " + text.Tilde(self)}}
	}
	return []finding{finef("PATH", "%s", text.Tilde(found))}
}

func checkSettings() []finding {
	here, err := optionalCheckout()
	if err != nil {
		return []finding{{broken, "settings", err.Error(), "give --repo a folder of a git repository"}}
	}
	cfg, err := config.Load(here.Repo)
	if err != nil {
		return []finding{{broken, "settings", err.Error(), "correct that setting; `ccmux config path` lists the files"}}
	}
	var findings []finding
	for _, warning := range cfg.Warnings {
		findings = append(findings, finding{advice, "settings", warning, "correct or remove that key"})
	}
	if _, err := worktree.PathFor(here.Repo, cfg.Worktree.Dir, "name"); err != nil {
		what, fix, _ := strings.Cut(err.Error(), "; ")
		findings = append(findings, finding{broken, "settings", what, fix})
	}
	if n := len(cfg.Untrusted); n > 0 {
		findings = append(findings, finding{advice, "settings", text.Count(n, "command") + " in .ccmux.toml will not run", "read them there, and allow them with `ccmux trust`"})
	}
	if findings == nil {
		findings = append(findings, finef("settings", "no problems"))
	}
	return append(findings, checkAgents(cfg)...)
}

func checkAgents(cfg config.Config) (findings []finding) {
	var missing []string
	for _, a := range agent.All(cfg) {
		if err := a.Check(); err != nil {
			findings = append(findings, finding{broken, a.Name, err.Error(), "correct that pattern in [agents." + a.Name + "]"})
		} else if path, err := a.Path(); err == nil {
			findings = append(findings, finef(a.Name, "%s", text.Tilde(path)))
		} else {
			missing = append(missing, a.Name)
		}
	}
	const choose = "choose another with `ccmux config set --global defaultAgent NAME`"
	if usual, err := agent.Lookup(cfg, ""); err != nil {
		findings = append(findings, finding{broken, "agents", err.Error(), choose})
	} else if at := slices.Index(missing, usual.Name); at >= 0 {
		findings = append(findings, finding{broken, usual.Name, "the default agent is not on PATH", "install it, or " + choose})
		missing = slices.Delete(missing, at, at+1)
	}
	if len(missing) > 0 {
		findings = append(findings, finef("agents", "not installed: %s", strings.Join(missing, ", ")))
	}
	return findings
}

func checkTmuxServer() []finding {
	escape, err := tmuxctl.Option("escape-time")
	if errors.Is(err, tmuxctl.ErrNoServer) {
		return []finding{{advice, "keys", "not checked, since no tmux server is running", "run `ccmux doctor` again inside tmux"}}
	}
	keys, keysErr := tmuxctl.PluginKeys()
	if err := cmp.Or(err, keysErr); err != nil {
		return []finding{{broken, "keys", err.Error(), "see that `tmux list-sessions` works here"}}
	}
	findings := checkKeys(keys)
	if notice, _ := tmuxctl.Option("@ccmux-notice"); notice != "" {
		findings = append(findings, finding{advice, "plugin", notice, "when that is done, reload with `tmux source-file ~/.tmux.conf`"})
	}
	if delay, _ := strconv.Atoi(escape); delay > slowEscape {
		return append(findings, finding{advice, "escape-time", "tmux holds Esc back for " + escape + " ms", "add `set -s escape-time 10` to ~/.tmux.conf"})
	}
	return append(findings, finef("escape-time", "%s ms", escape))
}

func checkKeys(keys []tmuxctl.PluginKey) (findings []finding) {
	if len(keys) == 0 {
		return []finding{{advice, "keys", "ccmux has no key in tmux", "add the plugin to ~/.tmux.conf, as the README shows"}}
	}
	var working []string
	for _, key := range keys {
		switch {
		case key.Works:
			working = append(working, key.Key)
		case key.Bound != "":
			findings = append(findings, finding{
				advice, "keys", fmt.Sprintf("prefix+%s runs `%s`, not `%s`", key.Key, text.Clip(key.Bound, 40), key.Runs),
				"choose a key with `set -g " + key.Option + " KEY` in ~/.tmux.conf",
			})
		default:
			findings = append(findings, finding{
				advice, "keys", fmt.Sprintf("prefix+%s is not bound to `%s`", key.Key, key.Runs),
				"set " + key.Option + " before the plugin loads, and reload ~/.tmux.conf",
			})
		}
	}
	if len(working) > 0 {
		findings = slices.Insert(findings, 0, finef("keys", "prefix + %s", strings.Join(working, " ")))
	}
	return findings
}

// checkGitHub never finds anything broken, since ccmux has its uses without GitHub.
func checkGitHub() (findings []finding) {
	for _, host := range github.Hosts() {
		account, err := github.Viewer(context.Background(), host)
		if err != nil {
			findings = append(findings, adviceFrom("GitHub", err))
		} else {
			findings = append(findings, finef("GitHub", "%s on %s", account.Login, account.Host))
		}
	}
	return findings
}
