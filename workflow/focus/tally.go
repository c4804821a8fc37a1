package focus

import (
	"bytes"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ccmux/agent"
	"ccmux/internal/git"
	"ccmux/internal/store"
)

// A tally is a conversation's events, one mark each. An append is atomic and
// needs neither a lock nor a sync, which a hook has no time for.
type tally struct {
	checkout git.Checkout
	path     string
}

const (
	prompted  byte = 'p'
	called    byte = 't'
	stopped   byte = 's'
	cleared   byte = 'n'
	compacted byte = 'c'
	resumed   byte = 'r'
)

func tallyOf(c git.Checkout, conversation string) tally {
	return tally{c, statePath(c, "conversations/"+shortHash(conversation))}
}

func shortHash(parts ...string) string {
	sum := fnv.New64a()
	_, _ = io.WriteString(sum, strings.Join(parts, "\x00"))
	return fmt.Sprintf("%016x", sum.Sum64())
}

// add returns the marks since the context was last emptied, ending with this one.
// One that a full disk has no room for still counts this once.
func (t tally) add(mark byte) []byte {
	marks, err := appendAndRead(t.path, string(mark))
	if err != nil {
		marks, _ = os.ReadFile(t.path)
		marks = append(marks, mark)
	}
	return marks[max(0, bytes.LastIndexByte(marks, cleared), bytes.LastIndexByte(marks, compacted)):]
}

// claim settles which hook answers an event, when the plugin's and the installed one both hear it.
// Where it cannot be settled, two answers are better than none.
func (t tally) claim(event agent.Event, argv []string) (first bool) {
	key := shortHash(event.Name, event.PromptID, event.ToolUse, event.Prompt) + " "
	own := key + shortHash(argv...)[:8] + "\n"
	claims, err := appendAndRead(t.path+".claims", own)
	return err != nil || bytes.HasPrefix(claims[max(0, bytes.Index(claims, []byte(key))):], []byte(own))
}

// appendAndRead returns the end of a file, up to and with what it appended.
func appendAndRead(path, record string) ([]byte, error) {
	const flags, longest = os.O_RDWR | os.O_APPEND | os.O_CREATE, 64 << 10
	file, err := os.OpenFile(path, flags, 0o600)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		file, err = os.OpenFile(path, flags, 0o600)
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if err := store.Append(file, record); err != nil {
		return nil, err
	}
	end, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil, err
	}
	content := make([]byte, min(end, longest))
	_, err = file.ReadAt(content, end-int64(len(content)))
	return content, err
}

// sweep drops the tallies of conversations long over. One in sixteen does it, since it looks at each.
func (t tally) sweep() {
	if strings.HasSuffix(t.path, "0") {
		store.Expire(filepath.Dir(t.path), 30*24*time.Hour)
	}
}
