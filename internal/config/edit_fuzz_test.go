package config

import (
	"strings"
	"testing"

	"ccmux/internal/testenv"
	"ccmux/internal/text"
)

func FuzzSetChangesOneSetting(f *testing.F) {
	f.Add("", uint8(0), "true")
	f.Add("# mine\n[worktree] # here\ndir = \"a # b\" # why\n\n[agents.claude]\nmodel = 'opus'\n", uint8(1), "../{repo}\"\n")
	f.Add("\ufeffworktree.dir = \"\"\"\r\n[worktree]\r\ndir = 1\"\"\"\r\n", uint8(1), "x")
	f.Add("agents = { claude = { model = \"opus\" } }", uint8(2), "sonnet")
	w := testenv.New(f).Enter()
	path, names := w.Path("config.toml"), []string{"terminal.multitab", "worktree.dir", "agents.claude.model", "agents.mine.bin"}
	f.Fuzz(func(t *testing.T, content string, which uint8, typed string) {
		w := *w
		w.T = t
		w.Write(path, content)
		name, before, after := names[int(which)%len(names)], Defaults(), Defaults()
		unread := before.applyFile(path, false)
		if err := Set(path, name, typed); err != nil {
			if w.Read(path) != content {
				t.Fatalf("it said %v, and left %q", err, w.Read(path))
			}
			return
		}
		w.Must(unread)
		w.Must(after.applyFile(path, false))
		changed, err := Find(name)
		w.Must(err)
		value, err := changed.parse(typed)
		w.Must(err)
		if got := after.get(changed); !got.Equal(value) {
			t.Errorf("%s is %v in %q", name, got, w.Read(path))
		}
		for _, key := range before.Keys() {
			if key.Name != name && before.Get(key) != after.Get(key) {
				t.Errorf("%s changed too, in %q", key.Name, w.Read(path))
			}
		}
		was, _ := text.Decode([]byte(content))
		for line := range strings.Lines(was) {
			// Such a line is a comment, unless it is within a value of several lines.
			if strings.HasPrefix(line, "#") && !strings.Contains(was, `"""`) && !strings.Contains(was, "'''") && !strings.Contains(w.Read(path), strings.TrimSpace(line)) {
				t.Errorf("the comment %q is missing from %q", line, w.Read(path))
			}
		}
	})
}
