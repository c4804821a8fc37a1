package agent

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Opening is how a stored conversation began.
type Opening struct {
	ID     string
	Prompt string
	// Cleared means that it took the place of another, on /clear.
	Cleared bool

	headless bool
	written  time.Time
}

// ReadOpening reads a transcript as far as its first prompt.
func ReadOpening(transcript string) Opening {
	o := Opening{ID: strings.TrimSuffix(filepath.Base(transcript), ".jsonl")}
	file, err := os.Open(transcript)
	if err != nil {
		return o
	}
	defer file.Close()
	lines := bufio.NewScanner(io.LimitReader(file, farTail))
	lines.Buffer(nil, farTail)
	for o.Prompt == "" && lines.Scan() {
		if line := lines.Bytes(); mayBePrompt(line) {
			e := decode(line)
			o.Prompt, o.headless = e.prompt(), bytes.Contains(line, []byte(`"entrypoint":"sdk-`))
			o.Cleared = o.Cleared || strings.HasPrefix(e.Message.Content.text(), "<command-name>/clear<")
		}
	}
	return o
}

// ConversationsIn lists the interactive conversations that were given a prompt in dir and written to since a time, the latest last.
func ConversationsIn(claudeDir, dir string, since time.Time) []Opening {
	folder := filepath.Join(claudeDir, "projects", ProjectFolder(dir))
	files, _ := os.ReadDir(folder)
	var found []Opening
	for _, file := range files {
		if info, err := file.Info(); err == nil && filepath.Ext(file.Name()) == ".jsonl" && info.ModTime().After(since) {
			if o := ReadOpening(filepath.Join(folder, file.Name())); o.Prompt != "" && !o.headless {
				o.written = info.ModTime()
				found = append(found, o)
			}
		}
	}
	slices.SortFunc(found, func(a, b Opening) int { return a.written.Compare(b.written) })
	return found
}
