package prune

import (
	"os"
	"strings"
)

// readMountPoints finds bind mounts too, which share their parent's device.
// A system without this file has none of those.
func readMountPoints() []string {
	table, _ := os.ReadFile("/proc/self/mountinfo")
	return mountPoints(string(table))
}

func mountPoints(mountinfo string) (points []string) {
	unescape := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)
	for line := range strings.Lines(mountinfo) {
		if fields := strings.Split(line, " "); len(fields) > 4 {
			points = append(points, unescape.Replace(fields[4]))
		}
	}
	return points
}

func (in *Inspection) blockOnMount(name string) {
	in.block("a file system is mounted on %s; unmount it first", name)
}
