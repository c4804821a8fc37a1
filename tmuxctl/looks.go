package tmuxctl

import (
	"strconv"
	"time"
)

// These notes are pane options, so that they come with every listing and end with the pane.
const (
	lookedOption = "@ccmux-looked"
	unseenOption = "@ccmux-unseen"
)

// MarkLooked notes that the user has seen what the panes show now.
func MarkLooked(panes ...string) error {
	now := strconv.FormatInt(time.Now().UnixMilli(), 10)
	for _, pane := range panes {
		if _, err := run(setPane(pane, lookedOption, now), setPane(pane, unseenOption, "")); err != nil {
			return err
		}
	}
	return nil
}

// MarkUnseen notes that a session began work in the pane, until the next MarkLooked.
func MarkUnseen(pane, session string) error {
	_, err := run(setPane(pane, unseenOption, session))
	return err
}

func setPane(pane, option, value string) command {
	return command{"set-option", "-p", "-t", pane, option, value}
}
