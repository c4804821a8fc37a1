package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccmux/internal/config"
	"ccmux/internal/git"
	"ccmux/internal/text"
	"ccmux/tmuxctl"
)

// Flags that every command takes.
var (
	repoFlag    string
	callerFlags tmuxctl.Caller
)

// caller is the client and pane that this command acts for.
func caller() tmuxctl.Caller {
	return tmuxctl.Caller{Client: callerFlags.Client, Pane: cmp.Or(callerFlags.Pane, os.Getenv("TMUX_PANE"))}
}

// fromKey reports whether a tmux key binding started this command, rather than the user's shell.
func fromKey() bool { return callerFlags.Client != "" }

// widenPath adds the usual homes of agents and gh. A key binding has the PATH
// of the tmux server, which may have started before the user's profile was read.
func widenPath() {
	path := filepath.SplitList(os.Getenv("PATH"))
	for _, dir := range []string{text.ExpandHome("~/.local/bin"), "/opt/homebrew/bin", "/usr/local/bin"} {
		if !slices.Contains(path, dir) {
			path = append(path, dir)
		}
	}
	_ = os.Setenv("PATH", strings.Join(path, string(filepath.ListSeparator)))
}

// workDir is the directory that the command is about.
func workDir() string { return cmp.Or(text.ExpandHome(repoFlag), ".") }

// requireCheckout is for a command that makes no sense outside a repository.
func requireCheckout() (git.Checkout, error) {
	checkout, err := git.Locate(workDir())
	if errors.Is(err, git.ErrNotRepo) && repoFlag == "" {
		return checkout, fmt.Errorf("%w; change to one, or name one with --repo DIR", git.ErrNotRepo)
	}
	return checkout, missingRepo(err)
}

// optionalCheckout gives the zero Checkout outside a repository, unless --repo promised one.
func optionalCheckout() (git.Checkout, error) {
	checkout, err := git.Locate(workDir())
	if repoFlag == "" {
		return checkout, nil
	}
	return checkout, missingRepo(err)
}

// namedRepo is the repository that --repo limits a command to, or else the zero Repo.
// Loading the settings has already refused one that cannot be found.
func namedRepo() git.Repo {
	if repoFlag == "" {
		return git.Repo{}
	}
	checkout, _ := git.Locate(workDir())
	return checkout.Repo
}

// missingRepo words the error of a --repo that names nothing.
func missingRepo(err error) error {
	if repoFlag != "" && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s does not exist; give --repo a directory in the repository", repoFlag)
	}
	return err
}

// settingsFor loads a repository's settings and reports the keys that it ignored.
func settingsFor(repo git.Repo) (config.Config, error) {
	cfg, err := config.Load(repo)
	for _, warning := range cfg.Warnings {
		notef("%s", warning)
	}
	return cfg, err
}

// settings is settingsFor the current repository, if there is one.
func settings() (config.Config, error) {
	checkout, err := optionalCheckout()
	if err != nil {
		return config.Config{}, err
	}
	return settingsFor(checkout.Repo)
}

// reveal takes the user to a pane: inside tmux by switching, outside by attaching.
func reveal(pane string) error {
	if !tmuxctl.Inside() && isTerminal(os.Stdin) && isTerminal(os.Stdout) {
		return tmuxctl.Attach(pane)
	}
	return caller().Jump(pane)
}

// refuseEmpty refuses a flag that was given an empty value, as an unset shell variable gives.
func refuseEmpty(cmd *cobra.Command, flags ...string) error {
	for _, name := range flags {
		if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "" {
			return usagef("--%s is empty; give it a value, or leave it out", name)
		}
	}
	return nil
}
