package task

import (
	"regexp"
	"testing"
	"time"

	"pgregory.net/rapid"

	"ccmux/internal/config"
)

func TestTmuxName(t *testing.T) {
	for branch, want := range map[string]string{
		"issue-42": "issue-42", "kim/issue-42": "kim--issue-42", "v1.2.3:hotfix": "v1--2--3--hotfix", "$9#x": "_9_x",
	} {
		if got := tmuxName(branch); got != want {
			t.Errorf("%q gave %q, want %q", branch, got, want)
		}
	}
}

func TestEveryNameGivesAValidMachineName(t *testing.T) {
	valid := regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.OneOf(rapid.String(), rapid.StringMatching(`[a-cA0-2/. -]{0,120}`)).Draw(t, "name")
		if got := machineName(name); !valid.MatchString(got) || len(got) < 5 || len(got+"-999") > 52 {
			t.Fatalf("%q gave %q", name, got)
		}
	})
}

func TestWithoutSecret(t *testing.T) {
	for address, want := range map[string]string{
		"https://me:token@github.com/a/b.git":  "https://github.com/a/b.git",
		"https://token@github.com/a/b.git":     "https://github.com/a/b.git",
		"https://example.com/b.git?token=x":    "https://example.com/b.git",
		"https://me:to/ken@example.com/b.git":  "",
		"ssh://git:word@example.com:222/b.git": "ssh://git@example.com:222/b.git",
		"git@github.com:a/b.git":               "git@github.com:a/b.git",
	} {
		if got := withoutSecret(address); got != want {
			t.Errorf("%q gave %q, want %q", address, got, want)
		}
	}
}

func TestBackoffDoublesUntilALinkHolds(t *testing.T) {
	var pause time.Duration
	for _, want := range []time.Duration{1, 2, 4, 8, 16, 30, 30} {
		if pause = Backoff(pause, 10*time.Second); pause != want*time.Second {
			t.Fatalf("got %s, want %s", pause, want*time.Second)
		}
	}
	if got := Backoff(pause, time.Hour); got != time.Second {
		t.Errorf("after a link that held, got %s", got)
	}
}

func TestAProvidersListIsReadAsJSONOrAsWords(t *testing.T) {
	inJSON := provider{"cloud", config.Provider{NameField: "name", HostField: "dest"}}
	if got, err := inJSON.read([]byte(`{"vms":[{"name":"one","dest":"a@b"},{"name":"two","dest":null}]}`)); err != nil || len(got) != 2 || got["one"] != "a@b" {
		t.Errorf("got %v, %v", got, err)
	}
	if got, err := inJSON.read([]byte("please log in")); err == nil {
		t.Errorf("text was read as the list %v", got)
	}
	got, _ := provider{}.read([]byte("NAME STATE\r\nspike-2 running\r\n"))
	_, whole := got["spike-2"]
	if _, part := got["spike"]; !whole || part {
		t.Errorf("got %v", got)
	}
}
