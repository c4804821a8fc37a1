package store_test

import (
	"os"
	"strings"
	"sync"
	"testing"

	"ccmux/internal/store"
	"ccmux/internal/testenv"
)

func TestUpdatesAtOnceAreAllKept(t *testing.T) {
	file := store.File[int]{Path: testenv.New(t).Path("new/count.json"), Version: 1}
	var all sync.WaitGroup
	for range 20 {
		all.Go(func() {
			if err := file.Update(func(n *int) error { *n++; return nil }); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if n, err := file.Load(); n != 20 || err != nil {
		t.Errorf("got %d, %v", n, err)
	}
}

func TestAFileThatCannotBeReadIsNotOverwritten(t *testing.T) {
	w := testenv.New(t)
	file := store.File[int]{Path: w.Path("count.json"), Version: 1}
	for content, want := range map[string]string{`{"version":2,"data":{}}`: "newer ccmux", `{"vers`: "damaged"} {
		w.Write(file.Path, content)
		err := file.Update(func(*int) error { return nil })
		if err == nil || !strings.Contains(err.Error(), want) || w.Read(file.Path) != content {
			t.Errorf("%s: got %v, and the file holds %s", content, err, w.Read(file.Path))
		}
	}
}

func TestWriteFileKeepsSymlinkAndMode(t *testing.T) {
	w := testenv.New(t)
	target, link := w.Path("dotfiles/settings"), w.Path("settings")
	w.Write(target, "old")
	w.Must(os.Chmod(target, 0o664))
	w.Must(os.Symlink(target, link))
	w.Must(store.WriteFile(link, []byte("new")))
	info, err := os.Stat(target)
	w.Must(err)
	if w.Read(target) != "new" || info.Mode() != 0o664 {
		t.Errorf("the target holds %q with mode %s", w.Read(target), info.Mode())
	}
}
