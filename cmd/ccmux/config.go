package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/text"
)

func init() { commands = append(commands, configCommand) }

var configCommands = []func() *cobra.Command{configPathCommand, configShowCommand, configGetCommand, configSetCommand}

func configCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "config",
		Short:   "Read and change settings",
		Example: "  ccmux config show-effective",
	}
	for _, sub := range configCommands {
		cmd.AddCommand(sub())
	}
	return cmd
}

func configPathCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "path",
		Short:   "List the settings files, weakest first",
		Example: "  ccmux config path --repo ~/src/shop",
		RunE: func(*cobra.Command, []string) error {
			checkout, err := optionalCheckout()
			if err != nil {
				return err
			}
			rows := [][]string{{"user", config.UserPath()}}
			if repo := checkout.Repo; repo.CommonDir != "" {
				rows = [][]string{{"shared", config.SharedPath(repo)}, rows[0], {"local", config.LocalPath(repo)}}
			}
			for i, row := range rows {
				if _, err := os.Stat(row[1]); err != nil {
					rows[i] = append(row, "(none yet)")
				}
			}
			printTable(rows)
			return nil
		},
	}
}

func configShowCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "show-effective",
		Short:   "Print every setting, with the layer that set it",
		Example: "  ccmux config show-effective | grep -v '# default'",
		RunE: func(*cobra.Command, []string) error {
			cfg, err := settings()
			if err != nil {
				return err
			}
			for _, key := range cfg.Keys() {
				sayf("%-56s # %s", key.Name+" = "+cfg.Get(key), text.Tilde(cfg.Source(key)))
			}
			for _, command := range cfg.Untrusted {
				sayf("# waiting for `ccmux trust`: %s: %s", command.Key, command.Shown())
			}
			return nil
		},
	}
}

func configGetCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "get KEY",
		Short:             "Print one setting",
		Example:           "  ccmux config get worktree.dir",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeSetting,
		RunE: func(_ *cobra.Command, args []string) error {
			key, err := config.Find(args[0])
			if err != nil {
				return err
			}
			cfg, err := settings()
			if err == nil {
				sayf("%s", cfg.Text(key))
			}
			return err
		},
	}
}

func configSetCommand() *cobra.Command {
	var global bool
	cmd := &cobra.Command{
		Use:   "set [--global] KEY VALUE",
		Short: "Change a setting for this repository, or for all",
		Example: `  ccmux config set --global worktree.dir '~/trees/{repo}/{name}'
  ccmux config set worktree.setup '["npm ci"]'
  ccmux config set agents.claude.interactiveArgs '--model opus'`,
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: completeSetting,
		RunE:              func(_ *cobra.Command, args []string) error { return setSetting(args[0], args[1], global) },
	}
	cmd.Flags().BoolVar(&global, "global", false, "write to your own settings, which hold for every repository")
	return cmd
}

// protectValue moves a value of `config set` that begins with a dash, as an agent's arguments do, behind a "--".
func protectValue(root *cobra.Command, args []string) []string {
	if slices.Contains(args, "--") || !slices.Contains(args, "set") {
		return args
	}
	cmd, _, err := root.Find(args)
	if err != nil || cmd.CommandPath() != "ccmux config set" {
		return args
	}
	at := 1 + slices.IndexFunc(args, func(word string) bool { _, err := config.Find(word); return err == nil })
	if at == 0 || at == len(args) || !strings.HasPrefix(args[at], "-") {
		return args
	}
	if name, _, _ := strings.Cut(strings.TrimLeft(args[at], "-"), "="); cmd.Flag(name) != nil || name == "h" || name == "help" {
		return args
	}
	return slices.Concat(args[:at], args[at+1:], []string{"--", args[at]})
}

func setSetting(name, value string, global bool) error {
	checkout, err := optionalCheckout()
	if err != nil {
		return err
	}
	path := config.UserPath()
	if !global {
		if checkout.Repo.CommonDir == "" {
			return fmt.Errorf("%w; add --global to set it everywhere, or name one with --repo DIR", git.ErrNotRepo)
		}
		path = config.LocalPath(checkout.Repo)
	}
	if err := config.Set(path, name, value); err != nil {
		return err
	}
	said := fmt.Sprintf("Set %s in %s", name, text.Tilde(path))
	key, _ := config.Find(name)
	if cfg, err := config.Load(checkout.Repo); err == nil && cfg.Source(key) != path {
		said += fmt.Sprintf(", but %s overrides it here", text.Tilde(cfg.Source(key)))
	}
	notef("%s.", said)
	return nil
}

func completeSetting(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	var choices []string
	defaults := config.Defaults()
	for _, key := range defaults.Keys() {
		if len(args) == 0 {
			choices = append(choices, key.Name+"\t"+key.Doc())
		} else if len(args) == 1 && strings.EqualFold(key.Name, args[0]) {
			choices = key.Choices()
		}
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}
