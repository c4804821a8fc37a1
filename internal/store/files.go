package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Exists reports whether anything, even a broken symlink, is known to be at path.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// UnlessMissing drops the error that says that a file is not there.
func UnlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// Expire removes the files in a folder that were last written longer ago than age.
func Expire(dir string, age time.Duration) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > age {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
