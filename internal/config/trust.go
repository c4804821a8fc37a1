package config

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"ccmux/internal/store"
)

// Command is a shell command that a repository's shared file asks to have run.
type Command struct {
	Key  string `json:"key"`
	Line string `json:"line"`
}

// Shown is the line with nothing hidden: one that holds a line break or a control character is quoted.
func (c Command) Shown() string {
	if strings.ContainsFunc(c.Line, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(c.Line)
	}
	return c.Line
}

func trustFile(repo Repo) store.File[[]Command] {
	return store.File[[]Command]{Path: repo.StatePath("trust.json"), Version: 1}
}

// SharedCommands lists the commands in the shared file, and whether the user
// has trusted exactly these.
func SharedCommands(repo Repo) (commands []Command, trusted bool, err error) {
	cfg := Defaults()
	if err := cfg.applyFile(SharedPath(repo), true); err != nil {
		return nil, false, err
	}
	return cfg.sharedCommands(repo)
}

// Trust lets these commands run until the shared file's commands next change.
func Trust(repo Repo, commands []Command) error {
	return trustFile(repo).Update(func(trusted *[]Command) error { *trusted = commands; return nil })
}

func (c *Config) sharedCommands(repo Repo) (commands []Command, trusted bool, err error) {
	if len(c.sources) == 0 {
		return nil, true, nil
	}
	for _, key := range c.Keys() {
		if key.Shared() == "trusted" && c.sources[key.Name] != "" {
			for _, line := range c.get(key).Seq2() {
				commands = append(commands, Command{Key: key.Name, Line: line.String()})
			}
		}
	}
	approved, err := trustFile(repo).Load()
	return commands, len(commands) == 0 || slices.Equal(commands, approved), err
}

// applyShared leaves untrusted commands out of the settings, so that no caller can run one by mistake.
func (c *Config) applyShared(repo Repo) error {
	if err := c.applyFile(SharedPath(repo), true); err != nil {
		return err
	}
	commands, trusted, err := c.sharedCommands(repo)
	if err != nil || trusted {
		return err
	}
	c.Untrusted = commands
	for _, command := range commands {
		key, _ := Find(command.Key)
		c.set(key, reflect.Zero(key.typ), "")
	}
	return nil
}
