package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"
)

// binary is the ccmux under test, once Main has built it.
var binary string

// Main is the TestMain of a package whose worlds have ccmux on their PATH.
func Main(m *testing.M) { os.Exit(WithBinary(m.Run)) }

// WithBinary builds ccmux for the worlds that run makes, and gives run's exit code.
func WithBinary(run func() int) int {
	dir, err := os.MkdirTemp("", "ccmux-build")
	if err == nil {
		defer os.RemoveAll(dir)
		binary = filepath.Join(dir, "ccmux")
		err = build(dir)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "build ccmux:", err)
		return 1
	}
	return run()
}

// build makes the binary as a release is made, but with the race detector if the tests have it.
func build(dir string) error {
	args, cgo := []string{"build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", dir + "/"}, "0"
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args, cgo = append(args, "-race"), "1"
	}
	cmd := exec.Command("go", append(args, "ccmux/cmd/ccmux")...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED="+cgo)
	cmd.Stderr = os.Stderr
	return cmd.Run()
}
