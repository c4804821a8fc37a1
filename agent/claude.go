package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"ccmux/internal/proc"
	"ccmux/internal/store"
)

// ClaudeDir is the folder of Claude Code's settings, state files and transcripts.
func ClaudeDir() string { return ClaudeDirIn(os.Getenv) }

// ClaudeDirIn is ClaudeDir under another process's environment.
func ClaudeDirIn(getenv func(name string) string) string {
	return filepath.Clean(cmp.Or(getenv("CLAUDE_CONFIG_DIR"), filepath.Join(cmp.Or(getenv("HOME"), os.Getenv("HOME")), ".claude")))
}

// StatusDir holds the state file of each running client.
func StatusDir(claudeDir string) string { return filepath.Join(claudeDir, "sessions") }

// StatusFile is where a client keeps its Status.
func StatusFile(claudeDir string, pid int) string {
	return filepath.Join(StatusDir(claudeDir), strconv.Itoa(pid)+".json")
}

// Status is the state file that a Claude Code client keeps. Its format is
// undocumented, so every field may be missing.
type Status struct {
	PID          int    `json:"pid"`
	Conversation string `json:"sessionId"`
	Cwd          string `json:"cwd"`
	StartedAt    int64  `json:"startedAt"`
	ProcStart    string `json:"procStart"`
	Entrypoint   string `json:"entrypoint"`
	Status       string `json:"status"`
	WaitingFor   string `json:"waitingFor"`
	ChangedAt    int64  `json:"statusUpdatedAt"`
	// A pane's client that has handed its conversation to a background job names that job.
	ParkedJob string `json:"parkedJobId"`
	Job       string `json:"jobId"`
	Spare     bool   `json:"spare"`
}

// ReadStatus reads the state file of a process. One left by an earlier owner
// of the same id counts as missing: the error is then fs.ErrNotExist.
func ReadStatus(claudeDir string, p proc.Process) (Status, error) {
	path := StatusFile(claudeDir, p.PID)
	status, err := readStatus(path)
	// The client rewrites the file in place, so a read can catch it half done, and a busy client leaves it so for a while.
	for tries := 0; err != nil && !errors.Is(err, fs.ErrNotExist) && tries < 7 && justWritten(path); tries++ {
		time.Sleep(2 * time.Millisecond << tries)
		status, err = readStatus(path)
	}
	if err == nil && !status.writtenBy(p) {
		return Status{}, fs.ErrNotExist
	}
	return status, err
}

func readStatus(path string) (Status, error) {
	raw, err := store.ReadSmall(path)
	if err != nil {
		return Status{}, err
	}
	// A decoder stops at the end of the value, before any remains of a longer one.
	var status Status
	if err := json.NewDecoder(bytes.NewReader(raw)).Decode(&status); !usable(err) {
		return Status{}, err
	}
	return status, nil
}

func justWritten(path string) bool {
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()) < time.Second
}

func (s Status) writtenBy(p proc.Process) bool {
	if start, err := strconv.ParseUint(s.ProcStart, 10, 64); err == nil {
		return start == p.Start
	}
	return time.UnixMilli(s.StartedAt).After(p.Started().Add(-time.Second))
}

// JobStatus finds the background job that now runs a parked conversation.
func JobStatus(claudeDir, job string) (Status, bool) {
	for _, status := range Clients(claudeDir) {
		if status.Job == job {
			return status, true
		}
	}
	return Status{}, false
}

// Clients yields every running client that holds a conversation, in tmux or not.
func Clients(claudeDir string) iter.Seq2[proc.Process, Status] {
	return func(yield func(proc.Process, Status) bool) {
		entries, _ := os.ReadDir(StatusDir(claudeDir))
		for _, entry := range entries {
			pid, _ := strconv.Atoi(strings.TrimSuffix(entry.Name(), ".json"))
			if p, alive := proc.Find(pid); alive {
				if status, err := ReadStatus(claudeDir, p); err == nil && !status.Spare && !yield(p, status) {
					return
				}
			}
		}
	}
}

// State is Unknown for a status that is absent or new to ccmux.
func (s Status) State() State {
	switch s.Status {
	case "busy":
		return Working
	case "waiting":
		return Waiting
	case "idle", "shell":
		return Idle
	}
	return Unknown
}

// Headless reports whether the client was started by -p or through the SDK.
func (s Status) Headless() bool { return strings.HasPrefix(s.Entrypoint, "sdk") }

// ProjectFolder is Claude Code's name for the folder of a directory's
// transcripts. dir must have its symlinks resolved.
func ProjectFolder(dir string) string {
	const longest = 200
	var name []byte
	var hash int32
	for _, unit := range utf16.Encode([]rune(dir)) {
		hash = hash*31 + int32(unit)
		if 'a' <= unit && unit <= 'z' || 'A' <= unit && unit <= 'Z' || '0' <= unit && unit <= '9' {
			name = append(name, byte(unit))
		} else {
			name = append(name, '-')
		}
	}
	if len(name) <= longest {
		return string(name)
	}
	return string(name[:longest]) + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}
