package session

import (
	"ccmux/agent"
	"ccmux/internal/config"
)

// Announce sends the notification for a session that waits or has finished where no hook of this machine hears it.
func Announce(settings config.Notify, s Session) error {
	wanted := settings.Finished
	if s.State == agent.Waiting {
		wanted = settings.Waiting
	}
	if !wanted || !settings.Enabled() {
		return nil
	}
	return notify(settings, s)
}
