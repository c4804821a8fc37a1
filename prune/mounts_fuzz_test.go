package prune

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func FuzzMountPointKeepsAnyName(f *testing.F) {
	for _, point := range []string{"/", "/home/me/my shop/node_modules", "/a\\040b\t\n\xff"} {
		f.Add(point)
	}
	f.Fuzz(func(t *testing.T, point string) {
		var escaped []byte // as the kernel does it
		for _, b := range []byte(point) {
			if strings.IndexByte(" \t\n\\", b) >= 0 {
				escaped = fmt.Appendf(escaped, `\%03o`, b)
			} else {
				escaped = append(escaped, b)
			}
		}
		table := "36 35 98:0 /mnt1 " + string(escaped) + " rw,noatime master:1 - ext4 /dev/root rw\n22 28 0:21 / /proc rw,nosuid - proc proc rw\n"
		if got := mountPoints(table); !slices.Equal(got, []string{point, "/proc"}) {
			t.Fatalf("got %q", got)
		}
	})
}
