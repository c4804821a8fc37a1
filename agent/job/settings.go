package job

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"ccmux/agent"
	"ccmux/internal/proc"
	"ccmux/internal/store"
	"ccmux/internal/text"
)

// settings are Claude Code's own, less all that would give a job more than its
// tools. The client adds up the allow rules of every file that it loads, so it loads these alone.
type settings struct {
	rest, env, sandbox map[string]json.RawMessage
	deny               []string
}

// takenFromProject is how a project reaches its provider, and how it signs its commits.
var takenFromProject = []string{"apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "attribution", "includeCoAuthoredBy"}

// leftOut could hold a job up, or give it other orders and tools.
var leftOut = []string{"hooks", "agent", "outputStyle", "enabledPlugins"}

func (j Job) settings() ([]byte, error) {
	s := settings{rest: map[string]json.RawMessage{}, env: map[string]json.RawMessage{}, sandbox: map[string]json.RawMessage{}, deny: []string{}}
	fromUser := func(key string) bool { return !slices.Contains(leftOut, key) }
	fromProject := func(key string) bool { return slices.Contains(takenFromProject, key) }
	err := errors.Join(
		s.take(filepath.Join(agent.ClaudeDir(), "settings.json"), agent.ClaudeDir(), fromUser),
		s.take(filepath.Join(j.Dir, ".claude", "settings.json"), j.Dir, fromProject),
	)
	for _, top := range slices.Compact([]string{j.Main, j.Dir}) {
		if err == nil && top != "" {
			err = s.take(filepath.Join(top, ".claude", "settings.local.json"), j.Dir, fromProject)
		}
	}
	if err != nil {
		return nil, err
	}
	s.sandbox["autoAllowBashIfSandboxed"] = json.RawMessage("false")
	s.rest["disableAllHooks"] = json.RawMessage("true") // they would announce the job as a session
	s.rest["env"], _ = json.Marshal(s.env)
	s.rest["sandbox"], _ = json.Marshal(s.sandbox)
	s.rest["permissions"], _ = json.Marshal(map[string][]string{"deny": s.deny})
	return json.Marshal(s.rest)
}

// take lays one file over the others. root is what a leading slash means in its rules.
func (s *settings) take(path, root string, wanted func(key string) bool) error {
	content, err := text.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(content) == "" {
		return nil
	}
	var all map[string]json.RawMessage
	var known struct {
		Env, Sandbox map[string]json.RawMessage
		Permissions  struct{ Deny, Ask []string }
	}
	if err == nil {
		err = json.Unmarshal([]byte(content), &all)
	}
	if err == nil {
		err = json.Unmarshal([]byte(content), &known)
	}
	if err != nil {
		return fmt.Errorf("%s may deny the agent something, and cannot be read (%w); repair it", text.Tilde(path), err)
	}
	maps.DeleteFunc(all, func(key string, _ json.RawMessage) bool { return !wanted(key) })
	maps.Copy(s.rest, all)
	maps.Copy(s.env, known.Env)
	maps.Copy(s.sandbox, known.Sandbox)
	for _, rule := range slices.Concat(known.Permissions.Deny, known.Permissions.Ask) { // there is nobody to ask
		tool, pattern, _ := strings.Cut(rule, "(/")
		if slices.Contains([]string{"Read", "Edit", "Write"}, tool) && pattern != "" && pattern[0] != '/' {
			rule = tool + "(/" + root + "/" + pattern
		}
		s.deny = append(s.deny, rule)
	}
	return nil
}

// writeSettings uses a private file, since they can hold a token. It clears away those of processes that were killed.
func (j Job) writeSettings() (path string, err error) {
	content, err := j.settings()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(store.UserDir(), "jobs")
	left, _ := os.ReadDir(dir)
	for _, file := range left {
		owner, _, _ := strings.Cut(file.Name(), "-")
		if pid, err := strconv.Atoi(owner); err == nil {
			if _, alive := proc.Find(pid); !alive {
				_ = os.Remove(filepath.Join(dir, file.Name()))
			}
		}
	}
	path = filepath.Join(dir, fmt.Sprintf("%d-%s.json", os.Getpid(), uuid.NewString()))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, content, 0o600)
}
