package task

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/agent/spawn"
	"ccmux/internal/config"
	"ccmux/internal/git"
)

// Here runs an agent on the caller's terminal, in the conversation of the
// branch that is checked out in dir, as spawn.RunHere does. It makes no task.
func Here(dir string, args []string) (spawn.Result, error) {
	checkout, err := git.Locate(dir)
	if err != nil {
		return spawn.Result{}, err
	}
	t := Task{Repo: checkout.Repo, Path: checkout.Path, Branch: checkout.Branch()}
	if t.Branch == "" {
		return spawn.Result{}, errors.New("no branch is checked out here, so there is none to tie a conversation to; switch to one")
	}
	cfg, err := config.Load(t.Repo)
	if err != nil {
		return spawn.Result{}, err
	}
	snapshot, err := session.Take(cfg)
	if err != nil {
		return spawn.Result{}, err
	}
	tasks, _ := All()
	if at := slices.IndexFunc(tasks, func(own Task) bool { return own.Path == t.Path && own.Branch == t.Branch }); at >= 0 {
		t = tasks[at]
	}
	a, err := agent.Lookup(cfg, t.Agent)
	if err != nil {
		return spawn.Result{}, err
	}
	if !a.KeepsClaudeFiles() {
		return spawn.Result{}, fmt.Errorf("ccmux cannot tie a conversation of %s to a branch; run it with CCMUX_AGENT=claude", a.Name)
	}
	if t.Conversation != "" {
		t.Conversation = t.latestConversation(a, session.Seen{})
	}
	id := cmp.Or(t.Conversation, t.ownConversation(tasks, snapshot.Sessions))
	return spawn.RunHere(spawn.Request{Agent: t.Agent, Dir: dir, Conversation: id, Args: args, ClaudeDir: t.ClaudeDir})
}
