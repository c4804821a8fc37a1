package agent

import (
	"encoding/json"
	"os"
)

// LastDirectory is where a stored conversation was last at work, or "" if its transcript does not say.
func LastDirectory(transcript string) string {
	file, err := os.Open(transcript)
	if err != nil {
		return ""
	}
	defer file.Close()
	var last struct{ Cwd string }
	if info, err := file.Stat(); err == nil {
		_ = backwards(file, 0, info.Size(), func(line []byte, _ int64) bool {
			return json.Unmarshal(line, &last) != nil || last.Cwd == ""
		})
	}
	return last.Cwd
}
