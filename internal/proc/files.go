package proc

import (
	"os"
	"strconv"
)

// OpenFiles lists the paths that the process holds open. Only Linux tells them; elsewhere there are none.
func (p Process) OpenFiles() []string {
	dir := "/proc/" + strconv.Itoa(p.PID) + "/fd/"
	entries, _ := os.ReadDir(dir)
	var paths []string
	for _, entry := range entries {
		if path, err := os.Readlink(dir + entry.Name()); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}
