package focus

import "ccmux/internal/text"

// IsRecord reports whether a path in a checkout is one that Archive commits, deletes or ignores.
func IsRecord(path string) bool {
	return path == PlanFile || path == LogFile || path == memoryFile || text.Within(path, journalDir)
}
