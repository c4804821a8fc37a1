package agent

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func FuzzHooksComeAndGoWithoutHarm(f *testing.F) {
	for _, content := range []string{
		"",
		"\ufeff{\r\n\t\"model\": \"opus\"\r\n}\r\n",
		`{"hooks":{"Stop":[{"matcher":"","hooks":[{"type":"command","command":"say done"}]}]},"env":{"A":"//"}}`,
		"// mine\n{ /* a */ \"hooks\": { // b\n \"Stop\": [ /* c */ ] } // d\n}",
		`{"hooks":{"Stop":[{"hooks":[{"command":"/old/ccmux hook claude 2>/dev/null || true"},{"command":"mine"}]}]}}`,
	} {
		f.Add(content, true, false)
		f.Add(content, false, true)
	}
	const command = "/bin/ccmux hook claude" + hookEnding
	hooks := []Hook{{Event: "Stop", Command: command}, {Event: "SessionStart", Command: command}}
	path := filepath.Join(f.TempDir(), "settings.json")
	f.Fuzz(func(t *testing.T, content string, comments, flat bool) {
		file := HookFile{Path: path, comments: comments, flat: flat}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		before, _ := settingsBesideHooks(file)
		if _, err := file.Set(hooks); err != nil {
			if left, _ := os.ReadFile(path); string(left) != content {
				t.Fatalf("it said %v, and left %q", err, left)
			}
			return
		}
		if got, err := file.Installed(); err != nil || len(got) != len(hooks) || !slices.Contains(got, hooks[0]) || !slices.Contains(got, hooks[1]) {
			t.Fatalf("installed %v, %v", got, err)
		}
		_, err := file.Set(nil)
		left, _ := os.ReadFile(path)
		if got, unread := file.Installed(); err != nil || unread != nil || len(got) > 0 {
			t.Fatalf("removal left %q: %v, %v", left, err, unread)
		}
		if after, err := settingsBesideHooks(file); err != nil || !reflect.DeepEqual(before, after) {
			t.Fatalf("other settings changed in %q: %v", left, err)
		}
		for _, mark := range []string{"/*", "say done"} {
			if !strings.Contains(content, "ccmux") && strings.Count(string(left), mark) != strings.Count(content, mark) {
				t.Fatalf("%s is missing from %q", mark, left)
			}
		}
	})
}

func settingsBesideHooks(file HookFile) (settings map[string]json.RawMessage, err error) {
	doc, err := file.read()
	if err == nil {
		err = json.Unmarshal(doc.plain, &settings)
	}
	delete(settings, "hooks")
	if file.flat {
		delete(settings, "version")
	}
	return settings, err
}
