package agent

import (
	"path/filepath"
	"slices"
	"strings"
)

// Identify says which agent a command line runs, and whether it runs headless.
// Only the executable and the script count, since a prompt may name another agent.
func (t Table) Identify(argv []string) (a Agent, headless, ok bool) {
	if len(argv) == 0 {
		return Agent{}, false, false
	}
	program, args := argv[0], argv[1:]
	if isInterpreter(program) {
		program, args = script(program, args)
	}
	best := 0
	for _, candidate := range t {
		if fit := candidate.fit(program); fit > best {
			a, best = candidate, fit
		}
	}
	return a, a.headless(args), best > 0
}

// fit settles a program that several agents claim, as when one is another with its own arguments.
func (a Agent) fit(program string) int {
	name := filepath.Base(program)
	switch {
	case program == "":
		return 0
	case slices.Contains(a.Processes, name):
		return 4
	case name == filepath.Base(a.Bin) && name == a.Name:
		return 3
	case name == filepath.Base(a.Bin) && !slices.Contains([]string{"env", "npx", "bunx", "uvx", "ssh", "docker"}, name):
		return 2
	case slices.ContainsFunc(a.Processes, func(part string) bool {
		return strings.Contains(part, "/") && strings.Contains(program+"/", strings.TrimSuffix(part, "/")+"/")
	}):
		return 1
	}
	return 0
}

func isInterpreter(program string) bool {
	switch strings.TrimRight(strings.ToLower(filepath.Base(program)), "0123456789.") {
	case "node", "nodejs", "bun", "deno", "python", "ruby", "sh", "bash", "dash", "zsh":
		return true
	}
	return false
}

// script skips an interpreter's own flags.
func script(interpreter string, args []string) (path string, rest []string) {
	node := !strings.HasSuffix(interpreter, "sh") // a shell's -e and -p take no code
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "-r", arg == "--require", arg == "--import":
			i++
		case arg == "--eval", arg == "--print", node && (arg == "-e" || arg == "-p"),
			strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.HasSuffix(arg, "c"):
			return "", nil // what follows is code
		case !strings.HasPrefix(arg, "-") && arg != "run":
			return arg, args[i+1:]
		}
	}
	return "", nil
}

func (a Agent) headless(args []string) bool {
	// A word is a subcommand only while it cannot be a prompt, or the value of an unknown flag.
	subcommand := true
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		name, _, attached := strings.Cut(args[i], "=")
		switch isFlag := strings.HasPrefix(name, "-"); {
		case isFlag && slices.Contains(a.BatchArgs, name), subcommand && slices.Contains(a.BatchArgs, args[i]):
			return true
		case isFlag && attached, slices.Contains(a.KeptFlags, name), slices.Contains(a.InteractiveArgs, name):
		case slices.Contains(a.KeptFlags, name+" X"):
			i++
		default:
			subcommand = false
		}
	}
	return false
}
