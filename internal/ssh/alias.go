// Package ssh is the only code that runs ssh.
package ssh

import (
	"context"
	"os/exec"
	"strings"
	"time"

	"ccmux/internal/proc"
)

// HostName gives the machine that the user's ssh configuration means by alias,
// or alias itself if ssh cannot say. It connects to nothing.
func HostName(alias string) string {
	// A Match exec rule or a name lookup can stall.
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "ssh", "-G", "--", alias)
	var out strings.Builder
	_ = proc.RunInto(&out, cmd)
	for line := range strings.Lines(out.String()) {
		if name, ok := strings.CutPrefix(line, "hostname "); ok {
			return strings.TrimSpace(name)
		}
	}
	return alias
}
