package spawn

import (
	"fmt"
	"strings"
	"time"
)

const (
	// Linux refuses an argument of 128 KiB.
	longestArgument = 127 << 10
	// LongestPrompt is far more than any model can take in.
	LongestPrompt = 16 << 20
	keptFor       = 14 * 24 * time.Hour
)

// SavePrompt keeps a prompt in a private file for two weeks.
func SavePrompt(prompt []byte) (string, error) { return writePrivate("prompts", "*.md", prompt) }

// asArgument gives the prompt itself, or a pointer to a file where no argument could carry it.
func asArgument(prompt string) (string, error) {
	if len(prompt) <= longestArgument && !strings.Contains(prompt, "\x00") {
		return prompt, nil
	}
	path, err := SavePrompt([]byte(prompt))
	return fmt.Sprintf("My message did not fit on the command line. Read all of it in this file, and act on it: %s", path), err
}
