package testenv

import (
	"runtime"
	"strings"
	"testing"
)

// SeedFileNames gives a fuzz target the names that git's output quotes, or that look like its own punctuation.
func SeedFileNames(f *testing.F) {
	for _, name := range []string{"cart.go", " -> \"a\"\tb\\\n1 caf\xe9 #;*\r"} {
		f.Add(name)
	}
}

// FileName turns a fuzzer's bytes into the name of a file that git will track, and that no fixture has.
func FileName(fuzzed string) string {
	name := strings.NewReplacer("/", "", "\x00", "").Replace(fuzzed[:min(len(fuzzed), 80)])
	if runtime.GOOS == "darwin" { // whose file system takes only UTF-8
		name = strings.ToValidUTF8(name, "")
	}
	// Git refuses whatever some file system could take for .git.
	return "-" + strings.NewReplacer(`\.`, `\-`, `\g`, `\-`, `\G`, `\-`).Replace(name)
}
