package tmuxctl

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"ccmux/internal/proc"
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

// ownServer is the id of the tmux server that this process was started within, or 0 if that no longer runs.
func ownServer() int {
	_, rest, _ := strings.Cut(os.Getenv("TMUX"), ",")
	pid, _, _ := strings.Cut(rest, ",")
	if p, ok := proc.Find(number(pid)); ok && strings.HasPrefix(p.Name, "tmux") {
		return p.PID
	}
	return 0
}

// SocketKey names the files that ccmux keeps for each tmux socket.
func SocketKey() string {
	sum := sha256.Sum256([]byte(Socket()))
	return hex.EncodeToString(sum[:8])
}
