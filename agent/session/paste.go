package session

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"ccmux/agent"
	"ccmux/internal/text"
	"ccmux/tmuxctl"
)

// pasteable drops control characters, which could end the paste early and be read as keys.
func pasteable(prompt string) (string, error) {
	if len(prompt) > MaxPrompt {
		return "", errors.New("the text is over 1 MiB; save it in a file and send the file's path")
	}
	prompt = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(prompt)
	// An agent looks past what is invisible, such as a byte order mark, for a command.
	prompt = strings.TrimLeftFunc(text.Plain(prompt), func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	switch prompt = strings.TrimRightFunc(prompt, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' }); {
	case prompt == "":
		return "", errors.New("there is no text to send")
	case prompt[0] == '!' || prompt[0] == '/':
		return "", fmt.Errorf("an agent would run text that starts with %q as a command; put a word before it", prompt[:1])
	case agent.IsExitWord(prompt):
		return "", fmt.Errorf("an agent would take %q as a command to end; add a word to it, or stop the agent with `ccmux kill`", prompt)
	}
	// A final backslash would escape the Enter, and the completion of a final @path, /command, :emoji or the like would take it.
	if last := prompt[strings.LastIndexAny(prompt, " \t\n")+1:]; strings.HasSuffix(last, `\`) || strings.ContainsAny(last[:1], "@/:#$") {
		prompt += " "
	}
	return prompt, nil
}

// clearDraft sets aside what is in the prompt box. The prompt would be joined
// to it and, after a "!", run by a shell.
func clearDraft(s Session) error {
	if len(s.Agent.DraftLine) == 0 {
		return nil
	}
	// Looks are counted, not timed: on a slow machine the first could use up the time, and catch a frame half drawn.
	const mostLooks, lingering = 70, 7
	stashed, began := false, time.Now()
	for look := 0; look < mostLooks; look++ {
		screen, line, err := tmuxctl.Cursor(s.Pane.ID)
		if err != nil || !s.Agent.HasDraft(line) {
			return err
		}
		// A hook can report an agent idle before it has drawn its prompt box.
		if time.Since(began) < takePatience && s.Agent.ScreenState(screen) == agent.Unknown && !s.Agent.KeepsClaudeFiles() {
			look = 0
		}
		// A prompt that has just been sent lingers for a frame, so a draft must outlast a few.
		if !stashed && look >= lingering && s.Agent.CanStash(screen) {
			if err := tmuxctl.Press(s.Pane.ID, s.Agent.StashKeys...); err != nil {
				return err
			}
			stashed = true
		}
		time.Sleep(25 * time.Millisecond)
	}
	return fmt.Errorf("%s has unsent input in its prompt box; send or clear that first, with `ccmux switch %s`", s, s.ID)
}

const (
	// Claude Code wraps a paste of four lines or 800 characters in tags that mark it as quoted.
	pieceLines = 2
	pieceBytes = 600
	// Text that needs more pieces than this is material, and goes as one paste.
	mostPieces = 100
)

func paste(s Session, prompt string) error {
	parts := pieces(prompt)
	if !s.Agent.PasteInPieces || len(parts) > mostPieces {
		parts = []string{prompt}
	}
	for _, part := range parts {
		if err := tmuxctl.Paste(s.Pane.ID, part); err != nil {
			return err
		}
	}
	return nil
}

func pieces(prompt string) []string {
	var parts []string
	start, lines := 0, 0
	for at, r := range prompt {
		if lines == pieceLines || at+utf8.RuneLen(r)-start > pieceBytes {
			parts, start, lines = append(parts, prompt[start:at]), at, 0
		}
		if r == '\n' {
			lines++
		}
	}
	return append(parts, prompt[start:])
}

// awaitPaste is for an agent that takes an Enter close behind a paste for part
// of it. The delay counts from when it read the paste, which a busy one does late.
func awaitPaste(s Session) {
	if s.Agent.EnterDelayMs == 0 {
		return
	}
	for deadline := time.Now().Add(5 * time.Second); len(s.Agent.DraftLine) > 0 && time.Now().Before(deadline); time.Sleep(25 * time.Millisecond) {
		if _, line, err := tmuxctl.Cursor(s.Pane.ID); err != nil || s.Agent.HasDraft(line) {
			break
		}
	}
	time.Sleep(time.Duration(s.Agent.EnterDelayMs) * time.Millisecond)
}
