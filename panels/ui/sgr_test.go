package ui

import (
	"strings"
	"testing"
	"unicode"
)

func FuzzParseSGR(f *testing.F) {
	for _, seed := range []string{
		"plain\n\n[ok]", "\x1b[1;38;5;208;48;2;1;2;3mx\x1b[0m", "\x1b[38:2::1:2:3m\x1b[4:3mx", "\x1b[38;5m\x1b[48;2;999m\x1b[",
		"\x1b]8;;https://example.invalid\x1b\\link\x1b]8;;\a", "\x1b(B\x1bP\x1b", "日本\t語\t\x1b[31m\t👩‍👩‍👧\r\x9b\xff",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, output string) {
		// Whatever came before, a reset on the next line is understood.
		lines := ParseSGR(output + "\n\x1b[0;31mend")
		if want := strings.Count(output, "\n") + 2; len(lines) != want {
			t.Fatalf("%d lines became %d", want, len(lines))
		}
		if last, want := lines[len(lines)-1], ParseSGR("\x1b[31mend")[0][0]; len(last) != 1 || last[0] != want {
			t.Errorf("the last line is %v", last)
		}
		for i, source := range strings.Split(output, "\n") {
			if !strings.ContainsAny(source, "\x1b\t") && lines[i].String() != source {
				t.Errorf("%q became %q", source, lines[i])
			}
			for g := range lines[i].glyphs {
				if strings.ContainsFunc(g.Text, unicode.IsControl) {
					t.Errorf("%q would reach the terminal", g.Text)
				}
			}
		}
	})
}
