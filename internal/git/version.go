package git

import "strings"

// Version is the installed git's version, such as "2.39.5".
func Version() (string, error) {
	out, err := In("/").Output("version")
	return strings.TrimPrefix(out, "git version "), err
}
