package proc

import "testing"

// A process chooses its own name, which must not pass for the fields after it.
func FuzzStatKeepsAnyName(f *testing.F) {
	for _, name := range []string{"claude", "tmux: server", ") Z 1 1 (\n", ""} {
		f.Add(name, uint16(1000))
	}
	f.Fuzz(func(t *testing.T, name string, cut uint16) {
		line := "4242 (" + name + ") S 4200 4242 4200 34816 4242 4194304 93 0 0 0 0 0 0 0 20 0 1 0 373519 2703360 272 18446744073709551615 0\n"
		want := Process{PID: 4242, Name: name, Parent: 4200, Terminal: 34816, Foreground: true, Start: 373519}
		if got, ok := parseStat(4242, []byte(line)); !ok || got != want {
			t.Fatalf("got %+v, %t", got, ok)
		}
		if got, ok := parseStat(4242, []byte(line[:min(int(cut), len("4242 (")+len(name))])); ok && len(name) < 16 {
			t.Fatalf("a line that ends within the name gave %+v", got)
		}
	})
}
