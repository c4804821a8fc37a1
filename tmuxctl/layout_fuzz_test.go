package tmuxctl

import (
	"slices"
	"testing"
)

func FuzzLayoutKeepsItsPanes(f *testing.F) {
	f.Add("b25d,80x24,0,0,0", uint8(30))
	f.Add("d67e,80x24,0,0{40x24,0,0,0,39x24,41,0[39x12,41,0,1,39x11,41,13,2]}", uint8(3))
	f.Add("1558,80x24,0,0[80x12,0,0{40x12,0,0,0,39x12,41,0,2},80x11,0,13,1]", uint8(200))
	f.Fuzz(func(t *testing.T, layout string, width uint8) {
		root, ok := parseLayout(layout)
		if !ok {
			return
		}
		again, ok := parseLayout(root.String())
		if !ok || !again.sameShape(root) || again.String() != root.String() {
			t.Fatalf("%q was written as %q, which reads as %q", layout, root, again)
		}
		size := max(int(width), root.least(across))
		resized := root.resized(across, size)
		if !slices.Equal(resized.panes(), root.panes()) || slices.ContainsFunc(resized.leaves(), func(c cell) bool { return c.size[across] < 1 }) {
			t.Fatalf("%q at %d columns is %q", layout, size, resized)
		}
		if back := root.beside("%sidebar", 30, width%2 == 0).without("%sidebar"); !slices.Equal(back.panes(), root.panes()) {
			t.Fatalf("%q is %q once a sidebar has come and gone", layout, back)
		}
	})
}
