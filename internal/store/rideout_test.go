package store_test

import (
	"os"
	"os/signal"
	"syscall"
	"testing"

	"ccmux/internal/store"
	"ccmux/internal/testenv"
)

func TestSigtermIsPutOffUntilTheChangeIsOver(t *testing.T) {
	terminated := make(chan struct{})
	done := store.RideOutThen(func() { close(terminated) })
	for _, sent := range []syscall.Signal{syscall.SIGHUP, syscall.SIGTERM} {
		if err := syscall.Kill(os.Getpid(), sent); err != nil {
			t.Fatal(err)
		}
	}
	<-terminated
	again := make(chan os.Signal, 1)
	signal.Notify(again, syscall.SIGTERM)
	defer signal.Stop(again)
	done()
	store.Settle()
	testenv.Eventually(t, "SIGTERM to come again", func() bool { return len(again) == 1 })
}
