package task

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/ssh"
	"ccmux/internal/text"
	"ccmux/tmuxctl"
)

// LinkCommand is the hidden ccmux command that a remote task's local pane runs. Its argument is the task's record.
const LinkCommand = "link"

// wake starts the agent on the host, and reports whether it was running already.
func (t Task) wake(cfg config.Config) (running bool, err error) {
	launcher, err := t.launcher(cfg)
	if err != nil {
		return false, err
	}
	lines, err := t.run(askDeadline, wakeScript, "launcher", launcher)
	return slices.Contains(lines, "running"), err
}

// launcher is the script that runs the agent there. Nothing in it comes from this machine's environment.
func (t Task) launcher(cfg config.Config) (string, error) {
	a, err := agent.Lookup(cfg, t.Agent)
	if err != nil {
		return "", err
	}
	yolo, err := t.yoloArgs(a)
	if err != nil {
		return "", err
	}
	// Those of this machine may name its files, or hold a key.
	a.Bin, a.InteractiveArgs = filepath.Base(a.Bin), slices.Concat(cfg.Providers[t.Remote.Provider].AgentArgs, yolo)
	const latest = "CCMUX_LATEST"
	first, again, transcripts := agent.Launch{Prompt: t.Remote.Prompt}, agent.Launch{}, ""
	if a.KeepsClaudeFiles() {
		first.NewID, again.Resume, transcripts = t.Conversation, latest, agent.ProjectFolder(t.Path)
	}
	begin, err := a.Argv(first)
	if err != nil {
		return "", err
	}
	resume, err := a.Argv(again)
	return fmt.Sprintf("dir=%s agent=%s transcripts=%s\nexport %s\nbegin() { %s; }\nresume() { %s; }\n%s",
		text.Quote(t.Path), text.Quote(a.Bin), text.Quote(transcripts), text.Quote(t.environment()...),
		text.Quote(begin...), strings.ReplaceAll(text.Quote(resume...), latest, `"$1"`), agentScript), err
}

// LinkPane is the pane that shows a remote task, or "" if it has none.
func (s Status) LinkPane() string { return s.paneRunning(LinkCommand) }

// openLink gives the task a local pane. One that it has is started afresh, in case it was waiting.
func (t Task) openLink(cfg config.Config) (opened Task, pane string, err error) {
	unlock, err := lockNames()
	if err != nil {
		return t, "", err
	}
	defer unlock()
	snapshot, err := session.Take(cfg)
	if err != nil {
		return t, "", err
	}
	s := t.In(snapshot)
	place, err := s.claimPlace()
	if err != nil {
		return t, "", err
	}
	self, err := os.Executable()
	if err != nil {
		return t, "", err
	}
	program := tmuxctl.Program{
		Argv: []string{self, LinkCommand, t.record().Path}, Dir: t.Root(), Window: t.Remote.Host,
		ServerEnv: agent.WithoutIdentity(git.WithoutRepoVariables(os.Environ())),
	}
	if pane = s.LinkPane(); pane != "" {
		return s.Task, pane, tmuxctl.Respawn(pane, program)
	}
	site, err := place.Find()
	if err != nil {
		return t, "", err
	}
	link, err := site.Open(program)
	if err != nil {
		return t, "", err
	}
	return s.Task, link.ID, s.mark(link.ID)
}

// Linked reads the task that a link was started for.
func Linked(record string) (Task, error) {
	t, err := recordAt(record).Load()
	if err == nil && !t.IsRemote() {
		err = errors.New("this task has ended")
	}
	return t, err
}

// Attach shows the task's tmux session on its host on this process's terminal.
// It returns when that is left or has ended, or with lost when the link fails.
func (t Task) Attach() (lost bool) {
	err := t.host().Attach(strings.Join([]string{
		`[ -z "$SSH_AUTH_SOCK" ] || ln -sf "$SSH_AUTH_SOCK" ` + text.Quote(t.Path+"/.git/ccmux-ssh"),
		// The host may not know the terminal that a newer tmux here calls itself.
		`infocmp "$TERM" >/dev/null 2>&1 || export TERM=screen-256color`,
		text.Quote("exec", "tmux", "-u", "attach-session", "-t", "="+t.remoteSession()+":"),
	}, "; "))
	return errors.Is(err, ssh.ErrUnreachable)
}

// Restart starts the agent on the host again if it has ended, as it was last started.
func (t Task) Restart() error {
	_, err := t.run(askDeadline, wakeScript, "launcher", "")
	return err
}

// Backoff is the pause before the next try at a link, given the last pause and how long the last try held.
func Backoff(last, held time.Duration) time.Duration {
	const first, longest, steady = time.Second, 30 * time.Second, 30 * time.Second
	if held > steady {
		return first
	}
	return min(cmp.Or(2*last, first), longest)
}
