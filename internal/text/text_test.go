package text_test

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"ccmux/internal/testenv"
	"ccmux/internal/text"
)

func TestWording(t *testing.T) {
	t.Setenv("HOME", "/home/me")
	for _, c := range [][2]string{
		{text.Line("a\x1b[2J\u202e b\r\n\tc\u009b"), "a[2J b c"},
		{text.Plain("a\x07\n\tb"), "a\n\tb"},
		{text.Clip("日本語です", 10), "日本…"},
		{text.Clip("short", 5), "short"},
		{text.Count(1, "branch") + text.Count(2, "branch") + text.Count(0, "entry"), "1 branch2 branches0 entries"},
		{text.Some([]string{"a", "b", "c"}, 2), "a, b and 1 more"},
		{text.Age(time.Now().Add(-49*time.Hour)) + text.Age(time.Time{}), "2d"},
		{text.Tilde("/home/me/x") + text.Tilde("/home/meg"), "~/x/home/meg"},
		{text.ExpandHome("~/x") + text.ExpandHome("~x"), "/home/me/x~x"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestEveryShellReadsQuotedWordsBack(t *testing.T) {
	words := rapid.SliceOfN(rapid.StringOf(rapid.RuneFrom([]rune("a '\"\\$`!*?~#=;&|(){}[]<>\n\té%"))), 200, 200).Example(1)
	for _, shell := range []string{"sh", "bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			w := testenv.New(t)
			got := w.Run(w.Home, testenv.Need(t, shell), "-c", `printf '%s\0' `+text.Quote(words...))
			if want := strings.Join(words, "\x00") + "\x00"; got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}
