// Package ssh is the only code that runs ssh.
package ssh

import (
	"context"
	"os/exec"
	"strings"
	"time"
)

// HostName gives the machine that the user's ssh configuration means by alias,
// or alias itself if ssh cannot say. It connects to nothing.
func HostName(alias string) string {
	// A Match exec rule or a name lookup can stall.
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "ssh", "-G", "--", alias)
	cmd.WaitDelay = 100 * time.Millisecond
	out, _ := cmd.Output()
	for line := range strings.Lines(string(out)) {
		if name, ok := strings.CutPrefix(line, "hostname "); ok {
			return strings.TrimSpace(name)
		}
	}
	return alias
}
