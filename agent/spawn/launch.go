package spawn

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"ccmux/agent"
	"ccmux/agent/session"
	"ccmux/internal/store"
)

// Launch is what the launcher is to do.
type Launch struct {
	Agent string
	Dir   string
	// Notes are shown first, and then the Setup commands are run.
	Notes []string
	Setup []string
	// Program is an absolute path, and Argv begins with the name it goes by.
	Program string
	Argv    rawWords
	Env     rawWords
	// Marker is left for the agent's process.
	Marker agent.Marker
	// Prompt is kept for the user if the agent never starts.
	Prompt []byte
	// Here means the caller's own terminal, which gets no shell afterwards.
	Here bool
}

// rawWords pass through JSON byte for byte, where strings would lose what is not UTF-8.
type rawWords []string

func (w rawWords) MarshalJSON() ([]byte, error) { return json.Marshal([]byte(strings.Join(w, "\x00"))) }

func (w *rawWords) UnmarshalJSON(data []byte) error {
	var joined []byte
	err := json.Unmarshal(data, &joined)
	*w = strings.Split(string(joined), "\x00")
	return err
}

// hand writes the launch to its file, and gives the command line that will take it.
func (l Launch) hand() (argv []string, discard func(), err error) {
	self, err := Self()
	if err != nil {
		return nil, nil, err
	}
	content, err := json.Marshal(l)
	if err != nil {
		return nil, nil, err
	}
	path, err := writePrivate(session.LaunchFolder, "*.json", content)
	return []string{self, session.LaunchCommand, path}, func() { _ = os.Remove(path) }, err
}

// TakeLaunch reads a launch and deletes its file, which holds the caller's whole environment.
func TakeLaunch(path string) (Launch, error) {
	var l Launch
	content, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(content, &l)
	}
	if err != nil || l.Program == "" {
		return l, fmt.Errorf("%s holds no agent to start; `ccmux resurrect` brings back those that were running", path)
	}
	return l, os.Remove(path)
}

// Self is this program, unless this is some other that uses the package.
func Self() (string, error) {
	if info, ok := debug.ReadBuildInfo(); ok && info.Path != "ccmux/cmd/ccmux" {
		return exec.LookPath("ccmux")
	}
	return os.Executable()
}

// Environment is the caller's, with the variables that describe a terminal taken from the launcher's own.
func (l Launch) Environment() []string {
	ofTerminal := func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"TMUX", "TMUX_PANE", "TERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "COLUMNS", "LINES"}, name)
	}
	env := slices.DeleteFunc(slices.Clone(l.Env), func(v string) bool { return ofTerminal(v) || strings.HasPrefix(v, "PWD=") })
	for _, variable := range os.Environ() {
		if ofTerminal(variable) {
			env = append(env, variable)
		}
	}
	return append(env, "PWD="+l.Dir)
}

// writePrivate makes a new file that only the user can read, in a folder of ccmux's state.
func writePrivate(folder, pattern string, content []byte) (string, error) {
	dir := filepath.Join(store.UserDir(), folder)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	store.Expire(dir, keptFor)
	file, err := os.CreateTemp(dir, pattern)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if _, err = file.Write(content); err != nil {
		_ = os.Remove(file.Name())
	}
	return file.Name(), err
}
