package session

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"ccmux/agent"
	"ccmux/internal/config"
	"ccmux/internal/store"
	"ccmux/internal/text"
	"ccmux/tmuxctl"
)

const (
	// MaxPrompt is the longest text that Send pastes.
	MaxPrompt = 1 << 20
	// startPatience covers an agent that has been started but does not yet read its terminal.
	startPatience = 15 * time.Second
	takePatience  = 15 * time.Second
)

// Send gives a session a prompt, and returns once the agent has taken it, so
// that a Wait afterwards is for the end of that turn. A working agent queues it.
func Send(cfg config.Config, s Session, prompt string) error {
	prompt, err := pasteable(prompt)
	if err != nil {
		return err
	}
	unlock, err := store.Lock(filepath.Join(store.UserDir(), "send", s.ID[:2]+".lock"))
	if err != nil {
		return err
	}
	defer unlock()
	before, err := ready(cfg, s)
	if err != nil {
		return err
	}
	if err := tmuxctl.Paste(before.Pane.ID, prompt, "Enter"); err != nil {
		return err
	}
	_, err = await(cfg, s, takePatience, func(now Session) bool { return now.tookPrompt(before) })
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("the text was pasted, but %s showed no sign of taking it within %s; look with `ccmux screen %s` before sending it again", s, takePatience, s.ID)
	}
	return err
}

// pasteable drops control characters, which could end the paste early and be read as keys.
func pasteable(prompt string) (string, error) {
	if len(prompt) > MaxPrompt {
		return "", errors.New("the text is over 1 MiB; save it in a file and send the file's path")
	}
	prompt = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(prompt)
	switch prompt = strings.TrimSpace(text.Plain(prompt)); {
	case prompt == "":
		return "", errors.New("there is no text to send")
	case prompt[0] == '!' || prompt[0] == '/':
		return "", fmt.Errorf("an agent would run text that starts with %q as a command; put a word before it", prompt[:1])
	}
	// A final backslash would escape the Enter, and an open @-completion would take it.
	if words := strings.Fields(prompt); strings.HasSuffix(prompt, `\`) || strings.HasPrefix(words[len(words)-1], "@") {
		prompt += " "
	}
	return prompt, nil
}

// ready looks at the session afresh, and refuses it unless a paste would land in its prompt box.
func ready(cfg config.Config, s Session) (Session, error) {
	starting := time.Until(s.Processes[0].Started().Add(startPatience))
	now, err := await(cfg, s, starting, func(now Session) bool { return now.State != agent.Unknown && !now.starting() })
	switch {
	case err != nil && !errors.Is(err, context.DeadlineExceeded):
		return now, err
	case now.State == agent.Waiting:
		return now, fmt.Errorf("%s is waiting for you, and pasted text could answer its dialog; answer it first with `ccmux switch %s`", now, now.ID)
	case !now.Foreground || now.Parked:
		return now, fmt.Errorf("%s is not in the foreground of its pane, so the text would go elsewhere; bring it back with `ccmux switch %s`", now, now.ID)
	case now.State == agent.Unknown:
		return now, fmt.Errorf("the state of %s is unknown, and pasted text could answer a dialog; look with `ccmux screen %s`", now, now.ID)
	}
	return now, nil
}

// starting reports whether a client that has only just begun has yet to write
// its state. Its screen looks ready before it is.
func (s Session) starting() bool {
	return s.Agent.KeepsClaudeFiles() && !s.reported && s.State != agent.Waiting && time.Since(s.Processes[0].Started()) < startPatience
}

func (s Session) tookPrompt(before Session) bool {
	if before.State == agent.Working {
		return !s.reported || s.tail.Size != before.tail.Size
	}
	// A quick turn can be over between two looks.
	return s.State == agent.Working || s.State == agent.Waiting || s.Since.After(before.Since)
}
