package worktree

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"ccmux/internal/store"
)

// disk reads a checkout's files as git sees them: never through a symlinked directory.
type disk struct {
	top     string
	realDir map[string]bool
}

func diskAt(top string) *disk { return &disk{top: top, realDir: map[string]bool{".": true}} }

func (d *disk) isDir(path string) bool {
	is, known := d.realDir[path]
	if !known {
		info, err := os.Lstat(filepath.Join(d.top, path))
		is = err == nil && info.IsDir() && d.isDir(filepath.Dir(path))
		d.realDir[path] = is
	}
	return is
}

// describe gives m the kind and permissions of what is at its path now.
func (d *disk) describe(m mark) (mark, error) {
	m.kind, m.perm, m.blob = markGone, 0, ""
	if !d.isDir(filepath.Dir(m.path)) {
		return m, nil
	}
	info, err := os.Lstat(filepath.Join(d.top, m.path))
	switch {
	case err != nil:
		return m, store.UnlessMissing(err)
	case info.Mode().IsRegular():
		m.kind, m.perm = markFile, permOf(info)
	case info.Mode()&fs.ModeSymlink != 0:
		m.kind = markLink
	}
	return m, nil
}

// read is describe with the blob's id as well, in the format of the id like.
func (d *disk) read(m mark, like string) (mark, error) {
	m, err := d.describe(m)
	if err != nil || m.kind == markGone {
		return m, err
	}
	path := filepath.Join(d.top, m.path)
	if m.kind == markLink {
		target, err := os.Readlink(path)
		if err == nil {
			m.blob, err = blobID(like, int64(len(target)), strings.NewReader(target))
		}
		return m, err
	}
	file, err := os.Open(path)
	if err != nil {
		return m, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err == nil {
		m.blob, err = blobID(like, info.Size(), file)
	}
	return m, err
}

// matches reports whether m's path is now as m says.
func (d *disk) matches(m mark) bool {
	now, err := d.read(m, m.blob)
	return err == nil && now == m
}

// blobID is git's name for content. Computing it here lets a file be checked in the instant before it is removed.
func blobID(like string, size int64, content io.Reader) (string, error) {
	sum := sha1.New()
	if len(like) == 2*sha256.Size {
		sum = sha256.New()
	}
	fmt.Fprintf(sum, "blob %d\x00", size)
	_, err := io.Copy(sum, content)
	return hex.EncodeToString(sum.Sum(nil)), err
}

func emptyBlob(like string) string {
	id, _ := blobID(like, 0, strings.NewReader(""))
	return id
}

func permOf(info fs.FileInfo) fs.FileMode {
	return info.Mode() & (fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky)
}
