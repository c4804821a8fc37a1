package job_test

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"ccmux/agent/job"
	"ccmux/internal/config"
	"ccmux/internal/proc"
	"ccmux/internal/store"
	"ccmux/internal/testenv"
)

func TestRealClientGetsOnlyItsTools(t *testing.T) {
	w := testenv.New(t).Enter()
	repo := w.Repo("shop")
	model := w.RealClaude()
	model.Answer(func(r testenv.Request) (testenv.Reply, bool) {
		if strings.Contains(r.Prompt, "break") {
			return testenv.Reply{Status: 400}, true
		}
		return []testenv.Reply{
			testenv.Bash("git log --format=%s"), testenv.Bash("git show --stat HEAD"), testenv.Bash("git log -p HEAD...main -- README.md"), read(repo + "/README.md"),
			testenv.Bash("touch stray"), testenv.Bash("git log --output=stray"), read(w.Home + "/.gitconfig"), {Text: "All done."},
		}[r.Results], true
	})
	var log strings.Builder
	result, err := job.Run(t.Context(), config.Defaults(), job.Job{Dir: repo, Prompt: "--look around", Tools: job.Looking(), Log: &log})
	w.Must(err)
	if result.Text != "All done." || !slices.Equal(result.Denied, []string{"Bash: touch stray", "Bash: git log --output=stray", "Read: " + w.Home + "/.gitconfig"}) || testenv.Exists(repo+"/stray") {
		t.Errorf("got %+v", result)
	}
	if !strings.Contains(log.String(), "> Bash: git log --format=%s\n    Change README.md\n") {
		t.Errorf("the log is\n%s", &log)
	}
	request := model.WaitFor("--look around")
	if !slices.Contains(request.Tools, "Read") || slices.Contains(request.Tools, "Write") || !strings.Contains(request.Model, "haiku") {
		t.Errorf("%s was offered %v", request.Model, request.Tools)
	}
	if _, err := job.Run(t.Context(), config.Defaults(), job.Job{Dir: repo, Prompt: "break"}); err == nil || !strings.Contains(err.Error(), "made-up failure") {
		t.Errorf("an API error gave %v", err)
	}
}

func TestDeadlineStopsTheAgentAndItsChildren(t *testing.T) {
	w := testenv.New(t).Enter()
	w.Script("claude", "sleep 600 & echo $! >child; wait")
	_, err := job.Run(t.Context(), config.Defaults(), job.Job{Dir: w.Home, Deadline: time.Second, Started: func(proc.Process) {
		testenv.Eventually(t, "the child to start", func() bool { return w.Read(w.Home+"/child") != "" })
	}})
	if err == nil || !strings.Contains(err.Error(), "did not finish within 1s") {
		t.Errorf("got %v", err)
	}
	child, _ := strconv.Atoi(strings.TrimSpace(w.Read(w.Home + "/child")))
	if _, alive := proc.Find(child); alive {
		t.Error("the agent's child outlived the job")
	}
}

func TestRunsThatGiveNoAnswer(t *testing.T) {
	w := testenv.New(t).Enter()
	for script, want := range map[string]string{
		"true":                           "claude ended without an answer",
		"echo Not logged in >&2; exit 1": "claude ended with exit status 1: Not logged in",
	} {
		w.Script("claude", script)
		if _, err := job.Run(t.Context(), config.Defaults(), job.Job{Dir: w.Home}); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", script, err, want)
		}
	}
	cfg := config.Defaults()
	w.Must(cfg.Override("agents.claude.disableJobs", "1", "test"))
	if _, err := job.Run(t.Context(), cfg, job.Job{Dir: w.Home}); !errors.Is(err, job.ErrDisabled) {
		t.Errorf("got %v", err)
	}
}

func TestTheUsersSettingsCanNarrowAJobButNotWidenIt(t *testing.T) {
	w := testenv.New(t).Enter()
	repo := w.Repo("shop")
	cart := w.Worktree(repo, "cart")
	model := w.RealClaude(repo)
	w.Write(w.Home+"/.claude/settings.json", `{"env":{"GREETING":"from-the-settings"},
		"permissions":{"allow":["Bash(touch *)"],"additionalDirectories":["`+w.Home+`"],"defaultMode":"acceptEdits"}}`)
	w.Write(cart+"/.claude/settings.json", `{"permissions":{"allow":["Bash(mkdir *)"],"deny":["Read(/secret.txt)"]}}`)
	w.Write(repo+"/.claude/settings.local.json", `{"permissions":{"allow":["Bash"],"ask":["Read(./local.txt)"]}}`)
	for path, content := range map[string]string{
		cart + "/secret.txt": "hush", cart + "/local.txt": "hush", w.Home + "/diary.txt": "hush",
		cart + "/CLAUDE.md": "the-project-memo", w.Home + "/.claude/CLAUDE.md": "the-user-memo",
	} {
		w.Write(path, content)
	}
	model.Answer(func(r testenv.Request) (testenv.Reply, bool) {
		return []testenv.Reply{
			testenv.Bash("touch stray"), testenv.Bash("mkdir stray"), testenv.Bash("printenv GREETING"),
			read(cart + "/secret.txt"), read(cart + "/local.txt"), read(w.Home + "/diary.txt"), {Text: "All done."},
		}[r.Results], true
	})
	run := job.Job{Dir: cart, Main: repo, Prompt: "look around", Tools: append(job.Looking(), "Bash(printenv GREETING)")}
	_, err := job.Run(t.Context(), config.Defaults(), run)
	w.Must(err)
	requests := model.Requests()
	sent := requests[len(requests)-1].Messages
	if testenv.Exists(cart+"/stray") || strings.Contains(sent, "hush") || !strings.Contains(sent, "from-the-settings") || !strings.Contains(sent, "the-project-memo") {
		t.Errorf("the model was sent\n%s", sent)
	}
	if left, _ := os.ReadDir(store.UserDir() + "/jobs"); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}

	w.Write(cart+"/.claude/settings.json", `{"permissions":`)
	if _, err := job.Run(t.Context(), config.Defaults(), run); err == nil || !strings.Contains(err.Error(), "settings.json may deny") {
		t.Errorf("damaged settings gave %v", err)
	}
}

func read(path string) testenv.Reply {
	return testenv.Reply{Tool: "Read", Input: map[string]string{"file_path": path}}
}
