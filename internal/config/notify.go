package config

// Notify says how hooks tell of a session that needs the user. With no means chosen they send nothing.
type Notify struct {
	Desktop  bool   `toml:"desktop" doc:"Send desktop notifications, with notify-send or osascript."`
	Tmux     bool   `toml:"tmux" doc:"Show a message in the status bar of every tmux client."`
	Command  string `toml:"command" doc:"A shell command to run for each notification, which it finds in $CCMUX_NOTIFY_TITLE, $CCMUX_NOTIFY_BODY and others."`
	Waiting  bool   `toml:"waiting" doc:"Notify when a session stops to ask something."`
	Finished bool   `toml:"finished" doc:"Notify when a session finishes its turn."`
}

// Enabled reports whether any means is chosen.
func (n Notify) Enabled() bool { return n.Desktop || n.Tmux || n.Command != "" }
