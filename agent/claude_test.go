package agent

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"ccmux/internal/proc"
)

func TestReadStatus(t *testing.T) {
	t.Parallel()
	self, _ := proc.Find(os.Getpid())
	dir := t.TempDir()
	if err := os.Mkdir(StatusDir(dir), 0o700); err != nil {
		t.Fatal(err)
	}
	mine := fmt.Sprintf(`{"procStart":"%d",`, self.Start)
	for content, want := range map[string]string{
		mine + `"status":"busy"}`:                                "working",
		mine + `"status":"waiting","waitingFor":"input needed"}`: "waiting",
		mine + `"status":"shell"}`:                               "idle",
		mine + `"status":"idle"}Remains":1}`:                     "idle",
		mine + `"status":"idle","startedAt":1.5,"cwd":{}}`:       "idle",
		mine + `"status":"dreaming"}`:                            "unknown",
		mine + `"sessionId":"a"}`:                                "unknown",
		mine + `"status":"busy","entrypoint":"sdk-cli"}`:         "headless",
		mine + `"status":"bu`:                                    "unreadable",
		"":                                                       "unreadable",
		fmt.Sprintf(`{"procStart":"%d","status":"idle"}`, self.Start-1):         "missing",
		`{"procStart":"Mon Jan 4","startedAt":1000,"status":"idle"}`:            "missing",
		fmt.Sprintf(`{"startedAt":%d,"status":"busy"}`, time.Now().UnixMilli()): "working",
	} {
		put(t, filepath.Join(StatusDir(dir), strconv.Itoa(self.PID)+".json"), content)
		status, err := ReadStatus(dir, self)
		got := string(status.State())
		switch {
		case errors.Is(err, fs.ErrNotExist):
			got = "missing"
		case err != nil:
			got = "unreadable"
		case status.Headless():
			got = "headless"
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", content, got, want)
		}
	}
}

func TestProjectFolder(t *testing.T) {
	t.Parallel()
	for dir, want := range map[string]string{
		"/a.b_c d":                     "-a-b-c-d",
		"/é/😀":                         "-----",
		"/" + strings.Repeat("a", 199): "-" + strings.Repeat("a", 199),
		"/" + strings.Repeat("a", 200): "-" + strings.Repeat("a", 199) + "-b6ymvl",
	} {
		if got := ProjectFolder(dir); got != want {
			t.Errorf("%s: got %s", dir, got)
		}
	}
}

func TestFindTranscriptFollowsOneThatMoved(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, folder := range []string{"-a", "-b"} {
		if err := os.MkdirAll(filepath.Join(dir, "projects", folder), 0o700); err != nil {
			t.Fatal(err)
		}
		put(t, filepath.Join(dir, "projects", folder, "id.jsonl"), "")
	}
	for _, c := range []struct{ cwd, id, want string }{
		{"/b", "id", "/projects/-b/id.jsonl"}, {"/c", "id", "/projects/-a/id.jsonl"}, {"/a", "other", ""}, {"/a", "", ""}, {"/a", "../-b/id", ""},
	} {
		if got := strings.TrimPrefix(FindTranscript(dir, c.cwd, c.id), dir); got != c.want {
			t.Errorf("%q in %s: got %q", c.id, c.cwd, got)
		}
	}
}
