package proc

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestAProcessIsReadWholeAndStoppedThoughItIgnoresTheRequest(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(err)
	const name = "a) Z (b"
	program := filepath.Join(dir, name)
	must(os.Symlink("/bin/sh", program))
	cmd := exec.Command(program, "-c", "trap '' TERM; echo; read line")
	cmd.Dir, cmd.Env = dir, []string{"MINE=a=b"}
	in, err := cmd.StdinPipe()
	must(err)
	out, err := cmd.StdoutPipe()
	must(err)
	must(cmd.Start())
	defer func() { in.Close(); _ = cmd.Wait() }()
	_, err = bufio.NewReader(out).ReadString('\n')
	must(err)

	found, err := Under(dir)
	if err != nil || len(found) != 1 {
		t.Fatalf("under its folder: %+v, %v", found, err)
	}
	p := found[0]
	if p.PID != cmd.Process.Pid || p.Parent != os.Getpid() || !slices.Equal(p.Argv(), cmd.Args) || p.Getenv("MINE") != "a=b" {
		t.Errorf("got %+v, with %q and %q", p, p.Argv(), p.Environ())
	}
	must(Stop(0, Process{PID: p.PID, Start: p.Start - 1}))
	if !p.Alive() {
		t.Fatal("it was stopped in place of an earlier owner of its id")
	}
	must(Stop(20*time.Millisecond, p))
	if p.Alive() {
		t.Error("a zombie counts as alive")
	}
}
