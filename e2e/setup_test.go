package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccmux/agent"
	"ccmux/internal/testenv"
)

func bareFleet(t *testing.T) *fleet {
	t.Parallel()
	f := &fleet{World: testenv.New(t)}
	f.repo = f.Home
	return f
}

// setUp gives the line about one agent, with its spaces folded.
func (f *fleet) setUp(name string, args ...string) string {
	f.T.Helper()
	for line := range strings.Lines(f.Try(f.repo, "ccmux", append([]string{"setup"}, args...)...).Stdout) {
		if words := strings.Fields(line); words[0] == name {
			return strings.Join(words[1:], " ")
		}
	}
	return ""
}

func TestF56SetupLeavesTheUsersSettingsLinksAndModes(t *testing.T) {
	f := bareFleet(t)
	const own = "{\n\t\"model\": \"opus\",\n\t\"hooks\": {\n\t\t\"Stop\": [{\"hooks\": [{\"type\": \"command\", \"command\": \"say done\"}]}]\n\t}\n}\n"
	dotfile, link := f.Path("dotfiles", "claude.json"), filepath.Join(f.Home, "work", "settings.json")
	f.Setenv("CLAUDE_CONFIG_DIR", filepath.Dir(link))
	f.Write(dotfile, own)
	f.Must(os.Chmod(dotfile, 0o664))
	f.Must(os.Mkdir(filepath.Dir(link), 0o755))
	f.Must(os.Symlink(dotfile, link))

	f.equal("before", f.setUp("claude", "--status"), "not installed ~/work/settings.json")
	f.equal("first run", f.setUp("claude"), "installed ~/work/settings.json")
	f.Has(f.Read(dotfile), `"say done"`, "\n\t\t\"PermissionRequest\": [\n", f.BinDir+"/ccmux hook claude")
	f.equal("second run", f.setUp("claude"), "already installed ~/work/settings.json")
	f.equal("an agent that is not here", f.setUp("cursor"), "agent not found ~/.cursor/hooks.json untried")
	f.equal("its folder was made", testenv.Exists(filepath.Join(f.Home, ".cursor")), false)

	f.Write(dotfile, strings.ReplaceAll(f.Read(dotfile), f.BinDir, "/moved"))
	f.equal("after a move", f.setUp("claude", "--status"), "out of date ~/work/settings.json")
	f.ccmux("setup")
	f.equal("the old path stays", strings.Contains(f.Read(dotfile), "/moved"), false)

	f.equal("removal", f.setUp("claude", "--uninstall"), "removed ~/work/settings.json")
	f.equal("settings", f.Read(dotfile), own)
	target, _ := os.Readlink(link)
	info, _ := os.Stat(dotfile)
	f.equal("link and mode", []string{target, info.Mode().String()}, []string{dotfile, "-rw-rw-r--"})
}

func TestSetupGoesOnPastAFileThatItMustLeaveAlone(t *testing.T) {
	f := bareFleet(t)
	left := map[string]string{".claude/settings.json": "{\n  \"model\": opus\n}", ".pi/agent/extensions/ccmux.js": "// mine"}
	for path, content := range left {
		f.Write(filepath.Join(f.Home, path), content)
	}
	f.Write(filepath.Join(f.Home, ".gemini/settings.json"), "{\n  // dark\n  \"theme\": 1\n}")
	for _, args := range [][]string{{"setup"}, {"setup", "--status"}, {"setup", "--uninstall"}} {
		got := f.Try(f.Home, "ccmux", args...)
		f.equal("exit status", got.Code, 1)
		f.Has(got.Stderr, "~/.claude/settings.json is not valid JSON (line 2", "ccmux.js was not written by this program")
		f.equal("Gemini has hooks", strings.Contains(f.Read(filepath.Join(f.Home, ".gemini/settings.json")), "AfterAgent"), args[len(args)-1] != "--uninstall")
	}
	for path, content := range left {
		f.equal(path, f.Read(filepath.Join(f.Home, path)), content)
	}
	f.refuses(1, `no agent is called "vim"`, "setup", "--agent", "vim")
	f.refuses(2, "do not go together", "setup", "--status", "--uninstall")
}

func TestEveryAgentsHooksComeAndGo(t *testing.T) {
	f := bareFleet(t)
	const all = "--agent=claude,codex,copilot,cursor,gemini,omp,opencode,pi"
	f.ccmux("setup", all)
	f.equal("installed", strings.Count(f.ccmux("setup", "--status"), "  installed  "), 8)
	f.Has(f.Read(filepath.Join(f.Home, ".cursor/hooks.json")), `"version": 1`, "\"stop\": [\n      {\n        \"type\"")
	f.equal("removed", strings.Count(f.ccmux("setup", "--uninstall"), "removed"), 8)
	f.equal("files that still name it", f.Try(f.Home, "grep", "-rl", "ccmux", ".").Stdout, "")
	f.equal("files named after it", f.Run(f.Home, "find", ".", "-name", "ccmux.*"), "")
}

func TestSetupWritesNothingBelowTheCurrentDirectory(t *testing.T) {
	f := bareFleet(t)
	f.repo = f.Repo("shop")
	f.Setenv("CODEX_HOME", "~/work")
	f.refuses(1, "use a full path", "setup", "--agent", "codex")
	f.Setenv("PI_CODING_AGENT_DIR", "~/work") // Pi alone expands it
	f.equal("Pi", f.setUp("pi", "--agent", "pi"), "installed ~/work/extensions/ccmux.js")
	f.equal("new files", f.Run(f.repo, "git", "status", "--porcelain"), "")
}

func TestABinaryOfAnotherNameKnowsItsOwnHooks(t *testing.T) {
	f := bareFleet(t)
	renamed := f.Path("cm")
	f.Run(f.Home, "cp", filepath.Join(f.BinDir, "ccmux"), renamed)
	f.Run(f.Home, renamed, "setup", "--agent", "claude")
	f.Has(f.Run(f.Home, renamed, "setup", "--agent", "claude"), "already installed")
	f.Has(f.Run(f.Home, renamed, "setup", "--agent", "claude", "--uninstall"), "removed")
}

func TestDoctorTellsOfHooksThatCannotDoTheirJob(t *testing.T) {
	f := bareFleet(t)
	f.GitHub()
	f.ScriptedAgent("claude")
	f.Script("gemini", "")
	f.equal("asks for hooks that nothing needs", strings.Contains(f.ccmux("doctor"), "hooks"), false)
	f.Configure("[notify]\ntmux = true\n")
	wantDiagnosis(f.World, 1, `broken +notify +notifications are on, but no hooks are installed\n +fix: +run .ccmux setup.`)
	f.ccmux("setup", "--agent", "claude")
	wantDiagnosis(f.World, 0, `ok +hooks +claude\n`, `note +notify +no hooks send those of gemini\n`)

	settings := filepath.Join(f.Home, ".claude/settings.json")
	f.Write(settings, strings.ReplaceAll(f.Read(settings), f.BinDir, "/moved"))
	f.Write(filepath.Join(f.Home, ".gemini/settings.json"), `{"hooksConfig": {"enabled": false}}`)
	f.refuses(1, "gemini will not run the hooks; remove hooksConfig.enabled", "setup", "--agent", "gemini")
	f.Write(filepath.Join(f.Home, ".codex/hooks.json"), "{")
	wantDiagnosis(f.World, 0, `note +hooks +those of claude are out of date\n +fix: +run .ccmux setup --agent claude.`,
		`note +hooks +gemini is set to run no hooks`, `note +hooks +~/.codex/hooks.json is not valid JSON.*\n +fix: +repair it`)

	f.Write(settings, `{"disableAllHooks": true}`)
	f.refuses(1, "remove disableAllHooks", "setup", "--agent", "claude")
	f.equal("status", f.setUp("claude", "--status"), "turned off ~/.claude/settings.json")

	f.Configure("[notify]\ndesktop = true\n")
	f.Setenv("PATH", f.BinDir)
	wantDiagnosis(f.World, 1, `broken +notify +(notify-send|osascript) is not on PATH`)
}

func TestAnInstalledHookOutlivesItsBinary(t *testing.T) {
	f := bareFleet(t)
	// As in a package manager's folder: a link to one version, which the next replaces.
	link, old, next := f.Path("it's a $bin", "ccmux"), f.Path("v1", "ccmux"), f.Path("v2", "ccmux")
	f.Write(old, f.Read(filepath.Join(f.BinDir, "ccmux")))
	f.Must(os.Chmod(old, 0o755))
	f.Must(os.Mkdir(filepath.Dir(link), 0o755))
	f.Must(os.Symlink(old, link))
	f.Setenv("PATH", filepath.Dir(link)+":/usr/bin:/bin")
	f.Run(f.Home, link, "setup", "--agent", "claude")
	hooks, err := agent.HookFile{Path: filepath.Join(f.Home, ".claude/settings.json")}.Installed()
	f.Must(err)

	f.WriteScript(next, `echo "$@"; echo crash >&2; exit 2`)
	f.Must(os.Remove(old))
	f.Must(os.Remove(link))
	f.Must(os.Symlink(next, link))
	f.equal("after an update", f.Try(f.Home, "/bin/sh", "-c", hooks[0].Command), testenv.Result{Stdout: "hook claude\n"})
	f.Must(os.Remove(link))
	f.equal("after its deletion", f.Try(f.Home, "/bin/sh", "-c", hooks[0].Command), testenv.Result{})
}
