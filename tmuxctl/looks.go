package tmuxctl

import (
	"errors"
	"strconv"
	"time"
)

// These notes are pane options, so that they come with every listing and end with the pane.
const (
	lookedOption  = "@ccmux-looked"
	unseenOption  = "@ccmux-unseen"
	watchedOption = "@ccmux-watched"
)

// MarkLooked notes that the user has seen what a pane shows now.
func MarkLooked(pane string) error {
	_, err := run(look(pane)...)
	return err
}

// MarkMoves is MarkLooked for the panes that a client has come to or left since the last call.
func MarkMoves() error {
	panes, err := Panes()
	for _, pane := range panes {
		if pane.Watched != pane.wasWatched {
			_, failure := run(append(look(pane.ID), setPane(pane.ID, watchedOption, strconv.FormatBool(pane.Watched)))...)
			err = errors.Join(err, failure)
		}
	}
	return err
}

func look(pane string) []command {
	now := strconv.FormatInt(time.Now().UnixMilli(), 10)
	return []command{setPane(pane, lookedOption, now), setPane(pane, unseenOption, "")}
}

// MarkUnseen notes that a session began work in the pane, until the next MarkLooked.
func MarkUnseen(pane, session string) error {
	_, err := run(setPane(pane, unseenOption, session))
	return err
}

func setPane(pane, option, value string) command {
	return command{"set-option", "-p", "-t", pane, option, value}
}
