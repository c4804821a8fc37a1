// Package git is the only code that runs git. Every call is shielded from the
// caller's GIT_DIR, takes no optional lock, and cannot stop to ask for a password.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"ccmux/internal/proc"
)

// Runner runs git in one directory. Its methods return changed copies.
type Runner struct {
	dir      string
	env      []string
	stdin    string
	stdout   io.Writer
	deadline time.Duration
	hookless bool
	ctx      context.Context
}

// In returns a Runner for dir.
func In(dir string) Runner { return Runner{dir: dir} }

// Env adds NAME=value variables.
func (r Runner) Env(variables ...string) Runner {
	r.env = slices.Concat(r.env, variables)
	return r
}

// Input is given to git on its standard input.
func (r Runner) Input(stdin string) Runner {
	r.stdin = stdin
	return r
}

// InputLines gives git one item to a line, as --stdin takes them.
func (r Runner) InputLines(lines []string) Runner { return r.Input(terminated(lines, "\n")) }

// InputFields ends each item with a NUL, as -z --stdin takes them.
func (r Runner) InputFields(fields []string) Runner { return r.Input(terminated(fields, "\x00")) }

func terminated(items []string, terminator string) string {
	if len(items) == 0 {
		return ""
	}
	return strings.Join(items, terminator) + terminator
}

// Into streams git's output to w, for output too large to hold.
func (r Runner) Into(w io.Writer) Runner {
	r.stdout = w
	return r
}

// Deadline bounds a call that may use the network.
func (r Runner) Deadline(d time.Duration) Runner {
	r.deadline = d
	return r
}

// Until stops a call, with the hooks that it runs, when ctx ends. ctx may be nil.
func (r Runner) Until(ctx context.Context) Runner {
	r.ctx = ctx
	return r
}

// WithoutHooks is for a stranger's files, among which a relative core.hooksPath
// or core.fsmonitor would find the program to run.
func (r Runner) WithoutHooks() Runner {
	r.hookless = true
	return r
}

// Error is a git call that failed. Exit codes and wording differ between
// versions of git, so decide by the repository's state, not by these.
type Error struct {
	Verb     string
	Stderr   string
	ExitCode int
}

func (e *Error) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("git %s: exit status %d", e.Verb, e.ExitCode)
	}
	return fmt.Sprintf("git %s: %s", e.Verb, strings.TrimPrefix(e.Stderr, "fatal: "))
}

// SaidNo reports whether git exited with 1, which its yes-or-no commands use for "no".
func SaidNo(err error) bool {
	var failed *Error
	return errors.As(err, &failed) && failed.ExitCode == 1
}

// Raw returns git's output byte for byte, even when the call fails.
func (r Runner) Raw(args ...string) (string, error) {
	ctx := cmp.Or(r.ctx, context.Background())
	if r.deadline > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.deadline)
		defer cancel()
	}
	cmd := r.command(ctx, args)
	cmd.Env = append(cmd.Env, "GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never")
	// With no terminal ssh cannot prompt, and closing a popup cannot cut git short.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// SIGKILL would leave git's lock files behind.
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.WaitDelay = time.Second // a hook's background child may keep stderr open
	var stdout, stderr bytes.Buffer
	cmd.Stderr = &stderr
	if r.stdin != "" {
		cmd.Stdin = strings.NewReader(r.stdin)
	}
	err := proc.RunInto(cmp.Or[io.Writer](r.stdout, &stdout), cmd)
	var exit *exec.ExitError
	switch {
	case err == nil:
		return stdout.String(), nil
	case r.ctx != nil && r.ctx.Err() != nil:
		return "", fmt.Errorf("git %s was stopped", Verb(args))
	case ctx.Err() != nil:
		return "", fmt.Errorf("git %s: no answer within %s", Verb(args), r.deadline)
	case errors.As(err, &exit):
		return stdout.String(), &Error{Verb: Verb(args), Stderr: strings.TrimSpace(stderr.String()), ExitCode: exit.ExitCode()}
	default:
		return "", fmt.Errorf("run git: %w", err)
	}
}

// Run is for a call whose output does not matter.
func (r Runner) Run(args ...string) error {
	_, err := r.Raw(args...)
	return err
}

// Output returns git's output without its final newline.
func (r Runner) Output(args ...string) (string, error) {
	out, err := r.Raw(args...)
	return strings.TrimSuffix(out, "\n"), err
}

// Lines splits git's output at newlines.
func (r Runner) Lines(args ...string) ([]string, error) { return r.split("\n", args) }

// Fields splits the output of a -z call at NULs.
func (r Runner) Fields(args ...string) ([]string, error) { return r.split("\x00", args) }

func (r Runner) split(terminator string, args []string) ([]string, error) {
	out, err := r.Raw(args...)
	if out == "" {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(out, terminator), terminator), err
}

// Ask runs a yes-or-no command, such as merge-base --is-ancestor. An error means "unknown".
func (r Runner) Ask(args ...string) (bool, error) {
	err := r.Run(args...)
	if SaidNo(err) {
		return false, nil
	}
	return err == nil, err
}

// Attached runs git on the user's terminal, for a pager or a signing prompt.
func (r Runner) Attached(args ...string) error {
	cmd := r.command(context.Background(), args)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("git %s: %w", Verb(args), err)
	}
	return nil
}

func (r Runner) command(ctx context.Context, args []string) *exec.Cmd {
	shared := []string{"-C", r.dir, "-c", "submodule.recurse=false", "-c", "diff.autoRefreshIndex=false"}
	if r.hookless {
		shared = append(shared, "-c", "core.hooksPath="+os.DevNull, "-c", "core.fsmonitor=false")
	}
	cmd := exec.CommandContext(ctx, "git", append(shared, args...)...)
	cmd.Env = slices.Concat(WithoutRepoVariables(os.Environ()), []string{"GIT_OPTIONAL_LOCKS=0"}, r.env)
	return cmd
}

// WithoutRepoVariables drops the variables that tie git to one repository
// wherever it runs. Git sets them for its hooks and aliases.
func WithoutRepoVariables(environ []string) []string {
	return slices.DeleteFunc(slices.Clone(environ), func(variable string) bool {
		switch name, _, _ := strings.Cut(variable, "="); name {
		case "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_NAMESPACE",
			"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_IMPLICIT_WORK_TREE":
			return true
		}
		return false
	})
}

// Verb finds the subcommand behind any leading options. With none, it gives the options.
func Verb(args []string) string {
	for i := 0; i < len(args); i++ {
		if args[i] == "-c" || args[i] == "-C" {
			i++
		} else if !strings.HasPrefix(args[i], "-") {
			return args[i]
		}
	}
	return strings.Join(args, " ")
}

// Quote spells a path for the commands that take one to a line.
func Quote(path string) string {
	quoted := []byte{'"'}
	for _, b := range []byte(path) {
		if b < ' ' || b == '"' || b == '\\' {
			quoted = fmt.Appendf(quoted, `\%03o`, b)
		} else {
			quoted = append(quoted, b)
		}
	}
	return string(append(quoted, '"'))
}

// Version is the installed git's version, such as "2.39.5".
func Version() (string, error) {
	out, err := In("/").Output("version")
	return strings.TrimPrefix(out, "git version "), err
}
