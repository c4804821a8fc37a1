package task

import "ccmux/internal/text"

// EditRemote runs the host's own terminal editor in the task's directory there, on this process's terminal.
func (t Task) EditRemote() error {
	return t.host().Attach("cd " + text.Quote(t.Path) + ` && eval "${EDITOR:-$(command -v nvim || command -v vim || echo vi)} ."`)
}
