package tmuxctl

import (
	"strings"
	"testing"
)

func FuzzListingKeepsAnyValue(f *testing.F) {
	for _, seed := range []string{"", "a\tb\nc", "|::|", "$x", `\$x`, "\x1f", "日本"} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, value string, escapesDollars bool) {
		listing := newTable([]column[string]{{"#{value}", func(row *string, v string) { *row = v }}})
		out := strings.Repeat(strings.Replace(listing.format(), "#{value}", value, 1)+"\n", 2)
		if escapesDollars {
			out = strings.ReplaceAll(out, "$", `\$`)
		}
		if rows, err := listing.parse(out); err != nil || len(rows) != 2 || rows[1] != value {
			t.Errorf("got %q, %v", rows, err)
		}
		// What cannot be read must never pass for an empty list.
		if rows, err := listing.parse(value + "?"); err == nil {
			t.Errorf("read %q from a listing in no known form", rows)
		}
	})
}
