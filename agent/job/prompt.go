package job

import (
	"strings"

	"ccmux/internal/config"
)

// Guidance is what the settings add after a job's fixed instructions.
func Guidance(cfg config.Config, instructions, testPreferences []string) string {
	return section("Further guidance, where it does not contradict the rules", instructions) +
		section("About tests", testPreferences) +
		section("The project's checks. You may run these, exactly as written; ccmux also runs them once you have finished", cfg.Tests.Commands)
}

func section(title string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "\n\n" + title + ":\n- " + strings.Join(items, "\n- ")
}

// Checking are the tools that run tests.commands.
func Checking(cfg config.Config) []string {
	var rules []string
	for _, command := range cfg.Tests.Commands {
		// In a rule a star would allow more than the command, and a bracket would end it early.
		if !strings.ContainsAny(command, "*()\n") {
			rules = append(rules, "Bash("+command+")")
		}
	}
	return rules
}
