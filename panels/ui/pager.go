package ui

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ccmux/internal/git"
)

// tooQuickToRead is how soon an unknown pager ends when it only prints, as cat does.
const tooQuickToRead = 2 * time.Second

// Page runs a git command in the user's git pager, and keeps its output on the screen until it has been read.
func (h *Host) Page(in git.Runner, args ...string) {
	h.Fail(h.Suspend(func() error {
		pager, _ := in.Output("var", "GIT_PAGER")
		started := time.Now()
		// Git would have less quit at once on a single screenful.
		err := in.Env("LESS=" + os.Getenv("LESS") + " -R -+F").Attached(append([]string{"--paginate"}, args...)...)
		if err != nil && strings.HasSuffix(err.Error(), "broken pipe") {
			err = nil // the user left before the end
		}
		if waits := filepath.Base(pager) == "less"; err != nil || pager == "cat" || !waits && time.Since(started) < tooQuickToRead {
			AwaitEnter()
		}
		return err
	}))
}

// AwaitEnter keeps a program's output on a lent terminal until it has been read.
func AwaitEnter() {
	fmt.Print("\nPress Enter to go back. ")
	_, _ = bufio.NewReader(os.Stdin).ReadString('\n')
}
