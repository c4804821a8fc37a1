package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"ccmux/internal/store"
	"ccmux/internal/text"
)

// Repo says where a repository keeps its settings. It is a git.Repo, which lives a floor above.
type Repo interface {
	Root() string
	StatePath(parts ...string) string
}

// UserPath is the user's own settings file.
func UserPath() string {
	return cmp.Or(os.Getenv("CCMUX_CONFIG"), filepath.Join(store.XDGDir("XDG_CONFIG_HOME", ".config"), "config.toml"))
}

// SharedPath is the file that a repository commits. It is read from the main
// checkout only, so a pull request's tree cannot bring its own.
func SharedPath(repo Repo) string { return filepath.Join(repo.Root(), ".ccmux.toml") }

// LocalPath holds the user's settings for one repository.
func LocalPath(repo Repo) string { return repo.StatePath("config.toml") }

// Load merges every layer. With the zero Repo it skips those of a repository.
func Load(repo Repo) (Config, error) {
	cfg := Defaults()
	paths := []string{UserPath()}
	if repo.Root() != "" {
		paths = append(paths, LocalPath(repo))
		if err := cfg.applyShared(repo); err != nil {
			return Defaults(), err
		}
	}
	for _, path := range paths {
		if err := cfg.applyFile(path, false); err != nil {
			return Defaults(), err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.onlyShared)) {
		delete(cfg.Agents, name)
		cfg.Warnings = append(cfg.Warnings, fmt.Sprintf("%s: agents.%s is ignored, since a shared file may not define an agent; define it in your own settings", cfg.onlyShared[name], name))
	}
	if err := cfg.applyEnvironment(); err != nil {
		return Defaults(), err
	}
	// Commands that a stronger layer replaced would not run even if trusted.
	cfg.Untrusted = slices.DeleteFunc(cfg.Untrusted, func(c Command) bool { return cfg.sources[c.Key] != "" })
	return cfg, nil
}

func (c *Config) applyFile(path string, shared bool) error {
	content, err := text.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return c.applyText(path, content, shared)
}

func (c *Config) applyText(path, content string, shared bool) error {
	var top map[string]toml.Primitive
	meta, err := toml.Decode(content, &top)
	if syntax := (toml.ParseError{}); errors.As(err, &syntax) {
		return fmt.Errorf("%s:%d: %s", path, syntax.Position.Line, syntax.Message)
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	file := layer{cfg: c, path: path, shared: shared, meta: &meta, seen: map[string]bool{}}
	return file.applyTable(nil, top)
}

// layer is one settings file on its way into cfg.
type layer struct {
	cfg    *Config
	path   string
	shared bool
	meta   *toml.MetaData
	seen   map[string]bool
}

func (l layer) applyTable(prefix []string, table map[string]toml.Primitive) error {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		if err := l.apply(append(slices.Clone(prefix), name), table[name]); err != nil {
			return err
		}
	}
	return nil
}

func (l layer) apply(path []string, raw toml.Primitive) error {
	key, known := lookup(path)
	var table map[string]toml.Primitive
	isTable := l.meta.PrimitiveDecode(raw, &table) == nil && table != nil
	switch {
	case isTable && (known && key.isTable() || !known && len(table) > 0):
		if known && len(path) == 2 && key.path[0] == "agents" {
			l.defineAgent(key.path[1], raw)
		}
		return l.applyTable(path, table)
	case !known:
		l.warn(raw, "unknown key %s is ignored", strings.Join(path, "."))
		return nil
	case l.shared && !key.isTable() && key.Shared() == "":
		l.warn(raw, "%s is ignored, since a shared file may not set it; put it in your own settings", key.Name)
		return nil
	case l.seen[key.Name]:
		return fmt.Errorf("%s: %s is set twice, in different letter case", l.place(raw), key.Name)
	}
	l.seen[key.Name] = true
	value, err := key.decode(l.meta, raw)
	if err != nil {
		return fmt.Errorf("%s: %w", l.place(raw), err)
	}
	l.cfg.set(key, value, l.path)
	return nil
}

// defineAgent is for any [agents.NAME] table: even an empty one makes the program of that name an agent.
func (l layer) defineAgent(name string, raw toml.Primitive) {
	if _, defined := l.cfg.Agents[name]; !defined {
		l.cfg.Agents[name], l.cfg.onlyShared[name] = Agent{}, l.place(raw)
	}
	if !l.shared {
		delete(l.cfg.onlyShared, name)
	}
}

func (l layer) warn(raw toml.Primitive, format string, args ...any) {
	l.cfg.Warnings = append(l.cfg.Warnings, l.place(raw)+": "+fmt.Sprintf(format, args...))
}

// place gives file:line. The TOML library tells a key's line only in an error.
func (l layer) place(raw toml.Primitive) string {
	var located toml.ParseError
	if errors.As(l.meta.PrimitiveDecode(raw, &refusal{}), &located) && located.Position.Line > 0 {
		return fmt.Sprintf("%s:%d", l.path, located.Position.Line)
	}
	return l.path
}

type refusal struct{}

func (*refusal) UnmarshalTOML(any) error { return errors.ErrUnsupported }

func (c *Config) applyEnvironment() error {
	// Listing the keys costs more than all the rest of a hook's work.
	if !slices.ContainsFunc(os.Environ(), overrides) {
		return nil
	}
	for _, key := range c.Keys() {
		if name := key.Variable(); name != "" && os.Getenv(name) != "" {
			if err := c.Override(key.Name, os.Getenv(name), "$"+name); err != nil {
				return err
			}
		}
	}
	return nil
}

// overrides reports whether a variable has a name that a setting could have.
func overrides(variable string) bool {
	return strings.HasPrefix(variable, "CCMUX_") || strings.HasPrefix(variable, "CF_VISUAL_EDITOR=")
}

// Override sets a key from text, as a variable or a flag does.
func (c *Config) Override(name, typed, source string) error {
	key, err := Find(name)
	if err != nil {
		return err
	}
	value, err := key.parse(typed)
	if err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	c.set(key, value, source)
	return nil
}

// Source names the layer that set a key.
func (c *Config) Source(key Key) string { return cmp.Or(c.sources[key.Name], "default") }
