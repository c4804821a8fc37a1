package agent

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const someHook = "/opt/ccmux hook claude" + hookEnding

var someHooks = []Hook{{Event: "Stop", Command: someHook}, {Event: "PreToolUse", Matcher: "Bash|Edit", Command: someHook}}

// failer is what testing.T and rapid.T share.
type failer interface {
	Helper()
	Fatal(...any)
}

func put(t failer, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func set(t failer, file HookFile, hooks []Hook) (content string, changed bool) {
	t.Helper()
	changed, err := file.Set(hooks)
	if err != nil {
		t.Fatal(err)
	}
	installed, err := file.Installed()
	if err != nil || len(installed) != len(hooks) || slices.ContainsFunc(hooks, func(h Hook) bool { return !slices.Contains(installed, h) }) {
		t.Fatal("installed ", installed, err)
	}
	raw, _ := os.ReadFile(file.Path)
	return string(raw), changed
}

func TestHooksComeAndGoWithoutATrace(t *testing.T) {
	t.Parallel()
	for name, before := range map[string]string{
		"empty":        "{}\n",
		"one line":     `{"model":"opus","n":12345678901234567890,"s":"\ud83d<&>"}`,
		"tabs, CRLF":   "\ufeff{\r\n\t\"z\": 1,\r\n\t\"a\": [1, 2]\r\n}\r\n",
		"own hooks":    "{\n    \"hooks\": {\n        \"Stop\": [\n            {\"hooks\": [{\"type\": \"command\", \"command\": \"say done\"}]}\n        ]\n    }\n}",
		"own wrapper":  `{"hooks":{"Stop":[{"hooks":[{"command":"date; /opt/ccmux hook claude 2>/dev/null || true"}]}]}}`,
		"comments":     "{ // top\n  \"url\": \"http://x/*\" // why\n  /* end */\n}\n",
		"only comment": "{\n  // nothing yet\n}\n",
	} {
		file := HookFile{Path: put(t, filepath.Join(t.TempDir(), "settings.json"), before), comments: true}
		during, _ := set(t, file, someHooks)
		if strings.Contains(before, "\r\n") && strings.Count(during, "\n") != strings.Count(during, "\r\n") {
			t.Errorf("%s: line ends are mixed in %q", name, during)
		}
		if _, changed := set(t, file, someHooks); changed {
			t.Errorf("%s: a second installation changed the file", name)
		}
		if after, _ := set(t, file, nil); after != before {
			t.Errorf("%s: %q became %q", name, before, after)
		}
	}
}

func TestAnySettingsSurviveHooks(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "settings.json")
	entry := rapid.Custom(func(t *rapid.T) hookGroup {
		return hookGroup{Matcher: rapid.String().Draw(t, "matcher"), Hooks: []hookEntry{{Command: rapid.String().Draw(t, "command")}}}
	})
	rapid.Check(t, func(t *rapid.T) {
		settings := struct {
			Env   map[string]string      `json:"env,omitempty"`
			Hooks map[string][]hookGroup `json:"hooks,omitempty"`
			Last  string                 `json:"last,omitempty"`
		}{
			rapid.MapOf(rapid.String(), rapid.String()).Draw(t, "env"),
			rapid.MapOf(rapid.SampledFrom([]string{"Stop", "PreToolUse", "Setup"}), rapid.SliceOfN(entry, 1, 3)).Draw(t, "hooks"),
			rapid.String().Draw(t, "last"),
		}
		before := compact(settings)
		if indent := rapid.SampledFrom([]string{"", "  ", "\t"}).Draw(t, "indent"); indent != "" {
			before, _ = json.MarshalIndent(settings, "", indent)
		}
		file := HookFile{Path: put(t, path, string(before)), comments: rapid.Bool().Draw(t, "comments")}
		if during, _ := set(t, file, someHooks); !json.Valid([]byte(during)) {
			t.Fatalf("not JSON: %s", during)
		}
		if after, _ := set(t, file, nil); after != string(before) {
			t.Fatalf("%s became %s", before, after)
		}
	})
}

func TestHooksOfAnotherOwnerOrInTheUsersGroupAreToldApart(t *testing.T) {
	t.Parallel()
	mine := `{"command":"mine"}`
	path := put(t, filepath.Join(t.TempDir(), "settings.json"),
		`{"hooks":{"Stop":[{"hooks":[{"command":"'/old place/ccmux' hook claude`+hookEnding+`"},`+mine+`]}]}}`)
	setup, focus := HookFile{Path: path}, HookFile{Path: path, Owner: "focus"}
	set(t, focus, someHooks)
	set(t, setup, someHooks)
	set(t, setup, nil)
	if _, changed := set(t, focus, someHooks); changed {
		t.Error("one owner's removal took the other's entries")
	}
	if after, _ := set(t, focus, nil); after != `{"hooks":{"Stop":[{"hooks":[`+mine+`]}]}}` {
		t.Errorf("left %s", after)
	}
}

func TestSettingsThatCannotTakeHooksAreLeftAlone(t *testing.T) {
	t.Parallel()
	for content, cause := range map[string]string{
		"{\n\"a\": 1,\n}":             "line 3",
		"// why\n{}":                  "line 1",
		`{"a":`:                       "not valid JSON",
		"\xff\xfe{\x00}\x00":          "UTF-8",
		`[]`:                          "JSON object",
		`{"hooks":[]}`:                "not an object",
		`{"hooks":{"PreToolUse":{}}}`: "hooks.PreToolUse",
	} {
		file := HookFile{Path: put(t, filepath.Join(t.TempDir(), "settings.json"), content)}
		_, err := file.Set(someHooks)
		if after, _ := os.ReadFile(file.Path); err == nil || !strings.Contains(err.Error(), cause) || string(after) != content {
			t.Errorf("%q: got %v, and the file holds %q", content, err, after)
		}
	}
}
