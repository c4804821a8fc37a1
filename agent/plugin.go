package agent

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"ccmux/internal/store"
	"ccmux/internal/text"
)

// Agents that have no command hooks load a script, which runs `ccmux hook` as the others would.
var (
	//go:embed plugins/report.js
	reportScript string
	//go:embed plugins/opencode.js
	openCodePlugin string
	//go:embed plugins/pi.js
	piPlugin string
)

// pluginHeading marks a file as ccmux's to replace or remove.
const pluginHeading = "// Written by `ccmux setup`, which replaces or removes it."

func (s hookSite) script(agent string) (string, error) {
	self, err := stablePath()
	return fmt.Sprintf("%s\nconst [ccmux, agent] = %s;\n\n%s\n%s", pluginHeading, compact([]string{self, agent}), reportScript, s.plugin), err
}

func (s hookSite) pluginStatus(agent string) (Installation, error) {
	have, err := text.ReadFile(s.file.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && have == "":
		return NotInstalled, nil
	case err != nil:
		return NotInstalled, err
	case !strings.HasPrefix(have, pluginHeading):
		return NotInstalled, fmt.Errorf("%s was not written by this program, so it was left alone; rename it and try again", text.Tilde(s.file.Path))
	}
	if want, err := s.script(agent); have != want {
		return Outdated, err
	}
	return Installed, nil
}

func (s hookSite) installPlugin(agent string) (changed bool, err error) {
	if status, err := s.pluginStatus(agent); err != nil || status == Installed {
		return false, err
	}
	script, err := s.script(agent)
	if err != nil {
		return false, err
	}
	return true, store.WriteFile(s.file.Path, []byte(script))
}

func (s hookSite) removePlugin(agent string) (changed bool, err error) {
	if status, err := s.pluginStatus(agent); status == NotInstalled {
		return false, err
	}
	return true, os.Remove(s.file.Path)
}
