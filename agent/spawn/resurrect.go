package spawn

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/proc"
	"ccmux/internal/text"
	"ccmux/tmuxctl"
)

// Revival is what became of one lost session.
type Revival struct {
	session.Seen
	Result Result
	// Err is why it is not back.
	Err error
}

// String says so in one line, also for a dry run.
func (r Revival) String() string {
	what := fmt.Sprintf("%s in %s (tmux session %s)", r.Agent, text.Tilde(r.Cwd), r.TmuxSession)
	if !r.Result.Resumed && r.Err == nil {
		what += ", with no history to resume"
	}
	switch {
	case r.Err != nil:
		return fmt.Sprintf("Cannot bring back %s: %v", what, r.Err)
	case r.Result.Pane == "":
		return "Would bring back " + what
	}
	return "Brought back " + what
}

// Resurrect starts again each session that went down with an earlier tmux
// server, in its directory, tmux session and conversation. One that fails stays
// on the record for the next try, unless its directory has been deleted.
func Resurrect(cfg config.Config, only git.Repo, dryRun bool) ([]Revival, error) {
	unlock, err := session.LockLost()
	if err != nil {
		return nil, err
	}
	defer unlock()
	snapshot, err := session.Take(cfg)
	if err != nil {
		return nil, err
	}
	lost, err := lostOf(snapshot, only)
	var revivals []Revival
	for i, seen := range lost {
		revival := Revival{Seen: seen}
		// Two clients can have shared a conversation. It comes back once.
		if seen.Conversation == "" || !slices.ContainsFunc(lost[:i], func(s session.Seen) bool { return s.Conversation == seen.Conversation }) {
			revival.Result, revival.Err = revive(cfg, seen, dryRun)
			revivals = append(revivals, revival)
		}
		if !dryRun && (revival.Err == nil || deleted(seen.Cwd)) {
			if err := session.Forget(seen.ID); err != nil {
				return revivals, err
			}
		}
	}
	awaitStarts(cfg, revivals)
	return revivals, err
}

// lostOf lists the lost sessions of one repository, or all of them for the zero Repo.
func lostOf(snapshot session.Snapshot, only git.Repo) ([]session.Seen, error) {
	lost, err := snapshot.AwaitLost()
	return slices.DeleteFunc(lost, func(seen session.Seen) bool {
		checkout, _ := git.Locate(seen.Cwd)
		return only.CommonDir != "" && checkout.Repo.CommonDir != only.CommonDir
	}), err
}

// awaitStarts lets the next command find the sessions, and puts them back on the record. One that is only slow counts as back.
func awaitStarts(cfg config.Config, revivals []Revival) {
	ctx, cancel := context.WithTimeout(context.Background(), session.LaunchPatience)
	defer cancel()
	for i, r := range revivals {
		if r.Result.Pane == "" {
			continue
		}
		s, err := session.Await(ctx, cfg, git.Repo{}, r.Result.Pane, tmuxctl.Caller{})
		if errors.Is(err, session.ErrNoMatch) || err == nil && endsAtOnce(s.Processes[0]) {
			revivals[i].Err = fmt.Errorf("it ended at once, and pane %s shows why", r.Result.Pane)
			if r.Result.Resumed {
				revivals[i].Err = fmt.Errorf("%w; `%s` tries again", revivals[i].Err, resumeCommand(r.Agent, r.Cwd, r.Conversation))
			}
		}
	}
}

// endsAtOnce is true of an agent that a look only caught on its way out.
func endsAtOnce(p proc.Process) bool {
	return proc.EndWithin(time.Until(p.Started().Add(500*time.Millisecond)), p)
}

func resumeCommand(agentName, dir, conversation string) string {
	return fmt.Sprintf("ccmux spawn %s --cwd %s --resume %s", agentName, text.Quote(dir), conversation)
}

// ForgetLost takes the lost sessions off the record, and says which they were.
func ForgetLost(cfg config.Config, only git.Repo) ([]session.Seen, error) {
	snapshot, err := session.Take(cfg)
	if err != nil {
		return nil, err
	}
	lost, err := lostOf(snapshot, only)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, seen := range lost {
		ids = append(ids, seen.ID)
	}
	return lost, session.Forget(ids...)
}

func revive(cfg config.Config, seen session.Seen, dryRun bool) (Result, error) {
	if _, err := os.Stat(seen.Cwd); err != nil && seen.Conversation != "" {
		return Result{}, fmt.Errorf("its directory is gone; `ccmux spawn %s --resume %s` continues it in another", seen.Agent, seen.Conversation)
	}
	a, err := agent.Lookup(cfg, seen.Agent)
	if err != nil { // one that only a repository's own settings define
		a = agent.Agent{Name: seen.Agent}
	}
	var flags []string
	if seen.Flags != "" {
		flags = strings.Split(seen.Flags, "\x00")
	}
	p, err := prepareIn(withClaudeDir(os.Environ(), seen.ClaudeDir), continuing(a, seen.Cwd, seen.Conversation, flags))
	if err != nil {
		return Result{}, err
	}
	if dryRun {
		return p.result, nil
	}
	site, err := tmuxctl.Place{Session: seen.TmuxSession}.Find()
	if err != nil {
		return Result{}, err
	}
	err = p.open(at(site))
	return p.result, err
}

// continuing asks for an agent to go on as it was. A conversation of Claude Code's that had no prompt yet cannot be resumed.
func continuing(a agent.Agent, dir, conversation string, flags []string) Request {
	request := Request{Agent: a.Name, Dir: dir, Args: flags}
	if a.KeepsClaudeFiles() {
		request.Conversation = conversation
	} else {
		request.Resume = conversation
	}
	return request
}

// deleted is false for a directory whose parent is missing too, since its drive may only be unmounted.
func deleted(dir string) bool {
	_, err := os.Stat(dir)
	_, parentErr := os.Stat(filepath.Dir(dir))
	return errors.Is(err, fs.ErrNotExist) && parentErr == nil
}

// RecordStart is for the launcher. It looks at the sessions until its own agent
// has shown its conversation, so that this can be brought back although no view was ever open.
func RecordStart() {
	for pause := 250 * time.Millisecond; pause < time.Minute; pause *= 2 {
		time.Sleep(pause)
		if s, ok := look(session.Glance).InPane(os.Getenv("TMUX_PANE")); ok && (s.Conversation != "" || !s.Agent.KeepsClaudeFiles()) {
			return
		}
	}
}

// RecordExit is for the launcher, when its agent has ended of its own accord and must not be brought back.
func RecordExit() { look(session.Take) }

// look has nobody to tell of a failure: the pane is the agent's.
func look(take func(config.Config) (session.Snapshot, error)) session.Snapshot {
	checkout, _ := git.Locate(".")
	cfg, _ := config.Load(checkout.Repo)
	snapshot, _ := take(cfg)
	return snapshot
}
