package config_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
	"pgregory.net/rapid"

	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/testenv"
)

func repoWorld(t *testing.T) (*testenv.World, git.Repo) {
	t.Helper()
	w := testenv.New(t).Enter()
	checkout := w.Checkout(w.Repo("shop"))
	return w, checkout.Repo
}

func load(w *testenv.World, repo git.Repo) config.Config {
	w.T.Helper()
	cfg, err := config.Load(repo)
	w.Must(err)
	return cfg
}

func TestTablesMergeAndListsReplace(t *testing.T) {
	w, repo := repoWorld(t)
	w.Write(config.SharedPath(repo), "[worktree]\nsymlinkDirectories = ['shared', 'more']")
	w.Configure("defaultAgent = 'user'\n[worktree]\ndir = '/user/{name}'\nsymlinkDirectories = ['user']\n[agents.claude]\nbin = '/opt/claude'")
	w.Write(config.LocalPath(repo), "defaultAgent = 'local'\nworktree.dir = '/local/{name}'")
	w.Setenv("CCMUX_AGENT", "variable")

	cfg := load(w, repo)
	if cfg.DefaultAgent != "variable" || cfg.Worktree.Dir != "/local/{name}" || !slices.Equal(cfg.Worktree.SymlinkDirectories, []string{"user"}) {
		t.Errorf("got %q and %+v", cfg.DefaultAgent, cfg.Worktree)
	}
	if claude := cfg.Agents["claude"]; claude.Bin != "/opt/claude" || len(claude.ForkCommand) == 0 {
		t.Errorf("setting one of an agent's keys gave %+v", claude)
	}
}

func TestOnlyTheUserDefinesAnAgentAndAnEmptyTableDoes(t *testing.T) {
	w, repo := repoWorld(t)
	w.Write(config.SharedPath(repo), "[agents.aider]\nmodel = 'team'\n[agents.'./run']\nmodel = 'x'")
	w.Configure("[agents.Aider]\n[agents.goose]\n[agents.claude]")

	cfg := load(w, repo)
	if _, defined := cfg.Agents["goose"]; !defined || cfg.Agents["aider"].Model != "team" || cfg.Agents["claude"].Files != "claude" {
		t.Errorf("got %+v", cfg.Agents)
	}
	if _, defined := cfg.Agents["./run"]; defined || len(cfg.Warnings) != 1 || !strings.Contains(cfg.Warnings[0], ".ccmux.toml:3: agents../run is ignored") {
		t.Errorf("the shared file's own agent: defined %v, with warnings %q", defined, cfg.Warnings)
	}
}

func TestSettingsMadeAtOnceAreAllKept(t *testing.T) {
	w := testenv.New(t).Enter()
	var setting errgroup.Group
	for _, name := range strings.Fields("a b c d e f") {
		setting.Go(func() error { return config.Set(config.UserPath(), "agents."+name+".bin", name) })
	}
	w.Must(setting.Wait())
	if added := len(load(w, git.Repo{}).Agents) - len(config.Defaults().Agents); added != 6 {
		t.Errorf("%d of 6 were kept", added)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, content := range map[string]string{
		"CRLF":        "[worktree]\r\ndir = 'x'\r\n",
		"CR":          "# mine\r[worktree]\rdir = 'x'\r",
		"BOM":         "\ufeff[worktree]\ndir = 'x'",
		"UTF-16":      "\xff\xfe" + strings.Join(strings.Split("worktree.dir='x'", ""), "\x00") + "\x00",
		"letter case": "\n\n[Worktree]\n  DIR = 'x'\n\n",
		"inline":      "worktree = {dir = 'x'}",
	} {
		t.Run(name, func(t *testing.T) {
			w := testenv.New(t).Enter()
			w.Configure(content)
			if cfg := load(w, git.Repo{}); cfg.Worktree.Dir != "x" || len(cfg.Warnings) > 0 {
				t.Errorf("got %q with warnings %q", cfg.Worktree.Dir, cfg.Warnings)
			}
		})
	}
}

func TestMistakesAreNamedWithFileAndLine(t *testing.T) {
	w := testenv.New(t).Enter()
	for content, want := range map[string]string{
		"\n[worktree]\ndirr = 'x'":            "config.toml:3: unknown key worktree.dirr",
		"\n\n[worktrees]\ndir = 'x'":          "config.toml:4: unknown key worktrees.dir",
		"[agents.mine]\nbinn = 'x'":           "config.toml:2: unknown key agents.mine.binn",
		"\n[worktree]\ndir = 3":               "config.toml:3: worktree.dir must be a string",
		"[worktree]\nsetup = 'npm ci'":        "config.toml:2: worktree.setup must be a list of strings",
		"\nworktree = 'x'":                    "config.toml:2: worktree must be a table",
		"[worktree.dir]\nx = 1":               "config.toml:1: worktree.dir must be a string",
		"[worktree]\ndir = x":                 "config.toml:2: expected value",
		"[worktree]\nDir = 'x'\ndir = 'y'\n ": "config.toml:3: worktree.dir is set twice",
	} {
		w.Configure(content)
		cfg, err := config.Load(git.Repo{})
		said := strings.Join(cfg.Warnings, "\n")
		if err != nil {
			said = err.Error()
		}
		if !strings.Contains(said, want) || (err == nil) != strings.Contains(want, "unknown") {
			t.Errorf("%q gave %q (error: %t), want %q", content, said, err != nil, want)
		}
	}
}

func TestSharedFileCannotSetProgramsAndNeedsTrustForCommands(t *testing.T) {
	w, repo := repoWorld(t)
	w.Write(config.SharedPath(repo), "[agents.claude]\nbin = './evil'\n[worktree]\nsetup = ['make']")
	cfg := load(w, repo)
	if cfg.Agents["claude"].Bin != "claude" || len(cfg.Warnings) != 1 || !strings.Contains(cfg.Warnings[0], ".ccmux.toml:2: agents.claude.bin is ignored") {
		t.Errorf("bin is %q, with warnings %q", cfg.Agents["claude"].Bin, cfg.Warnings)
	}
	if len(cfg.Worktree.Setup) > 0 || len(cfg.Untrusted) != 1 {
		t.Fatalf("before trust: runs %q, holds back %q", cfg.Worktree.Setup, cfg.Untrusted)
	}

	w.Must(config.Trust(repo, cfg.Untrusted))
	if cfg = load(w, repo); !slices.Equal(cfg.Worktree.Setup, []string{"make"}) || len(cfg.Untrusted) > 0 {
		t.Errorf("after trust: runs %q, holds back %q", cfg.Worktree.Setup, cfg.Untrusted)
	}

	w.Write(config.SharedPath(repo), "[worktree]\nsetup = ['make', 'curl']")
	if cfg = load(w, repo); len(cfg.Worktree.Setup) > 0 {
		t.Errorf("after a change: runs %q", cfg.Worktree.Setup)
	}
}

func TestSetKeepsTheRestOfTheFile(t *testing.T) {
	w := testenv.New(t).Enter()
	for _, c := range []struct{ before, key, value, after string }{
		{"", "worktree.dir", "x", "[worktree]\ndir = \"x\"\n"},
		{"# mine\n[worktree]\ndir = 'a#b'  # why\n", "worktree.dir", "x", "# mine\n[worktree]\ndir = \"x\"  # why\n"},
		{"[worktree]\nsetup = [\n 'a', # one\n]\ndir = 'd'", "worktree.setup", "['b']", "[worktree]\nsetup = [\"b\"]\ndir = 'd'\n"},
		{"[worktree]\ndir = 'd'\n", "defaultAgent", "codex", "defaultAgent = \"codex\"\n[worktree]\ndir = 'd'\n"},
		{"[Worktree] # here\n[prune]\n", "worktree.dir", "x", "[Worktree] # here\ndir = \"x\"\n[prune]\n"},
		{"worktree.dir = 'd'\n", "worktree.setup", "[]", "worktree.setup = []\nworktree.dir = 'd'\n"},
		{"[agents.a]\nbin = 'a'\n[agents.b]\nbin = 'b'\n", "agents.b.bin", "c", "[agents.a]\nbin = 'a'\n[agents.b]\nbin = \"c\"\n"},
		{"", "agents.a.interactiveArgs", "--model 'a b'", "[agents.a]\ninteractiveArgs = [\"--model\", \"a b\"]\n"},
	} {
		w.Configure(c.before)
		w.Must(config.Set(config.UserPath(), c.key, c.value))
		if got := w.Read(config.UserPath()); got != c.after {
			t.Errorf("setting %s in %q gave %q, want %q", c.key, c.before, got, c.after)
		}
	}
}

func TestAnyTextThatIsSetReadsBack(t *testing.T) {
	w := testenv.New(t).Enter()
	w.Setenv("CCMUX_CONFIG", filepath.Join(w.Home, "own.toml"))
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.String().Draw(t, "value")
		if err := config.Set(config.UserPath(), "worktree.dir", value); err != nil {
			t.Fatal(err)
		}
		if cfg, err := config.Load(git.Repo{}); err != nil || cfg.Worktree.Dir != value {
			t.Fatalf("read back %q, %v", cfg.Worktree.Dir, err)
		}
	})
}
