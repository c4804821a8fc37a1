package tmuxctl

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Socket is the path by which tmux would reach its server, whether or not one runs.
func Socket() string {
	if path, _, _ := strings.Cut(os.Getenv("TMUX"), ","); path != "" {
		return path
	}
	base, err := filepath.EvalSymlinks(cmp.Or(os.Getenv("TMUX_TMPDIR"), "/tmp"))
	if err != nil {
		base, _ = filepath.EvalSymlinks("/tmp")
	}
	return filepath.Join(base, "tmux-"+strconv.Itoa(os.Getuid()), "default")
}
