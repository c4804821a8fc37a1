package task

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"time"

	"ccmux/internal/config"
	"ccmux/internal/proc"
	"ccmux/internal/ssh"
	"ccmux/internal/text"
)

const (
	createDeadline = 30 * time.Minute
	listDeadline   = 30 * time.Second
	removeDeadline = 10 * time.Minute
)

// provider makes, lists and destroys machines, by the commands of its settings.
type provider struct {
	name string
	config.Provider
}

func findProvider(cfg config.Config, name string) (provider, error) {
	name = strings.ToLower(cmp.Or(name, cfg.Task.Provider))
	settings, known := cfg.Providers[name]
	if !known {
		return provider{}, fmt.Errorf("no provider is called %q; use one of %s, or define it under [providers.NAME] in the settings",
			name, strings.Join(slices.Sorted(maps.Keys(cfg.Providers)), ", "))
	}
	return provider{name, settings}, nil
}

func (t Task) fill(template string) string {
	return strings.NewReplacer("{name}", t.Remote.Machine, "{repo}", t.Project()).Replace(template)
}

func (p provider) run(t Task, template []string, deadline time.Duration) ([]byte, error) {
	argv := make([]string, len(template))
	for i, word := range template {
		argv[i] = t.fill(word)
	}
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()
	cmd := exec.CommandContext(ctx, text.ExpandHome(argv[0]), argv[1:]...)
	var stdout, stderr bytes.Buffer
	cmd.Stderr, cmd.WaitDelay = &stderr, time.Second
	if err := proc.RunInto(&stdout, cmd); err != nil {
		said := cmp.Or(text.Line(stderr.String()), text.Line(stdout.String()), err.Error())
		return nil, fmt.Errorf("`%s` failed: %s", text.Quote(argv...), text.Clip(said, 400))
	}
	return stdout.Bytes(), nil
}

// machines maps the name of each to its ssh destination, where the list gives one. It is nil if the provider has no list.
func (p provider) machines(t Task) (map[string]string, error) {
	if len(p.List) == 0 {
		return nil, nil
	}
	out, err := p.run(t, p.List, listDeadline)
	if err != nil {
		return nil, err
	}
	return p.read(out)
}

// read takes each word of plain output for a name. Of JSON it takes the objects that have the name field, at any depth.
func (p provider) read(out []byte) (map[string]string, error) {
	found := map[string]string{}
	if p.NameField == "" {
		for word := range strings.FieldsSeq(string(out)) {
			found[word] = ""
		}
		return found, nil
	}
	var whole any
	if err := json.Unmarshal(out, &whole); err != nil {
		return nil, fmt.Errorf("%s did not answer in JSON: %.200q", p.name, out)
	}
	var walk func(value any)
	walk = func(value any) {
		switch value := value.(type) {
		case []any:
			for _, inner := range value {
				walk(inner)
			}
		case map[string]any:
			if name, ok := value[p.NameField].(string); ok {
				found[name], _ = value[p.HostField].(string)
			}
			walk(slices.Collect(maps.Values(value)))
		}
	}
	walk(whole)
	return found, nil
}

// hostOf finds a machine's destination, in what its making printed or else in the list.
func (p provider) hostOf(t Task, created []byte) (string, error) {
	host := t.fill(p.Host)
	if p.HostField != "" {
		found, _ := p.read(created)
		if host = found[t.Remote.Machine]; host == "" {
			listed, err := p.machines(t)
			if err != nil {
				return "", err
			}
			host = listed[t.Remote.Machine]
		}
	}
	if host == "" {
		return "", fmt.Errorf("%s gave no %s for the machine %s", p.name, p.HostField, t.Remote.Machine)
	}
	return host, ssh.CheckDest(host)
}
