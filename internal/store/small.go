package store

import (
	"errors"
	"io/fs"
	"slices"
	"syscall"
)

// ReadSmall is os.ReadFile in under half the system calls, for the little
// files that a listing reads for every process or session.
func ReadSmall(path string) ([]byte, error) {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	for errors.Is(err, syscall.EINTR) {
		fd, err = syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	defer syscall.Close(fd)
	for content := make([]byte, 0, 512); ; content = slices.Grow(content, 1) {
		switch n, err := syscall.Read(fd, content[len(content):cap(content)]); {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return nil, &fs.PathError{Op: "read", Path: path, Err: err}
		case len(content)+n < cap(content): // a file gives less than was asked only at its end
			return content[:len(content)+n], nil
		default:
			content = content[:len(content)+n]
		}
	}
}
