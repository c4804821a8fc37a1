// Package store keeps ccmux's state on disk: small versioned JSON files,
// written atomically, and the locks around them.
package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// UserDir holds the user's own state.
func UserDir() string { return XDGDir("XDG_STATE_HOME", ".local/state") }

// CacheDir holds what can be asked for again.
func CacheDir() string { return XDGDir("XDG_CACHE_HOME", ".cache") }

// XDGDir is ccmux's folder under an XDG base directory.
func XDGDir(variable, underHome string) string {
	base := os.Getenv(variable)
	if !filepath.IsAbs(base) {
		base = filepath.Join(os.Getenv("HOME"), underHome)
	}
	return filepath.Join(base, "ccmux")
}

// File is one stored value. Raise Version when its shape changes in a way
// that an older ccmux would misread.
type File[T any] struct {
	Path    string
	Version int
}

type envelope[T any] struct {
	Version int `json:"version"`
	Data    T   `json:"data"`
}

// Load returns the stored value, or the zero value when there is no file.
func (f File[T]) Load() (T, error) {
	var value T
	raw, err := os.ReadFile(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return value, nil
	}
	if err != nil {
		return value, err
	}
	var stored envelope[T]
	// The version is read even where the data has another shape.
	if err = json.Unmarshal(raw, &stored); stored.Version > f.Version {
		return value, fmt.Errorf("%s was written by a newer ccmux (format %d); update ccmux", f.Path, stored.Version)
	}
	if err == nil && !bytes.Contains(raw, []byte(`"data"`)) {
		err = errors.New("it holds no data")
	}
	if err != nil {
		return value, fmt.Errorf("%s is damaged (%w); repair it or move it away", f.Path, err)
	}
	return stored.Data, nil
}

// Save replaces the stored value. Readers see the old one or the new one.
func (f File[T]) Save(value T) error { return f.save(value, WriteFile) }

// SaveFleeting is Save without the wait for the disk, for a value that means nothing after a reboot.
func (f File[T]) SaveFleeting(value T) error {
	return f.save(value, func(path string, raw []byte) error {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		draft := fmt.Sprintf("%s.%d", path, os.Getpid())
		if err := os.WriteFile(draft, raw, 0o600); err != nil {
			_ = os.Remove(draft)
			return err
		}
		return os.Rename(draft, path)
	})
}

func (f File[T]) save(value T, write func(path string, raw []byte) error) error {
	raw, err := json.Marshal(envelope[T]{Version: f.Version, Data: value})
	if err != nil {
		return err
	}
	raw = append(raw, '\n')
	if old, err := os.ReadFile(f.Path); err == nil && bytes.Equal(old, raw) {
		return nil
	}
	return write(f.Path, raw)
}

// Update changes the stored value under a lock. If change fails, nothing is saved.
func (f File[T]) Update(change func(*T) error) error {
	unlock, err := Lock(f.Path + ".lock")
	if err != nil {
		return err
	}
	defer unlock()
	value, err := f.Load()
	if err != nil {
		return err
	}
	if err := change(&value); err != nil {
		return err
	}
	return f.Save(value)
}

// WriteFile replaces a file atomically. It writes through a symlink and keeps
// the file's mode; a new file is private.
func WriteFile(path string, data []byte) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		if _, linkErr := os.Readlink(path); linkErr == nil {
			return fmt.Errorf("%s is a symlink that leads nowhere; repair or remove it", path)
		}
		target = path
	}
	dir := filepath.Dir(target)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if err := renameio.WriteFile(target, data, 0o600, renameio.WithTempDir(dir)); err != nil {
		if inner := new(fs.PathError); errors.As(err, &inner) {
			err = inner.Err // its path is that of a temporary file, which has gone
		}
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

// Append adds to a file that is open for appending. If not all of it fits, none of it stays.
func Append(file *os.File, added string) error {
	written, err := file.WriteString(added)
	if err != nil && written > 0 {
		end, _ := file.Seek(0, io.SeekCurrent)
		return errors.Join(err, file.Truncate(end-int64(written)))
	}
	return err
}
