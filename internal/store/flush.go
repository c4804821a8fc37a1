package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sync/errgroup"
)

// Flush waits until the named files under top are on the disk itself. Otherwise a power
// cut could keep the deletion of their originals and lose the copies. It passes over a missing file.
func Flush(top string, names []string) error {
	var group errgroup.Group
	group.SetLimit(32) // the file system commits those that wait together in one go
	for _, name := range names {
		group.Go(func() error {
			file, err := os.Open(filepath.Join(top, name))
			if errors.Is(err, fs.ErrNotExist) {
				return nil
			} else if err != nil {
				return err
			}
			defer file.Close()
			// On macOS file.Sync would empty the whole drive's cache for each. The next Save does that once.
			return syscall.Fsync(int(file.Fd()))
		})
	}
	return group.Wait()
}
