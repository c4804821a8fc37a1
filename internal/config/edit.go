package config

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"path/filepath"
	"strings"

	"github.com/BurntSushi/toml"

	"ccmux/internal/store"
	"ccmux/internal/text"
)

// Set writes one key into a settings file, and leaves its comments and order as they are.
func Set(path, name, typed string) error {
	key, err := Find(name)
	if err != nil {
		return err
	}
	value, err := key.parse(typed)
	if err != nil {
		return err
	}
	// The lock is not beside the file, which may be among the user's dotfiles.
	unlock, err := store.Lock(filepath.Join(store.UserDir(), "config.lock"))
	if err != nil {
		return err
	}
	defer unlock()
	content, err := text.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	wanted := Defaults()
	if err := wanted.applyText(path, content, false); err != nil {
		return err
	}
	wanted.set(key, value, path)
	// TOML can spell a key in many ways, so each likely edit is read back before it is believed.
	for edited := range edits(content, key, render(value)) {
		if got := Defaults(); got.applyText(path, edited, false) == nil && got.same(&wanted) {
			return store.WriteFile(path, []byte(edited))
		}
	}
	return fmt.Errorf("cannot change %s in %s without disturbing the rest; edit the file by hand", key.Name, path)
}

func (c *Config) same(other *Config) bool {
	for _, key := range other.Keys() {
		if c.Get(key) != other.Get(key) {
			return false
		}
	}
	return maps.Equal(c.sources, other.sources) && len(c.Warnings) == len(other.Warnings)
}

// edits yields the ways in which content might be made to set key.
func edits(content string, key Key, value string) iter.Seq[string] {
	last := len(key.path) - 1
	table, assignment := strings.Join(key.path[:last], "."), key.path[last]+" = "+value+"\n"
	if content != "" && !strings.HasSuffix(content, "\n") {
		content += "\n"
	}
	return func(yield func(string) bool) {
		at := 0
		for line := range strings.Lines(content) {
			before, after := content[:at], content[at+len(line):]
			at += len(line)
			left, right, assigns := strings.Cut(line, "=")
			bare := strings.ToLower(strings.NewReplacer(" ", "", "\t", "", `"`, "", "'", "").Replace(left))
			switch {
			case assigns && strings.HasSuffix("."+strings.ToLower(key.Name), "."+bare):
				if !yield(before + left + "= " + value + afterValue(right+after)) {
					return
				}
			case strings.HasPrefix(bare, "["+strings.ToLower(table)+"]"):
				if !yield(before + line + assignment + after) {
					return
				}
			}
		}
		// A table that dotted keys have begun cannot be given a header.
		dotted := key.Name + " = " + value + "\n" + content
		if table != "" && !strings.Contains("\n"+content, "\n"+table+".") {
			if !yield(strings.TrimPrefix(content+"\n["+table+"]\n"+assignment, "\n")) {
				return
			}
		}
		yield(dotted)
	}
}

// afterValue skips the TOML value that s begins with, keeping any comment after it.
func afterValue(s string) string {
	for end, r := range s {
		if r == '#' || r == '\n' {
			if _, err := toml.Decode("value ="+s[:end], &struct{}{}); err == nil {
				return s[len(strings.TrimRight(s[:end], " \t")):]
			}
		}
	}
	return s
}
