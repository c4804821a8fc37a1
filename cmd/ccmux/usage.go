package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// usageError is a mistake in the command line, as opposed to a failure or a refusal.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// misuse makes a usage error that points at the command's help.
func misuse(cmd *cobra.Command, err error) error {
	if err == nil {
		return nil
	}
	return usagef("%w; see `%s --help`", err, cmd.CommandPath())
}

// markUsageErrors makes cobra's complaints about flags and arguments usage errors, in plain words.
func markUsageErrors(cmd *cobra.Command) {
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return misuse(cmd, flagMistake(cmd, err)) })
	check := cmd.Args
	if check == nil {
		check = cobra.ExactArgs(0)
	}
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		// An empty --repo would otherwise mean every repository.
		return misuse(cmd, cmp.Or(argumentMistake(cmd, check, args), clashingFlags(cmd), refuseEmpty(cmd, "repo")))
	}
	if !cmd.Runnable() {
		cmd.RunE = needsCommand
	}
	for _, sub := range cmd.Commands() {
		markUsageErrors(sub)
	}
}

// aliasFlags lets a command take another's names for the same flags.
func aliasFlags(cmd *cobra.Command, aliases map[string]string) {
	cmd.Flags().SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(cmp.Or(aliases[name], name))
	})
}

// needsCommand is the action of a command that only holds others.
func needsCommand(cmd *cobra.Command, _ []string) error {
	notef("%s", strings.TrimSpace(helpText(cmd)))
	return usageError{errReported}
}

func argumentMistake(cmd *cobra.Command, check cobra.PositionalArgs, args []string) error {
	if len(args) > 0 && cmd.HasSubCommands() {
		return unknownCommand(cmd, args[0])
	}
	err := check(cmd, args)
	if err == nil || !strings.Contains(err.Error(), "arg(s)") && !strings.HasPrefix(err.Error(), "unknown command") {
		return err // a command's own check has its own words
	}
	usage := cmd.Parent().CommandPath() + " " + cmd.Use
	for taken := len(args) - 1; taken >= 0; taken-- {
		if check(cmd, args[:taken]) == nil {
			return fmt.Errorf("unexpected %q: the usage is `%s`", args[taken], usage)
		}
	}
	return fmt.Errorf("wrong number of arguments: the usage is `%s`", usage)
}

func clashingFlags(cmd *cobra.Command) error {
	err := cmd.ValidateFlagGroups()
	if err == nil {
		return nil
	}
	// Cobra names them only in its message, which ends "[a b] were all set".
	_, given, _ := strings.Cut(err.Error(), "; [")
	given, _, _ = strings.Cut(given, "]")
	return fmt.Errorf("--%s do not go together", strings.ReplaceAll(given, " ", " and --"))
}

func flagMistake(cmd *cobra.Command, err error) error {
	if words := cmd.Flags().Args(); len(words) > 0 && cmd.HasSubCommands() {
		return unknownCommand(cmd, words[0]) // the flag may be right for the command that was meant
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden {
				names = append(names, flag.Name)
			}
		})
		return fmt.Errorf("%w%s", err, didYouMean("--", closeTo(unknown.GetSpecifiedName(), names)))
	}
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		kinds := map[string]string{"int": "a whole number", "bool": "true or false"}
		if kind := kinds[invalid.GetFlag().Value.Type()]; kind != "" {
			return fmt.Errorf("--%s takes %s, not %q", invalid.GetFlag().Name, kind, invalid.GetValue())
		}
	}
	return err
}

// otherWords maps what git, tmux and the like call a command to what does that here.
var otherWords = []struct{ parent, words, meant string }{
	{"ccmux", "list ls ps sessions agents", "show"},
	{"ccmux", "new start run fork", "spawn"},
	{"ccmux", "attach jump go", "switch"},
	{"ccmux", "stop", "kill"},
	{"ccmux", "rm remove clean", "worktree prune"},
	{"ccmux", "undo", "worktree restore"},
	{"ccmux", "settings", "config"},
	{"ccmux", "install hooks", "setup"},
	{"ccmux", "version", "--version"},
	{"ccmux worktree", "ls show", "worktree list"},
	{"ccmux worktree", "add new create", "spawn --worktree"},
	{"ccmux worktree", "rm remove delete clean gc", "worktree prune"},
	{"ccmux worktree", "undo", "worktree restore"},
	{"ccmux task", "ls show", "task list"},
	{"ccmux task", "add new create", "task start"},
	{"ccmux task", "rm remove delete stop end kill", "task done"},
	{"ccmux task", "prune clean", "task gc"},
	{"ccmux flow", "list ls status", "flow show"},
	{"ccmux config", "list ls", "config show-effective"},
}

func unknownCommand(cmd *cobra.Command, word string) error {
	return fmt.Errorf("unknown command %q%s", word, didYouMean("ccmux ", commandsMeant(cmd, strings.ToLower(word))))
}

func commandsMeant(cmd *cobra.Command, word string) []string {
	for _, other := range otherWords {
		if other.parent == cmd.CommandPath() && slices.Contains(strings.Fields(other.words), word) {
			return []string{other.meant}
		}
	}
	path := func(cmd *cobra.Command) string { return strings.TrimPrefix(cmd.CommandPath(), "ccmux ") }
	var nested, misspelt []string
	for _, sub := range offered(cmd) {
		if len(closeTo(word, []string{sub.Name()})) > 0 {
			misspelt = append(misspelt, path(sub))
		}
		for _, inner := range offered(sub) {
			if inner.Name() == word {
				nested = append(nested, path(inner))
			}
		}
	}
	if len(nested) > 0 {
		return nested
	}
	return misspelt
}

// closeTo picks the names that a word begins or nearly spells, by cobra's measure for commands.
func closeTo(word string, names []string) []string {
	parent := cobra.Command{SuggestionsMinimumDistance: min(2, len(word)/2)}
	for _, name := range names {
		parent.AddCommand(&cobra.Command{Use: name, Run: func(*cobra.Command, []string) {}})
	}
	return parent.SuggestionsFor(word)
}

func didYouMean(prefix string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	return " (did you mean `" + prefix + strings.Join(names, "` or `"+prefix) + "`?)"
}
