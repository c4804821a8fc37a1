// Package spawn turns one request into a worktree, a pane and a running agent.
// Starting, forking, restarting and resurrecting all end here.
package spawn

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"golang.org/x/sync/errgroup"

	"ccmux/agent/session"
	"ccmux/internal/config"
	"ccmux/internal/store"
	"ccmux/internal/text"
	"ccmux/tmuxctl"
	"ccmux/worktree"
)

// Request asks for an agent. The zero Request is the default agent, in this directory, in a new window.
type Request struct {
	Agent  string
	Prompt string
	// Args are the user's own arguments for the agent.
	Args []string
	// Dir is where the agent runs or, with a Worktree, any folder of the repository. A fork's is its source's,
	// and a resumed conversation's is where it was.
	Dir      string
	Worktree *Worktree
	// Topic implies a Worktree, whose Name and Branch, if given, are used for a new one.
	Topic *Topic

	// Of these three, set at most one. Conversation is a fixed id: it is
	// resumed if it has a transcript, and begun if not. With Fork it is the fork's.
	Fork         *session.Session
	Resume       string
	Conversation string

	Place tmuxctl.Place
	// Env holds NAME=value variables to add to the caller's.
	Env []string
	// ClaudeDir, if given, is Claude Code's folder, whichever one the caller's environment names.
	ClaudeDir string

	// Config, if given, takes the place of the repository's settings.
	Config *config.Config
	// SetUp runs worktree.setup first, for a worktree that the caller made.
	SetUp bool
}

// Result is what was started.
type Result struct {
	Agent  string `json:"agent"`
	Pane   string `json:"pane"`
	Cwd    string `json:"cwd"`
	Branch string `json:"branch"`
	// Running means that nothing was started, since Pane already holds an agent in that worktree or conversation.
	Running bool `json:"running"`
	// Resumed means that a conversation with a history goes on.
	Resumed bool `json:"resumed"`
	// Worktree is the one that was asked for, new or not.
	Worktree worktree.Created `json:"-"`
	// Moved says what changes were moved into it, if any.
	Moved string `json:"moved,omitempty"`
	// Notes need the user's eye, such as set-up that was not done.
	Notes []string `json:"notes,omitempty"`

	// pullRequest is what a new worktree was made from, if it was.
	pullRequest string
}

// String says what happened, in one line.
func (r Result) String() string {
	where := text.Tilde(r.Cwd)
	switch choice := r.Worktree.Choice; {
	case r.Running:
		return fmt.Sprintf("%s is already running in %s (pane %s)", r.Agent, where, r.Pane)
	case r.pullRequest != "":
		where += ", a new worktree for " + r.pullRequest
	case r.Worktree.New() && choice.NewBranch:
		where += ", a new worktree from " + worktree.ShortRef(choice.Base)
	case r.Worktree.New():
		where += ", a new worktree for the branch " + choice.Branch
	}
	if r.Resumed {
		return fmt.Sprintf("Resumed %s in %s (pane %s)", r.Agent, where, r.Pane)
	}
	return fmt.Sprintf("Started %s in %s (pane %s)", r.Agent, where, r.Pane)
}

// Start opens a pane that runs the agent, and leaves everyone's focus where it
// is. What it can refuse, it refuses before anything is made. It takes the
// repository's lock when it is asked for a worktree. In a fork's tree its error
// may be a *worktree.UntrustedError, which the user can overrule.
func Start(request Request) (Result, error) {
	defer store.RideOut()()
	var site tmuxctl.Site
	var finding errgroup.Group
	finding.Go(func() (err error) { site, err = request.Place.Find(); return err })
	p, err := prepare(request)
	if err = cmp.Or(err, finding.Wait()); err != nil {
		return Result{}, err
	}
	return p.start(at(site))
}

// RunHere is Start on the caller's own terminal, and returns when the agent has
// ended. If the Result is Running, the agent is in that pane instead.
func RunHere(request Request) (Result, error) {
	p, err := prepare(request)
	if err != nil {
		return Result{}, err
	}
	p.launch.Here = true
	// The terminal sends these to the caller as well as to the agent.
	keys := make(chan os.Signal, 1)
	signal.Notify(keys, syscall.SIGINT, syscall.SIGQUIT)
	defer signal.Stop(keys)
	var cmd *exec.Cmd
	result, err := p.start(func(program tmuxctl.Program) (string, error) {
		cmd = exec.Command(program.Argv[0], program.Argv[1:]...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
		return os.Getenv("TMUX_PANE"), cmd.Start()
	})
	if err != nil || result.Running {
		return result, err
	}
	if err := cmd.Wait(); err != nil {
		return result, fmt.Errorf("%s ended with %w", result.Agent, err)
	}
	return result, nil
}

// opener runs the launcher somewhere, and gives its pane.
type opener func(tmuxctl.Program) (pane string, err error)

func at(site tmuxctl.Site) opener {
	return func(program tmuxctl.Program) (string, error) {
		pane, err := site.Open(program)
		return pane.ID, err
	}
}

func (p *plan) start(open opener) (Result, error) {
	if p.Worktree != nil {
		// Held until the pane is open, so that the next to ask for this name finds it occupied.
		unlock, err := p.checkout.Repo.Lock()
		if err != nil {
			return Result{}, err
		}
		defer unlock()
	}
	if occupied, err := p.findConversation(); err != nil || occupied {
		return p.result, err
	}
	if occupied, err := p.enterWorktree(); err != nil || occupied {
		return p.result, err
	}
	if !p.result.Worktree.New() { // a new one was vetted as it was made
		if err := worktree.Vet(p.checkout); err != nil {
			return Result{}, err
		}
	}
	err := p.open(open)
	switch made := p.result.Worktree; {
	case err == nil, !made.New():
		return p.result, err
	case p.Worktree.WithChanges:
		return p.result, p.errAfterMove(err)
	case p.Worktree.Make != nil && len(p.launch.Setup) == 0: // a retry would skip the set-up
		return p.result, fmt.Errorf("%w; the worktree is ready all the same, in %s", err, text.Tilde(made.Path))
	default:
		return Result{}, errors.Join(err, made.Rollback())
	}
}

func (p *plan) open(open opener) error {
	if err := p.seed(); err != nil {
		return err
	}
	p.result.Cwd, p.result.Branch = p.launch.Dir, p.checkout.Branch()
	argv, discard, err := p.launch.hand()
	if err != nil {
		return err
	}
	p.result.Pane, err = open(tmuxctl.Program{
		Argv: argv, Dir: p.launch.Dir, ServerEnv: p.callerEnv,
		Window:  cmp.Or(p.result.Worktree.Name, session.Session{Checkout: p.checkout, Branch: p.result.Branch}.Worktree()),
		Session: cmp.Or(p.checkout.Repo.Name(), filepath.Base(p.launch.Dir)),
	})
	if err != nil {
		discard()
	}
	return err
}
