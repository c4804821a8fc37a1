package e2e

import (
	"bytes"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestAHookSaysNothingAndSucceedsWhateverItIsGiven(t *testing.T) {
	f := bareFleet(t)
	f.Configure("this is not = [toml")
	f.Setenv("XDG_STATE_HOME", "/dev/null")
	silent, hold, err := os.Pipe()
	f.Must(err)
	defer silent.Close()
	defer hold.Close()
	const stop = `{"hook_event_name":"Stop","session_id":"../a"}`
	f.Script("claude", `ccmux hook "$@"`)
	for name, c := range map[string]struct {
		in   io.Reader
		args []string
	}{
		"broken settings": {strings.NewReader(stop), []string{"claude"}},
		"no agent":        {strings.NewReader(stop), nil},
		"unknown flags":   {strings.NewReader(stop), []string{"--what", "x", "y"}},
		"no input":        {nil, []string{"claude"}},
		"not JSON":        {strings.NewReader("\x00\xff{"), []string{"claude"}},
		"deep":            {bytes.NewReader(bytes.Repeat([]byte("["), 1<<20)), []string{"claude"}},
		"huge":            {strings.NewReader(`{"prompt":"` + strings.Repeat("x", 40<<20)), []string{"claude"}},
		"never ends":      {silent, []string{"claude"}},
	} {
		cmd := f.Command(f.Home, "claude", c.args...)
		cmd.Stdin = c.in
		if said, err := cmd.CombinedOutput(); err != nil || len(said) > 0 {
			t.Errorf("%s: %v, %s", name, err, said)
		}
	}
}

// A hook does its real work only below an agent on a terminal.
func TestAHookLetsItsAgentGoWhenItsFilesFailOrHang(t *testing.T) {
	f := robotFleet(t, "")
	f.Must(syscall.Mkfifo(f.Path("stuck"), 0o600))
	f.Write(f.Path("broken"), "this is not = [toml")
	f.Script("claude", `echo '{"hook_event_name":"Stop","session_id":"a"}' | env "$1" ccmux hook claude; echo "exit $?"; read -r end`)
	for _, setting := range []string{"CCMUX_CONFIG=" + f.Path("stuck"), "CCMUX_CONFIG=" + f.Path("broken"), "XDG_STATE_HOME=/dev/null"} {
		pane := f.Pane(f.Window("work", f.repo, "claude", setting))
		pane.WaitFor("exit ")
		f.equal("with "+setting, strings.TrimSpace(pane.Text()), "exit 0")
	}
}
