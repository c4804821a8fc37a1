package proc

import (
	"cmp"
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// RunInto runs cmd and gives out all that it printed, without waiting for a child that it left behind.
// cmd.WaitDelay alone would also cut short an out that is slow, and report that as it reports such a child.
func RunInto(out io.Writer, cmd *exec.Cmd) error {
	printed, stdout, err := os.Pipe()
	if err != nil {
		return err
	}
	cmd.Stdout = stdout
	err = cmd.Start()
	if stdout.Close(); err != nil {
		printed.Close()
		return err
	}
	copied := make(chan error, 1)
	go func() {
		defer printed.Close()
		_, err := io.Copy(out, printed)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			err = copyRest(out, printed)
		}
		copied <- err
	}()
	if err = cmd.Wait(); errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	_ = printed.SetReadDeadline(time.Now()) // it is closed if the copy has ended
	return cmp.Or(err, <-copied)
}

// copyRest reads until the pipe is empty, rather than closed.
func copyRest(out io.Writer, pipe *os.File) error {
	raw, err := pipe.SyscallConn()
	if err != nil {
		return err
	}
	for chunk := make([]byte, 4096); ; {
		n := 0
		if err := raw.Control(func(fd uintptr) { n, _ = syscall.Read(int(fd), chunk) }); n <= 0 {
			return err
		}
		if _, err := out.Write(chunk[:n]); err != nil {
			return err
		}
	}
}
