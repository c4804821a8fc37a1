// Package job runs an agent headless: in one directory, with only the tools it
// is given, a deadline and a log.
package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"ccmux/agent"
	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/proc"
)

// ErrDisabled is Run's answer when the settings forbid jobs.
var ErrDisabled = errors.New("jobs are disabled")

// Job is one headless run.
type Job struct {
	Dir string
	// Main is the main checkout, whose local Claude Code settings hold for Dir too.
	Main   string
	Prompt string
	// Tools are all that the agent is offered. A bare name, such as Read or Bash, may do only what Claude Code
	// does unasked: read inside Dir. A permission rule, such as Bash(git add *), allows that too.
	Tools []string
	// Impartial keeps from the agent the orders that the work in Dir could give it: CLAUDE.md files and auto memory.
	Impartial bool
	// Model replaces the agent's model setting.
	Model string
	// Deadline replaces jobs.timeoutSeconds.
	Deadline time.Duration
	// Log is told what the agent says and does, as it happens.
	Log io.Writer
	// Started is given the agent's process, for a caller that may be killed and must find it again.
	Started func(proc.Process)
}

// Result is the agent's own account. It proves nothing: a run whose every tool was denied still ends well.
type Result struct {
	Text string
	// Denied lists the tool calls that were refused.
	Denied []string
}

// Looking are the tools that read a checkout and its history, and change neither.
func Looking() []string { return []string{"Read", "Grep", "Glob", "Bash"} }

// Agent is the one that runs jobs: the default agent if it is a Claude Code client, else claude.
func Agent(cfg config.Config) (agent.Agent, error) {
	if a, err := agent.Lookup(cfg, ""); err == nil && a.KeepsClaudeFiles() {
		return a, nil
	}
	return agent.Lookup(cfg, "claude")
}

// Check says why no job can run, or nothing if one can.
func Check(cfg config.Config) error {
	_, _, err := program(cfg)
	return err
}

func program(cfg config.Config) (a agent.Agent, path string, err error) {
	if a, err = Agent(cfg); err != nil {
		return a, "", err
	}
	if a.DisableJobs {
		return a, "", fmt.Errorf("%w by agents.%s.disableJobs", ErrDisabled, a.Name)
	}
	path, err = a.Path()
	return a, path, err
}

// Deadline is how long a job may take, unless it has its own.
func Deadline(cfg config.Config) time.Duration {
	return time.Duration(max(cfg.Jobs.TimeoutSeconds, 1)) * time.Second
}

// Run waits for the job. When ctx ends or the deadline passes, it stops the agent and all that it started.
func Run(ctx context.Context, cfg config.Config, job Job) (Result, error) {
	a, path, err := program(cfg)
	if err != nil {
		return Result{}, err
	}
	deadline := cmp.Or(job.Deadline, Deadline(cfg))
	ctx, cancel := context.WithTimeoutCause(ctx, deadline, fmt.Errorf("%s did not finish within %s", a.Name, deadline))
	defer cancel()

	settings, err := job.writeSettings()
	if err != nil {
		return Result{}, err
	}
	defer os.Remove(settings)

	events := &stream{log: cmp.Or(job.Log, io.Discard)}
	cmd := Command(ctx, job.Dir, path, job.args(a, settings)...)
	// Else an @path in a quoted diff would attach that file, which could be ~/.ssh/id_rsa.
	cmd.Env = append(cmd.Env, "CLAUDE_CODE_DISABLE_ATTACHMENTS=1")
	if job.Impartial {
		cmd.Env = append(cmd.Env, "CLAUDE_CODE_DISABLE_CLAUDE_MDS=1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1")
	} else {
		cmd.Env = append(cmd.Env, "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD=1")
	}
	// On standard input a prompt has no length limit, and cannot be read as a flag.
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(job.Prompt), events, events
	if err := cmd.Start(); err != nil {
		return Result{}, fmt.Errorf("start %s: %w", a.Name, err)
	}
	if process, alive := proc.Find(cmd.Process.Pid); alive && job.Started != nil {
		job.Started(process)
	}
	err = cmd.Wait()
	events.flush()
	switch {
	case events.ended && !events.failed:
		return events.result, nil
	case ctx.Err() != nil:
		return Result{}, context.Cause(ctx)
	case events.failed:
		return Result{}, fmt.Errorf("%s failed: %s", a.Name, events.result.Text)
	case err != nil:
		return Result{}, errors.New(strings.TrimSuffix(fmt.Sprintf("%s ended with %v: %s", a.Name, err, events.stray), ": "))
	}
	return Result{}, fmt.Errorf("%s ended without an answer", a.Name)
}

func (j Job) args(a agent.Agent, settings string) []string {
	var offered, allowed []string
	for _, rule := range j.Tools {
		tool, _, isRule := strings.Cut(rule, "(")
		if !slices.Contains(offered, tool) {
			offered = append(offered, tool)
		}
		if isRule {
			allowed = append(allowed, rule)
		}
	}
	args := slices.Concat(a.HeadlessArgs, []string{
		"-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence", "--strict-mcp-config",
		"--setting-sources=", "--settings", settings, "--permission-mode", "dontAsk", "--tools", strings.Join(offered, ","),
	})
	if !j.Impartial { // with no setting sources, the client looks for no CLAUDE.md by itself
		args = append(args, "--add-dir", j.Dir)
		own := filepath.Join(agent.ClaudeDir(), "CLAUDE.md")
		appends := slices.ContainsFunc(a.HeadlessArgs, func(arg string) bool { return strings.HasPrefix(arg, "--append-system-prompt") })
		if _, err := os.Stat(own); err == nil && !appends {
			args = append(args, "--append-system-prompt-file", own)
		}
	}
	if model := cmp.Or(j.Model, a.Model); model != "" {
		args = append(args, "--model="+model)
	}
	if len(allowed) > 0 {
		args = slices.Concat(args, []string{"--allowedTools"}, allowed)
	}
	return args
}

// Command prepares a program that belongs to no pane and no agent. When ctx ends it is stopped with all that it started.
func Command(ctx context.Context, dir, path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir = dir
	cmd.Env = slices.DeleteFunc(agent.WithoutIdentity(git.WithoutRepoVariables(os.Environ())), func(variable string) bool {
		return strings.HasPrefix(variable, "TMUX_PANE=")
	})
	cmd.Env = append(cmd.Env, "PWD="+dir)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error {
		process, _ := proc.Find(cmd.Process.Pid)
		return Stop(process)
	}
	cmd.WaitDelay = 2 * grace
	return cmd
}

const grace = 2 * time.Second

// Stop ends a process and its descendants, which an agent puts in process groups of their own.
func Stop(process proc.Process) error {
	if process.PID == 0 || !process.Alive() {
		return nil
	}
	table, err := proc.List()
	return errors.Join(err, proc.Stop(grace, append(table.Descendants(process.PID), process)...))
}
