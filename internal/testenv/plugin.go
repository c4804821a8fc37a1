package testenv

import (
	"os/exec"
	"path/filepath"
	"strings"
)

// Source names one of this project's own files, from its top.
func (w *World) Source(path string) string {
	w.T.Helper()
	module, err := exec.Command("go", "env", "GOMOD").Output()
	w.Must(err)
	return filepath.Join(filepath.Dir(string(module)), path)
}

// LoadPlugin binds the keys of the world's running tmux to the ccmux on its PATH.
func (w *World) LoadPlugin() {
	w.T.Helper()
	script := w.Path("plugin", "ccmux.tmux")
	w.WriteScript(script, w.Read(w.Source("ccmux.tmux")))
	w.Run(w.Home, script)
	w.WaitForPlugin()
}

// WaitForPlugin waits until the plugin has found or built its binary.
func (w *World) WaitForPlugin() {
	w.T.Helper()
	Eventually(w.T, "the plugin to be ready", func() bool {
		notice := w.Tmux("show-options", "-gqv", "@ccmux-notice")
		if strings.Contains(notice, "failed") {
			w.T.Fatal(w.Read(filepath.Join(w.Home, ".local/state/ccmux/build.log")))
		}
		return notice == "" && w.Tmux("show-options", "-gqv", "@ccmux-bin") != ""
	})
}
