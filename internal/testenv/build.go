package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// binary is the ccmux under test, once Main has built it.
var binary string

// Main is the TestMain of a package whose worlds have ccmux on their PATH.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "ccmux-build")
	if err == nil {
		binary = filepath.Join(dir, "ccmux")
		err = build(dir)
	}
	code := 1
	if err != nil {
		fmt.Fprintln(os.Stderr, "build ccmux:", err)
	} else {
		code = m.Run()
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

func build(dir string) error {
	cmd := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", dir+"/", "ccmux/cmd/ccmux")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	cmd.Stderr = os.Stderr
	return cmd.Run()
}
