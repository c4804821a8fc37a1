package panels

import (
	"cmp"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"

	"ccmux/panels/ui"
)

// browserFailsWithin is how long a browser has to fail. One that was not yet running lasts as long as its window.
const browserFailsWithin = time.Second

// browser is the shell command that opens a URL, or "" on a machine with no desktop.
func browser() string {
	if chosen := cmp.Or(os.Getenv("GH_BROWSER"), os.Getenv("BROWSER")); chosen != "" {
		return chosen
	}
	switch {
	case runtime.GOOS == "darwin" && os.Getenv("SSH_CONNECTION") == "":
		return "open"
	case os.Getenv("DISPLAY") != "", os.Getenv("WAYLAND_DISPLAY") != "":
		return "xdg-open"
	}
	return ""
}

// openURL reports whether a browser took the URL.
func openURL(url string) bool {
	if browser() == "" || !strings.HasPrefix(url, "https://") {
		return false
	}
	cmd := exec.Command("/bin/sh", "-c", browser()+` "$1"`, "sh", url)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // it outlives the popup
	ended := make(chan error, 1)
	go func() { ended <- cmd.Run() }()
	select {
	case err := <-ended:
		return err == nil
	case <-time.After(browserFailsWithin):
		return true
	}
}

func (b *board) browse(url string) {
	ui.Load(b.host, func() (bool, error) { return openURL(url), nil }, func(opened bool, _ error) {
		if opened {
			b.host.Toast("Opened %s", url)
		} else {
			b.host.Copy(url, url+", since no browser could open it")
		}
	})
}
