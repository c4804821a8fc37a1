package task

import "ccmux/internal/text"

// EditRemote runs the host's own terminal editor in the task's directory there, on this process's terminal.
func (t Task) EditRemote() error {
	return t.inLoginShell(`eval "${EDITOR:-$(command -v nvim || command -v vim || echo vi)} ."`)
}

// ReviewRemote is EditRemote for the host's own `ccmux review`.
func (t Task) ReviewRemote(flags []string) error {
	const lacking = "review needs ccmux on this host; install it here, or use `ccmux edit`"
	return t.inLoginShell("command -v ccmux >/dev/null || { echo " + text.Quote(lacking) + " >&2; exit 1; }; " +
		text.Quote(append([]string{"ccmux", "review"}, flags...)...))
}

// inLoginShell runs a script after the user's profile there, which is what sets $EDITOR.
func (t Task) inLoginShell(script string) error {
	script = `PATH=$PATH:$HOME/.local/bin; cd ` + text.Quote(t.Path) + " || exit; " + script
	return t.host().Attach("CCMUX_SCRIPT=" + text.Quote(script) + ` exec "${SHELL:-/bin/sh}" -l -c 'exec sh -c "$CCMUX_SCRIPT"'`)
}
