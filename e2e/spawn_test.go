package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"ccmux/internal/testenv"
	"ccmux/internal/text"
)

func (f *fleet) firstPrompt(pane string) string {
	f.T.Helper()
	args := f.launchOf(pane).Args
	return args[len(args)-1]
}

func TestT4T5F33F34F35APromptArrivesByteForByteAndNoShellReadsIt(t *testing.T) {
	f := scriptedFleet(t)
	// This shell would garble a command line and swallow typed text.
	shell := f.Script("oddshell", "touch "+f.Path("shell-ran")+"; cat >/dev/null")
	f.Tmux("set-option", "-g", "default-shell", shell, ";", "set-option", "-gu", "default-command")
	for _, prompt := range []string{
		"-x 'it' \"is\" \\\\d+ $x `id` $(id) #{pane_id} #(id) %s {prompt} é\xff\t\r\n\n end;", "--worktree", strings.Repeat("20 KB ", 3400),
	} {
		f.equal("prompt", f.firstPrompt(f.spawn("--prompt", prompt).Pane), prompt)
	}

	long := strings.Repeat("200 KB\r\n", 25000)
	f.Write(f.Path("long"), long)
	pointer := f.firstPrompt(f.spawn("--prompt-file", f.Path("long")).Pane)
	_, file, _ := strings.Cut(pointer, ": ")
	info, err := os.Stat(file)
	f.Must(err)
	f.equal("the prompt's file", []any{f.Read(file) == long, info.Mode().Perm()}, []any{true, os.FileMode(0o600)})

	piped := f.Command(f.repo, "ccmux", "spawn", "--detach", "--worktree", "--prompt-file", "-")
	piped.Stdin = strings.NewReader("\ufeffpiped in\n")
	f.Must(piped.Run())
	f.equal("piped prompt", f.WaitForLaunches("claude", 5)[4].Args, []string{"--", "piped in\n"})

	f.equal("a shell ran", testenv.Exists(f.Path("shell-ran")), false)
	left, _ := filepath.Glob(filepath.Join(f.Home, ".local/state/ccmux/launches/*"))
	f.equal("launch files left", len(left), 0)
}

func TestF34APromptAndItsAgentSurviveRealShells(t *testing.T) {
	const prompt = "-x 'it' \"is\" \\\\d+ \\' $x `id` (id) $(id) {a,b} !! ~ *\n\n#{pane_id} é end;"
	for _, name := range []string{"fish", "zsh"} {
		t.Run(name, func(t *testing.T) {
			shell := testenv.Need(t, name)
			f := scriptedFleet(t)
			f.Write(filepath.Join(f.Home, ".zshrc"), "")
			f.Must(os.MkdirAll(filepath.Join(f.Home, ".local/share/fish/generated_completions"), 0o755)) // or fish reads every man page
			f.Setenv("SHELL", shell)
			f.Tmux("set-option", "-g", "default-shell", shell)
			f.Write(f.Path("say"), "ccmux spawn --detach --worktree odd --prompt "+text.Quote(prompt)+"\n")
			f.byHand(f.repo, "source "+f.Path("say"))
			f.equal("arguments", f.WaitForLaunches("claude", 1)[0].Args, []string{"--", prompt})

			row := f.reaches(f.rows()[0].Pane, "done")
			f.Pane(row.Pane).Enter("/exit")
			testenv.Eventually(t, "the pane to drop to "+name, func() bool { return f.Format(row.Pane, "#{pane_current_command}") == name })
			f.Pane(row.Pane).Enter("claude -- again")
			again := f.until(row.Pane, "prompted by hand", func(r fleetRow) bool { return r.Prompt == "again" })
			f.equal("directory", again.Cwd, row.Cwd)
		})
	}
}

func TestT6F36TheAgentHasTheCallersEnvironmentWithoutItsIdentity(t *testing.T) {
	f := scriptedFleet(t)
	inherited := []string{"CLAUDECODE=1", "CLAUDE_CODE_CHILD_SESSION=1", "GIT_INDEX_FILE=/nowhere", "TMUX_PANE=" + f.shell}
	for _, variable := range append(inherited, "LATE=two\nlines") {
		name, value, _ := strings.Cut(variable, "=")
		f.Setenv(name, value)
	}
	started := f.spawn("--worktree", "--", "--model", "opus")
	launch := f.launchOf(started.Pane)
	f.equal("arguments", launch.Args, []string{"--model", "opus"})
	for _, variable := range []string{"LATE=two\nlines", "TMUX_PANE=" + started.Pane, "PWD=" + started.Cwd} {
		f.equal("has "+variable, slices.Contains(launch.Env, variable), true)
	}
	for _, variable := range inherited {
		f.equal("has "+variable, slices.Contains(launch.Env, variable), false)
	}
}

func TestF31SpawnPlacesAPaneAndMovesFocusUnlessDetached(t *testing.T) {
	f := scriptedFleet(t)
	f.Tmux("set-option", "-g", "base-index", "1", ";", "set-option", "-g", "pane-base-index", "1")
	other := f.Session("other", f.Home)
	terminal := f.Attach("work", 120, 40)
	f.Setenv("TMUX_PANE", f.shell)
	const place = "#{session_name} #{window_panes} top=#{pane_at_top} left=#{pane_at_left}"
	f.equal("window", f.Format(f.spawn().Pane, place), "work 1 top=1 left=1")
	f.equal("--split", f.Format(f.spawn("--split").Pane, place), "work 2 top=1 left=0")
	f.equal("--split v", f.Format(f.spawn("--split", "v", "claude", "--target", other).Pane, place), "other 2 top=0 left=1")
	f.comesTo(terminal, f.shell)

	var followed fleetStart
	f.decode(&followed, "spawn", "--json")
	f.comesTo(terminal, followed.Pane)
}

func TestT1T2T9NamesStayTextInTmux(t *testing.T) {
	f := scriptedFleet(t)
	f.KillServer()
	f.repo = f.Repo("my.repo: C#Sharp #[x];")
	const name = "a#(touch${IFS}ran)#{pane_id};"
	started := f.spawn("--worktree", name)
	f.equal("directory", f.launchOf(started.Pane).Dir, filepath.Join(f.repo, ".claude/worktrees", name))
	f.Has(strings.ReplaceAll(f.Format(started.Pane, "#{session_name} #{window_name}"), `\`, ""), "my_repo__C_Sharp___x__ "+name)
	f.equal("branch", f.rows()[0].Branch, name)
}

func TestT3SpawnRefusesBeforeItMakesAnything(t *testing.T) {
	f := scriptedFleet(t)
	f.Configure("[agents.absent]\nbin = 'absent'")
	f.Write(f.Path("blank"), "\n")
	for saying, args := range map[string][]string{
		"not a program on PATH":   {"absent", "--worktree", "x"},
		"no agent is called":      {"clod", "--worktree", "x"},
		"a..b":                    {"--worktree", "a..b"},
		"../up":                   {"--worktree", "../up"},
		"not a branch, tag":       {"--worktree", "x", "--base", "nowhere"},
		"no tmux pane":            {"--worktree", "x", "--target", "%999"},
		"does not exist":          {"--cwd", "nowhere"},
		"not in a git repository": {"--worktree", "x", "--cwd", f.Home},
		"holds no prompt":         {"--worktree", "x", "--prompt-file", f.Path("blank")},
		"no conversation":         {"--worktree", "x", "--resume", "11111111-1111-1111-1111-111111111111"},
		"no session matches":      {"--worktree", "x", "--fork", "nobody"},
	} {
		f.refuses(1, saying, append([]string{"spawn"}, args...)...)
	}
	f.refuses(2, "add --worktree", "spawn", "--base", "main")
	f.refuses(2, "--target is empty", "spawn", "--target", "")
	f.refuses(2, "--prompt", "spawn", "claude", "fix it")
	f.refuses(2, "h or v", "spawn", "--split=x")
	f.equal("branches", f.Git(f.repo, "branch"), "* main")
	f.equal("panes", f.Tmux("list-panes", "-a", "-F", "#{pane_id}"), f.shell)
}

func TestAWorktreeIsTakenBackWhenItsPaneCannotOpen(t *testing.T) {
	f := scriptedFleet(t)
	f.Tmux("resize-window", "-t", f.shell, "-x", "2", "-y", "2")
	f.refuses(1, "space", "spawn", "--worktree", "x", "--split")
	f.equal("branches", f.Git(f.repo, "branch"), "* main")
	f.equal("a folder is left", testenv.Exists(filepath.Join(f.repo, ".claude")), false)
}

func TestCtrlCLeavesNoWorktreeThatWasNeverSetUp(t *testing.T) {
	f := scriptedFleet(t)
	// git can only be let go once the signal is there, which the terminal's echo shows.
	f.WriteScript(filepath.Join(f.repo, ".git/hooks/post-checkout"), fmt.Sprintf("touch %s; until [ -e %s ]; do sleep 0.05; done", f.Path("held"), f.Path("go")))
	t.Cleanup(func() { f.Write(f.Path("go"), "") })
	pane := f.Pane(f.byHand(f.repo, "ccmux spawn --worktree slow"))
	testenv.Eventually(t, "the checkout", func() bool { return testenv.Exists(f.Path("held")) })
	pane.Press("C-c")
	pane.WaitFor("^C")
	f.Write(f.Path("go"), "")
	pane.WaitFor("no agent was started")
	f.equal("branches", f.Git(f.repo, "branch"), "* main")
	f.equal("a folder is left", testenv.Exists(filepath.Join(f.repo, ".claude")), false)
}

func TestF58AnAgentThatDiesLeavesItsWordsAndAShell(t *testing.T) {
	f := scriptedFleet(t)
	f.Script("claude", "echo bad licence; exit 3")
	pane := f.spawn().Pane
	f.Pane(pane).WaitFor("bad licence", "exit status 3")
	f.Pane(pane).Enter("echo shell$((1+1))")
	f.Pane(pane).WaitFor("shell2")
	f.refuses(1, "no session matches", "wait", pane)
}

func TestF21F59EightSpawnsAtOnce(t *testing.T) {
	f := scriptedFleet(t)
	f.KillServer()
	together := func(args ...string) {
		var spawns sync.WaitGroup
		for range 8 {
			spawns.Go(func() { f.refuses(0, "", append([]string{"spawn", "--detach"}, args...)...) })
		}
		spawns.Wait()
	}
	together("--worktree", "--prompt", "fix login")
	together("--worktree", "typed")
	want := []string{"fix-login"}
	for n := 2; n <= 8; n++ {
		want = append(want, fmt.Sprint("fix-login-", n))
	}
	var got []string
	for _, launch := range f.WaitForLaunches("claude", 9) {
		got = append(got, filepath.Base(launch.Dir))
	}
	slices.Sort(got)
	f.equal("worktrees", got, append(want, "typed"))
	f.equal("panes", len(strings.Fields(f.Tmux("list-panes", "-a", "-F", "#{pane_id}"))), 9)
	f.equal("git status", f.Git(f.repo, "status", "--porcelain"), "")
	f.refuses(1, "already at work there", "spawn", "--worktree", "typed", "--prompt", "more")
}

func TestF20SpawnInBareAndSymlinkedRepositories(t *testing.T) {
	f := scriptedFleet(t)
	project, link := filepath.Join(f.Home, "project"), filepath.Join(f.Home, "link")
	f.Git(f.Home, "clone", "-q", "--bare", f.repo, "project/.bare")
	f.Write(filepath.Join(project, ".git"), "gitdir: ./.bare\n")
	f.Git(f.Home, "clone", "-q", "--bare", f.repo, "plain.git")
	f.Must(os.Symlink(f.repo, link))
	for from, want := range map[string]string{
		project:       "project/.claude/worktrees/",
		"~/plain.git": "plain-worktrees/",
		link:          "shop/.claude/worktrees/",
	} {
		first := f.start("idle", "--cwd", from, "--worktree", "one")
		f.equal("path", first.Cwd, filepath.Join(f.Home, want, "one"))
		f.equal("path from a worktree", f.spawn("--cwd", first.Cwd, "--worktree", "two").Cwd, filepath.Join(f.Home, want, "two"))
		again := f.spawn("--repo", from, "--worktree", "one")
		f.equal("a second spawn finds the first", again.Running && again.Pane == first.Pane, true)
	}
}

func TestF27SetupRunsInThePaneOnceTrusted(t *testing.T) {
	f := scriptedFleet(t)
	f.Commit(f.repo, ".gitignore", ".env\nnode_modules/\nmarker\n")
	f.Commit(f.repo, ".worktreeinclude", ".env\n")
	f.Commit(f.repo, ".ccmux.toml", "[worktree]\nsymlinkDirectories = ['node_modules']\nsetup = ['cat .env node_modules/x >marker']\n")
	f.Write(filepath.Join(f.repo, ".env"), "copied ")
	f.Write(filepath.Join(f.repo, "node_modules/x"), "linked")
	marker := func() string {
		started := f.spawn("--worktree")
		f.launchOf(started.Pane)
		f.equal("git status", f.Git(started.Cwd, "status", "--porcelain"), "")
		return f.Read(filepath.Join(started.Cwd, "marker")) + strings.Join(started.Notes, "")
	}
	f.Has(marker(), "ccmux trust")
	f.Has(f.ccmux("trust"), "cat .env")
	f.equal("marker", marker(), "copied linked")
	f.ccmux("trust", "--revoke")
	f.Has(marker(), "ccmux trust")

	f.ccmux("trust")
	f.Write(filepath.Join(f.repo, ".ccmux.toml"), "[worktree]\nsetup = ['echo no$((1+1)); exit 7']\n")
	f.Has(marker(), "ccmux trust")
	f.ccmux("trust")
	anyway, given := f.spawn("--worktree").Pane, f.spawn("--worktree", "--prompt", "precious").Pane
	for pane, key := range map[string]string{anyway: "Enter", given: "C-c"} {
		f.Pane(pane).WaitFor("no2", "exit status 7", "Press Enter")
		f.Pane(pane).Press(key)
	}
	f.reaches(anyway, "idle")
	f.Pane(given).WaitFor("your prompt is kept")
	kept, _ := filepath.Glob(filepath.Join(f.Home, ".local/state/ccmux/prompts/*"))
	f.equal("the kept prompt", f.Read(strings.Join(kept, " ")), "precious")
}

func TestForkNamesAndCutsItsWorktreeAfterItsSource(t *testing.T) {
	f := scriptedFleet(t)
	source := f.start("done", "--worktree", "search", "--prompt", "hello", "--", "--permission-mode", "plan")
	tip := f.Commit(source.Cwd, "work", "1")
	plain := f.launchOf(f.spawn("--fork", source.ID).Pane)
	f.equal("directory", plain.Dir, source.Cwd)
	f.equal("arguments", plain.Args, []string{"--resume", source.Transcript, "--fork-session", "--permission-mode", "plan"})
	f.equal("--cwd", f.spawn("--fork", source.ID, "--cwd", f.Home).Cwd, f.Home)
	for _, branch := range []string{"search-fork", "search-fork-2"} {
		fork := f.spawn("--fork", source.ID, "--worktree")
		f.equal("fork", []string{fork.Branch, f.Git(fork.Cwd, "rev-parse", "HEAD")}, []string{branch, tip})
	}
	based := f.spawn("--fork", source.ID, "--worktree", "own", "--base", "main")
	f.equal("--base", f.Git(based.Cwd, "rev-parse", "HEAD"), f.Git(f.repo, "rev-parse", "HEAD"))
	f.refuses(1, "nothing to fork yet", "spawn", "--fork", f.start("idle").ID)

	f.equal("resuming a running conversation", f.spawn("--resume", source.Conversation).Pane, source.Pane)
	f.ccmux("kill", source.ID)
	f.equal("a fork of an ended conversation", f.spawn("--fork", source.Conversation).Cwd, source.Cwd)
	resumed := f.launchOf(f.spawn("--resume", source.Conversation).Pane)
	f.equal("resumed", []any{resumed.Dir, resumed.Args}, []any{source.Cwd, []string{"--resume", source.Conversation}})
}

func TestF50RealClientForksItselfIntoAWorktree(t *testing.T) {
	f := realFleet(t)
	source := f.start("done", "--prompt", "the password is plum", "--", "--permission-mode", "manual", "--allowedTools", "Bash(ccmux *)")
	f.ccmux("send", source.ID, "@bash ccmux spawn --fork self --worktree --detach --prompt carry-on")
	var request testenv.Request
	testenv.Eventually(t, "the fork's first request", func() bool {
		return slices.ContainsFunc(f.model.Requests(), func(r testenv.Request) bool {
			request = r
			return len(r.Tools) > 0 && r.Conversation != source.Conversation
		})
	})
	f.Has(request.Messages, "the password is plum", "carry-on")
	f.ccmux("wait", "main-fork", source.ID)
	f.Has(f.ccmux("last", "main-fork"), "carry-on")
	f.equal("the source's last reply", f.ccmux("last", source.ID), "DONE")
}
