package focus

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"ccmux/agent/job"
	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/worktree"
)

// VerifyTimeout is how long one Verify command may take, unless the caller says otherwise.
const VerifyTimeout = 10 * time.Minute

// Run is how one Verify command ended.
type Run struct {
	Task    Task
	Command string
	// Failure is empty for a command that succeeded.
	Failure string
	// Output is the end of what it printed.
	Output string
}

func (r Run) String() string {
	command := oneLine(strings.ReplaceAll(r.Command, "\n", " ↵ "), 200)
	if r.Failure == "" {
		return fmt.Sprintf("ok    %s: %s", r.Task.ID(), command)
	}
	line := fmt.Sprintf("FAIL  %s: %s (%s)", r.Task.ID(), command, r.Failure)
	return strings.ReplaceAll(strings.TrimSpace(line+"\n"+r.Output), "\n", "\n      ")
}

// Verify runs the tasks' commands in turn at the top of the checkout, and tells ran of each.
// A command that several tasks share runs once. One that fails is no error.
func Verify(ctx context.Context, c git.Checkout, tasks []Task, timeout time.Duration, ran func(Run)) ([]Run, error) {
	if err := refuseForksPlan(c); err != nil {
		return nil, err
	}
	var runs []Run
	known := map[string]Run{}
	for _, t := range tasks {
		for _, command := range t.Verify {
			run, again := known[command]
			if !again {
				run = runCommand(ctx, c.Path, command, timeout)
				known[command] = Run{Command: command, Failure: run.Failure}
			}
			if ctx.Err() != nil {
				return nil, errors.New("interrupted before the Verify commands had finished")
			}
			run.Task = t
			runs = append(runs, run)
			ran(run)
		}
	}
	return runs, nil
}

// refuseForksPlan keeps a stranger from choosing the commands.
func refuseForksPlan(c git.Checkout) error {
	if c.GitDir == "" || !committed(c, PlanFile) {
		return nil
	}
	fork, err := worktree.BuiltOnFork(c.Repo, c, "HEAD")
	if fork {
		return fmt.Errorf("%s is committed in a fork's pull request, so its commands were not run; read it, and make it your own with `git rm -r --cached %s`", PlanFile, folder)
	}
	return err
}

// Failed names the tasks that have a failed command.
func Failed(runs []Run) []string {
	var tasks []string
	for _, run := range runs {
		if run.Failure != "" && (len(tasks) == 0 || tasks[len(tasks)-1] != run.Task.ID()) {
			tasks = append(tasks, run.Task.ID())
		}
	}
	return tasks
}

func runCommand(ctx context.Context, dir, command string, timeout time.Duration) Run {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	shell := "sh"
	if _, err := exec.LookPath("bash"); err == nil {
		shell = "bash" // what agents write for
	}
	var output tail
	cmd := job.Command(ctx, dir, shell, "-c", "--", failingEarly(ctx, shell, command))
	cmd.Stdout, cmd.Stderr = &output, &output
	run := Run{Command: command}
	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		run.Failure = "stopped after " + timeout.String()
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		run.Failure = err.Error()
	}
	run.Output = output.String()
	return run
}

// failingEarly makes a script fail with any of its lines. A single line keeps the shell's usual meaning.
func failingEarly(ctx context.Context, shell, command string) string {
	if !strings.Contains(command, "\n") {
		return command
	}
	script, pending := "set -e\n", ""
	for line := range strings.Lines(command + "\n") {
		// set -e overlooks `a && b` and `! a`. Only the shell can tell where such a statement ends.
		if pending += line; (strings.Contains(pending, "&&") || strings.Contains(pending, "! ")) &&
			exec.CommandContext(ctx, shell, "-n", "-c", "{ "+pending+"}").Run() == nil {
			script, pending = script+pending+"(exit $?)\n", ""
		}
	}
	return script + pending
}

// tail keeps the end of an output of any length.
type tail struct {
	kept []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	const room = 3 << 10
	if t.kept = append(t.kept, p...); len(t.kept) > room {
		t.kept, t.cut = append(t.kept[:0], t.kept[len(t.kept)-room:]...), true
	}
	return len(p), nil
}

func (t *tail) String() string {
	output := strings.TrimSpace(text.Plain(strings.ToValidUTF8(string(t.kept), "")))
	if t.cut {
		return "…" + output
	}
	return output
}
