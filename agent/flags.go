package agent

import (
	"slices"
	"strings"
)

// FlagsToKeep picks from a running agent's command line the flags that a restart
// should give it again. Without them it could come back with wider permissions.
func (a Agent) FlagsToKeep(argv []string) []string {
	if len(a.KeptFlags) == 0 {
		return nil
	}
	argv = withoutRun(argv, a.InteractiveArgs) // every start gets those anyway
	var kept []string
	for i := 1; i < len(argv) && argv[i] != "--"; i++ {
		name, _, attached := strings.Cut(argv[i], "=")
		end := i + 1
		switch several := slices.Contains(a.KeptFlags, name+" X..."); {
		case slices.Contains(a.KeptFlags, name):
		case !several && !slices.Contains(a.KeptFlags, name+" X"):
			continue
		case !attached:
			end = min(end+1, len(argv))
			for several && end < len(argv) && !strings.HasPrefix(argv[end], "-") {
				end++
			}
		}
		kept, i = append(kept, argv[i:end]...), end-1
	}
	return kept
}

func withoutRun(words, run []string) []string {
	for i := 0; len(run) > 0 && i+len(run) <= len(words); i++ {
		if slices.Equal(words[i:i+len(run)], run) {
			return slices.Concat(words[:i], words[i+len(run):])
		}
	}
	return words
}
