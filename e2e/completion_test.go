package e2e

import (
	"testing"

	"ccmux/internal/testenv"
)

func TestCompletionInEachShell(t *testing.T) {
	t.Parallel()
	for shell, start := range map[string]struct {
		argv []string
		load string
	}{
		"bash": {[]string{"bash", "--norc"}, ". /usr/share/bash-completion/bash_completion; . <(ccmux completion bash)"},
		"zsh":  {[]string{"zsh", "-f"}, "autoload -U compinit; compinit -u; . <(ccmux completion zsh)"},
		"fish": {[]string{"fish", "--no-config"}, "ccmux completion fish | source"},
	} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			testenv.Need(t, shell)
			if shell == "bash" && !testenv.Exists("/usr/share/bash-completion") {
				t.Skip("needs bash-completion")
			}
			w := testenv.New(t)
			w.ScriptedAgent("claude")
			repo := w.Repo("shop")
			w.Git(repo, "branch", "develop")
			w.Worktree(repo, "search-api")
			startTask(w, repo, "rate-limit")
			s := w.Terminal(200, 50, repo, start.argv...)
			s.Enter(start.load + "; echo load''ed")
			s.WaitFor("loaded\n")
			for _, step := range [][2]string{
				{"task resume ra", "te-limit"},
				{"spawn --base de", "velop"},
				{"spawn --worktree se", "arch-api"},
				{"spawn cla", "ude"},
				{"switch ra", "te-limit"},
			} {
				s.Type("ccmux " + step[0] + "\t")
				s.WaitFor("ccmux " + step[0] + step[1])
				s.Press("C-u")
			}
		})
	}
}
