package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"ccmux/internal/store"
	"ccmux/internal/text"
)

// Hook is one of ccmux's entries in an agent's settings.
type Hook struct {
	Event string
	// Matcher narrows the event, as to some tools. Empty means always.
	Matcher string
	Command string
}

// HookFile is a JSON file in which an agent looks for hooks.
type HookFile struct {
	Path string
	// Owner keeps one feature's entries apart from those of `ccmux setup`, which
	// have none. Claude Code runs a command once however many entries name it.
	Owner string

	// flat files list an event's commands directly, not in groups under a matcher.
	flat     bool
	comments bool
	// ours is a file that is there only for ccmux's entries, and goes with the last of them.
	ours bool
}

type hookEntry struct {
	Type    string `json:"type,omitempty"`
	Command string `json:"command"`
	Owner   string `json:"name,omitempty"`
}

type hookGroup struct {
	Matcher string      `json:"matcher,omitempty"`
	Hooks   []hookEntry `json:"hooks"`
}

// Agents read exit status 2 as a denial, and that is what a crashed Go program
// gives. The ending also keeps the hook silent once ccmux has been deleted.
const hookEnding = " 2>/dev/null || true"

// HookCommand is the shell command that runs this ccmux as an agent's hook.
func HookCommand(agent string) (string, error) {
	self, err := stablePath()
	return text.Quote(self, "hook", agent) + hookEnding, err
}

// stablePath prefers the name on PATH, since a package manager's link outlives the version that it leads to.
func stablePath() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("find ccmux's own path: %w", err)
	}
	if named, err := exec.LookPath("ccmux"); err == nil && filepath.IsAbs(named) {
		mine, _ := os.Stat(self)
		if found, _ := os.Stat(named); os.SameFile(mine, found) {
			return named, nil
		}
	}
	return self, nil
}

// Installed lists the owner's entries. A missing file has none.
func (f HookFile) Installed() ([]Hook, error) {
	doc, err := f.read()
	if err != nil {
		return nil, err
	}
	var hooks []Hook
	for _, found := range f.find(doc) {
		hooks = append(hooks, found.Hook)
	}
	return hooks, nil
}

// Set makes hooks the owner's only entries; with none it removes them all. The
// rest of the file keeps its bytes, and the file its mode and any symlink to it.
func (f HookFile) Set(hooks []Hook) (changed bool, err error) {
	doc, err := f.read()
	if err != nil {
		return false, err
	}
	var kept []Hook
	for found := f.find(doc); len(kept) < len(found); {
		if next := found[len(kept)]; slices.Contains(hooks, next.Hook) && !slices.Contains(kept, next.Hook) {
			kept = append(kept, next.Hook)
		} else {
			doc.remove(next.parent, next.entry)
			found, changed = f.find(doc), true
		}
	}
	for _, hook := range hooks {
		if !slices.Contains(kept, hook) {
			if err := f.add(doc, hook); err != nil {
				return false, err
			}
			changed = true
		}
	}
	if !changed {
		return false, nil
	}
	if _, used := doc.member(doc.top, "hooks"); f.ours && !used {
		return true, os.Remove(f.Path)
	}
	return true, store.WriteFile(f.Path, doc.content)
}

// setting gives the JSON of a key with dots between its levels, or "".
func (f HookFile) setting(key string) string {
	doc, err := f.read()
	if err != nil {
		return ""
	}
	value, ok := doc.top, false
	for level := range strings.SplitSeq(key, ".") {
		if value, ok = doc.member(value, level); !ok {
			return ""
		}
	}
	return string(doc.raw(value))
}

func (f HookFile) read() (*document, error) {
	content, err := os.ReadFile(f.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if len(bytes.Trim(content, "\ufeff"+jsonSpace)) == 0 {
		content = append(content, "{}\n"...)
	}
	doc, err := parseDocument(content, f.comments)
	if syntax := new(json.SyntaxError); errors.As(err, &syntax) {
		if bytes.ContainsRune(content, 0) {
			return nil, f.unfit("is not saved as UTF-8")
		}
		return nil, f.unfit(fmt.Sprintf("is not valid JSON (line %d: %v)", 1+bytes.Count(content[:syntax.Offset], []byte("\n")), err))
	}
	if err == nil && !doc.isObject(doc.top) {
		return nil, f.unfit("does not hold a JSON object")
	}
	return doc, err
}

func (f HookFile) unfit(why string) error {
	return fmt.Errorf("%s %s, so it was left alone; repair it and try again", text.Tilde(f.Path), why)
}

// foundHook says what to cut to be rid of a hook: its entry, or the outermost value that holds nothing else.
type foundHook struct {
	Hook
	parent, entry span
}

func (f HookFile) find(doc *document) []foundHook {
	var found []foundHook
	note := func(hook Hook, path ...span) {
		var entry hookEntry
		if json.Unmarshal(doc.raw(path[len(path)-1]), &entry) != nil || entry.Owner != f.Owner || !isHookCommand(entry.Command) {
			return
		}
		for len(path) > 2 && len(doc.children(path[len(path)-2])) == 1 && !doc.commented(path[min(len(path)-2, 3)]) {
			if path = path[:len(path)-1]; len(path) == 5 {
				path = path[:4] // a group's matcher goes with its last command
			}
		}
		hook.Command = entry.Command
		found = append(found, foundHook{hook, path[len(path)-2], path[len(path)-1]})
	}
	events, ok := doc.member(doc.top, "hooks")
	if !ok {
		return nil
	}
	for _, event := range doc.children(events) {
		for _, item := range doc.children(event) {
			note(Hook{Event: event.key}, doc.top, events, event, item)
			if entries, grouped := doc.member(item, "hooks"); grouped {
				var group struct{ Matcher string }
				_ = json.Unmarshal(doc.raw(item), &group)
				for _, entry := range doc.children(entries) {
					note(Hook{Event: event.key, Matcher: group.Matcher}, doc.top, events, event, item, entries, entry)
				}
			}
		}
	}
	return found
}

// isHookCommand knows HookCommand's work wherever ccmux then was, and no line that a user wrote around it.
func isHookCommand(command string) bool {
	words, err := shellquote.Split(strings.TrimSuffix(command, hookEnding))
	if err != nil || len(words) != 3 || words[1] != "hook" || command != text.Quote(words...)+hookEnding {
		return false
	}
	self, _ := stablePath() // the binary may have been given another name
	return words[0] == self || strings.HasPrefix(filepath.Base(words[0]), "ccmux")
}

func (f HookFile) add(doc *document, hook Hook) error {
	item := compact(hookGroup{Matcher: hook.Matcher, Hooks: []hookEntry{{Type: "command", Command: hook.Command, Owner: f.Owner}}})
	if f.flat {
		item = compact(hookEntry{Type: "command", Command: hook.Command, Owner: f.Owner})
		if _, versioned := doc.member(doc.top, "version"); !versioned {
			doc.add(doc.top, "version", []byte("1"))
		}
	}
	events, ok := doc.member(doc.top, "hooks")
	if !ok {
		doc.add(doc.top, "hooks", compact(map[string][]json.RawMessage{hook.Event: {item}}))
		return nil
	}
	switch event, listed := doc.member(events, hook.Event); {
	case !doc.isObject(events):
		return f.unfit(`has a "hooks" that is not an object`)
	case !listed:
		doc.add(events, hook.Event, compact([]json.RawMessage{item}))
	case !doc.isList(event):
		return f.unfit(fmt.Sprintf("has a hooks.%s that is not a list", hook.Event))
	default:
		doc.add(event, "", item)
	}
	return nil
}
