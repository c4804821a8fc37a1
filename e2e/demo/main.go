// Command demo opens ccmux in a throwaway world made of the tests' fixtures:
// scripted agents, a stand-in for GitHub, and a tmux server of its own.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"testing"

	"ccmux/internal/testenv"
)

func main() {
	pictures := flag.String("pictures", "", "draw the screens into `DIR`, and open nothing")
	flag.Parse()
	// The world has to be taken down whatever ends the visit.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGHUP)
	os.Exit(testenv.WithBinary(func() (code int) {
		t := &visit{}
		defer func() {
			if failure := recover(); failure != nil {
				fmt.Fprintln(os.Stderr, "demo:", failure)
				code = 1
			}
			for _, cleanup := range slices.Backward(t.cleanups) {
				cleanup()
			}
		}()
		w := testenv.New(t)
		shop := furnish(w)
		if *pictures != "" {
			draw(w, shop, *pictures)
			return 0
		}
		if term := os.Getenv("TERM"); term != "" {
			w.Setenv("TERM", term)
		}
		client := w.Command(shop, "ccmux")
		client.Stdin, client.Stdout, client.Stderr = os.Stdin, os.Stdout, os.Stderr
		w.Must(client.Run())
		return 0
	}))
}

// visit is as much of a test as a world needs.
type visit struct {
	testing.TB
	cleanups []func()
}

func (*visit) Helper()                           {}
func (v *visit) Cleanup(f func())                { v.cleanups = append(v.cleanups, f) }
func (*visit) Fatal(args ...any)                 { panic(fmt.Sprint(args...)) }
func (*visit) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }
func (*visit) Skipf(format string, args ...any)  { panic(fmt.Sprintf(format, args...)) }
func (*visit) Errorf(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }
