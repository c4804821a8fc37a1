package proc

import (
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// lateWriter takes nothing until a while after the program has ended.
type lateWriter struct {
	cmd   *exec.Cmd
	taken int
}

func (w *lateWriter) Write(p []byte) (int, error) {
	if program, alive := Find(w.cmd.Process.Pid); alive {
		EndWithin(time.Minute, program)
	}
	time.Sleep(10 * w.cmd.WaitDelay)
	w.taken += len(p)
	return len(p), nil
}

func TestASlowReaderGetsAllTheOutput(t *testing.T) {
	cmd := exec.Command("sh", "-c", `i=0; while [ $i -lt 1000 ]; do echo 123456789; i=$((i+1)); done`)
	cmd.Env, cmd.WaitDelay = []string{}, time.Millisecond
	out := &lateWriter{cmd: cmd}
	if err := RunInto(out, cmd); err != nil || out.taken != 10000 {
		t.Errorf("it got %d of 10000 bytes, and %v", out.taken, err)
	}
}

func TestAChildThatKeepsTheOutputOpenIsNotWaitedFor(t *testing.T) {
	held, release, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	defer release.Close()
	cmd := exec.Command("sh", "-c", `read -r never <&3 & echo done`)
	cmd.Env, cmd.ExtraFiles = []string{}, []*os.File{held}
	var out strings.Builder
	if err := RunInto(&out, cmd); err != nil || out.String() != "done\n" {
		t.Errorf("it got %q, and %v", out.String(), err)
	}
}
