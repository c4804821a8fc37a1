package config

import "testing"

func TestNoVariableIsMissedByTheShortcut(t *testing.T) {
	defaults := Defaults()
	for _, key := range defaults.Keys() {
		if name := key.Variable(); name != "" && !overrides(name+"=x") {
			t.Errorf("$%s would be ignored", name)
		}
	}
}
