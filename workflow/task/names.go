package task

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"ccmux/tmuxctl"
	"ccmux/worktree"
)

// autoName is shop-20260305-120000.
func autoName(project string, remote bool) string {
	if worktree.CheckName(project) != nil {
		project = cmp.Or(worktree.Slug(project), "task")
	}
	if remote {
		project += "-remote"
	}
	return project + time.Now().Format("-20060102-150405")
}

// checkWorkspaceName is lenient, since the name becomes neither a branch nor a folder.
func checkWorkspaceName(name string) error {
	const longest = 200
	if len(name) > longest || strings.TrimSpace(name) == "" || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return fmt.Errorf("%.60q cannot name a task; use up to %d printable characters", name, longest)
	}
	return nil
}

// firstFree numbers a name for as long as it is taken.
func firstFree(name string, taken func(string) bool) string {
	free := name
	for n := 2; taken(free); n++ {
		free = fmt.Sprintf("%s-%d", name, n)
	}
	return free
}

func tmuxName(branch string) string {
	return tmuxctl.SessionName(strings.NewReplacer("/", "--", ".", "--", ":", "--").Replace(branch))
}

// freeTmuxName keeps clear of every tmux session, and of those that other tasks will want back.
func (t Task) freeTmuxName(tasks []Task, sessions []tmuxctl.Session) string {
	taken := map[string]bool{}
	for _, s := range sessions {
		taken[s.Name] = true
	}
	for _, other := range tasks {
		taken[other.TmuxSession] = taken[other.TmuxSession] || other.ID() != t.ID()
	}
	if t.TmuxSession != "" && !taken[t.TmuxSession] {
		return t.TmuxSession
	}
	return firstFree(tmuxName(cmp.Or(t.Branch, t.Name)), func(name string) bool { return taken[name] })
}

// machineName keeps to the strictest provider's rule: 5 to 52 lower-case
// letters, digits and single hyphens, a letter first. It leaves room for a number.
func machineName(name string) string {
	const shortest, longest = 5, 48
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	if joined := strings.Join(words, "-"); len(joined) < shortest || joined[0] < 'a' {
		words = slices.Insert(words, 0, "ccmux")
	}
	joined := strings.Join(words, "-")
	return strings.TrimSuffix(joined[:min(len(joined), longest)], "-")
}

// variables describe the task to the programs in its tmux session. Those that do not apply are empty.
func (t Task) variables() [][2]string {
	when := func(holds bool, value string) string {
		if holds {
			return value
		}
		return ""
	}
	return [][2]string{
		{"CF_WORKTREE_PATH", cmp.Or(when(t.IsRemote(), "remote:"+t.Remote.Host), t.Path)},
		{"CF_BRANCH_NAME", t.Branch},
		{"CF_GIT_ROOT", t.Repo.Root()},
		{"CF_SESSION_ID", t.Conversation},
		{"CF_BASE_BRANCH", t.Base},
		{"CF_REMOTE_PROVIDER", t.Remote.Provider},
		{"CF_REMOTE_NAME", t.Remote.Machine},
		{"CF_REMOTE_HOST", t.Remote.Host},
		{"CF_REMOTE_WORK_DIR", when(t.IsRemote(), t.Path)},
		{"CF_YOLO_MODE", when(t.Yolo, "true")},
		{"CF_WORKSPACE_MODE", when(t.IsWorkspace(), "1")},
	}
}

func (t Task) environment() []string {
	var env []string
	for _, variable := range t.variables() {
		if variable[1] != "" {
			env = append(env, variable[0]+"="+variable[1])
		}
	}
	return env
}
