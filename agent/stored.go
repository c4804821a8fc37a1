package agent

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Stored is a conversation of Claude Code's on disk.
type Stored struct {
	ID, Transcript string
	Changed        time.Time
}

// StoredIn lists the conversations of the project folders that accept takes, newest first.
func StoredIn(claudeDir string, accept func(folder string) bool) []Stored {
	var stored []Stored
	projects := filepath.Join(claudeDir, "projects")
	folders, _ := os.ReadDir(projects)
	for _, folder := range folders {
		if !accept(folder.Name()) {
			continue
		}
		files, _ := os.ReadDir(filepath.Join(projects, folder.Name()))
		for _, file := range files {
			id, isTranscript := strings.CutSuffix(file.Name(), ".jsonl")
			if info, err := file.Info(); isTranscript && err == nil {
				stored = append(stored, Stored{id, filepath.Join(projects, folder.Name(), file.Name()), info.ModTime()})
			}
		}
	}
	slices.SortFunc(stored, func(a, b Stored) int { return b.Changed.Compare(a.Changed) })
	return stored
}

// searchedBytes bounds what is read at either end of a transcript.
const searchedBytes = 4 << 20

// Interactive reports whether someone held the conversation in a terminal, as opposed to a run with -p.
func (s Stored) Interactive() bool {
	file, err := os.Open(s.Transcript)
	if err != nil {
		return false
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, searchedBytes)
	for lines.Scan() {
		var first struct{ Type, PromptSource string }
		if json.Unmarshal(lines.Bytes(), &first) == nil && first.Type == "user" {
			return first.PromptSource != "sdk"
		}
	}
	return lines.Err() != nil // a line too long to read is a prompt with pictures in it
}

// LinksTo reports whether the conversation opened the pull request with this URL.
func (s Stored) LinksTo(url string) (linked bool) {
	file, err := os.Open(s.Transcript)
	if err != nil {
		return false
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil {
		_ = backwards(file, max(0, info.Size()-searchedBytes), info.Size(), func(line []byte, _ int64) bool {
			if bytes.Contains(line, []byte(`"pr-link"`)) {
				var link struct{ Type, PrURL string }
				linked = json.Unmarshal(line, &link) == nil && link.Type == "pr-link" && strings.EqualFold(link.PrURL, url)
			}
			return !linked
		})
	}
	return linked
}
