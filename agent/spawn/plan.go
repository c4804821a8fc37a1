package spawn

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/worktree"
)

// plan is a Request that has been checked, on its way to a Result.
type plan struct {
	Request
	cfg config.Config
	// checkout holds the agent's directory. It is zero outside a repository.
	checkout  git.Checkout
	callerEnv []string
	source    *worktree.Source
	launch    Launch
	result    Result
	// nothingToResume is no refusal yet, since a conversation can be running before it has a history.
	nothingToResume bool
}

func prepare(request Request) (*plan, error) { return prepareIn(os.Environ(), request) }

func prepareIn(environ []string, request Request) (*plan, error) {
	p, err := locate(request)
	if err != nil {
		return nil, err
	}
	a, err := p.agent()
	if err != nil {
		return nil, err
	}
	if p.launch.Program, err = programOn(getenv(environ, "PATH"), a); err != nil {
		return nil, err
	}
	if p.Worktree != nil {
		if err := p.checkWorktree(); err != nil {
			return nil, err
		}
	}
	if err := p.findTopic(); err != nil {
		return nil, err
	}
	p.callerEnv = agent.WithoutIdentity(git.WithoutRepoVariables(environ))
	p.launch.Env = withClaudeDir(withVariables(p.callerEnv, slices.Concat(p.Place.SessionEnv, p.Env)), p.ClaudeDir)
	if p.Fork != nil {
		p.launch.Env = withClaudeDir(p.launch.Env, p.Fork.ClaudeDir)
	}
	p.launch.Agent, p.result.Agent, p.result.Notes = a.Name, a.Name, slices.Clone(p.cfg.Warnings)
	if a.Untried {
		p.result.Notes = append(p.result.Notes, fmt.Sprintf("ccmux is untried with %s; if it misbehaves, adjust [agents.%[1]s] in the settings", a.Name))
	}
	p.launch.Argv, err = p.argv(a)
	p.launch.Marker = a.FirstMarker(p.launch.Argv)
	return p, err
}

// locate finds the request's directory, and the settings that hold there.
func locate(request Request) (*plan, error) {
	p := &plan{Request: request}
	if p.Topic != nil {
		p.Worktree = cmp.Or(p.Worktree, &Worktree{})
	}
	if p.Fork != nil {
		p.Dir = cmp.Or(p.Dir, p.Fork.Cwd)
	}
	if p.Dir == "" && p.Worktree == nil {
		p.Dir = directoryOf(p.Resume)
	}
	dir, err := git.Resolve(text.ExpandHome(p.Dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist; name another directory", text.Tilde(cmp.Or(p.Dir, "the current directory")))
	} else if err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a directory", text.Tilde(dir))
	}
	p.launch.Dir = dir
	if p.checkout, err = git.Locate(dir); err != nil && !errors.Is(err, git.ErrNotRepo) {
		return nil, err
	}
	if p.Config != nil {
		p.cfg, err = *p.Config, nil
	} else {
		p.cfg, err = config.Load(p.checkout.Repo)
	}
	if p.SetUp && !worktree.FromFork(p.checkout) {
		p.launch.Setup = p.cfg.Worktree.Setup
	}
	return p, err
}

func (p *plan) agent() (agent.Agent, error) {
	if p.Fork == nil {
		return agent.Lookup(p.cfg, p.Agent)
	}
	if err := CanFork(*p.Fork); err != nil {
		return agent.Agent{}, err
	}
	a, err := agent.Lookup(p.cfg, cmp.Or(p.Agent, p.Fork.Agent.Name))
	if err == nil && a.Name != p.Fork.Agent.Name {
		err = fmt.Errorf("%s cannot continue a conversation of %s; `ccmux handoff` passes its last reply to another agent", a.Name, p.Fork.Agent.Name)
	}
	if err == nil && a.ForksInPlace && (p.Worktree != nil || p.launch.Dir != p.Fork.Cwd) {
		err = fmt.Errorf("a fork of %s would go on changing files in %s wherever it started; fork it there, or pass its last reply on with `ccmux handoff`", a.Name, text.Tilde(p.Fork.Cwd))
	}
	return a, err
}

func (p *plan) argv(a agent.Agent) (argv []string, err error) {
	if len(p.Prompt) > LongestPrompt {
		return nil, fmt.Errorf("the prompt is over %d MiB; name the file in a shorter one", LongestPrompt>>20)
	}
	start := agent.Launch{Args: p.Args, Resume: p.Resume}
	switch {
	case p.Fork != nil:
		start.Fork, start.Resume, start.Transcript = true, p.Fork.Conversation, p.Fork.Transcript
		start.NewID = p.Conversation
		if len(p.Args) == 0 { // without its source's flags it could have wider permissions
			start.Args = p.Fork.Flags
		}
	case p.Conversation != "" && a.KeepsClaudeFiles():
		start.Transcript = agent.FindTranscript(claudeDirIn(p.launch.Env), p.launch.Dir, p.Conversation)
		if start.Transcript == "" {
			start.NewID = p.Conversation
		} else {
			start.Resume = p.Conversation
		}
	case p.Conversation != "":
		start.NewID = p.Conversation
	}
	p.nothingToResume = p.Resume != "" && a.KeepsClaudeFiles() && agent.FindTranscript(claudeDirIn(p.launch.Env), p.launch.Dir, p.Resume) == ""
	p.result.Resumed = start.Resume != "" && !start.Fork
	p.launch.Prompt = []byte(p.Prompt)
	if start.Prompt, err = asArgument(p.Prompt); err != nil {
		return nil, err
	}
	return a.Argv(start)
}

// findConversation reports whether the conversation to continue is running. The
// agent would not refuse it, and two processes would write one history.
func (p *plan) findConversation() (bool, error) {
	id := cmp.Or(p.Resume, p.Conversation)
	if id == "" {
		return false, nil
	}
	snapshot, err := session.Take(p.cfg)
	at := slices.IndexFunc(snapshot.Sessions, func(s session.Session) bool { return s.Conversation == id })
	if at >= 0 {
		return true, p.join(snapshot.Sessions[at])
	}
	for _, other := range snapshot.Elsewhere(claudeDirIn(p.launch.Env)).Sessions {
		if other.Conversation == id {
			return false, cmp.Or(err, fmt.Errorf("that conversation is open in %s; go on with it there, or end that one first", other.Outsider()))
		}
	}
	if err == nil && p.nothingToResume {
		return false, fmt.Errorf("no conversation %q is stored in %s; give its full id, or choose one with `ccmux spawn -- --resume`",
			id, text.Tilde(claudeDirIn(p.launch.Env)))
	}
	return false, err
}

// join answers with a session that is there already, unless the request had something for a new one.
func (p *plan) join(s session.Session) error {
	if p.Prompt != "" || p.Fork != nil || len(p.Args) > 0 || p.Resume != "" && p.Resume != s.Conversation || p.Agent != "" && p.result.Agent != s.Agent.Name {
		return fmt.Errorf("%s is already at work there; prompt it with `ccmux send %s`, or start another beside it with --cwd %s",
			s, s.Pane.ID, text.Quote(s.Cwd))
	}
	p.result.Running, p.result.Resumed = true, false
	p.result.Agent, p.result.Pane, p.result.Cwd, p.result.Branch = s.Agent.Name, s.Pane.ID, s.Cwd, s.Branch
	return nil
}
