package tmuxctl

import (
	"strings"
)

// Option reads a global or server option. One that is not set is empty.
func Option(name string) (string, error) {
	out, err := run(command{"show-options", "-gqv", name})
	return strings.TrimSuffix(out, "\n"), err
}

// PluginKey is one of the keys that ccmux.tmux is asked to bind.
type PluginKey struct {
	Option string // the option that chooses it
	Key    string
	Runs   string
	// Bound is what the key does now, if that is something else.
	Bound string
	Works bool
}

// PluginKeys compares the plugin's keys with the server's bindings. There are
// none if the plugin was not loaded.
func PluginKeys() ([]PluginKey, error) {
	table, err := Option("@ccmux-keys")
	if err != nil {
		return nil, err
	}
	var keys []PluginKey
	for line := range strings.Lines(table) {
		fields := strings.Fields(line)
		if len(fields) < 4 {
			continue
		}
		key := PluginKey{Option: "@ccmux-key-" + fields[0], Key: fields[1], Runs: "ccmux " + strings.Join(fields[3:], " ")}
		if chosen, _ := run(command{"show-options", "-gqv", key.Option}); chosen != "" {
			key.Key = strings.TrimSpace(chosen)
		}
		if key.Key == "off" || key.Key == "none" || key.Key == "" {
			continue
		}
		binding, _ := run(command{"list-keys", "-T", "prefix", "--", key.Key}) // fails for a key that is not bound
		key.Works = strings.Contains(binding, "#{q:@ccmux-bin}"+strings.TrimPrefix(key.Runs, "ccmux")+" --client")
		if _, after, found := strings.Cut(binding, "-T prefix "); found && !key.Works {
			key.Bound = strings.Join(strings.Fields(after)[1:], " ")
		}
		keys = append(keys, key)
	}
	return keys, nil
}
