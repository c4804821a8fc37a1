package store

import (
	"errors"
	"io/fs"
	"os"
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
