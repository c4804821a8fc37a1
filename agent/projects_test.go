package agent

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ccmux/internal/testenv"
)

func projectsOf(dirs ...string) string {
	var entries []string
	for _, dir := range dirs {
		entries = append(entries, fmt.Sprintf("\n    %q: {\"lastCost\": 1.50, \"note\": \"a, }\"}", dir))
	}
	return `{
  "z": 12345678901234567890, "half": "\ud83d <é>", "nested": {"projects": {"/b": 1}},
  "projects": {` + strings.Join(entries, ",") + `
  },
  "a": 1e999
}`
}

func backupsIn(w *testenv.World) []string {
	backups, err := filepath.Glob(filepath.Join(w.Home, ".claude.json.ccmux-backup-*"))
	w.Must(err)
	return backups
}

func TestForgettingKeepsEveryOtherByte(t *testing.T) {
	w := testenv.New(t).Enter()
	all := []string{"/a", "/b", "/c"}
	for subset := range 8 {
		for _, saved := range []func(string) string{strings.Clone, func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") }} {
			var drop, keep []string
			for i, dir := range all {
				if subset>>i&1 == 1 {
					drop = append(drop, dir)
				} else {
					keep = append(keep, dir)
				}
			}
			w.Write(ProjectsFile(), saved(projectsOf(all...)))
			forgotten, err := ForgetProjects(append(drop, "/unlisted"))
			w.Must(err)
			if got := w.Read(ProjectsFile()); got != saved(projectsOf(keep...)) || !slices.Equal(forgotten.Dirs, drop) {
				t.Errorf("dropping %q reported %q and left\n%s", drop, forgotten.Dirs, got)
			}
			if len(drop) > 0 && w.Read(forgotten.Backup) != saved(projectsOf(all...)) {
				t.Errorf("the backup %s is not the file as it was", forgotten.Backup)
			}
		}
	}
	if backups := backupsIn(w); len(backups) != 3 {
		t.Errorf("backups kept: %q", backups)
	}
}

func TestSweepKeepsEntriesWhoseParentIsMissing(t *testing.T) {
	w := testenv.New(t).Enter()
	gone, unmounted := w.Path("gone"), w.Path("drive", "project")
	before := projectsOf(w.Home, gone, unmounted, "relative")
	w.Write(ProjectsFile(), before)
	would, err := SweepProjects(true)
	w.Must(err)
	if !slices.Equal(would.Dirs, []string{gone}) || w.Read(ProjectsFile()) != before || len(backupsIn(w)) > 0 {
		t.Fatalf("the dry run gave %+v, or wrote something", would)
	}
	_, err = SweepProjects(false)
	w.Must(err)
	if got := w.Read(ProjectsFile()); got != projectsOf(w.Home, unmounted, "relative") {
		t.Errorf("left\n%s", got)
	}
}

func TestF55ProjectsFileThatDoesNotParseIsLeftAlone(t *testing.T) {
	w := testenv.New(t).Enter()
	if _, err := ForgetProjects([]string{"/a"}); err != nil || testenv.Exists(ProjectsFile()) {
		t.Fatalf("with no file: %v", err)
	}
	whole := projectsOf("/a")
	for _, broken := range []string{"", whole[:len(whole)-1], whole + "}", "[]"} {
		w.Write(ProjectsFile(), broken)
		if _, err := ForgetProjects([]string{"/a"}); err == nil || !strings.Contains(err.Error(), "left alone") || w.Read(ProjectsFile()) != broken {
			t.Errorf("%q: %v", broken, err)
		}
	}
}

func TestF55WritersThatTakeTheLockLoseNothing(t *testing.T) {
	w := testenv.New(t).Enter()
	var dirs []string
	for i := range 12 {
		dirs = append(dirs, fmt.Sprint("/project", i))
	}
	w.Write(ProjectsFile(), projectsOf(append(dirs, "/kept")...))
	results := make(chan error)
	for _, dir := range dirs {
		go func() { _, err := ForgetProjects([]string{dir}); results <- err }()
	}
	for range dirs {
		w.Must(<-results)
	}
	if got := w.Read(ProjectsFile()); got != projectsOf("/kept") {
		t.Errorf("left\n%s", got)
	}
}

func TestClientsLockIsHonouredUntilItIsStale(t *testing.T) {
	w := testenv.New(t).Enter()
	w.Write(ProjectsFile(), projectsOf("/a"))
	lock, stale := ProjectsFile()+".lock", time.Now().Add(300*time.Millisecond)
	w.Must(os.Mkdir(lock, 0o755))
	w.Must(os.Chtimes(lock, time.Time{}, stale.Add(-projectsLockStale)))
	_, err := ForgetProjects([]string{"/a"})
	w.Must(err)
	if time.Now().Before(stale) || testenv.Exists(lock) || w.Read(ProjectsFile()) != projectsOf() {
		t.Errorf("the lock was broken early or left behind, or the entry stayed")
	}
}

func TestF56ProjectsFileIsWrittenThroughASymlinkInClaudeConfigDir(t *testing.T) {
	w := testenv.New(t).Enter()
	w.Setenv("CLAUDE_CONFIG_DIR", w.Path("tmp"))
	target, link := w.Path("dotfiles", "claude.json"), w.Path("tmp", ".claude.json")
	w.Write(target, projectsOf("/a", "/b"))
	w.Must(os.Chmod(target, 0o664))
	w.Must(os.Symlink(target, link))
	forgotten, err := ForgetProjects([]string{"/a"})
	w.Must(err)
	for path, want := range map[string]os.FileMode{target: 0o664, forgotten.Backup: 0o600} {
		if info, err := os.Stat(path); err != nil || info.Mode() != want {
			t.Errorf("%s: %v, %v; want mode %v", path, info, err, want)
		}
	}
	if to, _ := os.Readlink(link); to != target || w.Read(target) != projectsOf("/b") {
		t.Errorf("the link leads to %q, and the target holds\n%s", to, w.Read(target))
	}
}

func FuzzDroppingAProjectLeavesValidJSON(f *testing.F) {
	for _, seed := range []string{projectsOf("/a", "/b"), `{"projects":{"/a":1 , "/b":[] ,"/a":{}}}`, `{"projects":null}`, `null`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		file, err := parseProjects(content)
		if err != nil || !json.Valid(content) {
			return
		}
		after, dropped := file.without([]string{"/a"})
		if again, err := parseProjects(after); err != nil || len(again.entries) != len(file.entries)-len(dropped) {
			t.Errorf("%s became %s: %v", content, after, err)
		}
	})
}
